// The kernel library on any back end, behind plain types, so that the tests stay out of nvcc.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/mapping.hpp"
#include "ridgeline/core/walls.hpp"

namespace ridgeline::test {

using Long = std::int64_t;

/// A view into one shared array.
template <int Rank>
struct Window {
  Long offset;
  std::array<Long, Rank> extents, strides;

  Long at(const std::array<Long, Rank>& index) const {
    Long position = offset;
    for (int axis = 0; axis < Rank; ++axis) position += index[axis] * strides[axis];
    return position;
  }
};

struct Choice {
  std::string backend, variant, shape;
};

struct MatmulCall {
  Window<2> a, b, c;
  double alpha = 1, beta = 0;
  int slices = 0;
  /// With several items, each operand's next matrix lies this much further on; 0 shares one.
  Long items = 1;
  std::array<Long, 3> item_strides{};
  bool marked =
      false;  ///< Whether marked() is its epilogue; only the default space has that, in FP32.
};

/// An epilogue that is not linear, and shows which element it was told that it had.
template <class T>
constexpr T marked(T value, Long item, Long i, Long j) {
  return (value < 0 ? 0 : value) + static_cast<T>((5 * item + 3 * i + j) % 7) / 8;
}

/// The bytes of workspace that the last product took.
inline std::size_t last_workspace_bytes = 0;

struct DiffusionCall {
  Window<3> in, out;
  double kappa, dt;
  std::array<double, 3> spacing;
  Long steps;
  Walls walls{};
  double source = 0;
  std::optional<Window<3>> kappas{}, sources{};
};

/// Calls `body` while Kokkos runs.
int with_kokkos(int count, char** arguments, int (*body)());

/// Every variant of a kernel on every space here, the tuned ones also in each compiled shape. With
/// RIDGELINE_TEST_TEAMS set, only the GPU's strategy on the CPU, which needs eight threads.
template <class T>
std::vector<Choice> choices(const std::string& kernel);

int kokkos_major_version();

/// Both copy `memory` to the back end, call the library, and copy it back.
template <class T>
Mapping run(const Choice& choice, const MatmulCall& call, std::vector<T>& memory);
template <class T>
Mapping run(const Choice& choice, const DiffusionCall& call, std::vector<T>& memory);

/// C = A B with views of fixed layouts: A LayoutLeft, B a subview of a LayoutRight view, and C in
/// the back end's default layout. The arguments and the result are row-major.
std::vector<double> typed_matmul(const Choice& choice, const std::vector<double>& a,
                                 const std::vector<double>& b, Long m, Long n, Long k);

}  // namespace ridgeline::test
