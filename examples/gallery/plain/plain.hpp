// The five problems as one would write them with OpenMP alone: a vectorised sweep for each stage. They are
// the benchmarks' `native` rows and their check, and so share no code and no constant with the stencils.
#pragma once
#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace gallery::plain {

using Index = std::int64_t;

/// The grids of one run. The first are the fields, in the order of the stepper's views; the rest are spare.
template <class T>
class State {
 public:
  State(Index cells_a_side, Index cells, int count) : side(cells_a_side) {
    // Each grid starts on a cache line, and in other cache sets than the one before it.
    const Index line = 64 / sizeof(T), stride = (cells / line + 17) * line;
    memory_.reset(new T[count * stride + line]);
    T* const first =
        memory_.get() + (line - reinterpret_cast<std::uintptr_t>(memory_.get()) / sizeof(T) % line);
    for (int grid = 0; grid < count; ++grid) {
      grids.push_back(first + grid * stride);
      T* const data = grids.back();
#pragma omp parallel for schedule(static)
      for (Index cell = 0; cell < cells; ++cell) data[cell] = 0;
    }
  }

  Index side;
  std::vector<T*> grids;
  std::vector<T> outputs;  // what the run gives besides its fields

 private:
  std::unique_ptr<T[]> memory_;
};

template <class T>
void fdtd(State<T>& state, Index steps);
template <class T>
void seismic(State<T>& state, Index steps);
template <class T>
void shallow_water(State<T>& state, Index steps);
template <class T>
void cahn_hilliard(State<T>& state, Index steps);
template <class T>
void lattice_boltzmann(State<T>& state, Index steps);

}  // namespace gallery::plain
