#pragma once

#include <array>
#include <cmath>
#include <numeric>

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"

namespace ridgeline {

/// An item adds up every `Stride`-th pack of its stretch, `repeats` times over.
template <class Pack, int Stride, int Chains>
struct SumLoads {
  using T = typename Pack::Scalar;
  const T* in;
  T* sums;
  Index span;  // a multiple of Stride * Chains packs
  int repeats;
  int zero;  // unknown to the compiler, which so cannot keep one repeat's loads for the next

  RIDGELINE_FLAT void operator()(int item) const {
    const T* start = in + (item / Stride * span + item % Stride) * Pack::width;
    const Index end = Stride > 1 ? Stride * Chains : span;
    Pack chains[Chains] = {};
    RIDGELINE_UNROLL_BY(4)
    for (int repeat = 0; repeat < repeats; ++repeat, start += zero) {
      for (Index at = 0; at < end; at += Stride * Chains) {
        RIDGELINE_UNROLL
        for (int chain = 0; chain < Chains; ++chain) {
          chains[chain] = chains[chain] + Pack::load(start + (at + chain * Stride) * Pack::width);
        }
      }
    }
    T sum = 0;
    RIDGELINE_UNROLL
    for (int chain = 0; chain < Chains; ++chain) {
      const Pack own = chains[chain];
      for (int lane = 0; lane < Pack::width; ++lane) sum += own[lane];
    }
    sums[item] = sum;
  }
};

/// Loads alone, `steps` times over within one launch. A GPU's first cache passes every store on to
/// the second, so a triad there shows a third of what the cache can deliver.
struct LoadCeiling {
  static constexpr const char* name = "load";
  static constexpr const char* summary = "bandwidth of the first cache, for loads alone";
  static constexpr std::array<const char*, 1> axes{"n"};
  static constexpr std::size_t outermost_axis = 0;
  static constexpr bool is_ceiling = true;
  static constexpr Ceiling ceiling = Ceiling::load;

  static Cost cost(const Problem& problem, int word_bytes) {
    const Count n = problem["n"];
    return {n * problem.steps(), n * word_bytes * problem.steps(), n * word_bytes};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    if (target.processor.caches.empty()) return {};
    const std::int64_t bytes = reachable_bytes(target.processor.caches.front(), target.threads);
    return {{(target.is_gpu() ? bytes : bytes / 2) / target.word_bytes}};
  }

  static std::int64_t default_steps(const Size& size, const Target& target) {
    const std::int64_t traffic =
        target.is_gpu() ? std::int64_t{16} << 30 : std::int64_t{*target.threads} << 27;
    return std::clamp<std::int64_t>(traffic / target.word_bytes / size[0], 1, 10'000);
  }

  template <class Space, class T>
  class Case {
    using Pack = typename Traits<Space>::template Pack<T>;
    static constexpr int stride = Traits<Space>::strip_lanes;
    static constexpr int chains = stride > 1 ? 4 : 8;

   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          steps_(league_size(problem.steps())),
          packs_(ceil_div<Index>(problem["n"], Pack::width)),
          span_(stride > 1
                    ? stride * chains
                    : round_up<Index>(ceil_div<Index>(packs_, Traits<Space>::processors(space)),
                                      chains)),
          items_(league_size(ceil_div(packs_, span_) * stride)),
          in_("ridgeline::load::in", round_up(packs_, span_) * Pack::width),
          sums_("ridgeline::load::sums", items_) {
      // Values of 1 and -1 keep the sums exact.
      T* const values = in_.host();
      const Index count = problem["n"];
      for (Index at = 0; at < round_up(packs_, span_) * Pack::width; ++at) {
        values[at] = at >= count ? 0 : random_value(1, at) < 0 ? -1 : 1;
        expected_ += static_cast<double>(values[at]) * steps_;
      }
      in_.upload();
    }

    void reset() { sums_.poison(); }
    void run() {
      using Policy =
          Kokkos::RangePolicy<Space, typename Traits<Space>::ItemBounds, Kokkos::IndexType<int>>;
      Kokkos::parallel_for(
          "ridgeline::load", Policy(space_, 0, items_).set_chunk_size(1),
          SumLoads<Pack, stride, chains>{in_.data(), sums_.data(), span_, steps_, 0});
    }
    Check check() {
      const T* const sums = sums_.download();
      return {std::abs(std::accumulate(sums, sums + items_, 0.0) - expected_), 0};
    }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      return {
          variant<Case>("ceiling", [](Case& self, const std::string& /*shape*/) { self.run(); })};
    }

   private:
    Space space_;
    int steps_;
    Index packs_, span_;
    int items_;
    Buffer<Space, T> in_, sums_;
    double expected_ = 0;
  };
};

}  // namespace ridgeline
