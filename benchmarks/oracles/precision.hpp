#pragma once

#include <limits>
#include <type_traits>

namespace ridgeline {

template <class T>
inline constexpr double unit_roundoff = std::numeric_limits<T>::epsilon() / 2;

/// The next precision up, in which references are computed.
template <class T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;

}  // namespace ridgeline
