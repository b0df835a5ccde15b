#pragma once

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/diffusion_oracle.hpp"
#include "ridgeline/benchmarks/workloads/diffusion_facts.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline {

struct DiffusionBenchmark : DiffusionFacts {
  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          nx_(problem["nx"]),
          ny_(problem["ny"]),
          nz_(problem["nz"]),
          steps_(problem.steps()),
          in_("ridgeline::diffusion::in", nx_ * ny_ * nz_),
          out_("ridgeline::diffusion::out", nx_ * ny_ * nz_),
          oracle_(nx_, ny_, nz_, steps_, static_cast<T>(rate)) {
      detail::check_diffusion(parameters, {nz_, ny_, nx_}, steps_);
      oracle_.fill_initial(in_.host());
      in_.upload();
    }

    void reset() {
      out_.poison();
      poison(space_, spare(), spare_cells());
    }
    void set_steps(Index steps) { steps_ = steps; }
    Check check() { return oracle_.check(out_.download()); }
    DiffusionArguments<T> arguments() {
      return {in_.data(),
              out_.data(),
              spare(),
              static_cast<int>(nx_),
              static_cast<int>(ny_),
              static_cast<int>(nz_),
              steps_,
              static_cast<T>(rate)};
    }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      const auto of = [](const char* label, DiffusionVariant kind) {
        Variant made = variant<Case>(
            label,
            [kind](Case& self, const std::string& shape) {
              return self.run({kind, shape});
            },
            diffusion_shapes<Space, T>(kind));
        made.tuned_by_default = kind != DiffusionVariant::generic;
        made.reads_tuning = true;
        return made;
      };
      if (!detail::WorkerNeeds::other_variants)
        return {of("naive", DiffusionVariant::naive), of("tuned", DiffusionVariant::tuned)};
      return {of("naive", DiffusionVariant::naive),
              of("single-step", DiffusionVariant::single_step),
              of("generic", DiffusionVariant::generic), of("tuned", DiffusionVariant::tuned)};
    }

   private:
    template <class Value>
    using Field = Kokkos::View<Value***, Kokkos::LayoutRight, typename Space::memory_space,
                               Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

    // Baselines keep the pointer, so the workspace must never have to grow.
    Index spare_cells() const { return nx_ * ny_ * nz_; }
    T* spare() { return workspace_.template borrow<T>(space_, spare_cells()); }

    Mapping run(const DiffusionOptions& options) {
      return detail::diffusion_on<Traits<Space>, detail::WorkerNeeds>(
          space_, Field<const T>(in_.data(), nz_, ny_, nx_), Field<T>(out_.data(), nz_, ny_, nx_),
          parameters, Medium<Field<T>>{}, steps_, options, workspace_);
    }

    Space space_;
    Index nx_, ny_, nz_, steps_;
    Buffer<Space, T> in_, out_;
    Workspace<Space> workspace_;
    DiffusionOracle<T> oracle_;
  };
};

}  // namespace ridgeline
