#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE(Space) RIDGELINE_MATMUL_INSTANCES(, Space)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE)

}  // namespace ridgeline::detail
