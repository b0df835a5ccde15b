// The one place that knows walls. A ghost cell, beyond a wall, is a reflection of its image: the
// cell as far before that wall, or before the opposite one if they are periodic. The engines ask
// where images lie and how to reflect them, and never what kind of wall it is.
#pragma once

#include "ridgeline/backends/common/portability.hpp"
#include "ridgeline/core/walls.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// From `first` up to but not including `last`.
struct Span {
  int first, last;
  RIDGELINE_INLINE int size() const { return last - first; }
  RIDGELINE_INLINE bool has(int index) const { return index >= first && index < last; }
};

enum Side { low_side, high_side };

/// ghost = sign * image + offset. The default changes no value, and not the sign of a zero.
template <class T>
struct Reflection {
  T sign = 1, offset = -T{0};

  template <class Value>
  RIDGELINE_INLINE Value operator()(const Value& image) const {
    if constexpr (std::is_same_v<Value, T>) {
      return sign * image + offset;
    } else {
      return sign * image + Value::all(offset);
    }
  }
  /// What Corner::onward gives, where the one wall before this is `first`.
  RIDGELINE_INLINE Reflection past(const Reflection& first) const {
    return {sign, sign < 0 && first.sign < 0 ? first.offset : offset};
  }
  RIDGELINE_INLINE Reflection after(const Reflection& first) const {
    return {sign * first.sign, sign * first.offset + offset};
  }
};

/// The walls that lie between a cell and a diagonal neighbour. The ghost there is the mean over all
/// orders of reflecting in them, so that no axis comes first.
template <class T>
class Corner {
 public:
  /// `wall` is all that lies between them along one more axis.
  RIDGELINE_INLINE Corner with(const Reflection<T>& wall) const {
    Corner more = *this;
    more.flips_ += wall.sign < 0 ? 1 : 0;
    more.flipped_ += wall.sign < 0 ? wall.offset : -T{0};
    more.shifted_ += wall.sign < 0 ? -T{0} : wall.offset;
    return more;
  }

  /// From the image in the grid. In each order, a flip negates the offsets that came before it.
  RIDGELINE_INLINE Reflection<T> reflection() const {
    if (flips_ % 2 == 1) return {-1, flips_ == 1 ? flipped_ : flipped_ * (T{1} / 3)};
    return {1, flips_ == 0 ? shifted_ : shifted_ * (T{1} / 3)};
  }

  /// From this corner's ghost to the one beyond a further wall, where no axis crosses two.
  RIDGELINE_INLINE Reflection<T> onward(const Reflection<T>& wall) const {
    if (wall.sign > 0 || flips_ == 0) return wall;
    return {wall.sign, flips_ == 1 ? flipped_ : with(wall).reflection().offset};
  }

 private:
  int flips_ = 0;
  T flipped_ = -T{0}, shifted_ = -T{0};  // sums of offsets, of the axes that flip and of the others
};

/// An axis and its two walls.
template <class T, int Fields>
class Axis {
 public:
  int extent;
  bool periodic = false;

  RIDGELINE_SHARED explicit Axis(int cells = 1, const Wall& low = {}, const Wall& high = {})
      : extent(cells) {
    if (extent == 1) return;
    periodic = low.kind == Wall::Kind::periodic;
    for (const Side side : {low_side, high_side}) {
      const Wall& wall = side == low_side ? low : high;
      if (wall.kind != Wall::Kind::fixed) continue;
      signs_[side] = -1;
      for (int field = 0; field < Fields; ++field)
        offsets_[side][field].value = static_cast<T>(2 * wall.value(field));
    }
  }

  RIDGELINE_INLINE bool is_insulated() const {
    return !periodic && signs_[low_side] > 0 && signs_[high_side] > 0;
  }

  /// Whether it is no ghost. A periodic axis has none: its halo is computed like any other.
  RIDGELINE_INLINE bool has(int index) const { return periodic || (index >= 0 && index < extent); }

  /// What it has of a span and a halo around that.
  RIDGELINE_INLINE Span widened(const Span& span, int halo) const {
    if (periodic) return {span.first - halo, span.last + halo};
    return {greater(0, span.first - halo), lesser(extent, span.last + halo)};
  }
  /// The cells that have no ghost within `reach`.
  RIDGELINE_INLINE Span inner(int reach) const {
    return periodic ? Span{-extent, 2 * extent} : Span{reach, extent - reach};
  }

  /// The cell that `index` stands for if it has it, at most `extent` outside; else any cell.
  RIDGELINE_INLINE int wrapped(int index) const {
    index += index < 0 && periodic ? extent : 0;
    index -= index >= extent && periodic ? extent : 0;
    return greater(0, lesser(index, extent - 1));
  }

  /// The image of a ghost that lies beyond one wall only.
  RIDGELINE_INLINE int mirrored(int index) const {
    return has(index) ? index : wrapped((index < 0 ? -1 : 2 * extent - 1) - index);
  }

  /// Only evolving fields take a wall's value; inputs are mirrored.
  RIDGELINE_INLINE Reflection<T> reflection(Side side, int argument) const {
    if (argument >= Fields) return {};
    return {signs_[side], offsets_[side][argument].value};
  }
  /// That of the wall beyond which `index` lies, if any.
  RIDGELINE_INLINE Reflection<T> reflection_at(int index, int argument) const {
    if (has(index)) return {};
    return index < 0 ? reflection(low_side, argument) : reflection(high_side, argument);
  }

  /// Moves `index` into the grid through any number of walls, and gives their joint reflection.
  RIDGELINE_INLINE Reflection<T> follow(int& index, int argument) const {
    Reflection<T> joint;
    while (index < 0 || index >= extent) {
      joint = joint.after(reflection_at(index, argument));
      index = periodic ? index + (index < 0 ? extent : -extent)
                       : (index < 0 ? -1 : 2 * extent - 1) - index;
    }
    return joint;
  }

 private:
  struct Offset {
    T value = Reflection<T>{}.offset;
  };
  T signs_[2] = {1, 1};
  Offset offsets_[2][Fields];
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
