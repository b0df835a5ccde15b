#include "ridgeline/workers/tasks/field.hpp"

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/vtk.hpp"
#include "ridgeline/workers/tasks/result_checks.hpp"
#include "ridgeline/workers/tasks/teaching.hpp"
#include "ridgeline/workers/tasks/timing.hpp"

namespace ridgeline {
namespace {

/// Steps between reports of progress: about half a second's worth, in whole pairs of fused passes.
/// It goes by the work and not by the clock, so that a solve repeats bit for bit.
std::int64_t steps_a_batch(std::int64_t cells, BackendKind kind) {
  constexpr std::int64_t passes = 24;
  const std::int64_t updates = kind == BackendKind::gpu ? 200'000'000'000 : 1'000'000'000;
  return passes * std::clamp<std::int64_t>(updates / cells / passes, 1, 2000);
}

}  // namespace

template <class T>
void run_diffusion(const Task& task, Field<T>& field, Device& device, BackendKind kind,
                   const std::function<void(const Progress&)>& report) {
  const Triple extents = as_triple(task.shape);
  const std::int64_t cells = Box{{}, extents}.cells();
  ResultChecks<T> checks([&](double own) { return field.sum(own); });
  if (task.inputs.empty()) {
    TeachingSolution(extents, task.parameters, 0).fill(field.host());
  } else {
    const ArrayFile input = open_npy(task.inputs.front());
    read_region(input, field.host());
    checks.check_input(input, field.host());
  }
  if (task.steps > 0 && task.is_plain()) checks.check_step(field.host(), extents, task.parameters);
  field.upload();

  Progress progress;
  progress.time = task.start_time;
  const auto step = [&] { return task.first_step + progress.steps; };
  // An empty `name` saves nothing.
  const auto announce = [&](const std::string& name) {
    Progress now = progress;
    now.warnings = checks.warnings();
    if (!name.empty() && !task.staging.empty()) {
      field.write(now.file.emplace(task.staging + "/" + name),
                  task.as_vti ? vti_frame(extents, task.parameters.spacing,
                                          task.output_word_bytes(), progress.time)
                              : npy_frame(task.shape, task.output_word_bytes()));
    }
    field.sum(0);
    report(now);
  };

  const std::int64_t every = task.snapshot_every;
  const std::int64_t full_steps = task.last_dt() < task.parameters.dt ? task.steps - 1 : task.steps;
  while (true) {
    const bool due = task.has_snapshot_after(progress.steps);
    if (due) field.download();
    announce(due ? std::to_string(progress.steps) : "");
    if (progress.steps == task.steps) break;
    const bool is_short = progress.steps == full_steps;
    const double dt = is_short ? task.last_dt() : task.parameters.dt;
    std::int64_t steps =
        is_short ? 1 : std::min(steps_a_batch(cells, kind), full_steps - progress.steps);
    if (every > 0) steps = std::min(steps, every - step() % every);
    progress.seconds += seconds_of(device, [&] { field.advance(steps, dt); });
    progress.steps += steps;
    progress.time = task.time_after(progress.steps);
  }

  field.download();
  checks.check_result(field.host(), task.output_precision);
  if (task.steps > 0 && task.is_plain()) checks.check_step(field.host(), extents, task.parameters);
  if (task.inputs.empty() && task.is_plain()) {
    const double squares =
        TeachingSolution(extents, task.parameters, progress.time).squared_error(field.host());
    progress.error = std::sqrt(field.sum(squares) / static_cast<double>(cells));
  }
  progress.done = true;
  announce("result");
}

template void run_diffusion(const Task&, Field<float>&, Device&, BackendKind,
                            const std::function<void(const Progress&)>&);
template void run_diffusion(const Task&, Field<double>&, Device&, BackendKind,
                            const std::function<void(const Progress&)>&);

}  // namespace ridgeline
