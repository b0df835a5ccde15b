# One file of calls, compiled under several sets of flags, and linked into one program.
cmake_minimum_required(VERSION 3.22)
project(flags LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Kokkos REQUIRED)
find_package(ridgeline REQUIRED)

add_executable(flags main.cpp)
target_link_libraries(flags PRIVATE Kokkos::kokkos)
target_link_options(flags PRIVATE -ffast-math)
add_library(plain OBJECT calls.cpp)
target_compile_options(plain PRIVATE -O0)
add_library(fast OBJECT calls.cpp)
target_compile_options(fast PRIVATE -march=native -ffast-math)
foreach(name plain fast)
  target_compile_definitions(${name} PRIVATE FAULTS=${name}_faults)
  target_link_libraries(${name} PRIVATE ridgeline::kernels Kokkos::kokkos)
  target_link_libraries(flags PRIVATE ${name})
endforeach()

add_executable(light light.cpp)
target_compile_options(light PRIVATE -O1 -march=native)
target_link_libraries(light PRIVATE ridgeline::kernels Kokkos::kokkos)

add_library(helper STATIC helper.cpp)
target_compile_options(helper PRIVATE -O3 -march=native)
target_link_libraries(helper PRIVATE ridgeline::kernels Kokkos::kokkos)
