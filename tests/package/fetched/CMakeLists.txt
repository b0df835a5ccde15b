# The example application, on a Ridgeline fetched from a git URL.
cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(ridgeline GIT_REPOSITORY "${url}" GIT_TAG snapshot)
FetchContent_MakeAvailable(ridgeline)
find_package(Kokkos REQUIRED)

add_executable(heat "${ridgeline_SOURCE_DIR}/examples/application/heat.cpp")
target_link_libraries(heat PRIVATE ridgeline::kernels Kokkos::kokkos)
