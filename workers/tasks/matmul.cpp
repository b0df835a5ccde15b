#include "ridgeline/workers/tasks/matmul.hpp"

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/product_shape.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"
#include "ridgeline/workers/tasks/baseline.hpp"
#include "ridgeline/workers/tasks/doubts.hpp"

namespace ridgeline {

template <class T>
void run_matmul(const Solving& solving, Engine<T>& engine) {
  const Task& task = solving.task;
  Doubts<T> doubts;
  const ArrayFile first = open_npy(task.inputs.at(0));
  const ArrayFile second = open_npy(task.inputs.at(1));
  const ProductShape shape(first, second);
  const std::int64_t m = shape.m, n = shape.n, k = shape.k, items = shape.items;
  // Baselines are not written for empty matrices, nor for an operand that a stack shares.
  const std::optional<Variant> variant = baseline_for(solving);
  const bool portable = !variant || items * m * n == 0 || k == 0;
  const std::array shared{portable && is_one_matrix(first), portable && is_one_matrix(second)};
  const auto load = [&](const ArrayFile& file, bool is_shared, std::int64_t size) {
    const Triple extents{1, 1, is_shared ? size : size * items};
    auto array = engine.allocate(file.path, extents[2]);
    read_stack(file, is_shared ? std::vector<std::int64_t>() : shape.stack, array->host());
    doubts.check_input(file, whole_region(array->host(), extents));
    array->upload();
    return array;
  };
  const auto a = load(first, shared[0], m * k);
  const auto b = load(second, shared[1], k * n);
  const auto c = engine.allocate("ridgeline::matmul::c", items * m * n);

  const auto part = [&](std::int64_t item, std::int64_t count) {
    return MatmulArguments<T>{a->data() + item * m * k,
                              b->data() + item * k * n,
                              c->data() + item * m * n,
                              m,
                              n,
                              k,
                              false,
                              false,
                              count};
  };
  const std::int64_t together = portable || variant->forms == Forms::batches ? items : 1;
  const auto prepare = [&](std::int64_t item) {
    Operands operands(part(item, together));
    return variant->prepare(operands, "");
  };
  const Prepared baseline = portable ? Prepared{} : prepare(0);
  solving.device.fence();
  const double start = steady_seconds();
  portable ? engine.multiply(part(0, items), shared, task.variant) : void(baseline.run());
  baseline.collect();
  for (std::int64_t item = together; item < items; ++item) run_and_collect(prepare(item));
  solving.device.fence();
  Progress progress{1, steady_seconds() - start, Path(task.staging + "/result"), {}, true};

  c->download();
  const Triple extents{items, m, n};
  write_region(*progress.file, npy_frame(task.shape, sizeof(T)), extents,
               whole_region(c->host(), extents));
  doubts.check_result(whole_region(c->host(), extents));
  progress.warnings = doubts.warnings();
  solving.report(progress);
}

template void run_matmul(const Solving&, Engine<float>&);
template void run_matmul(const Solving&, Engine<double>&);

}  // namespace ridgeline
