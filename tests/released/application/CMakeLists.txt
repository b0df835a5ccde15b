cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)  # as Kokkos asks
find_package(Kokkos REQUIRED)
find_package(ridgeline REQUIRED)

add_executable(heat heat.cpp)
target_link_libraries(heat PRIVATE ridgeline::kernels Kokkos::kokkos)
if(NOT Kokkos_ENABLE_CUDA)
  target_compile_options(heat PRIVATE -march=native)  # it sets the kernels' vector width
endif()
