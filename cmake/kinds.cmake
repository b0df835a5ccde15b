# The kinds of worker that this build has: sets worker_kinds, and defines ridgeline_kind_<kind>.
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
  target_link_libraries(ridgeline_kind_${kind} INTERFACE $<BUILD_INTERFACE:ridgeline_kokkos_host> OpenMP::OpenMP_CXX)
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
  target_compile_definitions(ridgeline_kind_host-avx2 INTERFACE RIDGELINE_ONLY_SIMULATED)
endif()
if(with_cuda)
  list(APPEND worker_kinds cuda)
  add_library(ridgeline_kind_cuda INTERFACE)
  target_link_libraries(ridgeline_kind_cuda INTERFACE $<BUILD_INTERFACE:ridgeline_kokkos_cuda> CUDA::cudart)
endif()
