// Both kernels in OpenCL, with tiles in local memory. It has buffers of its own, which are filled
// before the timing and read after it.
#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/baselines/opencl/place.hpp"

namespace ridgeline::opencl {
namespace {

// A group of 16 by 16 makes 64 by 64 of C, 16 steps at a time.
constexpr const char* matmul_source = R"(
__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void multiply(__global const T* restrict a, __global const T* restrict b, __global T* restrict c,
              long m, long n, long k) {
  __local T left[64][17], right[16][64];
  const int x = get_local_id(0), y = get_local_id(1);
  const long across = (n + 63) / 64;
  const long top = get_group_id(0) / across * 64 + y, first = get_group_id(0) % across * 64 + x;
  T sums[4][4] = {{0}};
  for (long start = 0; start < k; start += 16) {
    for (int at = 0; at < 64; at += 16) {
      left[y + at][x] = top + at < m && start + x < k ? a[(top + at) * k + start + x] : 0;
      right[y][x + at] = start + y < k && first + at < n ? b[(start + y) * n + first + at] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 0; step < 16; ++step)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += left[y + 16 * i][step] * right[step][x + 16 * j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      if (top + 16 * i < m && first + 16 * j < n) c[(top + 16 * i) * n + first + 16 * j] = sums[i][j];
})";

// A group of 64 by 4 holds four planes of its tile, with a rim. Cells past a wall repeat the last.
constexpr const char* diffusion_source = R"(
__kernel __attribute__((reqd_work_group_size(64, 4, 1)))
void diffuse(__global const T* restrict in, __global T* restrict out, int nx, int ny, int nz, T rate) {
  __local T tile[4][6][66];
  const int i = get_local_id(0) + 1, j = get_local_id(1) + 1;
  const uint across = (nx + 63) / 64, down = (ny + 3) / 4, group = get_group_id(0);
  const int x = group % across * 64 + i - 1, y = group / across % down * 4 + j - 1, z = group / across / down * 4;
  const long plane = (long)nx * ny, own = (long)min(y, ny - 1) * nx + min(x, nx - 1);
  T column[6];
  for (int d = 0; d < 6; ++d) column[d] = in[clamp(z + d - 1, 0, nz - 1) * plane + own];
  for (int d = 0; d < 4; ++d) {
    __global const T* cell = in + min(z + d, nz - 1) * plane + own;
    tile[d][j][i] = column[d + 1];
    if (i == 1) tile[d][j][0] = cell[x > 0 ? -1 : 0];
    if (i == 64) tile[d][j][65] = cell[x + 1 < nx ? 1 : 0];
    if (j == 1) tile[d][0][i] = cell[y > 0 ? -nx : 0];
    if (j == 4) tile[d][5][i] = cell[y + 1 < ny ? nx : 0];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int d = 0; d < 4; ++d) {
    const T sum = tile[d][j][i - 1] + tile[d][j][i + 1] + tile[d][j - 1][i] + tile[d][j + 1][i] + column[d] + column[d + 2];
    if (x < nx && y < ny && z + d < nz) out[(z + d) * plane + own] = column[d + 1] + rate * fma((T)-6, column[d + 1], sum);
  }
})";

template <class T>
std::shared_ptr<Session> session_for(const char* source, const char* entry) {
  const std::string extension =
      sizeof(T) == 8 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
  return std::make_shared<Session>(extension + source, sizeof(T) == 8 ? "-DT=double" : "-DT=float",
                                   entry);
}

/// `work` leaves its result in `output`, which stands for `target`.
Prepared ready(const std::shared_ptr<Session>& session, const std::function<void()>& work,
               cl_mem output, void* target, std::size_t bytes) {
  const auto run = [session, work] {
    work();
    session->finish();
    return Mapping{"", "OpenCL on " + session->description()};
  };
  Prepared prepared{run, {{"platform", session->description()}}};
  prepared.reset = [=] { session->poison(output, bytes); };
  prepared.collect = [=] { session->collect(output, target, bytes); };
  return prepared;
}

std::size_t tiles(std::int64_t extent, int tile) {
  return static_cast<std::size_t>((extent + tile - 1) / tile);
}

template <class T>
Prepared prepare(const MatmulArguments<T>& p) {
  const auto session = session_for<T>(matmul_source, "multiply");
  const std::size_t bytes = p.m * p.n * sizeof(T);
  cl_mem a = session->buffer(p.m * p.k * sizeof(T), p.a),
         b = session->buffer(p.k * p.n * sizeof(T), p.b), c = session->buffer(bytes);
  return ready(
      session,
      [=] {
        session->launch({tiles(p.m, 64) * tiles(p.n, 64), 1, 1}, {16, 16, 1}, a, b, c, p.m, p.n,
                        p.k);
      },
      c, p.c, bytes);
}

template <class T>
Prepared prepare(const DiffusionArguments<T>& p) {
  const auto session = session_for<T>(diffusion_source, "diffuse");
  const std::size_t bytes = sizeof(T) * p.nx * p.ny * p.nz;
  cl_mem in = session->buffer(bytes, p.in), out = session->buffer(bytes),
         spare = session->buffer(bytes);
  const auto work = [=] {
    p.in_passes(1, [&](const T* from, T* to, int /*count*/) {
      session->launch({tiles(p.nx, 64) * tiles(p.ny, 4) * tiles(p.nz, 4), 1, 1}, {64, 4, 1},
                      from == p.in    ? in
                      : from == p.out ? out
                                      : spare,
                      to == p.out ? out : spare, p.nx, p.ny, p.nz, p.rate);
    });
  };
  return ready(session, work, out, p.out, bytes);
}

[[maybe_unused]] const bool opencl_added =
    add_model_baseline<MatmulArguments>("matmul", "opencl", our_place(),
                                        [](const auto& p) { return prepare(p); }) &&
    add_model_baseline<DiffusionArguments>("diffusion", "opencl", our_place(),
                                           [](const auto& p) { return prepare(p); });

}  // namespace
}  // namespace ridgeline::opencl
