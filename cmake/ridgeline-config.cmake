# Gives the target ridgeline::kernels, which depends on nothing, and ridgeline_add_kernel(), which
# looks for the benchmark layer's libraries only when it is called.
include("${CMAKE_CURRENT_LIST_DIR}/ridgeline-kernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_kernel.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/optimise.cmake")
if(NOT TARGET ridgeline::kernels)
  add_library(ridgeline::kernels ALIAS ridgeline_kernels)
endif()
