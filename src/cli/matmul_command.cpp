#include <fmt/format.h>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/driver/temporary_directory.hpp"

namespace ridgeline {
namespace {

struct MatmulCommandOptions {
  SolveOptions common;
  std::string a, b;
};

ArrayFile open_matrix(const std::string& path) {
  ArrayFile array = open_npy(path);
  if (array.shape.empty() || array.shape.size() > 2) {
    throw UsageError(fmt::format("'{}' has shape {}; matmul takes vectors and matrices", path,
                                 shape_text(array.shape)));
  }
  return array;
}

int matmul_command(const MatmulCommandOptions& options) {
  const ArrayFile a = open_matrix(options.a);
  const ArrayFile b = open_matrix(options.b);
  if (a.shape.back() != b.shape[0]) {
    throw UsageError(fmt::format(
        "the shapes do not match: '{}' is {} and '{}' is {}; A needs as many columns as B has rows",
        a.path, shape_text(a.shape), b.path, shape_text(b.shape)));
  }
  const SolveOptions& common = options.common;
  const OutputFile output(common.output.value(), {Format::npy});
  Task task;
  task.kernel = "matmul";
  task.variant = common.variant;
  task.precision = common.precision.empty() ? natural_precision({a, b}) : common.precision;
  task.inputs = {a.path, b.path};
  // As in NumPy, the result lacks the axis that a vector lacks.
  task.shape.assign(a.shape.begin(), a.shape.end() - 1);
  task.shape.insert(task.shape.end(), b.shape.begin() + 1, b.shape.end());
  const Count m = as_triple(a.shape)[1], n = b.shape.size() == 2 ? b.shape[1] : 1, k = b.shape[0];
  const ScheduledRow where =
      choose_backend(common, task, [&](Role /*role*/) { return m * k + k * n + m * n; });

  catch_interruptions();
  const TemporaryDirectory staging(output.directory());
  task.staging = staging.path().string();
  const Progress result = solve(where, common, task, [&](const Progress& progress) {
    if (progress.file) output.adopt(*progress.file);
  });
  const double flops = 2 * static_cast<double>((m * n).value()) * static_cast<double>(k.value());
  output.tell(fmt::format("{} times {}, {}: {}, {} GFLOP/s\n", shape_text(a.shape),
                          shape_text(b.shape), place_text(where), seconds_text(result.seconds),
                          number_text(flops / result.seconds / 1e9)));
  return 0;
}

}  // namespace

void add_matmul(const Command& parent) {
  const Command command =
      parent.subcommand("matmul", "Multiply two matrices from .npy files",
                        {"matmul A.npy B.npy -o C.npy",
                         "matmul A.npy x.npy -o y.npy --backend openmp --precision f32"});
  const auto options = std::make_shared<MatmulCommandOptions>();
  command.value("a", "", "M by K, or a vector", text(options->a)).required();
  command.value("b", "", "K by N, or a vector", text(options->b)).required();
  add_solve_options(command, options->common, "The product, as .npy").required();
  command.runs(options, matmul_command);
}

}  // namespace ridgeline
