#include <fmt/format.h>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/temporary_directory.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

ArrayFile open_matrix(const std::string& path) {
  ArrayFile array = open_npy(path);
  if (array.shape.size() != 2) {
    throw UsageError(fmt::format("'{}' has shape {}; matmul takes matrices, of two axes", path,
                                 shape_text(array.shape)));
  }
  return array;
}

}  // namespace

int matmul_command(const MatmulCommandOptions& options) {
  const ArrayFile a = open_matrix(options.a);
  const ArrayFile b = open_matrix(options.b);
  if (a.shape[1] != b.shape[0]) {
    throw UsageError(fmt::format(
        "the shapes do not match: '{}' is {} and '{}' is {}; A needs as many columns as B has rows",
        a.path, shape_text(a.shape), b.path, shape_text(b.shape)));
  }
  const SolveOptions& common = options.common;
  const OutputFile output(common.output.value());
  Task task;
  task.kernel = "matmul";
  task.variant = common.variant;
  task.precision = !common.precision.empty()  ? common.precision
                   : a.is_f32() && b.is_f32() ? "f32"
                                              : "f64";
  task.inputs = {a.path, b.path};
  task.shape = {a.shape[0], b.shape[1]};
  const Count m = a.shape[0], n = b.shape[1], k = a.shape[1];
  const ScheduledRow where = choose_backend(common, task, [&] { return m * k + k * n + m * n; });

  catch_interruptions();
  const TemporaryDirectory staging(output.directory());
  task.staging = staging.path().string();
  const Progress result = solve(where, common, task, [&](const Progress& progress) {
    if (progress.file) output.adopt(*progress.file);
  });
  const double flops = 2 * static_cast<double>((m * n).value()) * static_cast<double>(k.value());
  fmt::print(output.is_regular() ? stdout : stderr, "{} times {}, {}: {}, {} GFLOP/s\n",
             shape_text(a.shape), shape_text(b.shape), place_text(where),
             seconds_text(result.seconds), number_text(flops / result.seconds / 1e9));
  return 0;
}

}  // namespace ridgeline
