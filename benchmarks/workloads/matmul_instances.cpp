#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::detail {

#define RIDGELINE_DEFINE(Space)                    \
  RIDGELINE_MATMUL_INSTANCE(, Space, float, false) \
  RIDGELINE_MATMUL_INSTANCE(, Space, float, true)  \
  RIDGELINE_MATMUL_INSTANCE(, Space, double, false)
RIDGELINE_WORKER_SPACES(RIDGELINE_DEFINE)

}  // namespace ridgeline::detail
