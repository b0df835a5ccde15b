# A program that uses ridgeline::files, from an install or, given `checkout`, as a subproject.
cmake_minimum_required(VERSION 3.22)
project(restart LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
if(checkout)
  include(FetchContent)
  FetchContent_Declare(ridgeline SOURCE_DIR "${checkout}")
  FetchContent_MakeAvailable(ridgeline)
else()
  find_package(ridgeline REQUIRED)
endif()
find_package(Kokkos REQUIRED)

add_executable(restart restart.cpp)
target_link_libraries(restart PRIVATE ridgeline::files Kokkos::kokkos)
