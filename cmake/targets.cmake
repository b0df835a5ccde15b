# What all of Ridgeline's own targets have in common.

# Headers are included as ridgeline/<layer>/..., here through links and in an install as they lie.
set(RIDGELINE_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${RIDGELINE_INCLUDE_DIR}/ridgeline")
foreach(layer src/core src/report src/cli backends kernels benchmarks tests)
  cmake_path(GET layer FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${layer}" "${RIDGELINE_INCLUDE_DIR}/ridgeline/${name}" SYMBOLIC)
endforeach()

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
    -Wfloat-conversion -Wformat=2 -Wimplicit-fallthrough)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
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

include(CheckCXXCompilerFlag)
string(MAKE_C_IDENTIFIER "accepts_march_${RIDGELINE_CPU_ARCH}" march_check)
check_cxx_compiler_flag("-march=${RIDGELINE_CPU_ARCH}" ${march_check})
if(NOT ${march_check})
  message(FATAL_ERROR "The compiler does not know RIDGELINE_CPU_ARCH=${RIDGELINE_CPU_ARCH}; "
                      "use native, or an -march value such as x86-64-v3")
endif()

# A kind of worker is an interface target: a Kokkos, and the flags of the code that gets timed.
function(ridgeline_add_host_kind kind arch)
  add_library(ridgeline_kind_${kind} INTERFACE)
  target_link_libraries(ridgeline_kind_${kind} INTERFACE ridgeline_kokkos_host OpenMP::OpenMP_CXX)
  target_compile_options(ridgeline_kind_${kind} INTERFACE -march=${arch} -ffp-contract=fast)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    # Compilers hold plain loops to half of an AVX-512 register, which would weaken the baselines.
    target_compile_options(ridgeline_kind_${kind} INTERFACE -mprefer-vector-width=512)
  endif()
endfunction()

set(worker_kinds host)
ridgeline_add_host_kind(host ${RIDGELINE_CPU_ARCH})
# Valgrind cannot run AVX-512, so such a host worker gets a twin to simulate caches with.
set(CMAKE_REQUIRED_FLAGS -march=${RIDGELINE_CPU_ARCH})
check_cxx_symbol_exists(__AVX512F__ "" ${march_check}_has_avx512)
unset(CMAKE_REQUIRED_FLAGS)
if(${march_check}_has_avx512 AND RIDGELINE_CALLGRIND_INCLUDE AND NOT RIDGELINE_SANITIZE)
  list(APPEND worker_kinds host-avx2)
  ridgeline_add_host_kind(host-avx2 x86-64-v3)
endif()
if(with_cuda)
  list(APPEND worker_kinds cuda)
  add_library(ridgeline_kind_cuda INTERFACE)
  target_link_libraries(ridgeline_kind_cuda INTERFACE ridgeline_kokkos_cuda CUDA::cudart)
endif()
