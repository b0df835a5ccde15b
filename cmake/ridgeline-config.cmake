# Gives the targets ridgeline::kernels and ridgeline::files, which depend on nothing, and
# ridgeline_add_kernel(), which looks for the benchmark layer's libraries only when it is called.
include("${CMAKE_CURRENT_LIST_DIR}/ridgeline-kernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_kernel.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/optimise.cmake")
if(NOT TARGET ridgeline::kernels)
  add_library(ridgeline::kernels ALIAS ridgeline_kernels)
endif()
# Ridgeline has it only if it was built with fmt.
if(TARGET ridgeline_files AND NOT TARGET ridgeline::files)
  add_library(ridgeline::files ALIAS ridgeline_files)
endif()
