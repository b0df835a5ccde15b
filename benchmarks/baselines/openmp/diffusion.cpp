// Diffusion as plain OpenMP loops, left to the compiler to vectorise.
#include <algorithm>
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

/// Bands of rows that stay in cache while they march along z, `fused` steps at a time.
template <class T>
Mapping banded(const DiffusionArguments<T>& p, int fused) {
  constexpr int rows = 32;
  constexpr int planes = 128;
  p.in_passes(fused, [&](const T* from, T* to, int steps) {
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int front = 0; front < p.nz; front += planes) {
      for (int top = 0; top < p.ny; top += rows) {
        thread_local std::vector<T> rings;
        march(p, from, to, steps, top, std::min(top + rows, p.ny), front,
              std::min(front + planes, p.nz), rings);
      }
    }
  });
  return {"", "", 1, fused};
}

// Very long rows would make the rings larger than the grid, and would not stay in cache anyway.
template <class T>
int steps_to_fuse(const DiffusionArguments<T>& p) {
  return p.nx <= 4096 ? 4 : 1;
}

[[maybe_unused]] const bool added =
    add_baseline<DiffusionArguments>("diffusion", "native-naive", Runs::on_cpu,
                                     [](const auto& p) { row_by_row(p); }) &&
    add_baseline<DiffusionArguments>("diffusion", "native-single-step", Runs::on_cpu,
                                     [](const auto& p) { return banded(p, 1); }) &&
    add_baseline<DiffusionArguments>("diffusion", "native", Runs::on_cpu,
                                     [](const auto& p) { return banded(p, steps_to_fuse(p)); });

}  // namespace
}  // namespace ridgeline
