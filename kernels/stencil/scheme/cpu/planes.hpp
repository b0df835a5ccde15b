// One team's planes in scratch: how they come from memory, are fixed up, and go back. Nothing here
// depends on the scheme, so it is compiled once.
#pragma once

#include "ridgeline/kernels/stencil/cpu/rows.hpp"
#include "ridgeline/kernels/stencil/scheme/cpu/rings.hpp"
#include "ridgeline/kernels/stencil/scheme/fixups.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Pack>
class CpuPlanesOfScheme {
  using T = typename Pack::Scalar;
  using Layout = SchemeLayout<T>;

 public:
  const Bounds kept;
  const int pitch;
  const Index plane_size;

  CpuPlanesOfScheme(const SchemePass<T>& pass, const SchemePlan& plan, const SchemeRings& rings,
                    int team, T* scratch)
      : kept(plan.kept(team)),
        pitch(Layout::pitch(plan.width)),
        plane_size(Layout::plane_size(plan.width, plan.height)),
        pass_(pass),
        rings_(rings),
        origin_(scratch + Layout::line - (box(0, 0).first & -Layout::line) -
                Index{box(0, 1).first} * pitch),
        stride_(rings.stride),
        newest_plane_(needed(0, 2).first + stride_ - 1) {
    std::fill_n(newest_, rings.count, 0);
    for (int wall = 0; wall < 4; ++wall) {
      const int axis = wall / 2, side = wall % 2, extent = pass.axis(axis).extent;
      const int gap = side == low_side ? box(0, axis).first : extent - box(0, axis).last;
      if (gap < pass.summary.widest_held) held_ |= pass.summary.held[axis][side];
      meets_walls_ = meets_walls_ || (gap < 0 && !pass.axis(axis).periodic);
    }
  }

  /// The planes of a version that belong to this turn.
  Span turn(int version) const {
    const int last = newest_plane_ + 1 - rings_.delays[version];
    return {last - stride_, last};
  }
  void next_turn() {
    newest_plane_ += stride_;
    for (int ring = 0; ring < rings_.count; ++ring) {
      const int length = rings_.rings[ring].length;
      newest_[ring] += newest_[ring] + stride_ < length ? stride_ : stride_ - length;
    }
  }

  /// What later levels need of a version, along an axis: with ghosts, and without.
  Span box(int version, int axis) const {
    return rings_.halos[version].around(kept.along[axis], axis);
  }
  Span needed(int version, int axis) const {
    return pass_.axis(axis).widened(box(version, axis), 0);
  }

  /// A place in a ring.
  struct Cursor {
    T *plane, *first, *end;  ///< Indexed by y * pitch + x.

    RIDGELINE_INLINE T* advance(Index size) {
      plane += size;
      return plane = plane == end ? first : plane;
    }
  };
  Cursor cursor(int version, int slot, int z) const {
    const int ring = rings_.entries[version][slot].ring;
    const auto [first, length] = rings_.rings[ring];
    int at = newest_[ring] + z - newest_plane_;
    while (at < 0) at += length;
    T* const start = origin_ + first * plane_size;
    return {start + at * plane_size, start, start + length * plane_size};
  }
  T* plane(int version, int slot, int z) const { return cursor(version, slot, z).plane; }

  /// For a pointer that must be valid, though its values go unused.
  T* any_plane() const { return origin_; }

  RIDGELINE_SHARED void load(int slot) const {
    const Span xs = needed(0, 0), ys = needed(0, 1), zs = overlap(turn(0), needed(0, 2));
    if (zs.size() > 0) {
      Cursor target = cursor(0, slot, zs.first);
      for (int z = zs.first; z < zs.last; ++z, target.advance(plane_size)) {
        for (int y = ys.first; y < ys.last; ++y) {
          stage_row<Pack>(target.plane + Index{y} * pitch,
                          pass_.in[slot].row(pass_.z.wrapped(z), pass_.y.wrapped(y)), xs,
                          pass_.x.extent);
        }
      }
    }
    finish(0, slot, false);
  }

  /// Follows a version's turn, whether or not that made any planes. `has_points` after a slot's
  /// last stage.
  RIDGELINE_SHARED void finish(int version, int slot, bool has_points) const {
    const Span zs = overlap(turn(version), box(version, 2));
    const SchemeRings::Entry& entry = rings_.entries[version][slot];
    const bool acts = has_points && has_slot(pass_.summary.with_points, slot) &&
                      pass_.moments[version - 1].ends_step;
    for (int z = zs.first; z < zs.last; ++z) {
      if (!pass_.z.has(z)) continue;
      if (version > 0 && has_slot(held_ | pass_.held_in_plane(z), slot))
        fixup(version, slot, z).hold(pass_.in[slot]);
      if (acts && pass_.edges->has_points(pass_.z.wrapped(z)))
        fixup(version, slot, z).act(pass_.moments[version - 1].step, kept);
    }
    if (meets_walls_ && entry.is_read_sideways)
      reflect_sides(version, slot, pass_.z.widened(zs, 0));
    if (pass_.z.periodic || (zs.first > most_radius && zs.last <= pass_.z.extent)) return;

    const Face<T>* const faces = pass_.edges->faces[slot][2];
    for (int gap = 0; gap < entry.ghosts[low_side]; ++gap) {
      const int image = faces[low_side].images[gap];
      if (zs.has(image)) reflect_plane(version, slot, -1 - gap, image);
    }
    for (int gap = 0; gap < entry.ghosts[high_side]; ++gap) {
      const int last = pass_.z.extent - 1;
      if (zs.has(last + 1 + gap))
        reflect_plane(version, slot, last + 1 + gap, last - faces[high_side].images[gap]);
    }
  }

  RIDGELINE_SHARED void store(int slot, int z, bool streams) const {
    const auto [first, last] = kept.along[0];
    const T* const source = plane(rings_.levels, slot, z);
    for (int y = kept.along[1].first; y < kept.along[1].last; ++y) {
      const T* const from = source + Index{y} * pitch;
      T* const to = pass_.out[slot].row(z, y);
      const auto copy = [&](int x, int end) {
        for (; x + Pack::width <= end; x += Pack::width) Pack::load(from + x).store(to + x);
        if (x < end) Pack::load(from + x).store_first(to + x, end - x);
      };
      // Only whole cache lines are streamed.
      const auto past_line =
          static_cast<int>(reinterpret_cast<std::uintptr_t>(to + first) / sizeof(T));
      const int begin = streams ? lesser(last, first + (-past_line & (Layout::line - 1))) : last;
      const int end = begin + ((last - begin) & -Layout::line);
      copy(first, begin);
      for (int x = begin; x < end; x += Pack::width) Pack::load(from + x).stream(to + x);
      copy(end, last);
    }
  }

 private:
  Fixup<T, 1> fixup(int version, int slot, int z) const {
    const Span xs = box(version, 0), ys = box(version, 1);
    T* const corner = plane(version, slot, z) + Index{ys.first} * pitch + xs.first;
    return {*pass_.edges, {corner, pitch, xs, ys}, z, slot, version, 0};
  }

  void reflect_sides(int version, int slot, const Span& zs) const {
    if (zs.size() <= 0) return;
    if (stride_ > 1 && !has_slot(pass_.summary.varying, slot))
      return reflect_ends(version, slot, zs);
    for (int z = zs.first; z < zs.last; ++z) {
      const Fixup<T, 1> own = fixup(version, slot, z);
      own.reflect_sides(), own.reflect_corners(own.tile.corner);
    }
  }

  /// The same for planes of one row, whose walls are constant.
  void reflect_ends(int version, int slot, const Span& zs) const {
    const Span xs = box(version, 0);
    const Cursor start = cursor(version, slot, zs.first);
    for (const Side side : {low_side, high_side}) {
      const Face<T>& face = pass_.edges->faces[slot][0][side];
      for (int gap = 0; gap < face.ghosts; ++gap) {
        const int ghost = inward(side, -1 - gap, pass_.x.extent);
        const int image = inward(side, face.images[gap], pass_.x.extent);
        if (!xs.has(ghost) || !xs.has(image)) continue;
        const Reflection<T> wall = face.constant(gap);
        Cursor row = start;
        for (int z = zs.first; z < zs.last; ++z, row.advance(plane_size))
          row.plane[ghost] = wall(row.plane[image]);
      }
    }
  }

  RIDGELINE_SHARED void reflect_plane(int version, int slot, int ghost, int image) const {
    const Fixup<T, 1> made = fixup(version, slot, ghost);
    const T* const images = fixup(version, slot, image).tile.corner;
    made.reflect_corners(images), made.reflect_plane(images);
  }

  const SchemePass<T>& pass_;
  const SchemeRings& rings_;
  T* const origin_;
  const int stride_;
  int newest_plane_;
  Slots held_ = 0;  // by the walls of x and y
  bool meets_walls_ = false;
  int newest_[(most_levels + 1) * most_arguments];  // where each ring has that plane
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
