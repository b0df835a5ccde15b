// Which memory holds the evolving fields. A pass moves them between the caller's grids, their home,
// and a spare set. A single step of a stencil with earlier levels stays where it is: it writes the
// fields over those, and the two change roles.
#pragma once

#include <array>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/stencil/copy.hpp"
#include "ridgeline/kernels/stencil/engine.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class T>
class Buffers {
 public:
  enum class Place { home, spare, start };
  struct State {
    Place place = Place::home;
    bool are_swapped = false;  ///< The fields and their earlier levels.
  };

  /// `evolving` of the grids are the fields, and then their earlier levels.
  Buffers(const Grids<T>& home, const GridExtents& n, int fields, int evolving)
      : home_(home), n_(n), fields_(fields), evolving_(evolving) {}

  RIDGELINE_SHARED void reserve_spare(const Space& space, Workspace<Space>& workspace) {
    const Index room = evolving_ == 1 ? n_.cells() : round_up<Index>(n_.cells(), 16);
    T* const memory = workspace.template borrow<T>(space, evolving_ * room);
    for (int argument = 0; argument < evolving_; ++argument)
      spare_[argument] = dense_grid(memory + argument * room, n_);
  }

  PitchedGrid<T> current(int argument) const { return grid(state_, argument); }
  bool is_at_start() const { return state_.place == Place::start; }

  /// The next pass reads these, and none writes them.
  void start_from(const Space& space, const Grids<T>& start) {
    start_ = start, state_ = {Place::start};
    if (has_earlier()) bring_home(space);
  }

  /// Whether so many passes, none of them in place, end at home.
  bool end_at_home(Index passes) const {
    return is_at_start() || (state_.place == Place::home) == (passes % 2 == 0);
  }

  /// Sets the grids of a pass, and gives the state after it. With it, `left` passes remain.
  RIDGELINE_SHARED State next_pass(const Space& space, Workspace<Space>& workspace, int steps,
                                   Index left, PitchedGrid<const T>* in, PitchedGrid<T>* out) {
    State next{state_.place, !state_.are_swapped};
    if (!has_earlier() || steps > 1) {
      const bool goes_home = is_at_start() ? left % 2 == 1 : state_.place == Place::spare;
      if (!goes_home && spare_[0].data == nullptr) reserve_spare(space, workspace);
      next = {goes_home ? Place::home : Place::spare};
    }
    for (int argument = 0; argument < evolving_; ++argument)
      in[argument] = current(argument).read_only(), out[argument] = grid(next, argument);
    return next;
  }
  void move_to(const State& state) { state_ = state; }

  RIDGELINE_SHARED void bring_home(const Space& space) {
    const bool swaps = state_.place == Place::home;
    for (int argument = 0; argument < (swaps ? fields_ : evolving_); ++argument) {
      if (state_.place != Place::home || state_.are_swapped)
        copy_grid(space,
                  CopyGrid<T>{current(argument).read_only(), home_[argument], n_, 1, 1, swaps});
    }
    state_ = {};
  }

 private:
  bool has_earlier() const { return evolving_ > fields_; }
  int slot(const State& state, int argument) const {
    return state.are_swapped ? (argument + fields_) % evolving_ : argument;
  }
  PitchedGrid<T> grid(const State& state, int argument) const {
    const Grids<T>& all = state.place == Place::home    ? home_
                          : state.place == Place::spare ? spare_
                                                        : start_;
    return all[slot(state, argument)];
  }

  Grids<T> home_{}, spare_{}, start_{};
  GridExtents n_{};
  int fields_ = 0, evolving_ = 0;
  State state_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
