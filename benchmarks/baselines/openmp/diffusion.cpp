// Diffusion as plain OpenMP loops, left to the compiler to vectorise.
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline {
namespace {

using Long = std::int64_t;

/// Updates the row (y, z); `row_of(y, z)` finds the rows of the step before.
template <class T, class RowOf>
void update_row(const DiffusionArguments<T>& p, const RowOf& row_of, int y, int z, T* out) {
  const T* const own = row_of(y, z);
  const T* const north = row_of(std::max(y - 1, 0), z);
  const T* const south = row_of(std::min(y + 1, p.ny - 1), z);
  const T* const below = row_of(y, std::max(z - 1, 0));
  const T* const above = row_of(y, std::min(z + 1, p.nz - 1));
  const T rate = p.rate;
  const auto cell = [=](int x, int west, int east) {
    return own[x] + rate * ((own[west] + own[east]) + (north[x] + south[x]) +
                            ((below[x] + above[x]) - 6 * own[x]));
  };
  const int last = p.nx - 1;
  out[0] = cell(0, 0, std::min(1, last));
#pragma omp simd
  for (int x = 1; x < last; ++x) out[x] = cell(x, x - 1, x + 1);
  out[last] = cell(last, std::max(last - 1, 0), last);
}

template <class T, class Value>
auto rows_of(const DiffusionArguments<T>& p, Value* grid) {
  return [&p, grid](int y, int z) { return grid + (Long{z} * p.ny + y) * p.nx; };
}

template <class T>
void row_by_row(const DiffusionArguments<T>& p) {
  p.in_passes(1, [&](const T* from, T* to, int /*steps*/) {
#pragma omp parallel for collapse(2) schedule(static)
    for (int z = 0; z < p.nz; ++z) {
      for (int y = 0; y < p.ny; ++y) update_row(p, rows_of(p, from), y, z, rows_of(p, to)(y, z));
    }
  });
}

/// Takes rows [top, bottom) of planes [front, back) through `steps` steps. The steps in between
/// live in `rings`, three planes each, over as many more rows and planes as later steps need.
template <class T>
void march(const DiffusionArguments<T>& p, const T* from, T* to, int steps, int top, int bottom,
           int front, int back, std::vector<T>& rings) {
  const Long height = bottom - top + 2 * steps;
  rings.resize(std::max<std::size_t>(rings.size(), (steps - 1) * 3 * height * p.nx));
  const auto ring = [&](int step) {
    return [&, step](int y, int z) {
      return rings.data() + (((step - 1) * 3 + z % 3) * height + y - top + steps) * p.nx;
    };
  };
  for (int lead = front - steps + 1; lead < back + steps - 1; ++lead) {
    for (int step = 1; step <= steps; ++step) {
      const int z = lead - step + 1;
      const int margin = steps - step;
      if (z < std::max(front - margin, 0) || z >= std::min(back + margin, p.nz)) continue;
      for (int y = std::max(top - margin, 0); y < std::min(bottom + margin, p.ny); ++y) {
        T* const out = step == steps ? rows_of(p, to)(y, z) : ring(step)(y, z);
        step == 1 ? update_row(p, rows_of(p, from), y, z, out)
                  : update_row(p, ring(step - 1), y, z, out);
      }
    }
  }
}

struct Bands {
  int rows, planes, fused;
};

/// The bands that finish soonest on these threads: each should have as many as the others, and
/// narrow ones spend their time on margins.
template <class T>
Bands choose_bands(const DiffusionArguments<T>& p, int most_fused, int threads) {
  const auto parts = [](int whole, int part) { return (whole - 1) / part + 1; };
  Bands best{p.ny, p.nz, 1};
  double least = HUGE_VAL;
  for (int fused = 1; fused <= most_fused; fused *= 2) {
    for (int down = parts(p.ny, 32); down < parts(p.ny, 32) + threads; ++down) {
      for (int deep = parts(p.nz, 128); deep < parts(p.nz, 128) + threads; ++deep) {
        const Bands bands{parts(p.ny, down), parts(p.nz, deep), fused};
        const Long tasks = Long{parts(p.ny, bands.rows)} * parts(p.nz, bands.planes);
        // A step costs about as much again when its rows come from outside the rings.
        const double band =
            (bands.rows + fused - 0.5) * (bands.planes + fused - 0.5) * (1 + 1.0 / fused);
        const double time = band * std::ceil(static_cast<double>(tasks) / threads);
        if (time < least) least = time, best = bands;
      }
    }
  }
  return best;
}

/// Bands of rows that stay in cache while they march along z, several steps at a time.
template <class T>
Prepared banded(const DiffusionArguments<T>& p, int most_fused) {
  // Very long rows would make the rings larger than the grid, and would not stay in cache anyway.
  const Bands bands = choose_bands(p, p.nx <= 4096 ? most_fused : 1, omp_get_max_threads());
  const auto run = [p, bands] {
    const int rows = bands.rows;
    const int planes = bands.planes;
    p.in_passes(bands.fused, [&](const T* from, T* to, int steps) {
#pragma omp parallel for collapse(2) schedule(static)
      for (int front = 0; front < p.nz; front += planes) {
        for (int top = 0; top < p.ny; top += rows) {
          thread_local std::vector<T> rings;
          march(p, from, to, steps, top, std::min(top + rows, p.ny), front,
                std::min(front + planes, p.nz), rings);
        }
      }
    });
    return Mapping{"", "plain OpenMP", 1, bands.fused};
  };
  return {run,
          {{"tasks",
            std::to_string(Long{(p.ny - 1) / bands.rows + 1} * ((p.nz - 1) / bands.planes + 1))}}};
}

[[maybe_unused]] const bool diffusion_added =
    add_baseline<DiffusionArguments>("diffusion", "native-naive", Runs::on_cpu,
                                     [](const auto& p) {
                                       row_by_row(p);
                                       return Mapping{"", "plain OpenMP"};
                                     }) &&
    add_prepared_baseline<DiffusionArguments>("diffusion", "native-single-step", Role::native,
                                              Runs::on_cpu,
                                              [](const auto& p) { return banded(p, 1); }) &&
    add_prepared_baseline<DiffusionArguments>("diffusion", "native", Role::native, Runs::on_cpu,
                                              [](const auto& p) { return banded(p, 4); });

}  // namespace
}  // namespace ridgeline
