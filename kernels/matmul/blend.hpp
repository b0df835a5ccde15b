// How a finished sum joins C.
#pragma once

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline::detail {

/// target = alpha sum + beta target. A beta of zero does not read the target, which may hold NaN.
template <class T>
struct Blend {
  T alpha, beta;

  RIDGELINE_INLINE void operator()(T& target, T sum) const {
    target = beta == 0 ? alpha * sum : alpha * sum + beta * target;
  }

  template <class Pack>
  RIDGELINE_INLINE void operator()(T* target, const Pack& sums) const {
    (beta == 0 ? alpha * sums : alpha * sums + beta * Pack::load(target)).store(target);
  }
};

}  // namespace ridgeline::detail
