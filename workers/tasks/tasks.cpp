#include "ridgeline/workers/tasks/tasks.hpp"

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/product_shape.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"
#include "ridgeline/workers/tasks/doubts.hpp"
#include "ridgeline/workers/tasks/engine.hpp"
#include "ridgeline/workers/tasks/field.hpp"
#include "ridgeline/workers/tasks/medium.hpp"

namespace ridgeline {
namespace {

/// The user's operands, in the form that a baseline asks for them.
class Operands final : public Workload {
 public:
  explicit Operands(std::any arguments) : arguments_(std::move(arguments)) {}
  void reset() override {}
  Check check() override { throw std::logic_error("the user's data have no reference"); }
  std::any arguments() override { return arguments_; }

 private:
  std::any arguments_;
};

/// The hand-written or vendor code that the task names, if it names any.
std::optional<Variant> baseline_for(const Solving& solving) {
  const Task& task = solving.task;
  return Registry::global().baseline(task.kernel, solving.backend.is_gpu(), task.precision,
                                     task.variant);
}

void run_and_collect(const Prepared& prepared) {
  prepared.run();
  prepared.collect();
}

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

template <class T>
class WholeField final : public Field<T> {
 public:
  WholeField(const Solving& solving, Engine<T>& engine)
      : task_(solving.task), baseline_(baseline_for(solving)), engine_(engine), field_(grid()) {}

  Region<T> host() override { return whole_region(field_->host(), extents_); }
  void upload() override { field_->upload(); }
  void download() override { field_->download(); }

  void advance(std::int64_t steps) override {
    if (!baseline_) {
      return engine_.diffuse(field_->data(), extents_, medium_.terms(), steps, task_.variant);
    }
    if (!next_) next_ = grid(), spare_ = grid();
    Operands operands(DiffusionArguments<T>{
        field_->data(), next_->data(), spare_->data(), static_cast<int>(extents_[2]),
        static_cast<int>(extents_[1]), static_cast<int>(extents_[0]), steps,
        static_cast<T>(rate_along(task_.parameters, 0, 2))});
    run_and_collect(baseline_->prepare(operands, ""));
    std::swap(field_, next_);
  }

 private:
  std::unique_ptr<Array<T>> grid() const {
    return engine_.allocate("ridgeline::diffusion::field", Box{{}, extents_}.cells());
  }

  const Task& task_;
  std::optional<Variant> baseline_;
  Engine<T>& engine_;
  Triple extents_ = as_triple(task_.shape);
  LoadedMedium<T> medium_{task_, engine_, {{}, extents_}};
  std::unique_ptr<Array<T>> field_, next_, spare_;
};

template <class T>
void run_in(const Solving& solving) {
  const auto engine = make_engine<T>(solving.backend.name);
  if (solving.task.kernel == "matmul") return run_matmul(solving, *engine);
  WholeField<T> field(solving, *engine);
  run_diffusion(solving.task, field, solving.device, solving.backend.is_gpu(), solving.report);
}

}  // namespace

void run_task(const Solving& solving) {
  solving.task.precision == "f32" ? run_in<float>(solving) : run_in<double>(solving);
}

}  // namespace ridgeline
