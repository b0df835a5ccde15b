# A macro, since a language can only be enabled at the scope of a directory.
macro(ridgeline_enable_cuda arch)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${arch})
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  enable_language(CUDA)
endmacro()

# Adds sources that include Kokkos to a target of one kind of worker. A source file has one language
# in a directory, so the CUDA kind compiles each through a .cu file that includes it.
function(ridgeline_kokkos_sources target kind)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    if(kind STREQUAL "cuda")
      cmake_path(GET source STEM stem)
      set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.sources/${stem}.cu")
      file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
      set(source "${wrapper}")
    endif()
    target_sources(${target} PRIVATE "${source}")
  endforeach()
  target_link_libraries(${target} PRIVATE ridgeline_kind_${kind})
endfunction()

# A worker program of one kind. It runs the kernels that the rest of its sources register. A third
# argument names a target with another `main`.
function(ridgeline_worker_program target kind)
  set(main ridgeline_worker_main)
  if(ARGN)
    set(main ${ARGN})
  endif()
  add_executable(${target})
  target_link_libraries(${target} PRIVATE
    ${main} ridgeline_serve ridgeline_guard_${kind} ridgeline_backends_${kind} ridgeline_harness
    ridgeline_kind_${kind})
endfunction()
