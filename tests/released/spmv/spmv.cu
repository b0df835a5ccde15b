// The hand-written baseline: eight lanes share a row, so that a warp reads A in whole lines.
#include "spmv.hpp"

namespace ridgeline {
namespace {

constexpr int lanes = 8, block = 256;

template <class T>
__global__ void multiply_rows(Csr<T> a) {
  const int row = blockIdx.x * (block / lanes) + threadIdx.x / lanes;
  const int lane = threadIdx.x % lanes;
  T sum = 0;
  if (row < a.rows) {
    for (int at = a.starts[row] + lane; at < a.starts[row + 1]; at += lanes) {
      sum += a.values[at] * __ldg(a.x + a.columns[at]);
    }
  }
  for (int offset = lanes / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset, lanes);
  if (row < a.rows && lane == 0) a.y[row] = sum;
}

[[maybe_unused]] const bool added = add_baseline<Csr>("spmv", "native", Runs::on_gpu, [](const auto& a) {
  multiply_rows<<<ceil_div(a.rows, block / lanes), block>>>(a);
});

}  // namespace
}  // namespace ridgeline
