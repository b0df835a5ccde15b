#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE(Space)                \
  RIDGELINE_DIFFUSION_INSTANCE(, Space, float) \
  RIDGELINE_DIFFUSION_INSTANCE(, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE)

}  // namespace ridgeline::detail
