// What of the kernels a worker compiles. The tuned ones take long, so each is compiled once a
// worker, in a file of its own.
#pragma once

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/kernels/diffusion/block.hpp"
#include "ridgeline/kernels/diffusion/diffusion.hpp"
#include "ridgeline/kernels/matmul/matmul.hpp"

namespace ridgeline::detail {

struct NaiveAndTuned : Everything {
  static constexpr bool other_variants = false;
};

// Only the command's full workers solve users' problems, and so need a medium.
#if defined(RIDGELINE_FIRST_LOOK)
using WorkerNeeds = NoMedium<NaiveAndTuned>;
#elif defined(RIDGELINE_ONLY_SIMULATED)
using WorkerNeeds = NoMedium<Everything>;
#else
using WorkerNeeds = Everything;
#endif

}  // namespace ridgeline::detail

// `Prefix` is `extern` to declare the instances, and empty to define them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_MATMUL_INSTANCE(Prefix, Backend, T)                                      \
  Prefix template Mapping tuned_matmul<Backend, Backend::ProductShapes<T>>(                \
      const Backend::Space&, const Product<T>&, const Blend<T>&, const ShapeRequest&, int, \
      Workspace<Backend::Space>&);
#define RIDGELINE_DIFFUSION_INSTANCE(Prefix, Backend, T)       \
  Prefix template Mapping solve_heat<Backend, WorkerNeeds, T>( \
      const Backend::Space&, Heat<T>, Index, const DiffusionOptions&, Workspace<Backend::Space>&);

#ifdef RIDGELINE_FIRST_LOOK
#define RIDGELINE_MATMUL_INSTANCES(Prefix, Space) \
  RIDGELINE_MATMUL_INSTANCE(Prefix, Traits<Space>, float)
#define RIDGELINE_DIFFUSION_INSTANCES(Prefix, Space, T) \
  RIDGELINE_DIFFUSION_INSTANCE(Prefix, Traits<Space>, T)
#else
#define RIDGELINE_MATMUL_INSTANCES(Prefix, Space)                                                \
  RIDGELINE_MATMUL_INSTANCE(Prefix, Traits<Space>, float)                                        \
  RIDGELINE_MATMUL_INSTANCE(Prefix, Traits<Space>, double)                                       \
  RIDGELINE_MATMUL_INSTANCE(Prefix, GenericTraits<Space>, float)                                 \
  RIDGELINE_MATMUL_INSTANCE(Prefix, GenericTraits<Space>, double)                                \
  Prefix template Mapping split_matmul<Traits<Space>>(const Space&, const Product<float>&,       \
                                                      const Blend<float>&, const MatmulOptions&, \
                                                      Workspace<Space>&);
#define RIDGELINE_DIFFUSION_INSTANCES(Prefix, Space, T)                                     \
  RIDGELINE_DIFFUSION_INSTANCE(Prefix, Traits<Space>, T)                                    \
  RIDGELINE_DIFFUSION_INSTANCE(Prefix, GenericTraits<Space>, T)                             \
  Prefix template Mapping heat_window<Traits<Space>, T>(const Space&, Heat<T>, Window, int, \
                                                        const std::string&, Workspace<Space>&);
#endif
// NOLINTEND(bugprone-macro-parentheses)

// The simulator's worker has one file that calls the kernels, and no instances.
#ifndef RIDGELINE_ONLY_SIMULATED
namespace ridgeline::detail {

#define RIDGELINE_DECLARE(Space)                      \
  RIDGELINE_MATMUL_INSTANCES(extern, Space)           \
  RIDGELINE_DIFFUSION_INSTANCES(extern, Space, float) \
  RIDGELINE_DIFFUSION_INSTANCES(extern, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DECLARE)
#undef RIDGELINE_DECLARE

}  // namespace ridgeline::detail
#endif
