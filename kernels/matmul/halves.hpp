// f16x3: the staged product, on operands that are first split into FP16 parts. What those cannot
// hold is multiplied in FP32: a few misfit lines one by one, or else the whole product.
#pragma once

#include "ridgeline/kernels/matmul/lines.hpp"
#include "ridgeline/kernels/matmul/tuned.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Where the split operands and their lines lie in one stretch of floats.
struct SplitLayout {
  Product<float> split;
  Lines left, right;
  Index lines, pitch, most_misfits;
  Index right_start, lines_start, misfits_start, exact_start, size;

  explicit SplitLayout(const Product<float>& product) : split(product) {
    const auto& [a, b, c, items] = product;
    const auto depth = round_up<Index>(a.columns, 16);
    split.a = relaid<float>(a, nullptr, a.rows, depth).read_only();
    split.b = relaid<float>(b, nullptr, depth, b.columns).read_only();
    left = {a, nullptr, 0};
    right = {b.transposed(), nullptr, left.count(items)};
    lines = right.first + right.count(items);
    pitch = greater(c.rows, c.columns);
    // Each costs a pass over the other operand.
    most_misfits =
        items > 1 ? 0 : lesser<Index>(Misfits::most, 1 + lesser(c.rows, c.columns) / 256);
    right_start = split.a.size(items);
    lines_start = right_start + split.b.size(items);
    misfits_start = lines_start + lines * Index{sizeof(Line) / sizeof(float)};
    exact_start = misfits_start + Index{sizeof(Misfits) / sizeof(float)};
    size = exact_start + most_misfits * pitch;
  }
};

/// Splits both operands into `memory`, and waits to learn which lines are misfits.
template <class Tile, class Space>
Misfits split_operands(const Space& space, const Product<float>& product, SplitLayout& layout,
                       float* memory) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  using Words = Kokkos::View<int*, typename Space::memory_space, Unmanaged>;
  auto* const misfits = reinterpret_cast<Misfits*>(memory + layout.misfits_start);
  layout.left.all = layout.right.all = reinterpret_cast<Line*>(memory + layout.lines_start);
  Kokkos::deep_copy(
      space,
      Words(reinterpret_cast<int*>(layout.left.all), layout.exact_start - layout.lines_start), 0);
  const auto split = [&](const auto& convert, const auto& source, StridedMatrix<const float>& copy,
                         float* room) {
    find_largest(space, convert.lines, product.items);
    relay(space, source, relaid(source, room, copy.rows, copy.columns), product.items, convert);
    copy.data = room;
  };
  split(SplitLines<Tile, false>{layout.left, misfits}, product.a, layout.split.a, memory);
  split(SplitLines<Tile, true>{layout.right, misfits}, product.b, layout.split.b,
        memory + layout.right_start);

  Misfits found{};
  constexpr std::size_t words = sizeof found / sizeof(int);
  Kokkos::deep_copy(space, Kokkos::View<int*, Kokkos::HostSpace, Unmanaged>(&found.count, words),
                    Words(reinterpret_cast<int*>(misfits), words));
  space.fence();
  return found;
}

/// No operand may be empty. A named shape is used even where FP32 would be faster or take less
/// room.
template <class Backend, class Epilogue>
Mapping half_matmul(const typename Backend::Space& space, Product<float> product,
                    Blend<float, Epilogue> blend, const ShapeRequest& request, int slices,
                    Workspace<typename Backend::Space>& workspace) {
  using Shapes = typename Backend::HalfProductShapes;
  using PlainShapes = typename Backend::template ProductShapes<float>;
  const ShapeRequest plain{"tuned", "", request.use_tuning};
  if (product.c.column_stride != 1) {
    product = product.transposed();
    blend = blend.transposed();
  }
  const auto in_fp32 = [&] {
    return tuned_matmul<Backend, PlainShapes>(space, product, blend, plain, slices, workspace);
  };

  SplitLayout layout(product);
  const Index room = product.size() - layout.size;
  const MatmulPlan plan = plan_matmul<Backend, Shapes>(space, layout.split, request, slices, room);
  const double splitting = 8 * Backend::launch_multiply_adds + static_cast<double>(layout.size) *
                                                                   2 * Backend::partial_sum_cost /
                                                                   Backend::processors(space);
  if (layout.lines > INT32_MAX ||
      (request.named.empty() &&
       (room < 0 || plan.cost + splitting > plan_matmul<Backend, PlainShapes>(
                                                space, product, plain, slices, product.size())
                                                .cost))) {
    return in_fp32();
  }

  float* const memory = workspace.template borrow<float>(space, layout.size, 1);
  const Misfits misfits =
      split_operands<typename Shapes::Front::Warp>(space, product, layout, memory);
  if (misfits.count > layout.most_misfits) {
    workspace.release(space);
    return in_fp32();
  }
  float* const exact = memory + layout.exact_start;
  for (int place = 0; place < misfits.count; ++place) {
    const bool is_row = misfits.lines[place] < layout.right.first;
    const Product<float> whole = is_row ? product : product.transposed();
    const Index line = misfits.lines[place] - (is_row ? 0 : layout.right.first);
    const Product<float> one{whole.a.part(line, 0, 1, whole.a.columns),
                             whole.b,
                             {exact + place * layout.pitch, 1, whole.c.columns, 1, 1}};
    tuned_matmul<Backend, PlainShapes>(space, one, Blend<float>{1, 0}, plain, 0, workspace);
  }
  const Blend<float, Epilogue, Unscale> mending{
      blend.alpha, blend.beta,   blend.epilogue, {layout.left, layout.right, exact, layout.pitch},
      true,        blend.swapped};
  return run_matmul<Backend, Shapes>(space, layout.split, mending, plan, workspace);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
