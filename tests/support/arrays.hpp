// Operands laid out in one array, with NaN in every gap, so that a stray read or write shows.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "ridgeline/tests/support/probe.hpp"

namespace ridgeline::test {

enum class Layout { right, left, padded, spread };

inline std::string text(const Choice& choice) {
  return choice.backend + " " + choice.variant + " " + choice.shape;
}

/// Calls `visit(index)` for every index of a window, the last axis fastest.
template <int Rank, class Visit>
void for_each_index(const Window<Rank>& window, const Visit& visit) {
  Long count = 1;
  for (const Long extent : window.extents) count *= extent;
  for (Long position = 0; position < count; ++position) {
    std::array<Long, Rank> index{};
    Long rest = position;
    for (int axis = Rank - 1; axis >= 0; rest /= window.extents[axis--])
      index[axis] = rest % window.extents[axis];
    visit(index);
  }
}

template <class T>
class Arena {
 public:
  std::vector<T> memory;

  /// `padded` rows are longer than they need be and start off alignment; `spread` has no unit
  /// stride.
  template <int Rank>
  Window<Rank> add(const std::array<Long, Rank>& extents, Layout layout, bool random) {
    Window<Rank> window{
        static_cast<Long>(memory.size()) + 64 + (layout == Layout::padded ? 1 : 0), extents, {}};
    Long stride = layout == Layout::spread ? 2 : 1;
    for (int step = 0; step < Rank; ++step) {
      const int axis = layout == Layout::left ? step : Rank - 1 - step;
      window.strides[axis] = stride;
      stride *= std::max<Long>(extents[axis], 1) + (layout == Layout::padded ? 3 : 0);
    }
    memory.resize((window.offset + stride + 127) / 64 * 64, std::numeric_limits<T>::quiet_NaN());
    std::uniform_real_distribution<T> values(-1, 1);
    if (random)
      for_each_index(window,
                     [&](const auto& index) { memory[window.at(index)] = values(engine_); });
    return window;
  }

  /// Whether `after` differs from this memory only within `window`.
  template <int Rank>
  bool untouched_outside(const Window<Rank>& window, std::vector<T> after) const {
    for_each_index(window,
                   [&](const auto& index) { after[window.at(index)] = memory[window.at(index)]; });
    return same_bits(after, memory);
  }

  static bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
  }

 private:
  std::mt19937 engine_{7};
};

/// The largest distance of a window's values from `expected`; infinite if any is NaN.
template <class T, int Rank>
double worst_error(const std::vector<T>& memory, const Window<Rank>& window,
                   const std::vector<long double>& expected) {
  double worst = 0;
  std::size_t position = 0;
  for_each_index(window, [&](const auto& index) {
    const auto error =
        static_cast<double>(std::abs(memory[window.at(index)] - expected[position++]));
    worst = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
  });
  return worst;
}

/// Walls of every kind, with a value for each of `fields`.
inline Walls random_walls(std::mt19937& engine, int fields = 1) {
  Walls walls;
  const auto closed = [&] {
    Wall wall = engine() % 2 == 0 ? Wall::insulated() : Wall::fixed(0);
    wall.values.resize(wall.kind == Wall::Kind::fixed ? fields : 0);
    for (double& value : wall.values) value = static_cast<double>(engine() % 9) / 16;
    return wall;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const bool wraps = engine() % 3 == 0;
    walls.low[axis] = wraps ? Wall::periodic() : closed();
    walls.high[axis] = wraps ? Wall::periodic() : closed();
  }
  return walls;
}

/// The message of the std::invalid_argument that `call` throws.
template <class Call>
std::string rejection(const Call& call) {
  try {
    call();
  } catch (const std::invalid_argument& fault) {
    return fault.what();
  }
  return "nothing was thrown";
}

using Precisions = testing::Types<float, double>;

struct PrecisionNames {
  template <class T>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming)
    return sizeof(T) == 4 ? "f32" : "f64";
  }
};

}  // namespace ridgeline::test
