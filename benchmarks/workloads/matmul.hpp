#pragma once

#include <array>
#include <optional>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/matmul_oracle.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline {

struct MatmulBenchmark {
  static constexpr const char* name = "matmul";
  static constexpr const char* summary = "C = A B, with C m by n";
  static constexpr std::array<const char*, 3> axes{"m", "n", "k"};
  static constexpr std::size_t outermost_axis = 0;

  static Cost cost(const Problem& problem, int word_bytes) {
    const Count m = problem["m"];
    const Count n = problem["n"];
    const Count k = problem["k"];
    const Count bytes = (m * k + k * n + m * n) * word_bytes;
    return {2 * m * n * k, bytes, bytes};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    if (target.is_gpu()) return {{target.processor.cores > 64 ? 4096 : 2048}};
    return {{target.threads > 4 ? 1536 : 640}};
  }

  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          m_(problem["m"]),
          n_(problem["n"]),
          k_(problem["k"]),
          a_("ridgeline::matmul::a", m_ * k_),
          b_("ridgeline::matmul::b", k_ * n_),
          c_("ridgeline::matmul::c", m_ * n_) {
      fill_random(a_.host(), m_ * k_, 1);
      fill_random(b_.host(), k_ * n_, 2);
      oracle_.emplace(a_.host(), b_.host(), m_, n_, k_);
      a_.upload();
      b_.upload();
    }

    void reset() { c_.poison(); }
    Check check() { return oracle_->check(c_.download()); }
    MatmulArguments<T> arguments() const { return {a_.data(), b_.data(), c_.data(), m_, n_, k_}; }

    static std::vector<Variant> variants() {
      const auto of = [](const char* label, MatmulVariant kind) {
        Variant made = variant<Case>(
            label,
            [kind](Case& self, const std::string& shape) {
              return self.run({kind, shape});
            },
            matmul_shapes<Space, T>(kind));
        made.tuned_by_default = kind != MatmulVariant::generic;
        made.reads_tuning = true;
        return made;
      };
      std::vector<Variant> list{
          of("naive", MatmulVariant::naive), of("interchanged", MatmulVariant::interchanged),
          of("generic", MatmulVariant::generic), of("tuned", MatmulVariant::tuned)};
      Variant split = of("tf32x3", MatmulVariant::tf32x3);
      split.opt_in = true;
      split.products = 3;
      if (!split.shapes.empty()) list.push_back(split);
      return list;
    }

   private:
    template <class Value>
    using Matrix = Kokkos::View<Value**, Kokkos::LayoutRight, typename Space::memory_space,
                                Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

    Mapping run(const MatmulOptions& options) {
      return matmul(space_, T{1}, Matrix<const T>(a_.data(), m_, k_),
                    Matrix<const T>(b_.data(), k_, n_), T{0}, Matrix<T>(c_.data(), m_, n_), options,
                    workspace_);
    }

    Space space_;
    Index m_, n_, k_;
    Buffer<Space, T> a_, b_, c_;
    Workspace<Space> workspace_;
    std::optional<MatmulOracle<T>> oracle_;
  };
};

}  // namespace ridgeline
