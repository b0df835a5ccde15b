#include "ridgeline/tests/support/marked.hpp"

#include "ridgeline/tests/support/probe.hpp"
#ifdef RIDGELINE_TEST_INSTANCES
#include "ridgeline/benchmarks/workloads/instances.hpp"
#endif

namespace ridgeline::test {

struct Marks {
  KOKKOS_FUNCTION float operator()(float value, Index item, Index i, Index j) const {
    return marked(value, item, i, j);
  }
};

Mapping marked_matmul(float alpha, const Stack<const float>& a, const Stack<const float>& b,
                      float beta, const Stack<float>& c, const MatmulOptions& options) {
  return matmul(Kokkos::DefaultExecutionSpace(), alpha, a, b, beta, c, Marks{}, options);
}

}  // namespace ridgeline::test
