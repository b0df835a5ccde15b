// Checks on the views that callers pass.
#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Makes each broken contract on a view one readable error.
template <class Space, int LeastRank, class T, class View>
constexpr void require_view() {
  static_assert(LeastRank <= static_cast<int>(View::rank) && static_cast<int>(View::rank) <= 3,
                "matmul takes views of rank 2 or 3, and diffusion views of rank 3");
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "the output must be a writable view of float or double");
  static_assert(std::is_same_v<typename View::non_const_value_type, T>,
                "all views must hold the same type");
  static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                "the execution space cannot reach this view's memory");
}

template <class View>
RIDGELINE_SHARED std::string extents_text(const View& view) {
  std::string text = std::to_string(view.extent(0));
  for (int axis = 1; axis < static_cast<int>(View::rank); ++axis) {
    text += "x" + std::to_string(view.extent(axis));
  }
  return text;
}

/// The addresses of a view, counted in elements.
struct Lattice {
  Index first = 0;
  std::array<Index, 3> extents{1, 1, 1};
  std::array<Index, 3> strides{0, 0, 0};

  Index reach(int axis) const { return (extents[axis] - 1) * strides[axis]; }
  Index last() const { return first + reach(0) + reach(1) + reach(2); }
};

/// The two halves of a lattice along the axis that reaches furthest; the second is the larger.
inline std::pair<Lattice, Lattice> halves(const Lattice& whole) {
  int widest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (whole.reach(axis) > whole.reach(widest)) widest = axis;
  }
  Lattice low = whole;
  Lattice high = whole;
  low.extents[widest] /= 2;
  high.extents[widest] -= low.extents[widest];
  high.first += low.extents[widest] * whole.strides[widest];
  return {low, high};
}

/// Exact, so that interleaved parts of one array count as separate: halves the wider lattice until
/// the two lie apart or start at the same element.
// NOLINTNEXTLINE(misc-no-recursion)
RIDGELINE_SHARED inline bool intersect(const Lattice& a, const Lattice& b) {
  if (a.last() < b.first || b.last() < a.first) return false;
  if (a.first == b.first) return true;
  if (a.last() - a.first < b.last() - b.first) return intersect(b, a);
  Index common = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (a.extents[axis] > 1) common = std::gcd(common, a.strides[axis]);
    if (b.extents[axis] > 1) common = std::gcd(common, b.strides[axis]);
  }
  if (common == 0 || (a.first - b.first) % common != 0) return false;
  const auto [low, high] = halves(a);
  return intersect(low, b) || intersect(high, b);
}

/// Whether two of its elements have one address, so that writing them would be a race.
inline bool overlaps_itself(Lattice lattice) {
  const auto [nz, ny, nx] = lattice.extents;
  if (nz * ny * nx == 0) return false;
  bool nested = true;  // as nearly all are: each axis steps over all of those with smaller strides
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.extents[axis] == 1) continue;
    if (lattice.strides[axis] == 0) return true;
    Index inner = 0;
    for (int other = 0; other < 3; ++other) {
      if (other != axis && lattice.strides[other] <= lattice.strides[axis])
        inner += lattice.reach(other);
    }
    nested = nested && inner < lattice.strides[axis];
  }
  while (!nested && lattice.last() > lattice.first) {
    const auto [low, high] = halves(lattice);
    if (intersect(low, high)) return true;
    lattice = high;
  }
  return false;
}

template <class View>
Lattice lattice_of(const View& view) {
  Lattice lattice;
  lattice.first = static_cast<Index>(reinterpret_cast<std::uintptr_t>(view.data()) /
                                     sizeof(typename View::value_type));
  for (int axis = 0; axis < static_cast<int>(View::rank); ++axis) {
    lattice.extents[axis] = static_cast<Index>(view.extent(axis));
    lattice.strides[axis] = static_cast<Index>(view.stride(axis));
  }
  return lattice;
}

template <class A, class B>
bool share_elements(const A& a, const B& b) {
  return a.size() > 0 && b.size() > 0 && intersect(lattice_of(a), lattice_of(b));
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
