// Diffusion in plain CUDA: the textbook kernel, one step at the speed of memory, and fused steps.
#include <limits>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/baselines/cuda/flat_diffusion_kernel.cuh"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline::native {
namespace {

/// `Integer` is 32 bits wide where the grid allows, since 64-bit division is slow.
template <class Integer, class T>
__global__ void textbook_step(const T* __restrict__ from, T* __restrict__ to, Integer nx,
                              Integer ny, Integer nz, T rate) {
  const Integer plane = nx * ny;
  const Integer stride = Integer{gridDim.x} * blockDim.x;
  for (Integer at = Integer{blockIdx.x} * blockDim.x + threadIdx.x; at < plane * nz; at += stride) {
    const Integer x = at % nx;
    const Integer y = at / nx % ny;
    const Integer z = at / nx / ny;
    to[at] = next_value(rate, from[at], from[x > 0 ? at - 1 : at], from[x + 1 < nx ? at + 1 : at],
                        from[y > 0 ? at - nx : at], from[y + 1 < ny ? at + nx : at],
                        from[z > 0 ? at - plane : at], from[z + 1 < nz ? at + plane : at]);
  }
}

template <class T>
void textbook(const DiffusionArguments<T>& p) {
  const Long cells = Long{p.nx} * p.ny * p.nz;
  p.in_passes(1, [&](const T* from, T* to, int /*steps*/) {
    if (cells < Long{1} << 31) {
      textbook_step<std::uint32_t>
          <<<striding_grid(cells), 256>>>(from, to, p.nx, p.ny, p.nz, p.rate);
    } else {
      textbook_step<std::uint64_t>
          <<<striding_grid(cells), 256>>>(from, to, p.nx, p.ny, p.nz, p.rate);
    }
    check(cudaGetLastError(), "launching the textbook step");
  });
}

constexpr int brick_rows = 2;
constexpr int brick_planes = 4;
constexpr int brick_threads = 32;  // small blocks fall out of step, so reads and writes overlap

/// A thread takes a brick `Words` cells wide, and asks for all that it needs before it computes.
template <int Words, class T>
__global__ void __launch_bounds__(brick_threads, 16)
    brick_step(const T* __restrict__ from, T* __restrict__ to, int nx, int ny, int nz, T rate,
               unsigned blocks_a_layer) {
  using Row = Vector<T, Words>;
  const unsigned across = nx / Words;
  const unsigned item = blockIdx.x % blocks_a_layer * brick_threads + threadIdx.x;
  const int x = item % across * Words;
  const int y = item / across * brick_rows;
  const int z = blockIdx.x / blocks_a_layer * brick_planes;
  const auto offset = [&](int k, int j) {
    return (Long{min(max(z + k, 0), nz - 1)} * ny + min(max(y + j, 0), ny - 1)) * nx + x;
  };

  const auto read = [&](int k, int j) {
    return *reinterpret_cast<const Row*>(from + offset(k, j));
  };
  if (y >= ny) return;

    // Reads are clamped, not guarded, so the compiler merges those that repeat and starts them
    // early.
#pragma unroll
  for (int k = 0; k < brick_planes; ++k) {
#pragma unroll
    for (int j = 0; j < brick_rows; ++j) {
      const Row own = read(k, j);
      const Row north = read(k, j - 1), south = read(k, j + 1);
      const Row below = read(k - 1, j), above = read(k + 1, j);
      const T west = from[offset(k, j) - (x > 0)];
      const T east = from[offset(k, j) + Words - (x + Words == nx)];
      Row made;
#pragma unroll
      for (int word = 0; word < Words; ++word) {
        // All six neighbours arrive together here, so they are added as a tree.
        const T sum =
            ((north.at[word] + south.at[word]) + (below.at[word] + above.at[word])) +
            ((word > 0 ? own.at[word - 1] : west) + (word + 1 < Words ? own.at[word + 1] : east));
        made.at[word] = own.at[word] + rate * (sum - 6 * own.at[word]);
      }
      if (z + k < nz && y + j < ny) *reinterpret_cast<Row*>(to + offset(k, j)) = made;
    }
  }
}

template <class T>
void single_steps(const DiffusionArguments<T>& p) {
  const int words = p.nx % Vector<T>::count == 0 ? Vector<T>::count : 1;
  const auto kernel = words > 1 ? brick_step<Vector<T>::count, T> : brick_step<1, T>;
  const Long blocks_a_layer = divide_up(p.nx / words * divide_up(p.ny, brick_rows), brick_threads);
  if (blocks_a_layer >= Long{1} << 22) return textbook(p);
  p.in_passes(1, [&](const T* from, T* to, int /*steps*/) {
    kernel<<<blocks_a_layer * divide_up(p.nz, brick_planes), brick_threads>>>(
        from, to, p.nx, p.ny, p.nz, p.rate, blocks_a_layer);
    check(cudaGetLastError(), "launching the single step");
  });
}

Cover cover(int extent, int levels, int halo, int patch, int sector, int tile) {
  const auto round_up = [](Long cells, int unit) {
    return static_cast<int>(divide_up(cells, unit) * unit);
  };
  const int covered = extent % patch == 0 ? extent : round_up(extent + levels, patch);
  if (covered <= tile) return {extent, covered, covered, covered, 1, 0};
  const int overlap = round_up(2 * halo, patch);
  const int unit = std::max(patch, sector);
  const int length = covered + halo % sector - overlap;
  const int advance =
      round_up(divide_up(length, divide_up(length, (tile - overlap) / unit * unit)), unit);
  return {extent,
          covered,
          advance,
          advance + overlap,
          static_cast<int>(divide_up(length, advance)),
          halo % sector};
}

/// Cuts z into equal runs for `slots` resident blocks; gives the planes that the busiest slot
/// marches.
template <class T>
Long cut_runs(Pass<T>& pass, Long slots, int extra) {
  const Long tiles = Long{pass.x.count} * pass.y.count;
  Long shortest = std::numeric_limits<Long>::max();
  for (int waves = 1; waves <= 8; ++waves) {
    const Long planes = divide_up(pass.nz, std::max<Long>(1, waves * slots / tiles));
    const Long length = divide_up(tiles * divide_up(pass.nz, planes), slots) * (planes + extra);
    if (length >= shortest) continue;
    shortest = length;
    pass.planes = static_cast<int>(planes);
  }
  return shortest;
}

/// Keeps the cheapest way that it is offered, starting from single steps. Times are in cells that
/// one multiprocessor copies.
template <class T>
class Chooser {
 public:
  explicit Chooser(const DiffusionArguments<T>& p)
      : p_(p),
        time_(p.steps * (1.1 * p.nx * p.ny * p.nz / multiprocessors() + launch_time)),
        run_([p] {
          single_steps(p);
          return Mapping{"unfused", ""};
        }) {}

  /// `cost` is the measured time to update a cell at one level.
  template <class Shape>
  Chooser& offer(double cost) {
    const auto kernel =
        p_.nx % Shape::words == 0 ? fused_diffusion<Shape, true> : fused_diffusion<Shape, false>;
    // One reflection serves no more steps than an axis has cells.
    if (std::min({p_.nx, p_.ny, p_.nz}) < Shape::levels ||
        !allow_shared_memory(kernel, Shape::shared_bytes))
      return *this;
    Pass<T> pass{};
    pass.x = cover(p_.nx, Shape::levels, Shape::halo_x, Shape::words, 32 / sizeof(T), Shape::width);
    pass.y = cover(p_.ny, Shape::levels, Shape::levels, Shape::rows, 1, Shape::height);
    pass.nz = p_.nz;
    const Long planes = cut_runs(pass, Shape::resident * multiprocessors(), 2 * Shape::levels + 1);
    const dim3 grid(pass.x.count, pass.y.count, divide_up(p_.nz, pass.planes));
    const double plane =
        0.4 * pass.x.size * pass.y.size + cost * Shape::width * Shape::height * Shape::levels;
    const double time =
        divide_up(p_.steps, Shape::levels) * (Shape::resident * plane * planes + launch_time);
    if (time >= time_ || grid.y > 65535) return *this;
    time_ = time;
    const Mapping mapping{std::to_string(Shape::width) + "x" + std::to_string(Shape::height) + "x" +
                              std::to_string(Shape::levels),
                          "warp shuffles", 1, Shape::levels};
    keep(pass, mapping,
         [=](const Pass<T>& one) { kernel<<<grid, Shape::threads, Shape::shared_bytes>>>(one); });
    return *this;
  }

  /// For a grid of one plane, or of one row to a plane.
  Chooser& offer_flat(double cost) {
    const int rows = p_.ny * (p_.ny == 1 ? p_.nz : p_.nz == 1 ? 1 : 0);
    if (std::min(p_.nx, rows) < Line::levels) return *this;
    constexpr int advance = Line::width - 2 * Line::levels;
    Pass<T> pass{};
    pass.x = {p_.nx, 0, advance, Line::width, static_cast<int>(divide_up(p_.nx, advance)), 0};
    pass.y.count = 1;
    pass.nz = rows;
    const int resident = sizeof(T) == 4 ? Line::resident : 8;
    const Long planes = cut_runs(pass, resident * multiprocessors(), 2 * Line::levels + 1);
    const dim3 grid(pass.x.count, divide_up(rows, pass.planes));
    const double plane = Line::width * (0.4 + cost * Line::levels);
    const double time =
        divide_up(p_.steps, Line::levels) * (resident * plane * planes + launch_time);
    if (time >= time_) return *this;
    time_ = time;
    const auto kernel =
        p_.nx % Line::words == 0 ? fused_flat_diffusion<T, true> : fused_flat_diffusion<T, false>;
    keep(pass, {"128x1x8", "warp shuffles", 1, Line::levels},
         [=](const Pass<T>& one) { kernel<<<grid, 32>>>(one); });
    return *this;
  }

  Prepared prepared() const { return {run_}; }

 private:
  template <class Launch>
  void keep(Pass<T> pass, const Mapping& mapping, const Launch& launch) {
    run_ = [p = p_, pass, mapping, launch]() mutable {
      p.in_passes(mapping.fused_steps, [&](const T* from, T* to, int steps) {
        pass.from = from;
        pass.to = to;
        for (int level = 0; level < mapping.fused_steps; ++level)
          pass.rates[level] = level < steps ? p.rate : 0;
        launch(pass);
        check(cudaGetLastError(), "launching the fused steps");
      });
      return mapping;
    };
  }

  static constexpr double launch_time = 8e3;
  DiffusionArguments<T> p_;
  double time_;
  std::function<Mapping()> run_;
};

Prepared prepare(const DiffusionArguments<float>& p) {
  return Chooser(p)
      .offer<Marching<float, 16, 16, 4, 4, 1>>(0.15)
      .offer<Marching<float, 32, 8, 4, 4, 1>>(0.15)
      .offer_flat(0.1)
      .prepared();
}

Prepared prepare(const DiffusionArguments<double>& p) {
  return Chooser(p).offer<Marching<double, 32, 8, 4, 4, 1>>(0.15).offer_flat(0.1).prepared();
}

[[maybe_unused]] const bool added =
    add_baseline<DiffusionArguments>("diffusion", "native-naive", Runs::on_gpu,
                                     [](const auto& p) { textbook(p); }) &&
    add_baseline<DiffusionArguments>("diffusion", "native-single-step", Runs::on_gpu,
                                     [](const auto& p) { single_steps(p); }) &&
    add_prepared_baseline<DiffusionArguments>("diffusion", "native", Role::native, Runs::on_gpu,
                                              [](const auto& p) { return prepare(p); });

}  // namespace
}  // namespace ridgeline::native
