# The library's tests by themselves, on every execution space of any Kokkos:
#   cmake -S tests/library -B build-library -DKokkos_ROOT=PREFIX
cmake_minimum_required(VERSION 3.22)
project(ridgeline_library_tests LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
add_subdirectory(../.. ridgeline)
find_package(Kokkos REQUIRED)
find_package(GTest REQUIRED)
find_package(OpenMP)

file(GLOB suite ../kernels/*.cpp)
add_executable(kernel-tests ${suite} ../support/probe.cpp ../support/marked.cpp ../support/stencils.cpp ../support/small_teams.cpp)
target_link_libraries(kernel-tests PRIVATE ridgeline::kernels Kokkos::kokkos GTest::gmock
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  set_source_files_properties(../support/marked.cpp PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
endif()
enable_testing()
add_test(NAME Kernels COMMAND kernel-tests)
set_tests_properties(Kernels PROPERTIES ENVIRONMENT RIDGELINE_TUNING=)
set_source_files_properties(../support/small_teams.cpp PROPERTIES COMPILE_OPTIONS -O0)
