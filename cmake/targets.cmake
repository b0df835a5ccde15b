# What all of Ridgeline's own targets have in common.

# Headers are included as ridgeline/<layer>/..., here through links and in an install as they lie.
set(RIDGELINE_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${RIDGELINE_INCLUDE_DIR}/ridgeline")
foreach(layer src/core src/arrays src/report src/trace src/driver src/cli backends kernels benchmarks workers tests)
  cmake_path(GET layer FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${layer}" "${RIDGELINE_INCLUDE_DIR}/ridgeline/${name}" SYMBOLIC)
endforeach()

add_library(ridgeline_headers INTERFACE)
target_include_directories(ridgeline_headers INTERFACE
  $<BUILD_INTERFACE:${RIDGELINE_INCLUDE_DIR}> $<INSTALL_INTERFACE:include>)
target_compile_features(ridgeline_headers INTERFACE cxx_std_17)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
    -Wfloat-conversion -Wformat=2 -Wimplicit-fallthrough)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# The kernels bear a user's -ffast-math, but the benchmarks' checks go by NaN.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
if(RIDGELINE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(RIDGELINE_SANITIZE)
  if(with_cuda)
    message(FATAL_ERROR "RIDGELINE_SANITIZE needs RIDGELINE_CUDA=OFF; a GPU has compute-sanitizer")
  endif()
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_program(RIDGELINE_CCACHE ccache)
if(RIDGELINE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${RIDGELINE_CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${RIDGELINE_CCACHE}")
endif()

# Compiles each target's files as one, which takes under half of the time: most of it goes into the
# libraries' headers. A build with tests is for editing, and keeps them apart.
function(ridgeline_unity)
  if(RIDGELINE_SANITIZE)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  elseif(NOT RIDGELINE_TESTS)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# Marks targets in which nothing is timed, so that they compile quickly: -O3 takes twice as long as
# -O1. Under the sanitizers, -O1 takes twice as long as -Og, and runs little faster.
function(ridgeline_untimed)
  ridgeline_unity(${ARGN})
  foreach(target IN LISTS ARGN)
    if(RIDGELINE_SANITIZE)
      target_compile_options(${target} PRIVATE -Og)
    else()
      target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
  endforeach()
endfunction()

# Marks a program or module that the command starts or loads, and finds in libexec/ridgeline.
function(ridgeline_helper target)
  set(directory "${PROJECT_BINARY_DIR}/libexec/ridgeline")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${directory}" LIBRARY_OUTPUT_DIRECTORY "${directory}")
  set_property(GLOBAL APPEND PROPERTY RIDGELINE_HELPERS ${target})
  add_dependencies(ridgeline ${target})
endfunction()
