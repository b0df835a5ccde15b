// C = alpha A B + beta C, with A m by k, B k by n and C m by n, in any layout. Views of rank 3 are
// stacks of matrices, and an optional epilogue is applied to each element as it is written.
//
//   for i, j:  C(i, j) = alpha * (sum over k of A(i, k) * B(k, j)) + beta * C(i, j)
//
// It costs 2mnk operations and moves at least mk + kn + mn words. As in BLAS, beta = 0 does not
// read C, and alpha = 0 reads neither A nor B.
#pragma once

#include <stdexcept>
#include <string>

#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/matmul/halves.hpp"
#include "ridgeline/kernels/matmul/loops.hpp"

namespace ridgeline {

/// `generic` is the algorithm of `tuned` on the generic back end: Kokkos's API alone.
enum class MatmulVariant { naive, interchanged, tuned, tf32x3, generic, f16x3 };

struct MatmulOptions {
  MatmulVariant variant = MatmulVariant::tuned;
  std::string shape{};     ///< One of matmul_shapes(); empty picks by the problem's shape.
  int slices = 0;          ///< How many parts the sum over k is cut into; 0 picks.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

namespace detail {
inline namespace RIDGELINE_ISA {

template <class T, class View>
StridedMatrix<T> strided_matrix(const View& view) {
  constexpr int rank = static_cast<int>(View::rank);
  const auto stride = [&](int axis) {
    return view.extent(axis) == 1 ? 1 : static_cast<Index>(view.stride(axis));
  };
  return {view.data(),      rows_of(view),    columns_of(view),
          stride(rank - 2), stride(rank - 1), items_of(view) == 1 ? 0 : stride(0)};
}

/// Matrices that follow each other row after row, times one that they share, are one product.
template <class T>
Product<T> merged(const Product<T>& product) {
  const auto& [a, b, c, items] = product;
  const auto goes_on = [](const auto& one) {
    return one.item_stride > 0 && (one.rows == 1 || one.item_stride == one.rows * one.row_stride);
  };
  if (b.item_stride != 0 || !goes_on(a) || !goes_on(c)) return product;
  return {{a.data, a.rows * items, a.columns, a.item_stride / a.rows, a.column_stride},
          b,
          {c.data, c.rows * items, c.columns, c.item_stride / c.rows, c.column_stride}};
}

template <class A, class B, class C>
void check_matmul(const A& a, const B& b, const C& c) {
  const auto refuse = [&](const char* rule) {
    throw std::invalid_argument("matmul: A is " + extents_text(a) + ", B is " + extents_text(b) +
                                " and C is " + extents_text(c) + "; " + rule);
  };
  if (columns_of(a) != rows_of(b) || rows_of(c) != rows_of(a) || columns_of(c) != columns_of(b))
    refuse("they must be MxK, KxN and MxN");
  for (const Index items : {items_of(a), items_of(b)}) {
    if (items != 1 && items != items_of(c))
      refuse("A and B must each hold one matrix, or as many as C");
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

template <class Backend, class T>
[[noreturn]] RIDGELINE_COLD void refuse_split(MatmulVariant variant) {
  throw std::invalid_argument(std::string("matmul: ") +
                              (variant == MatmulVariant::f16x3 ? "f16x3" : "tf32x3") +
                              " needs float and the tensor cores of an Ampere or later GPU, not " +
                              to_text(precision_of<T>) + " on " + Backend::name + "; use tuned");
}

/// The variants that make FP32 of three narrower products.
template <class Backend, class Epilogue>
Mapping split_matmul([[maybe_unused]] const typename Backend::Space& space,
                     [[maybe_unused]] const Product<float>& product,
                     [[maybe_unused]] const Blend<float, Epilogue>& blend,
                     const MatmulOptions& options,
                     [[maybe_unused]] Workspace<typename Backend::Space>& workspace) {
  const bool in_halves = options.variant == MatmulVariant::f16x3;
  const ShapeRequest request{in_halves ? "f16x3" : "tf32x3", options.shape, options.use_tuning};
  if constexpr (Backend::HalfProductShapes::size > 0) {
    if (in_halves)
      return half_matmul<Backend>(space, product, blend, request, options.slices, workspace);
  }
  if constexpr (Backend::SplitProductShapes::size > 0) {
    if (!in_halves)
      return tuned_matmul<Backend, typename Backend::SplitProductShapes>(
          space, product, blend, request, options.slices, workspace);
  }
  refuse_split<Backend, float>(options.variant);
}

/// Any but `naive`.
template <class Backend, class Space, class T, class Epilogue, class A, class B, class C>
Mapping matmul_variant(const Space& space, const Product<T>& product,
                       const Blend<T, Epilogue>& blend, const A& a, const B& b, const C& c,
                       const MatmulOptions& options, Workspace<Space>& workspace) {
  const auto tuned = [&](auto backend, auto shapes, const char* variant) {
    return tuned_matmul<decltype(backend), decltype(shapes)>(
        space, product, blend, {variant, options.shape, options.use_tuning}, options.slices,
        workspace);
  };
  using Generic = GenericTraits<Space>;
  if (options.variant == MatmulVariant::tuned)
    return tuned(Backend{}, typename Backend::template ProductShapes<T>{}, "tuned");
  if (options.variant == MatmulVariant::generic)
    return tuned(Generic{}, typename Generic::template ProductShapes<T>{}, "generic");
  if (options.variant == MatmulVariant::interchanged) {
    interchanged_matmul(space, blend, a, b, c);
    return {};
  }
  if constexpr (std::is_same_v<T, float>) {
    return split_matmul<Backend>(space, product, blend, options, workspace);
  } else {
    refuse_split<Backend, T>(options.variant);
  }
}

template <class Backend, class Needs = Everything, class Space, class T, class Epilogue, class A,
          class B, class C>
Mapping matmul_on(const Space& space, Blend<T, Epilogue> blend, const A& a, const B& b, const C& c,
                  const MatmulOptions& options, Workspace<Space>& workspace) {
  require_view<Space, 2, T, A>();
  require_view<Space, 2, T, B>();
  require_view<Space, 2, T, C>();
  require_backend<Backend, Space, T>();
  check_matmul(a, b, c);
  if (c.size() == 0) return {};
  Product<T> product{strided_matrix<const T>(a), strided_matrix<const T>(b), strided_matrix<T>(c),
                     items_of(c)};
  if (blend.alpha == 0 || columns_of(a) == 0) {
    blend.alpha = 0;
    const bool swaps = product.c.column_stride != 1;
    if (blend.beta != 1 || blend.has_epilogue) {
      sum_slices<Space, T>(space, swaps ? product.transposed() : product,
                           swaps ? blend.transposed() : blend, nullptr, 0);
    }
    return {};
  }
  if (product.items > 1 && !blend.has_epilogue) product = merged(product);

  if constexpr (Needs::naive) {
    if (options.variant == MatmulVariant::naive) {
      naive_matmul(space, blend, a, b, c);
      return {};
    }
  }
  if constexpr (Needs::other_variants) {
    return matmul_variant<Backend>(space, product, blend, a, b, c, options, workspace);
  } else {
    return tuned_matmul<Backend, typename Backend::template ProductShapes<T>>(
        space, product, blend, {"tuned", options.shape, options.use_tuning}, options.slices,
        workspace);
  }
}

/// Makes a mistaken epilogue one compile error.
template <class Needs, class Space, class T, class A, class B, class C, class Epilogue>
Mapping matmul_with(const Space& space, T alpha, const A& a, const B& b, T beta, const C& c,
                    const Epilogue& epilogue, const MatmulOptions& options,
                    Workspace<Space>& workspace) {
  constexpr bool fits = std::is_same_v<Epilogue, Unchanged> || takes_item<Epilogue, T> ||
                        std::is_invocable_r_v<T, const Epilogue&, T, Index, Index>;
  static_assert(fits,
                "an epilogue needs: T operator()(T value, Index i, Index j) const, or the same "
                "with an Index item before i");
  if constexpr (fits) {
    return matmul_on<Traits<Space>, Needs>(space, Blend<T, Epilogue>{alpha, beta, epilogue}, a, b,
                                           c, options, workspace);
  } else {
    return {};
  }
}

template <class Epilogue>
using IfEpilogue = std::enable_if_t<!std::is_convertible_v<Epilogue, MatmulOptions>, Mapping>;

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// The compiled tile shapes of a variant; none for the plain loops or a variant that is not
/// supported.
template <class Space, class T>
std::vector<std::string> matmul_shapes(MatmulVariant variant = MatmulVariant::tuned) {
  if (variant == MatmulVariant::tuned) return Traits<Space>::template ProductShapes<T>::names();
  if (variant == MatmulVariant::generic)
    return GenericTraits<Space>::template ProductShapes<T>::names();
  if (variant == MatmulVariant::tf32x3 && std::is_same_v<T, float>) {
    return Traits<Space>::SplitProductShapes::names();
  }
  if (variant == MatmulVariant::f16x3 && std::is_same_v<T, float>) {
    return Traits<Space>::HalfProductShapes::names();
  }
  return {};
}

/// Queues the product on `space`, and makes each element of C `epilogue(value, i, j)`, or
/// `epilogue(value, item, i, j)`. Throws std::invalid_argument for mismatched or aliased operands.
template <class Space, class A, class B, class C, class Epilogue>
detail::IfEpilogue<Epilogue> matmul(const Space& space, typename C::value_type alpha, const A& a,
                                    const B& b, typename C::value_type beta, const C& c,
                                    const Epilogue& epilogue, const MatmulOptions& options,
                                    Workspace<Space>& workspace) {
  return detail::matmul_with<detail::Everything>(space, alpha, a, b, beta, c, epilogue, options,
                                                 workspace);
}

/// The same with a workspace of its own, for which it waits if the product needs one.
template <class Space, class A, class B, class C, class Epilogue>
detail::IfEpilogue<Epilogue> matmul(const Space& space, typename C::value_type alpha, const A& a,
                                    const B& b, typename C::value_type beta, const C& c,
                                    const Epilogue& epilogue, const MatmulOptions& options) {
  Workspace<Space> workspace;
  Mapping mapping = matmul(space, alpha, a, b, beta, c, epilogue, options, workspace);
  workspace.release(space);
  return mapping;
}

/// The same without options, which compiles only `tuned`.
template <class Space, class A, class B, class C, class Epilogue>
detail::IfEpilogue<Epilogue> matmul(const Space& space, typename C::value_type alpha, const A& a,
                                    const B& b, typename C::value_type beta, const C& c,
                                    const Epilogue& epilogue) {
  Workspace<Space> workspace;
  Mapping mapping =
      detail::matmul_with<detail::OnlyTuned>(space, alpha, a, b, beta, c, epilogue, {}, workspace);
  workspace.release(space);
  return mapping;
}

/// All three again, without an epilogue.
template <class Space, class A, class B, class C>
Mapping matmul(const Space& space, typename C::value_type alpha, const A& a, const B& b,
               typename C::value_type beta, const C& c, const MatmulOptions& options,
               Workspace<Space>& workspace) {
  return matmul(space, alpha, a, b, beta, c, detail::Unchanged{}, options, workspace);
}

template <class Space, class A, class B, class C>
Mapping matmul(const Space& space, typename C::value_type alpha, const A& a, const B& b,
               typename C::value_type beta, const C& c, const MatmulOptions& options) {
  return matmul(space, alpha, a, b, beta, c, detail::Unchanged{}, options);
}

template <class Space, class A, class B, class C>
Mapping matmul(const Space& space, typename C::value_type alpha, const A& a, const B& b,
               typename C::value_type beta, const C& c) {
  return matmul(space, alpha, a, b, beta, c, detail::Unchanged{});
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
