#include "ridgeline/benchmarks/oracles/diffusion_oracle.hpp"

#include <algorithm>
#include <cmath>

#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"

namespace ridgeline {
namespace {

constexpr std::uint64_t first_plane_stream = 200;
constexpr double largest_value = 3;

template <class Real>
std::vector<double> diffuse_plane(const std::vector<double>& plane, std::int64_t width,
                                  std::int64_t height, std::int64_t steps, Real rate) {
  std::vector<Real> now(plane.begin(), plane.end());
  std::vector<Real> next(now.size());
  for (std::int64_t step = 0; step < steps; ++step) {
#pragma omp parallel for schedule(static) if (width * height > 4096)
    for (std::int64_t row = 0; row < height; ++row) {
      for (std::int64_t column = 0; column < width; ++column) {
        const std::int64_t at = row * width + column;
        Real inflow = 0;
        if (column > 0) inflow += now[at - 1] - now[at];
        if (column + 1 < width) inflow += now[at + 1] - now[at];
        if (row > 0) inflow += now[at - width] - now[at];
        if (row + 1 < height) inflow += now[at + width] - now[at];
        next[at] = now[at] + rate * inflow;
      }
    }
    now.swap(next);
  }
  return {now.begin(), now.end()};
}

}  // namespace

template <class T>
DiffusionOracle<T>::DiffusionOracle(std::int64_t nx, std::int64_t ny, std::int64_t nz,
                                    std::int64_t steps, T rate)
    : nx_(nx), ny_(ny), nz_(nz), steps_(steps) {
  const std::array widths{nx, nx, ny};
  const std::array heights{ny, nz, nz};
  for (std::size_t plane = 0; plane < 3; ++plane) {
    const std::int64_t cells = widths[plane] * heights[plane];
    initial_[plane].resize(cells);
    fill_random(initial_[plane].data(), cells, first_plane_stream + plane);
    final_[plane] =
        diffuse_plane<Wider<T>>(initial_[plane], widths[plane], heights[plane], steps, rate);
  }
}

template <class T>
void DiffusionOracle<T>::fill_initial(T* field) const {
  fill_initial(whole_region(field, {nz_, ny_, nx_}));
}

template <class T>
Check DiffusionOracle<T>::check(const T* field) const {
  return check(whole_region(field, {nz_, ny_, nx_}));
}

template <class T>
void DiffusionOracle<T>::fill_initial(const Region<T>& region) const {
  const Box& box = region.box;
#pragma omp parallel for schedule(static)
  for (std::int64_t row = 0; row < box.extent(0) * box.extent(1); ++row) {
    const std::int64_t y = box.first[1] + row % box.extent(1);
    const std::int64_t z = box.first[0] + row / box.extent(1);
    T* const values = region.row(z, y);
    for (std::int64_t x = box.first[2]; x < box.last[2]; ++x)
      values[x - box.first[2]] = static_cast<T>(cell(initial_, x, y, z));
  }
}

template <class T>
Check DiffusionOracle<T>::check(const Region<const T>& region) const {
  const Box& box = region.box;
  double worst = 0;
  double total = 0;  // unlike a maximum, a sum keeps a NaN
#pragma omp parallel for schedule(static) reduction(max : worst) reduction(+ : total)
  for (std::int64_t row = 0; row < box.extent(0) * box.extent(1); ++row) {
    const std::int64_t y = box.first[1] + row % box.extent(1);
    const std::int64_t z = box.first[0] + row / box.extent(1);
    const T* const values = region.row(z, y);
#pragma omp simd reduction(max : worst) reduction(+ : total)
    for (std::int64_t x = box.first[2]; x < box.last[2]; ++x) {
      const double error =
          std::abs(static_cast<double>(values[x - box.first[2]]) - cell(final_, x, y, z));
      worst = std::max(worst, error);
      total += error;
    }
  }
  return {std::isfinite(total) ? worst / largest_value : total,
          4 * unit_roundoff<T> * (1 + std::sqrt(static_cast<double>(steps_)))};
}

template class DiffusionOracle<float>;
template class DiffusionOracle<double>;

}  // namespace ridgeline
