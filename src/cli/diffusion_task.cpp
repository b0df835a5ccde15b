#include "ridgeline/cli/diffusion_task.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

constexpr double default_rate = 0.1;  // kappa dt / h^2, where 1/6 is always stable
constexpr double teaching_time = 0.1;

void choose_field(const DiffuseOptions& options, Task& task) {
  // A step's change is often less than the spacing of f32 values, which would lose it.
  task.precision = task.output_precision = Precision::f64;
  if (options.input) {
    const ArrayFile field = open_npy(*options.input);
    if (field.shape.empty() || field.shape.size() > 3 ||
        Box{{}, as_triple(field.shape)}.cells() == 0) {
      throw UsageError(
          fmt::format("'{}' has shape {}; a field has one to three axes, and is not empty",
                      field.path, shape_text(field.shape)));
    }
    task.inputs = {field.path};
    task.shape = field.shape;
    task.output_precision = natural_precision({field});
  } else {
    const Problem size = make_problem("diffusion", {"nx", "ny", "nz"}, parse_size(options.size), 0);
    task.shape = {size["nz"], size["ny"], size["nx"]};
  }
  if (options.common.precision) task.precision = task.output_precision = *options.common.precision;
}

std::array<double, 3> spacing_of(const std::vector<double>& given,
                                 const std::vector<std::int64_t>& shape) {
  if (given.size() > 1 && given.size() != shape.size()) {
    throw UsageError(
        fmt::format("--dx has {} values, but the field has shape {}; give one, or one an axis",
                    given.size(), shape_text(shape)));
  }
  std::array<double, 3> spacing{};
  spacing.fill(given.empty()
                   ? 1 / static_cast<double>(*std::max_element(shape.begin(), shape.end()))
                   : given.front());
  for (std::size_t axis = 0; axis < given.size(); ++axis)
    spacing.at(3 - given.size() + axis) = given[axis];
  return spacing;
}

double default_time_step(const DiffusionParameters& parameters, const Triple& extents) {
  double finest = *std::max_element(parameters.spacing.begin(), parameters.spacing.end());
  for (int axis = 0; axis < 3; ++axis) {
    if (extents[axis] > 1) finest = std::min(finest, parameters.spacing[axis]);
  }
  return default_rate * finest * finest / parameters.kappa;
}

void check_parameters(const Task& task) {
  try {
    detail::check_diffusion(task.parameters, as_triple(task.shape), 0);
  } catch (const std::invalid_argument& fault) {
    throw UsageError(fault.what());
  }
}

void count_steps(const DiffuseOptions& options, Task& task) {
  double& dt = task.parameters.dt;
  if (options.steps) {
    task.steps = *options.steps;
    return;
  }
  const double until = options.until.value_or(teaching_time);
  // The teaching problem keeps its course's rule, on which its published errors depend.
  const double steps =
      options.input ? std::ceil(until / dt * (1 - 1e-12)) : std::ceil(until / dt - 0.5);
  if (!(steps < 1e15)) {
    throw UsageError(
        fmt::format("time {} is {:.3g} steps of dt {}, which is too many", until, steps, dt));
  }
  task.steps = static_cast<std::int64_t>(steps);
  if (!options.input) return;
  task.until = until;
  // Where the time step is ours to choose, all steps shrink alike.
  if (!options.dt && steps > 0) dt = until / steps;
}

}  // namespace

Task diffusion_task(const DiffuseOptions& options) {
  Task task;
  task.kernel = "diffusion";
  task.variant = options.common.variant;
  task.snapshot_every = options.snapshot_every;
  task.first_step = options.first_step;
  choose_field(options, task);
  task.parameters.spacing = spacing_of(options.spacing, task.shape);
  choose_medium(options.heat, task);
  check_parameters(task);
  if (options.input && !options.steps && !options.until)
    throw UsageError("say how far to go, with --steps or --until");
  return task;
}

void choose_steps(const DiffuseOptions& options, Task& task) {
  scan_kappas(task);
  if (!options.dt && task.parameters.kappa == 0)
    throw UsageError("kappa is 0 everywhere, so no time step follows from it; give --dt");
  task.parameters.dt =
      options.dt.value_or(default_time_step(task.parameters, as_triple(task.shape)));
  check_parameters(task);
  count_steps(options, task);
  task.start_time = static_cast<double>(task.first_step) * task.parameters.dt;
}

}  // namespace ridgeline
