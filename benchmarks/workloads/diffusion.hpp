#pragma once

#include <array>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/diffusion_oracle.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline {

struct DiffusionBenchmark {
  static constexpr const char* name = "diffusion";
  static constexpr const char* summary = "7-point forward Euler with zero-flux walls";
  static constexpr std::array<const char*, 3> axes{"nx", "ny", "nz"};
  static constexpr std::size_t outermost_axis = 2;

  /// An update is five additions and two fused multiply-adds. The input is kept for the next run,
  /// so there are three grids.
  static Cost cost(const Problem& problem, int word_bytes) {
    const Count cells = Count(problem["nx"]) * problem["ny"] * problem["nz"];
    const Count updates = cells * problem.steps();
    return {13 * updates, updates * 2 * word_bytes, cells * 3 * word_bytes, updates, 9 * updates};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    if (target.is_gpu()) return {{target.processor.free_bytes > (Index{4} << 30) ? 512 : 256}};
    return {{target.threads > 4 ? 384 : 256}};
  }

  static std::int64_t default_steps(const Size& /*size*/, const Target& /*target*/) { return 12; }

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
      poison(space_, spare(), nx_ * ny_ * nz_);
    }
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

    static std::vector<Variant> variants() {
      const auto of = [](const char* label, DiffusionVariant kind,
                         std::vector<std::string> shapes) {
        return variant<Case>(
            label,
            [kind](Case& self, const std::string& shape) {
              return self.run({kind, shape});
            },
            std::move(shapes));
      };
      return {of("naive", DiffusionVariant::naive, {}),
              of("single-step", DiffusionVariant::single_step, {}),
              of("tuned", DiffusionVariant::tuned, diffusion_shapes<Space, T>())};
    }

   private:
    static constexpr double rate = 0.1;
    static constexpr DiffusionParameters parameters{1, rate, {1, 1, 1}};

    template <class Value>
    using Field = Kokkos::View<Value***, Kokkos::LayoutRight, typename Space::memory_space,
                               Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

    T* spare() { return workspace_.template borrow<T>(space_, nx_ * ny_ * nz_); }

    Mapping run(const DiffusionOptions& options) {
      return diffusion(space_, Field<const T>(in_.data(), nz_, ny_, nx_),
                       Field<T>(out_.data(), nz_, ny_, nx_), parameters, steps_, options,
                       workspace_);
    }

    Space space_;
    Index nx_, ny_, nz_, steps_;
    Buffer<Space, T> in_, out_;
    Workspace<Space> workspace_;
    DiffusionOracle<T> oracle_;
  };
};

}  // namespace ridgeline
