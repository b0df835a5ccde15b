// The tuned kernels take long to compile, so each is compiled once a worker, in a file of its own.
#pragma once

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/kernels/diffusion/diffusion.hpp"
#include "ridgeline/kernels/matmul/matmul.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_MATMUL_INSTANCE(Space, T, Split)                                 \
  template Mapping tuned_matmul<Space, T, Split>(const Space&, ProductOperands<T>, \
                                                 const std::string&, int, Workspace<Space>&);
#define RIDGELINE_DIFFUSION_INSTANCE(Space, T)                                       \
  template Mapping run_passes<Space, T>(const Space&, const StepOperands<T>&, Index, \
                                        const DiffusionOptions&, Workspace<Space>&);
// NOLINTEND(bugprone-macro-parentheses)

namespace ridgeline::detail {

#define RIDGELINE_DECLARE(Space)                                                                                                               \
  extern RIDGELINE_MATMUL_INSTANCE(Space, float, false) extern RIDGELINE_MATMUL_INSTANCE(Space, float, true) extern RIDGELINE_MATMUL_INSTANCE( \
      Space, double,                                                                                                                           \
      false) extern RIDGELINE_DIFFUSION_INSTANCE(Space,                                                                                        \
                                                 float) extern RIDGELINE_DIFFUSION_INSTANCE(Space,                                             \
                                                                                            double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DECLARE)
#undef RIDGELINE_DECLARE

}  // namespace ridgeline::detail
