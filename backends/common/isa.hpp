// The instruction set that this file is compiled for, and the name of the inline namespace that
// holds all code which depends on it.
//
// A program may compile its files with different flags. The linker keeps one copy of each template,
// so the copies for two instruction sets must have different names. Types that only carry a
// caller's data, such as options and workspaces, stay outside, so that such files can share them.
#pragma once

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define RIDGELINE_GPU_COMPILER
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define RIDGELINE_DEVICE_PASS
#endif

#if defined(__AVX512F__)
#define RIDGELINE_ISA_VECTORS avx512
#elif defined(__AVX2__)
#define RIDGELINE_ISA_VECTORS avx2
#elif defined(__AVX__)
#define RIDGELINE_ISA_VECTORS avx
#elif defined(__SSE4_1__)
#define RIDGELINE_ISA_VECTORS sse4
#elif defined(__ARM_FEATURE_SVE)
#define RIDGELINE_ISA_VECTORS sve
#else
#define RIDGELINE_ISA_VECTORS base
#endif

#ifdef __FMA__
#define RIDGELINE_ISA_FMA _fma
#else
#define RIDGELINE_ISA_FMA
#endif

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#define RIDGELINE_ISA_MATH _fast_math
#else
#define RIDGELINE_ISA_MATH
#endif

#define RIDGELINE_ISA_PASTE(compiler, vectors, fma, math) compiler##vectors##fma##math
#define RIDGELINE_ISA_NAME(...) RIDGELINE_ISA_PASTE(__VA_ARGS__)

// A kernel needs one name in both passes of a GPU's compiler. Only nvcc shows the host's flags to
// both.
#if defined(__NVCC__)
#define RIDGELINE_ISA \
  RIDGELINE_ISA_NAME(nvcc_, RIDGELINE_ISA_VECTORS, RIDGELINE_ISA_FMA, RIDGELINE_ISA_MATH)
#elif defined(RIDGELINE_GPU_COMPILER)
#define RIDGELINE_ISA gpu_compiler
#else
#define RIDGELINE_ISA \
  RIDGELINE_ISA_NAME(, RIDGELINE_ISA_VECTORS, RIDGELINE_ISA_FMA, RIDGELINE_ISA_MATH)
#endif
