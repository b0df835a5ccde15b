// The mathematical functions as types, so that a pack's map() can tell which one it is given, and
// call a version for whole vectors.
#pragma once

#include <cmath>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline::math {
inline namespace RIDGELINE_ISA {

#define RIDGELINE_FUNCTION_TYPE(Name, function)           \
  struct Name {                                           \
    template <class... T>                                 \
    RIDGELINE_INLINE auto operator()(T... values) const { \
      return std::function(values...);                    \
    }                                                     \
  };
RIDGELINE_FUNCTION_TYPE(Sqrt, sqrt)
RIDGELINE_FUNCTION_TYPE(Exp, exp)
RIDGELINE_FUNCTION_TYPE(Log, log)
RIDGELINE_FUNCTION_TYPE(Sin, sin)
RIDGELINE_FUNCTION_TYPE(Cos, cos)
RIDGELINE_FUNCTION_TYPE(Tanh, tanh)
RIDGELINE_FUNCTION_TYPE(Pow, pow)
#undef RIDGELINE_FUNCTION_TYPE

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::math
