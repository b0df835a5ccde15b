// C = alpha A B + beta C, with A m by k, B k by n and C m by n, in any layout.
//
//   for i, j:  C(i, j) = alpha * (sum over k of A(i, k) * B(k, j)) + beta * C(i, j)
//
// It costs 2mnk operations and moves at least mk + kn + mn words. As in BLAS, beta = 0 does not
// read C, and alpha = 0 reads neither A nor B.
#pragma once

#include <stdexcept>
#include <string>

#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/matmul/loops.hpp"
#include "ridgeline/kernels/matmul/staged.hpp"

namespace ridgeline {

/// `generic` is the algorithm of `tuned` on the generic back end: Kokkos's API alone.
enum class MatmulVariant { naive, interchanged, tuned, tf32x3, generic };

struct MatmulOptions {
  MatmulVariant variant = MatmulVariant::tuned;
  std::string shape{};     ///< One of matmul_shapes(); empty picks by the problem's shape.
  int slices = 0;          ///< How many parts the sum over k is cut into; 0 picks.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

/// The compiled tile shapes of a variant; none for the plain loops or an unsupported `tf32x3`.
template <class Space, class T>
std::vector<std::string> matmul_shapes(MatmulVariant variant = MatmulVariant::tuned) {
  if (variant == MatmulVariant::tuned) return Traits<Space>::template ProductShapes<T>::names();
  if (variant == MatmulVariant::generic)
    return GenericTraits<Space>::template ProductShapes<T>::names();
  if (variant == MatmulVariant::tf32x3 && std::is_same_v<T, float>) {
    return Traits<Space>::SplitProductShapes::names();
  }
  return {};
}

namespace detail {

template <class T, class View>
StridedMatrix<T> strided_matrix(const View& view) {
  return {view.data(), static_cast<Index>(view.extent(0)), static_cast<Index>(view.extent(1)),
          static_cast<Index>(view.stride(0)), static_cast<Index>(view.stride(1))};
}

template <class A, class B, class C>
void check_matmul(const A& a, const B& b, const C& c) {
  if (a.extent(1) != b.extent(0) || c.extent(0) != a.extent(0) || c.extent(1) != b.extent(1)) {
    throw std::invalid_argument("matmul: A is " + extents_text(a) + ", B is " + extents_text(b) +
                                " and C is " + extents_text(c) + "; they must be MxK, KxN and MxN");
  }
  if (overlaps_itself(lattice_of(c))) {
    throw std::invalid_argument("matmul: C (" + extents_text(c) +
                                ") has strides that make its elements share memory");
  }
  const bool shares_a = share_elements(c, a);
  if (shares_a || share_elements(c, b)) {
    throw std::invalid_argument("matmul: C (" + extents_text(c) + ") overlaps " +
                                (shares_a ? "A (" + extents_text(a) : "B (" + extents_text(b)) +
                                "); the result needs memory of its own");
  }
}

template <class T>
struct ScaleMatrix {
  T beta;
  StridedMatrix<T> c;

  KOKKOS_FUNCTION void operator()(Index element) const {
    T& target = *c.at(element / c.columns, element % c.columns);
    target = beta == 0 ? 0 : beta * target;
  }
};

template <class Space, class T>
void scale_matrix(const Space& space, T beta, const StridedMatrix<T>& c) {
  if (beta == 1) return;
  launch("ridgeline::matmul::scale", space,
         Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, c.rows * c.columns),
         ScaleMatrix<T>{beta, c.row_stride < c.column_stride ? c.transposed() : c});
}

template <class Backend, class Space, class T, class A, class B, class C>
Mapping matmul_on(const Space& space, Blend<T> blend, const A& a, const B& b, const C& c,
                  const MatmulOptions& options, Workspace<Space>& workspace) {
  require_view<Space, 2, T, A>();
  require_view<Space, 2, T, B>();
  require_view<Space, 2, T, C>();
  require_backend<Backend, Space, T>();
  check_matmul(a, b, c);
  if (c.size() == 0) return {};
  if (blend.alpha == 0 || a.extent(1) == 0) {
    scale_matrix(space, blend.beta, strided_matrix<T>(c));
    return {};
  }

  const ProductOperands<T> operands{blend, strided_matrix<const T>(a), strided_matrix<const T>(b),
                                    strided_matrix<T>(c)};
  const auto blocked = [&](const auto& product, const char* variant) {
    return product(space, operands, {variant, options.shape, options.use_tuning}, options.slices,
                   workspace);
  };
  switch (options.variant) {
    case MatmulVariant::naive:
      naive_matmul(space, blend, a, b, c);
      return {};
    case MatmulVariant::interchanged:
      interchanged_matmul(space, blend, a, b, c);
      return {};
    case MatmulVariant::generic:
      return blocked(tuned_matmul<GenericTraits<Space>, T, false>, "generic");
    case MatmulVariant::tuned:
      return blocked(tuned_matmul<Backend, T, false>, "tuned");
    case MatmulVariant::tf32x3:
      if constexpr (std::is_same_v<T, float> && Backend::SplitProductShapes::size > 0) {
        return blocked(tuned_matmul<Backend, T, true>, "tf32x3");
      }
  }
  throw std::invalid_argument(
      std::string("matmul: tf32x3 needs float and TF32 tensor cores, not ") + precision_name<T> +
      " on " + Backend::name + "; use tuned");
}

}  // namespace detail

/// Queues the product on `space`. Throws std::invalid_argument for mismatched or aliased operands.
template <class Space, class A, class B, class C>
Mapping matmul(const Space& space, typename C::value_type alpha, const A& a, const B& b,
               typename C::value_type beta, const C& c, const MatmulOptions& options,
               Workspace<Space>& workspace) {
  const detail::Blend<typename C::value_type> blend{alpha, beta};
  return detail::matmul_on<Traits<Space>>(space, blend, a, b, c, options, workspace);
}

/// The same with a workspace of its own, for which it waits if the product is cut along k.
template <class Space, class A, class B, class C>
Mapping matmul(const Space& space, typename C::value_type alpha, const A& a, const B& b,
               typename C::value_type beta, const C& c, const MatmulOptions& options = {}) {
  Workspace<Space> workspace;
  Mapping mapping = matmul(space, alpha, a, b, beta, c, options, workspace);
  workspace.release(space);
  return mapping;
}

}  // namespace ridgeline
