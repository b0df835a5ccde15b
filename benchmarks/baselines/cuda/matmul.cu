// Matmul in plain CUDA: the textbook kernel, and the best that we can write.
#include <limits>

#include "ridgeline/benchmarks/baselines/cuda/matmul_kernel.cuh"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline::native {
namespace {

template <class T>
__global__ void textbook_matmul(const MatmulArguments<T> p) {
  const Long stride = Long{gridDim.x} * blockDim.x;
  for (Long at = Long{blockIdx.x} * blockDim.x + threadIdx.x; at < p.m * p.n; at += stride) {
    const T* a = p.a + at / p.n * p.k;
    const T* b = p.b + at % p.n;
    T sum = 0;
    for (Long k = 0; k < p.k; ++k) sum += a[k] * b[k * p.n];
    p.c[at] = sum;
  }
}

/// The same for any layout and batch.
template <class T>
__global__ void strided_textbook_matmul(const MatmulArguments<T> p) {
  const Long stride = Long{gridDim.x} * blockDim.x;
  const Long a_along = p.a_transposed ? p.m : 1, b_along = p.b_transposed ? 1 : p.n;
  for (Long at = Long{blockIdx.x} * blockDim.x + threadIdx.x; at < p.batch * p.m * p.n;
       at += stride) {
    const Long item = at / p.n / p.m;
    const T* a = p.a + item * p.m * p.k + at / p.n % p.m * (p.a_transposed ? 1 : p.k);
    const T* b = p.b + item * p.k * p.n + at % p.n * (p.b_transposed ? p.k : 1);
    T sum = 0;
    for (Long k = 0; k < p.k; ++k) sum += a[k * a_along] * b[k * b_along];
    p.c[at] = sum;
  }
}

/// From `rows` by `columns` to `columns` by `rows`, in squares of 32 with 32 by 8 threads each.
template <class T>
__global__ void transpose(const T* from, T* to, Long rows, Long columns) {
  __shared__ T square[32][33];
  const Long top = blockIdx.x / divide_up(columns, 32) * 32,
             left = blockIdx.x % divide_up(columns, 32) * 32;
#pragma unroll
  for (int step = 0; step < 32; step += 8) {
    const int y = threadIdx.y + step;
    if (top + y < rows && left + threadIdx.x < columns)
      square[y][threadIdx.x] = from[(top + y) * columns + left + threadIdx.x];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < 32; step += 8) {
    const int y = threadIdx.y + step;
    if (left + y < columns && top + threadIdx.x < rows)
      to[(left + y) * rows + top + threadIdx.x] = square[threadIdx.x][y];
  }
}

template <class T>
const T* transposed(const T* from, T* to, Long rows, Long columns) {
  transpose<<<divide_up(rows, 32) * divide_up(columns, 32), dim3(32, 8)>>>(from, to, rows, columns);
  check(cudaGetLastError(), "launching the transposition");
  return to;
}

template <class T>
__global__ void add_slices(const T* partial, int slices, Long count, T* c) {
  const Long stride = Long{gridDim.x} * blockDim.x;
  for (Long at = Long{blockIdx.x} * blockDim.x + threadIdx.x; at < count; at += stride) {
    T sum = 0;
#pragma unroll 8
    for (int slice = 0; slice < slices; ++slice) sum += partial[slice * count + at];
    c[at] = sum;
  }
}

/// Keeps the cheapest of the launches that it is offered.
template <class T>
class Chooser {
 public:
  explicit Chooser(const MatmulArguments<T>& p) : p_(p) {
    if (p.k > std::numeric_limits<int>::max() - 64) throw std::runtime_error("k exceeds 32 bits");
  }

  /// `cost` is the tiling's measured time for a multiply-add, against the best one's.
  template <class Tiles>
  Chooser& offer(double cost) {
    const bool aligned = p_.k % Vector<T>::count == 0 && p_.n % Vector<T>::count == 0;
    const Kernel kernel = aligned ? tiled_matmul<Tiles, true> : tiled_matmul<Tiles, false>;
    if (!allow_shared_memory(kernel, Tiles::shared_bytes)) return *this;
    const Long blocks = divide_up(p_.m, Tiles::rows) * divide_up(p_.n, Tiles::columns);
    for (int resident = 0; resident <= Tiles::resident; ++resident) {
      const Long wanted =
          std::max<Long>(1, std::min(resident * multiprocessors() / blocks, p_.k / 64));
      const Long slice = divide_up(divide_up(p_.k, wanted), Tiles::depth) * Tiles::depth;
      const Long slices = divide_up(p_.k, slice);
      const Long load = divide_up(blocks * slices, multiprocessors());
      const double filled =
          std::min(1.0, std::min<Long>(load, Tiles::resident) * Tiles::threads / 256.0);
      const double time =
          cost * load * Tiles::rows * Tiles::columns * (slice + 24.0) / (0.4 + 0.6 * filled) +
          (slices > 1 ? 6e5 + 60.0 * p_.m * p_.n * slices / multiprocessors() : 0);
      if (time >= time_) continue;
      time_ = time;
      launch_ = {kernel, dim3(blocks, slices), Tiles::threads, Tiles::shared_bytes,
                 static_cast<int>(slice)};
      mapping_ = {std::to_string(Tiles::rows) + "x" + std::to_string(Tiles::columns) + "x" +
                      std::to_string(Tiles::depth),
                  Tiles::Math::primitives, static_cast<int>(slices), 1, Tiles::Math::units};
    }
    return *this;
  }

  Prepared prepared() const {
    const auto partial = mapping_.slices > 1 ? allocate<T>(p_.m * p_.n * mapping_.slices) : nullptr;
    const auto a = p_.a_transposed ? allocate<T>(p_.m * p_.k) : nullptr;
    const auto b = p_.b_transposed ? allocate<T>(p_.k * p_.n) : nullptr;
    return {[p = p_, launch = launch_, mapping = mapping_, partial, a, b] {
      MatmulArguments<T> blocks = p;
      if (a) blocks.a = transposed(p.a, a.get(), p.k, p.m);
      if (b) blocks.b = transposed(p.b, b.get(), p.n, p.k);
      if (partial) blocks.c = partial.get();
      launch.kernel<<<launch.grid, launch.threads, launch.shared_bytes>>>(blocks, launch.slice);
      check(cudaGetLastError(), "launching the tiled matmul");
      if (partial) {
        add_slices<<<striding_grid(p.m * p.n), 256>>>(partial.get(), mapping.slices, p.m * p.n,
                                                      p.c);
        check(cudaGetLastError(), "launching the sum of slices");
      }
      return mapping;
    }};
  }

 private:
  using Kernel = void (*)(MatmulArguments<T>, int);
  struct Launch {
    Kernel kernel;
    dim3 grid;
    int threads, shared_bytes, slice;
  };

  MatmulArguments<T> p_;
  double time_ = std::numeric_limits<double>::infinity();
  Launch launch_{};
  Mapping mapping_;
};

Prepared prepare(const MatmulArguments<float>& p) {
  return Chooser(p)
      .offer<Tiling<FmaMath<float, 16, 8>, 128, 128, 16, 3, 2>>(1.02)
      .offer<Tiling<FmaMath<float, 8, 8>, 64, 128, 32, 2, 3>>(1.0)
      .offer<Tiling<FmaMath<float, 8, 4>, 64, 64, 16, 3, 4>>(1.07)
      .offer<Tiling<FmaMath<float, 4, 4>, 32, 64, 16, 4, 4>>(1.33)
      .prepared();
}

Prepared prepare(const MatmulArguments<double>& p) {
  constexpr int built_for[] = {__CUDA_ARCH_LIST__};
  if constexpr (built_for[0] == 800 || built_for[0] == 900 || built_for[0] == 1000) {
    return Chooser(p)
        .offer<Tiling<DmmaMath<64, 32>, 64, 128, 16, 3, 2>>(1.0)
        .offer<Tiling<DmmaMath<64, 32>, 128, 64, 8, 4, 2>>(1.05)
        .offer<Tiling<DmmaMath<32, 32>, 64, 64, 8, 4, 3>>(1.13)
        .offer<Tiling<DmmaMath<16, 32>, 32, 64, 8, 4, 4>>(1.65)
        .prepared();
  } else {
    return Chooser(p).offer<Tiling<FmaMath<double, 8, 4>, 64, 64, 8, 3, 2>>(1.0).prepared();
  }
}

template <class T>
void textbook(const MatmulArguments<T>& p) {
  const auto kernel = p.batch > 1 || p.a_transposed || p.b_transposed ? strided_textbook_matmul<T>
                                                                      : textbook_matmul<T>;
  kernel<<<striding_grid(p.batch * p.m * p.n), 256>>>(p);
  check(cudaGetLastError(), "launching the textbook matmul");
}

[[maybe_unused]] const bool added = add_baseline<MatmulArguments>(
                                        "matmul", "native-naive", Runs::on_gpu,
                                        [](const auto& p) { textbook(p); }, Forms::batches) &&
                                    add_prepared_baseline<MatmulArguments>(
                                        "matmul", "native", Role::native, Runs::on_gpu,
                                        [](const auto& p) { return prepare(p); }, Forms::layouts);

}  // namespace
}  // namespace ridgeline::native
