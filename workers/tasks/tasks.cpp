#include "ridgeline/workers/tasks/tasks.hpp"

#include "ridgeline/workers/tasks/baseline.hpp"
#include "ridgeline/workers/tasks/engine.hpp"
#include "ridgeline/workers/tasks/field.hpp"
#include "ridgeline/workers/tasks/matmul.hpp"
#include "ridgeline/workers/tasks/medium.hpp"

namespace ridgeline {
namespace {

template <class T>
class WholeField final : public Field<T> {
 public:
  WholeField(const Solving& solving, Engine<T>& engine)
      : task_(solving.task), baseline_(baseline_for(solving)), engine_(engine), field_(grid()) {}

  Region<T> host() override { return whole_region(field_->host(), extents_); }
  void upload() override { field_->upload(); }
  void download() override { field_->download(); }
  void write(const std::string& path, const Frame& frame) override {
    write_array(path, frame, host());
  }

  void advance(std::int64_t steps, double dt) override {
    HeatTerms<T> terms = medium_.terms();
    terms.parameters.dt = dt;
    if (!baseline_) return engine_.diffuse(field_->data(), extents_, terms, steps, task_.variant);
    if (!next_) next_ = grid(), spare_ = grid();
    Operands operands(DiffusionArguments<T>{
        field_->data(), next_->data(), spare_->data(), static_cast<int>(extents_[2]),
        static_cast<int>(extents_[1]), static_cast<int>(extents_[0]), steps,
        static_cast<T>(rate_along(terms.parameters, 0, 2))});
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
  run_diffusion(solving.task, field, solving.device, solving.backend.kind, solving.report);
}

}  // namespace

void run_task(const Solving& solving) {
  solving.task.precision == Precision::f32 ? run_in<float>(solving) : run_in<double>(solving);
}

}  // namespace ridgeline
