// The tuned kernels take long to compile, so each is compiled once a worker, in a file of its own.
#pragma once

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/kernels/diffusion/diffusion.hpp"
#include "ridgeline/kernels/matmul/matmul.hpp"

// `Prefix` is `extern` to declare the instances, and empty to define them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_MATMUL_INSTANCE(Prefix, Backend, Shapes, T)                              \
  Prefix template Mapping tuned_matmul<Backend, Backend::Shapes>(                          \
      const Backend::Space&, const Product<T>&, const Blend<T>&, const ShapeRequest&, int, \
      Workspace<Backend::Space>&);
#define RIDGELINE_MATMUL_INSTANCES(Prefix, Space)                                                \
  RIDGELINE_MATMUL_INSTANCE(Prefix, Traits<Space>, ProductShapes<float>, float)                  \
  RIDGELINE_MATMUL_INSTANCE(Prefix, Traits<Space>, ProductShapes<double>, double)                \
  RIDGELINE_MATMUL_INSTANCE(Prefix, GenericTraits<Space>, ProductShapes<float>, float)           \
  RIDGELINE_MATMUL_INSTANCE(Prefix, GenericTraits<Space>, ProductShapes<double>, double)         \
  Prefix template Mapping split_matmul<Traits<Space>>(const Space&, const Product<float>&,       \
                                                      const Blend<float>&, const MatmulOptions&, \
                                                      Workspace<Space>&);

#define RIDGELINE_DIFFUSION_INSTANCES(Prefix, Space, T)                                 \
  Prefix template Mapping solve_heat<Traits<Space>, Everything, T>(                     \
      const Space&, const Heat<T>&, Index, const DiffusionOptions&, Workspace<Space>&); \
  Prefix template Mapping solve_heat<GenericTraits<Space>, Everything, T>(              \
      const Space&, const Heat<T>&, Index, const DiffusionOptions&, Workspace<Space>&); \
  Prefix template Mapping heat_window<Traits<Space>, T>(                                \
      const Space&, const Heat<T>&, const Window&, int, const std::string&, Workspace<Space>&);
// NOLINTEND(bugprone-macro-parentheses)

namespace ridgeline::detail {

#ifdef RIDGELINE_ONLY_SIMULATED
using WorkerNeeds = NoMedium<Everything>;
#else
using WorkerNeeds = Everything;
#define RIDGELINE_DECLARE(Space)                      \
  RIDGELINE_MATMUL_INSTANCES(extern, Space)           \
  RIDGELINE_DIFFUSION_INSTANCES(extern, Space, float) \
  RIDGELINE_DIFFUSION_INSTANCES(extern, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DECLARE)
#undef RIDGELINE_DECLARE
#endif

}  // namespace ridgeline::detail
