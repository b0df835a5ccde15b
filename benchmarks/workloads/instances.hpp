// The tuned kernels take long to compile, so each is compiled once a worker, in a file of its own.
#pragma once

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/kernels/diffusion/diffusion.hpp"
#include "ridgeline/kernels/matmul/matmul.hpp"

// `Prefix` is `extern` to declare the instances, and empty to define them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_MATMUL_INSTANCE(Prefix, Space, T, Split) \
  Prefix template Mapping tuned_matmul<Space, T, Split>(   \
      const Space&, ProductOperands<T>, const std::string&, int, Workspace<Space>&);
#define RIDGELINE_DIFFUSION_INSTANCE(Prefix, Space, T)                                      \
  Prefix template Mapping run_passes<Space, T>(const Space&, const StepOperands<T>&, Index, \
                                               const DiffusionOptions&, Workspace<Space>&); \
  Prefix template Mapping run_window<Space, T>(const Space&, const StepOperands<T>&,        \
                                               const Window&, int, const std::string&);
// NOLINTEND(bugprone-macro-parentheses)

namespace ridgeline::detail {

#define RIDGELINE_DECLARE(Space)                          \
  RIDGELINE_MATMUL_INSTANCE(extern, Space, float, false)  \
  RIDGELINE_MATMUL_INSTANCE(extern, Space, float, true)   \
  RIDGELINE_MATMUL_INSTANCE(extern, Space, double, false) \
  RIDGELINE_DIFFUSION_INSTANCE(extern, Space, float)      \
  RIDGELINE_DIFFUSION_INSTANCE(extern, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DECLARE)
#undef RIDGELINE_DECLARE

}  // namespace ridgeline::detail
