#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE_F32(Space) RIDGELINE_DIFFUSION_INSTANCES(, Space, float)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE_F32)

}  // namespace ridgeline::detail
