// Functions of whole vectors on x86-64: the instruction for square roots, and glibc's libmvec,
// which -lm brings with it. Its results are within four units in the last place.
#pragma once

#include "ridgeline/backends/common/math.hpp"

#if defined(__x86_64__) && !defined(RIDGELINE_GPU_COMPILER)
#include <immintrin.h>
#endif

namespace ridgeline::host {
inline namespace RIDGELINE_ISA {

/// Where there is no version for vectors.
template <class Function, class Lanes, class... Others>
RIDGELINE_INLINE Lanes of_vector(const Function& function, Lanes lanes, Others... others) {
  for (int lane = 0; lane < int{sizeof lanes / sizeof lanes[0]}; ++lane)
    lanes[lane] = function(lanes[lane], others[lane]...);
  return lanes;
}

#if defined(__x86_64__) && !defined(RIDGELINE_GPU_COMPILER)

using Floats = float __attribute__((vector_size(host_vector_bytes)));
using Doubles = double __attribute__((vector_size(host_vector_bytes)));

// The names are those of the x86-64 vector function ABI: instruction set, no mask, lanes.
#if defined(__AVX512F__)
#define RIDGELINE_FLOATS "_ZGVeN16"
#define RIDGELINE_DOUBLES "_ZGVeN8"
// Without a mask, these make GCC 12 warn of an undefined operand.
#define RIDGELINE_SQRT(type, x) _mm512_maskz_sqrt_##type(-1, x)
#elif defined(__AVX2__)
#define RIDGELINE_FLOATS "_ZGVdN8"
#define RIDGELINE_DOUBLES "_ZGVdN4"
#define RIDGELINE_SQRT(type, x) _mm256_sqrt_##type(x)
#elif defined(__AVX__)
#define RIDGELINE_FLOATS "_ZGVcN8"
#define RIDGELINE_DOUBLES "_ZGVcN4"
#define RIDGELINE_SQRT(type, x) _mm256_sqrt_##type(x)
#else
#define RIDGELINE_FLOATS "_ZGVbN4"
#define RIDGELINE_DOUBLES "_ZGVbN2"
#define RIDGELINE_SQRT(type, x) _mm_sqrt_##type(x)
#endif

RIDGELINE_INLINE Floats of_vector(math::Sqrt /*function*/, Floats lanes) {
  return RIDGELINE_SQRT(ps, lanes);
}
RIDGELINE_INLINE Doubles of_vector(math::Sqrt /*function*/, Doubles lanes) {
  return RIDGELINE_SQRT(pd, lanes);
}

#define RIDGELINE_IMPORT(Function, Lanes, prefix, symbol, ...)                                 \
  Lanes vector_##Function(__VA_ARGS__) noexcept __asm__(prefix symbol) __attribute__((const)); \
  template <class... Others>                                                                   \
  RIDGELINE_INLINE Lanes of_vector(const math::Function& /*function*/, Lanes lanes,            \
                                   Others... others) {                                         \
    return vector_##Function(lanes, others...);                                                \
  }
#define RIDGELINE_IMPORT_UNARY(Function, name)                                \
  RIDGELINE_IMPORT(Function, Floats, RIDGELINE_FLOATS, "v_" name "f", Floats) \
  RIDGELINE_IMPORT(Function, Doubles, RIDGELINE_DOUBLES, "v_" name, Doubles)

#if defined(__GLIBC__) && defined(__LP64__)
RIDGELINE_IMPORT_UNARY(Exp, "exp")
RIDGELINE_IMPORT_UNARY(Log, "log")
RIDGELINE_IMPORT_UNARY(Sin, "sin")
RIDGELINE_IMPORT_UNARY(Cos, "cos")
RIDGELINE_IMPORT(Pow, Floats, RIDGELINE_FLOATS, "vv_powf", Floats, Floats)
RIDGELINE_IMPORT(Pow, Doubles, RIDGELINE_DOUBLES, "vv_pow", Doubles, Doubles)
#if __GLIBC_PREREQ(2, 35)
RIDGELINE_IMPORT_UNARY(Tanh, "tanh")
#endif
#endif

#undef RIDGELINE_IMPORT_UNARY
#undef RIDGELINE_IMPORT
#undef RIDGELINE_SQRT
#undef RIDGELINE_DOUBLES
#undef RIDGELINE_FLOATS

#endif

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::host
