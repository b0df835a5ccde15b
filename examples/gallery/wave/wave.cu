// The hand-written baseline: a thread owns a few cells along x, and marches 32 planes with its column in
// registers. Its walls are mirrors.
#include <ridgeline/benchmarks/baselines/arguments.hpp>
#include <ridgeline/benchmarks/harness/baseline.hpp>

namespace {

template <class T, int Width>
struct alignas(Width * sizeof(T)) Cells {
  T at[Width];
};

__device__ int mirrored(int index, int extent) {
  while (index < 0 || index >= extent) index = (index < 0 ? -1 : 2 * extent - 1) - index;
  return index;
}

template <class T, int Width>
__global__ void step(const T* __restrict__ u, T* __restrict__ earlier, const T* __restrict__ v, int nx, int ny,
                     int nz) {
  using Own = Cells<T, Width>;
  const int across = (nx + 32 * Width - 1) / (32 * Width), down = (ny + 7) / 8;
  const int x = (blockIdx.x % across * 32 + threadIdx.x) * Width,
            y = blockIdx.x / across % down * 8 + threadIdx.y;
  const int first = blockIdx.x / across / down * 32;
  if (x >= nx || y >= ny) return;
  const std::int64_t plane = std::int64_t{nx} * ny, own = std::int64_t{y} * nx + x;
  const auto load = [](const T* from) { return *reinterpret_cast<const Own*>(from); };
  const T weights[] = {T(-205.0 / 72), T(8.0 / 5), T(-1.0 / 5), T(8.0 / 315), T(-1.0 / 560)};
  constexpr int sides = 4 / Width;
  int dy[9], dx[2 * sides + 1];
  Own column[9];
#pragma unroll
  for (int d = 0; d < 9; ++d) {
    dy[d] = mirrored(y + d - 4, ny) - y;
    if (d <= 2 * sides) dx[d] = mirrored(x + (d - sides) * Width, nx) / Width * Width - x;
    if (d < 8) column[d + 1] = load(u + mirrored(first + d - 4, nz) * plane + own);
  }
  for (int z = first; z < min(first + 32, nz); ++z) {
    const std::int64_t at = z * plane + own;
    T row[Width + 8];
#pragma unroll
    for (int d = 0; d < 8; ++d) column[d] = column[d + 1];
    column[8] = load(u + mirrored(z + 4, nz) * plane + own);
#pragma unroll
    for (int d = 0; d <= 2 * sides; ++d) {
      const Own cells = d == sides ? column[4] : load(u + at + dx[d]);
      const int start = x + (d - sides) * Width;
#pragma unroll
      for (int i = 0; i < Width; ++i)
        row[d * Width + i] = start < 0 || start >= nx ? cells.at[Width - 1 - i] : cells.at[i];
    }
    Own next = load(earlier + at), sum{};
    const Own speed = load(v + at);
#pragma unroll
    for (int d = 1; d <= 4; ++d) {
      const Own north = load(u + at + std::int64_t{dy[4 - d]} * nx),
                south = load(u + at + std::int64_t{dy[4 + d]} * nx);
#pragma unroll
      for (int i = 0; i < Width; ++i) {
        sum.at[i] += weights[d] * (row[4 + i - d] + row[4 + i + d] + north.at[i] + south.at[i] +
                                   column[4 - d].at[i] + column[4 + d].at[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < Width; ++i)
      next.at[i] = 2 * row[4 + i] - next.at[i] + speed.at[i] * (sum.at[i] + 3 * weights[0] * row[4 + i]);
    *reinterpret_cast<Own*>(earlier + at) = next;
  }
}

template <class T>
__global__ void exchange(T* a, T* b, std::int64_t count) {
  const std::int64_t at = std::int64_t{blockIdx.x} * 256 + threadIdx.x;
  if (at >= count) return;
  const T held = a[at];
  a[at] = b[at], b[at] = held;
}

template <class T>
void run(const ridgeline::StencilArguments<T>& p) {
  constexpr int wide = 16 / sizeof(T);
  const int width = p.nx % 4 == 0 ? wide : 1;
  const int blocks = (p.nx + 32 * width - 1) / (32 * width) * ((p.ny + 7) / 8) * ((p.nz + 31) / 32);
  const auto kernel = width == 1 ? step<T, 1> : step<T, wide>;
  for (std::int64_t done = 0; done < p.steps; ++done) {
    kernel<<<blocks, dim3(32, 8)>>>(p.grids[done % 2], p.grids[1 - done % 2], p.grids[2], p.nx, p.ny, p.nz);
  }
  const std::int64_t cells = std::int64_t{p.nx} * p.ny * p.nz;
  if (p.steps % 2 == 1) exchange<<<(cells + 255) / 256, 256>>>(p.grids[0], p.grids[1], cells);
}

[[maybe_unused]] const bool added = ridgeline::add_baseline<ridgeline::StencilArguments>(
    "wave", "native", ridgeline::Runs::on_gpu, [](const auto& arguments) { run(arguments); });

}  // namespace
