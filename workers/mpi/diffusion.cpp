// Diffusion on many ranks, as a benchmark and as a solver of the user's data.
#include "ridgeline/workers/mpi/diffusion.hpp"

#include "ridgeline/benchmarks/oracles/diffusion_oracle.hpp"
#include "ridgeline/benchmarks/workloads/diffusion_facts.hpp"
#include "ridgeline/workers/mpi/block.hpp"
#include "ridgeline/workers/mpi/file.hpp"
#include "ridgeline/workers/tasks/field.hpp"

namespace ridgeline {
namespace {

template <class T>
std::vector<std::unique_ptr<Array<T>>> grids_for(const BlockSolver<T>& block, Engine<T>& engine,
                                                 int count) {
  std::vector<std::unique_ptr<Array<T>>> grids(count);
  for (auto& grid : grids) grid = engine.allocate("ridgeline::diffusion::block", block.cells());
  return grids;
}

template <class T>
class BlockWorkload final : public Workload {
 public:
  explicit BlockWorkload(const Problem& problem)
      : extents_{problem["nz"], problem["ny"], problem["nx"]},
        steps_(problem.steps()),
        oracle_(extents_[2], extents_[1], extents_[0], steps_,
                static_cast<T>(DiffusionFacts::rate)) {}

  /// The halos' depth, and so the grids' size, goes by the tile shape.
  Prepared prepare(const std::string& shape) {
    const World& world = World::current();
    grids_.clear();
    Task task;
    task.shape.assign(extents_.begin(), extents_.end());
    task.parameters = DiffusionFacts::parameters;
    task.steps = steps_;
    block_.emplace(world, *engine_, task, shape, 3);
    grids_ = grids_for(*block_, *engine_, 3);
    oracle_.fill_initial(block_->own_cells(grids_[0]->host()));
    grids_[0]->upload();
    const auto run = [this] {
      result_ = block_->advance(grids_[0]->data(), grids_[1]->data(), grids_[2]->data(), steps_);
      return block_->mapping();
    };
    Prepared prepared{run,
                      {{"grid", block_->decomposition().text()},
                       {"halo_depth", std::to_string(block_->mapping().fused_steps)},
                       {"overlap", world.overlaps ? "yes" : "no"},
                       {"halos", world.shares_halos       ? "through shared memory"
                                 : world.reaches_device() ? "direct"
                                                          : "through pinned memory"}}};
    if (world.crowding) prepared.warnings = {*world.crowding};
    return prepared;
  }

  void reset() override { grids_[1]->poison(), grids_[2]->poison(); }

  Check check() override {
    Array<T>& result = *grids_[result_ == grids_[1]->data() ? 1 : 2];
    result.download();
    return worst_of(oracle_.check(block_->template own_cells<const T>(result.host())));
  }

  std::any arguments() override { return {}; }

 private:
  Triple extents_;
  std::int64_t steps_;
  DiffusionOracle<T> oracle_;
  std::unique_ptr<Engine<T>> engine_ = make_engine<T>(World::current().backend.name);
  std::optional<BlockSolver<T>> block_;
  std::vector<std::unique_ptr<Array<T>>> grids_;
  const T* result_ = nullptr;
};

template <class T>
Implementation implement(const std::string& backend, const std::vector<std::string>& shapes) {
  const auto prepare = [](Workload& workload, const std::string& shape) {
    return static_cast<BlockWorkload<T>&>(workload).prepare(shape);
  };
  Variant tuned{"tuned", Role::portable, prepare, shapes};
  tuned.reads_tuning = true;
  return {backend,
          precision_of<T>,
          [](const Problem& problem) { return std::make_unique<BlockWorkload<T>>(problem); },
          {tuned},
          [] { return World::current().backend.processor->name; }};
}

template <class T>
class BlockField final : public Field<T> {
 public:
  explicit BlockField(const Task& task) : block_(World::current(), *engine_, task, "", 2) {}

  Region<T> host() override { return block_.own_cells(grids_[0]->host()); }
  void upload() override { grids_[0]->upload(); }
  void download() override { grids_[0]->download(); }
  void write(const std::string& path, const Frame& frame) override {
    write_collectively(path, frame, block_.decomposition().extents(), host());
  }

  void advance(std::int64_t steps, double dt) override {
    block_.set_time_step(dt);
    T* const field = grids_[0]->data();
    if (block_.advance(field, grids_[1]->data(), field, steps) != field)
      std::swap(grids_[0], grids_[1]);
  }

  double sum(double own) override {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
  }

 private:
  std::unique_ptr<Engine<T>> engine_ = make_engine<T>(World::current().backend.name);
  BlockSolver<T> block_;
  std::vector<std::unique_ptr<Array<T>>> grids_ = grids_for(block_, *engine_, 2);
};

template <class T>
void solve(const Solving& solving) {
  BlockField<T> field(solving.task);
  run_diffusion(solving.task, field, solving.device, solving.backend.kind, [&](Progress progress) {
    if (const auto& warning = World::current().crowding) progress.warnings.push_back(*warning);
    solving.report(progress);
  });
}

bool add_to_registry() {
  Kernel kernel;
  kernel.name = DiffusionFacts::name;
  kernel.summary = DiffusionFacts::summary;
  kernel.axes.assign(DiffusionFacts::axes.begin(), DiffusionFacts::axes.end());
  kernel.cost = DiffusionFacts::cost;
  kernel.default_sizes = DiffusionFacts::default_sizes;
  kernel.default_steps = DiffusionFacts::default_steps;
  kernel.ranks = 0;
  for (const EngineFacts& facts : engine_facts()) {
    kernel.implementations.push_back(implement<float>(facts.backend, facts.f32_shapes));
    kernel.implementations.push_back(implement<double>(facts.backend, facts.f64_shapes));
  }
  Registry::global().add(std::move(kernel));
  return true;
}

[[maybe_unused]] const bool registered = add_to_registry();

}  // namespace

void run_task_on_ranks(const Solving& solving) {
  solving.task.precision == Precision::f32 ? solve<float>(solving) : solve<double>(solving);
}

}  // namespace ridgeline
