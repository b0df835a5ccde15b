#include <fmt/format.h>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/product_shape.hpp"
#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

struct MatmulCommandOptions {
  SolveOptions common;
  std::string a, b;
};

int matmul_command(const MatmulCommandOptions& options) {
  const ArrayFile a = open_npy(options.a);
  const ArrayFile b = open_npy(options.b);
  const ProductShape shape(a, b);
  const SolveOptions& common = options.common;
  const OutputFile output(common.output.value(), {Format::npy});
  Task task;
  task.kernel = "matmul";
  task.variant = common.variant;
  task.precision = common.precision.value_or(natural_precision({a, b}));
  task.inputs = {a.path, b.path};
  task.shape = shape.result;
  const Count m = shape.m, n = shape.n, k = shape.k;
  const ScheduledRow where = choose_backend(
      common, task, [&](Role /*role*/) { return m * n * shape.products + a.size() + b.size(); });

  catch_interruptions();
  const TemporaryDirectory staging(output.directory());
  task.staging = staging.path().string();
  const Progress result = solve(where, common, task, [&](const Progress& progress) {
    if (progress.file) output.adopt(*progress.file);
  });
  const double flops =
      2 * static_cast<double>((m * n * shape.products).value()) * static_cast<double>(k.value());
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
  command.value("a", "", "M by K, a vector, or a stack of matrices", text(options->a)).required();
  command.value("b", "", "K by N, a vector, or a stack of matrices", text(options->b)).required();
  add_solve_options(command, options->common, "f32 if every input is", "The product, as .npy")
      .required();
  command.runs(options, matmul_command);
}

}  // namespace ridgeline
