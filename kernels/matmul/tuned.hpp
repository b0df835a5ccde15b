// The tuned product: plan, copy an awkward operand if that pays, run the teams, add up the slices.
#pragma once

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/matmul/direct_lone.hpp"
#include "ridgeline/kernels/matmul/direct_team.hpp"
#include "ridgeline/kernels/matmul/plan.hpp"
#include "ridgeline/kernels/matmul/staged.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Joins the sum of the slices' products to C, always added in the same order. There may be none.
template <class T, class Blend>
struct SumSlices {
  StridedMatrix<T> c;
  Blend blend;
  const T* partial;
  int slices;
  Index size;

  KOKKOS_FUNCTION void operator()(Index element) const {
    T sum = 0;
    RIDGELINE_UNROLL_BY(8)
    for (int slice = 0; slice < slices; ++slice) sum += partial[slice * size + element];
    const Index row = element / c.columns, j = element - row * c.columns;
    const Index item = row < c.rows ? 0 : row / c.rows, i = row - item * c.rows;
    blend.at(item, 0, 0)(*c.item(item).at(i, j), sum, i, j);
  }
};

template <class Space, class T, class Blend>
void sum_slices(const Space& space, const Product<T>& product, const Blend& blend, const T* partial,
                int slices) {
  const Index size = product.items * product.c.rows * product.c.columns;
  launch_range("ridgeline::matmul::sum_slices", space, size,
               SumSlices<T, Blend>{product.c, blend, partial, slices, size});
}

/// The cheapest plan among `Shapes`, whose scratch takes at most `room` values.
template <class Backend, class Shapes, class T>
MatmulPlan plan_matmul(const typename Backend::Space& space, const Product<T>& product,
                       ShapeRequest request, int slices, Index room) {
  const int processors = Backend::processors(space);
  const StridedMatrix<T> c =
      product.c.column_stride > product.c.row_stride ? product.c.transposed() : product.c;
  request.use_tuning = request.use_tuning && product.items == 1;
  return cheapest_plan<Shapes, MatmulPlan>(
      preferred_shape<Shapes, T>(space, request, "matmul", {c.rows, c.columns, product.a.columns}),
      [&](auto shape) {
        using Shape = decltype(shape);
        if constexpr (Shape::sums != Sums::direct) {
          return plan_staged<Backend, Shape>(space, product, slices, room);
        } else if constexpr (Shape::threads > 1) {
          return plan_direct_teams<Backend, Shape>(product, processors, slices);
        } else {
          return plan_direct_lone<Backend, Shape>(product, processors, slices);
        }
      });
}

template <class Backend, class Shape, class T, class Blend>
void launch_shape(const typename Backend::Space& space, const Work<T, Blend>& work) {
  using Pack = typename Shape::Pack;
  if constexpr (Shape::sums == Sums::direct && Shape::threads > 1) {
    launch_direct_teams<Backend, Shape>(space, work);
  } else if constexpr (Shape::sums == Sums::direct) {
    launch_direct_lone<Backend, Shape>(space, work);
  } else {
    // Operands whose sums need mending are copies of our own, and so are aligned.
    if constexpr (!Shape::stages_any_layout && !Blend::has_mend) {
      if (!(work.plan.relays_left || work.product.a.template has_packs<Pack>()) ||
          !(work.plan.relays_right || work.product.b.template has_packs<Pack>())) {
        return launch_staged<Backend, Shape, false>(space, work);
      }
    }
    launch_staged<Backend, Shape, true>(space, work);
  }
}

template <class Backend, class Shapes, class T, class Blend>
Mapping run_matmul(const typename Backend::Space& space, const Product<T>& given,
                   const Blend& given_blend, const MatmulPlan& plan,
                   Workspace<typename Backend::Space>& workspace) {
  const Product<T> product = plan.swapped ? given.transposed() : given;
  const Blend blend = plan.swapped ? given_blend.transposed() : given_blend;
  const auto& [a, b, c, items] = product;
  Work<T, Blend> work{product, plan.slices > 1 ? blend.partial() : blend, plan};

  const Index left = plan.relays_left ? relaid(a).size(items) : 0;
  const Index right = plan.relays_right ? relaid(b).size(items) : 0;
  const Index partial = plan.slices > 1 ? c.rows * c.columns * items * plan.slices : 0;
  T* const memory = workspace.template borrow<T>(space, left + right + partial);
  if (partial > 0)
    work.product.c = {memory + left + right, c.rows, c.columns, c.columns, 1, c.rows * c.columns};

  Mapping mapping{Shapes::names()[plan.shape], "", plan.slices};
  Shapes::for_each([&](auto shape, int position) {
    using Shape = decltype(shape);
    if (position != plan.shape) return;
    if constexpr (Shape::threads > 1) {
      const auto replace = [&](StridedMatrix<const T>& operand, T* room) {
        const StridedMatrix<T> copy = relaid(operand, room);
        relay(space, operand, copy, product.items);
        operand = {room, operand.rows, operand.columns, copy.row_stride, 1, copy.item_stride};
      };
      if (left > 0) replace(work.product.a, memory);
      if (right > 0) replace(work.product.b, memory + left);
    }
    mapping.primitives = Shape::primitives();
    mapping.units = Shape::units;
    launch_shape<Backend, Shape>(space, work);
  });
  if (partial > 0) sum_slices(space, product, blend, work.product.c.data, plan.slices);
  return mapping;
}

/// No operand may be empty.
template <class Backend, class Shapes, class T, class Blend>
Mapping tuned_matmul(const typename Backend::Space& space, const Product<T>& product,
                     const Blend& blend, const ShapeRequest& request, int slices,
                     Workspace<typename Backend::Space>& workspace) {
  const MatmulPlan plan =
      plan_matmul<Backend, Shapes>(space, product, request, slices, product.size());
  return run_matmul<Backend, Shapes>(space, product, blend, plan, workspace);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
