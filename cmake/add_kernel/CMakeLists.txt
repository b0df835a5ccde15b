# The workers of one ridgeline_add_kernel call, whose variables this directory inherits.
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT TARGET ridgeline_harness)
  include("${CMAKE_CURRENT_LIST_DIR}/../ridgeline-harness.cmake" OPTIONAL)
endif()
if(NOT TARGET ridgeline_harness)
  message(FATAL_ERROR "ridgeline_add_kernel needs a Ridgeline built with RIDGELINE_BENCHMARKS=ON")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/../workers.cmake")
get_target_property(kinds ridgeline_harness RIDGELINE_KINDS)

if("cuda" IN_LIST kinds)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_NVCC_EXECUTABLE AND TARGET ridgeline_kokkos_cuda)
    get_target_property(arch ridgeline_harness RIDGELINE_CUDA_ARCH)
    ridgeline_enable_cuda(${arch})
  else()
    message(STATUS "${name} gets no CUDA worker: the CUDA toolkit or its Kokkos is missing")
    list(REMOVE_ITEM kinds cuda)
  endif()
endif()
# As optimise.cmake does for the C++ compiler. Assertions would be timed too.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_CUDA_FLAGS "-O3 ")
  add_compile_definitions(NDEBUG)
endif()

# An unwritten output is caught as a NaN, whatever else of -ffast-math the project asks for.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-finite-math-only>)

# With the copy ceiling, since only rows of one process can be paired.
set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_kernel.cpp")
file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [=[
#include <ridgeline/benchmarks/kernel.hpp>
#include <ridgeline/benchmarks/ceilings/copy.hpp>
#include "@kernel_HEADER@"
[[maybe_unused]] static const bool registered =
    ridgeline::register_kernel<@kernel_DEFINITION@>() && ridgeline::register_kernel<ridgeline::CopyCeiling>();
]=])

add_custom_target(${name}-workers)
foreach(kind IN LISTS kinds)
  set(target ${name}-worker-${kind})
  ridgeline_worker_program(${target} ${kind})
  ridgeline_kokkos_sources(${target} ${kind} "${source}")
  if(kind STREQUAL "cuda")
    target_sources(${target} PRIVATE ${kernel_CUDA_SOURCES})
  else()
    target_sources(${target} PRIVATE ${kernel_CPU_SOURCES})
  endif()
  target_link_libraries(${target} PRIVATE ${kernel_LIBRARIES})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ridgeline-worker-${kind} RUNTIME_OUTPUT_DIRECTORY "$<1:${kernel_directory}>")
  add_dependencies(${name}-workers ${target})
endforeach()
