# Edits that let Kokkos 3.4 build with current compilers and GPUs. They go into a private copy
# of the tree; newer versions are left as they are.

function(ridgeline_replace_in file old new)
  file(READ "${file}" text)
  string(FIND "${text}" "${old}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "Cannot patch Kokkos: '${old}' is not in ${file}")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

# From GCC 13 on, the standard headers no longer bring in the fixed-width integers.
function(ridgeline_patch_kokkos_3_4 tree)
  ridgeline_replace_in("${tree}/core/src/Kokkos_Macros.hpp"
    "#define KOKKOS_MACROS_HPP\n" "#define KOKKOS_MACROS_HPP\n#include <cstdint>\n")
  # In a unity build this name would be looked up in another Impl.
  ridgeline_replace_in("${tree}/core/src/impl/Kokkos_Error.cpp"
    "<< Impl::human_memory_size" "<< Kokkos::Impl::human_memory_size")
endfunction()

# Afterwards Kokkos_ARCH_CHOSEN selects sm_<arch>, whatever its generation.
function(ridgeline_patch_kokkos_3_4_for_cuda tree arch)
  ridgeline_replace_in("${tree}/bin/nvcc_wrapper"
    "default_arch=\"sm_35\"" "default_arch=\"sm_${arch}\"")
  ridgeline_replace_in("${tree}/cmake/kokkos_arch.cmake" "KOKKOS_ARCH_OPTION(ZEN "
    "KOKKOS_ARCH_OPTION(CHOSEN GPU \"NVIDIA sm_${arch}\")\nKOKKOS_ARCH_OPTION(ZEN ")
  ridgeline_replace_in("${tree}/cmake/kokkos_arch.cmake" "CHECK_CUDA_ARCH(AMPERE86  sm_86)"
    "CHECK_CUDA_ARCH(AMPERE86  sm_86)\nCHECK_CUDA_ARCH(CHOSEN sm_${arch})")
  # Every GPU since Ampere has an 8 KB shared-memory configuration.
  ridgeline_replace_in("${tree}/core/src/Cuda/Kokkos_Cuda_BlockSize_Deduction.hpp"
    "switch (compute_capability) {" "switch (compute_capability > 80 ? 80 : compute_capability) {")
  ridgeline_replace_in("${tree}/core/src/Cuda/Kokkos_Cuda_Half.hpp"
    "#ifdef KOKKOS_ENABLE_CUDA\n" "#if 0\n")
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    ridgeline_replace_in("${tree}/core/src/Cuda/Kokkos_CudaSpace.cpp"
      "cudaMemPrefetchAsync(ptr, bytes, space.cuda_device(),"
      "cudaMemPrefetchAsync(ptr, bytes, (cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}), 0,")
  endif()
endfunction()
