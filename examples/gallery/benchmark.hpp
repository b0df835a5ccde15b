// Makes a simulation a benchmark. Every variant starts from the same noise, so that each cell and wall
// counts in the check, and is compared with the plain OpenMP version. A Model, as in models.hpp, has
//
//   name, summary, axes
//   words, operations                of a cell and step
//   views, fields, plain_grids       how many views the stepper has, how many evolve, and the plain version's
//   start(slot, noise)               a cell's first value
//   Simulation<Space, T>, outputs(simulation), plain(state, steps)
#pragma once
#include <ridgeline/benchmarks/kernel.hpp>

#include "grid.hpp"
#include "plain/plain.hpp"

namespace gallery {

/// Appends the elements of a contiguous view.
template <class T, class View>
void append(std::vector<T>& values, const View& view) {
  values.resize(values.size() + view.size());
  Kokkos::deep_copy(
      Kokkos::View<T*, Kokkos::HostSpace>(values.data() + values.size() - view.size(), view.size()),
      Kokkos::View<T*, typename View::memory_space>(view.data(), view.size()));
}

template <class Model, class Space, class T>
class BenchmarkCase {
  using Simulation = typename Model::template Simulation<Space, T>;
  using Cells = Line<Space, T>;
  using HostCells = Kokkos::View<T*, Kokkos::HostSpace>;

 public:
  static constexpr bool reset_before_each_run = true;

  BenchmarkCase(const Space& space, const ridgeline::Problem& problem)
      : space_(space),
        side_(checked_side(problem)),
        cells_(Model::axes.size() == 3 ? side_ * side_ * side_ : side_ * side_),
        steps_(problem.steps()),
        expected_(side_, cells_, Model::plain_grids) {
    for (int slot = 0; slot < Model::views; ++slot) {
      T* const grid = expected_.grids[slot];
      ridgeline::fill_random(grid, cells_, 1 + slot);
      for (Index cell = 0; cell < cells_; ++cell) grid[cell] = Model::start(slot, grid[cell]);
      start_.emplace_back("gallery::start", cells_);
      Kokkos::deep_copy(start_.back(), HostCells(grid, cells_));
    }
    Model::plain(expected_, steps_);
  }

  // Each variant has grids of its own, which it resets and compares itself.
  void reset() { error_ = std::numeric_limits<double>::quiet_NaN(); }
  ridgeline::Check check() const { return {error_, 16 * ridgeline::unit_roundoff<T> * (steps_ + 4)}; }
  BenchmarkCase* arguments() { return this; }

  static std::vector<ridgeline::Variant> variants() {
    using ridgeline::Role, ridgeline::StencilVariant, ridgeline::Workload;
    const auto self = [](Workload& workload) { return std::any_cast<BenchmarkCase*>(workload.arguments()); };
    const auto portable = [self](const char* name, StencilVariant variant) {
      return ridgeline::Variant{name, Role::portable,
                                [self, variant](Workload& workload, const std::string& shape) {
                                  return self(workload)->prepare_portable({variant, shape});
                                }};
    };
    std::vector<ridgeline::Variant> all{portable("naive", StencilVariant::naive),
                                        portable("single-step", StencilVariant::single_step),
                                        portable("tuned", StencilVariant::tuned)};
    if (Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
      all.push_back({"native", Role::native, [self](Workload& workload, const std::string&) {
                       return self(workload)->prepare_native();
                     }});
    }
    return all;
  }

 private:
  static Index checked_side(const ridgeline::Problem& problem) {
    if (problem.has_equal_sides() && problem["nx"] >= 8) return problem["nx"];
    throw std::invalid_argument(std::string(Model::name) +
                                " needs equal sides of at least 8 cells; try --size 64");
  }

  /// Only `run` is timed.
  ridgeline::Prepared prepare_portable(const ridgeline::StencilOptions& options) {
    const auto simulation = std::make_shared<Simulation>(space_, side_, steps_, options);
    const auto cells = [this, simulation](int slot) {
      return Cells(Model::view(*simulation, slot).data(), cells_);
    };
    ridgeline::Prepared prepared{[this, simulation] {
      simulation->advance(steps_);
      return simulation->stepper.mapping();
    }};
    prepared.reset = [this, simulation, cells] {
      for (int slot = 0; slot < Model::views; ++slot) Kokkos::deep_copy(cells(slot), start_[slot]);
      simulation->stepper.set_clock(0, 0);
    };
    prepared.collect = [this, simulation, cells] {
      const auto mirror = Kokkos::create_mirror(cells(0));
      compare(Model::outputs(*simulation), [&](int slot) {
        Kokkos::deep_copy(mirror, cells(slot));
        return mirror.data();
      });
    };
    return prepared;
  }

  ridgeline::Prepared prepare_native() {
    const auto state = std::make_shared<plain::State<T>>(side_, cells_, Model::plain_grids);
    ridgeline::Prepared prepared = ridgeline::prepared([this, state] { Model::plain(*state, steps_); });
    prepared.reset = [this, state] {
      for (int slot = 0; slot < Model::views; ++slot)
        Kokkos::deep_copy(HostCells(state->grids[slot], cells_), start_[slot]);
    };
    prepared.collect = [this, state] { compare(state->outputs, [&](int slot) { return state->grids[slot]; }); };
    return prepared;
  }

  /// The error is the largest difference over the largest magnitude, or NaN if a value is not finite.
  template <class FieldAt>
  void compare(const std::vector<T>& outputs, const FieldAt& field_at) {
    T worst = 0, largest = 0;
    bool is_finite = outputs.size() == expected_.outputs.size();
    const auto add = [&](const T* found, const T* expected, Index count) {
      for (Index at = 0; is_finite && at < count; ++at) {
        is_finite = std::isfinite(found[at] - expected[at]);
        worst = std::max(worst, std::abs(found[at] - expected[at]));
        largest = std::max(largest, std::abs(expected[at]));
      }
    };
    add(outputs.data(), expected_.outputs.data(), outputs.size());
    for (int slot = 0; slot < Model::fields; ++slot) add(field_at(slot), expected_.grids[slot], cells_);
    error_ = is_finite ? worst / largest : std::numeric_limits<double>::quiet_NaN();
  }

  Space space_;
  Index side_, cells_, steps_;
  plain::State<T> expected_;
  std::vector<Cells> start_;
  double error_ = 0;
};

/// What ridgeline_add_kernel takes as its DEFINITION.
template <class Model>
struct Benchmark {
  static constexpr const char *name = Model::name, *summary = Model::summary;
  static constexpr auto axes = Model::axes;
  /// The start, the check, `native`, and three steppers with a spare for each field.
  static constexpr int grids = Model::views + 2 * Model::plain_grids + 3 * (Model::views + Model::fields);

  static ridgeline::Cost cost(const ridgeline::Problem& problem, int word_bytes) {
    ridgeline::Count cells = 1;
    for (const std::int64_t side : problem.sides()) cells = cells * side;
    const ridgeline::Count updates = cells * problem.steps();
    return {updates * Model::operations, updates * Model::words * word_bytes, cells * grids * word_bytes,
            updates};
  }

  static std::vector<ridgeline::Size> default_sizes(const ridgeline::Target& target) {
    const bool is_large = target.is_gpu() || target.threads > 4;
    std::int64_t side = axes.size() == 3 ? (is_large ? 384 : 192) : (is_large ? 8192 : 4096);
    while (side > 32 &&
           1.5 * std::pow(side, axes.size()) * grids * target.word_bytes > target.processor.free_bytes)
      side /= 2;
    return {{side}};
  }
  static std::int64_t default_steps(const ridgeline::Size& /*size*/, const ridgeline::Target& /*target*/) {
    return 24;
  }

  template <class Space, class T>
  using Case = BenchmarkCase<Model, Space, T>;
};

}  // namespace gallery
