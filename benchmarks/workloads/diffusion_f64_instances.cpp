#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE_F64(Space) RIDGELINE_DIFFUSION_INSTANCES(, Space, double)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE_F64)

}  // namespace ridgeline::detail
