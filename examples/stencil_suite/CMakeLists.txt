cmake_minimum_required(VERSION 3.22)
project(stencil_suite LANGUAGES CXX)

find_package(ridgeline REQUIRED)

set(STENCILS Box2 Jacobi2 Star2 Wave2 Upwind2 Flame2 Lattice2 Jacobi3 Box3 Star3 Material3 Wave3 Maxwell3
    CACHE STRING "The stencils to build beside Burgers")

# One worker has them all. Each gets a file of its own, so that they compile side by side.
foreach(stencil IN LISTS STENCILS)
  foreach(language cpp cu)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${stencil}.${language}")
    list(APPEND ${language}_files "${file}")
    file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [=[
#include "@CMAKE_CURRENT_SOURCE_DIR@/stencils.hpp"
[[maybe_unused]] static const bool registered = ridgeline::register_kernel<suite::Benchmark<suite::@stencil@>>();
]=])
  endforeach()
endforeach()
ridgeline_add_kernel(suite HEADER stencils.hpp DEFINITION suite::Benchmark<suite::Burgers>
                     CPU_SOURCES ${cpp_files} CUDA_SOURCES ${cu_files})
