#pragma once

#include <array>
#include <optional>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/matmul_oracle.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"
#include "ridgeline/benchmarks/workloads/multiply.hpp"

namespace ridgeline {

struct MatmulBenchmark {
  static constexpr const char* name = "matmul";
  static constexpr const char* summary = "C = A B, with C m by n";
  static constexpr std::array<const char*, 3> axes{"m", "n", "k"};
  static constexpr std::size_t outermost_axis = 0;
  static constexpr bool has_forms = true;

  static Cost cost(const Problem& problem, int word_bytes) {
    const Count m = problem["m"];
    const Count n = problem["n"];
    const Count k = problem["k"];
    const Count bytes = (m * k + k * n + m * n) * word_bytes * problem.batch;
    return {2 * m * n * k * problem.batch, bytes, bytes};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    if (target.is_gpu()) return {{target.processor.cores > 64 ? 4096 : 2048}};
    // With rows of a multiple of 2 KB, the two plain loops would take most of a default run.
    return {{target.threads > 4 ? 1200 : 640}};
  }

  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          sizes_{nullptr,
                 nullptr,
                 nullptr,
                 problem["m"],
                 problem["n"],
                 problem["k"],
                 problem.layout.at(0) == 't',
                 problem.layout.at(1) == 't',
                 problem.batch},
          a_("ridgeline::matmul::a", sizes_.m * sizes_.k * sizes_.batch),
          b_("ridgeline::matmul::b", sizes_.k * sizes_.n * sizes_.batch),
          c_("ridgeline::matmul::c", sizes_.m * sizes_.n * sizes_.batch) {
      fill_random(a_.host(), sizes_.m * sizes_.k * sizes_.batch, 1);
      fill_random(b_.host(), sizes_.k * sizes_.n * sizes_.batch, 2);
      oracle_.emplace(with(a_.host(), b_.host(), nullptr));
      a_.upload();
      b_.upload();
    }

    void reset() { c_.poison(); }
    Check check() { return oracle_->check(c_.download()); }
    MatmulArguments<T> arguments() const { return with(a_.data(), b_.data(), c_.data()); }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      const auto of = [](const char* label, MatmulVariant kind) {
        Variant made = variant<Case>(
            label,
            [kind](Case& self, const std::string& shape) {
              return multiply(self.space_, self.arguments(), {kind, shape}, self.workspace_);
            },
            matmul_shapes<Space, T>(kind));
        made.tuned_by_default = kind != MatmulVariant::generic;
        made.reads_tuning = true;
        made.forms = Forms::batches;
        return made;
      };
      if (!detail::WorkerNeeds::other_variants)
        return {of("naive", MatmulVariant::naive), of("tuned", MatmulVariant::tuned)};
      std::vector<Variant> list{
          of("naive", MatmulVariant::naive), of("interchanged", MatmulVariant::interchanged),
          of("generic", MatmulVariant::generic), of("tuned", MatmulVariant::tuned)};
      for (Variant split :
           {of("tf32x3", MatmulVariant::tf32x3), of("f16x3", MatmulVariant::f16x3)}) {
        split.opt_in = true;
        split.products = 3;
        split.rate_over_peak = split.name == "f16x3" ? 2 : 1;  // the peak is TF32's
        if (!split.shapes.empty()) list.push_back(split);
      }
      return list;
    }

   private:
    MatmulArguments<T> with(const T* a, const T* b, T* c) const {
      MatmulArguments<T> all = sizes_;
      all.a = a, all.b = b, all.c = c;
      return all;
    }

    Space space_;
    MatmulArguments<T> sizes_;
    Buffer<Space, T> a_, b_, c_;
    Workspace<Space> workspace_;
    std::optional<MatmulOracle<T>> oracle_;
  };
};

}  // namespace ridgeline
