#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE(Space)                 \
  RIDGELINE_DIFFUSION_INSTANCES(, Space, float) \
  RIDGELINE_DIFFUSION_INSTANCES(, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE)

}  // namespace ridgeline::detail
