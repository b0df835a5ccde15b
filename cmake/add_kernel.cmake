# ridgeline_add_kernel(NAME HEADER file DEFINITION type
#                      [CUDA_SOURCES file...] [CPU_SOURCES file...] [LIBRARIES target...])
#
# Builds a worker of every kind that this Ridgeline has, with the kernel that HEADER defines, into
# the directory NAME-workers for `ridgeline --worker`. The target NAME-workers builds them all.
function(ridgeline_add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 kernel "" "HEADER;DEFINITION" "CUDA_SOURCES;CPU_SOURCES;LIBRARIES")
  if(kernel_UNPARSED_ARGUMENTS OR NOT kernel_HEADER OR NOT kernel_DEFINITION)
    message(FATAL_ERROR "ridgeline_add_kernel takes NAME HEADER file DEFINITION type, and optionally "
                        "CUDA_SOURCES, CPU_SOURCES and LIBRARIES; it was given: ${name} ${ARGN}")
  endif()
  foreach(list HEADER CUDA_SOURCES CPU_SOURCES)
    set(files "")
    foreach(file IN LISTS kernel_${list})
      cmake_path(ABSOLUTE_PATH file)
      if(NOT EXISTS "${file}")
        message(FATAL_ERROR "ridgeline_add_kernel: there is no ${file}")
      endif()
      list(APPEND files "${file}")
    endforeach()
    set(kernel_${list} "${files}")
  endforeach()
  set(kernel_directory "${CMAKE_CURRENT_BINARY_DIR}/${name}-workers")
  # A directory of their own keeps CUDA, two Kokkos builds and our libraries out of the caller's.
  add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/add_kernel" "${kernel_directory}.dir")
endfunction()
