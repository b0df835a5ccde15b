// CUDA's plane queue: the generic one, with neighbours along x by warp shuffle.
#pragma once

#include "ridgeline/backends/cuda/instructions.hpp"
#include "ridgeline/backends/cuda/pack.hpp"
#include "ridgeline/backends/generic/team_planes.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

template <class Pack, int Lanes, int Threads, int Rows>
class ShuffledSides {
  using T = typename Pack::Scalar;

 public:
  static constexpr const char* primitives = "warp shuffles";
  static constexpr int level_size = 0;

  ShuffledSides() = default;
  RIDGELINE_INLINE ShuffledSides(T* /*scratch*/, int /*thread*/, bool at_west, bool at_east)
      : at_west_(at_west), at_east_(at_east) {}

  RIDGELINE_INLINE void share(int /*level*/, int /*y*/, const Pack& /*own*/) {}
  RIDGELINE_INLINE T west(int /*level*/, int /*y*/, const Pack& own) const {
    const T other = from_previous_lane<Lanes>(own[Pack::width - 1]);
    return at_west_ ? own[0] : other;
  }
  RIDGELINE_INLINE T east(int /*level*/, int /*y*/, const Pack& own) const {
    const T other = from_next_lane<Lanes>(own[0]);
    return at_east_ ? own[Pack::width - 1] : other;
  }

 private:
  bool at_west_, at_east_;
};

template <class T, int Lanes, int Bands, int Rows, int Levels, int Teams, int CostPercent>
using Planes = TeamPlanes<ShuffledSides, Pack<T>, Lanes, Bands, Rows, Levels, Teams, CostPercent>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
