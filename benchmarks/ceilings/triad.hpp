#pragma once

#include <array>

#include "ridgeline/benchmarks/ceilings/stream.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"
#include "ridgeline/benchmarks/oracles/stream_oracle.hpp"

namespace ridgeline {

/// a = b + s c, `steps` times over within one launch, so that small arrays time the cache and not
/// the launch.
struct TriadCeiling {
  static constexpr const char* name = "triad";
  static constexpr const char* summary = "bandwidth of each cache level and of memory";
  static constexpr std::array<const char*, 1> axes{"n"};
  static constexpr std::size_t outermost_axis = 0;
  static constexpr bool is_ceiling = true;
  static constexpr Ceiling ceiling = Ceiling::triad;

  static Cost cost(const Problem& problem, int word_bytes) {
    const Count n = problem["n"];
    return {2 * n * problem.steps(), n * 3 * word_bytes * problem.steps(), n * 3 * word_bytes};
  }

  /// Well inside each cache and past the one before it, in whole lines for every thread.
  static std::vector<Size> default_sizes(const Target& target) {
    const std::int64_t granule = 64 * target.threads.value_or(target.processor.cores);
    std::vector<Size> sizes;
    std::int64_t before = 0;
    for (const CacheLevel& cache : target.processor.caches) {
      const std::int64_t capacity = reachable_bytes(cache, target.threads);
      const std::int64_t bytes = std::max(before * 5 / 4, !target.is_gpu() ? capacity / 2
                                                          : before == 0    ? capacity * 9 / 10
                                                                           : capacity * 2 / 5);
      const std::int64_t count = bytes / 3 / target.word_bytes / granule * granule;
      if (bytes <= capacity && count > 0) sizes.push_back({count});
      before = capacity;
    }
    sizes.push_back({beyond_caches(target) / 2});
    return sizes;
  }

  static std::int64_t default_steps(const Size& size, const Target& target) {
    const std::int64_t traffic =
        target.is_gpu() ? std::int64_t{2} << 30 : std::int64_t{*target.threads} << 26;
    const std::int64_t steps = traffic / (3 * target.word_bytes) / size[0];
    return size[0] >= beyond_caches(target) / 2 ? 1 : std::clamp<std::int64_t>(steps, 1, 100'000);
  }

  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          count_(problem["n"]),
          steps_(problem.steps()),
          a_("ridgeline::triad::a", count_),
          b_("ridgeline::triad::b", count_),
          c_("ridgeline::triad::c", count_) {
      fill_random(b_.host(), count_, 1);
      fill_random(c_.host(), count_, 2);
      b_.upload();
      c_.upload();
    }

    void reset() { a_.poison(); }
    Check check() { return check_stream<T>(a_.download(), b_.host(), factor, c_.host(), count_); }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      Variant fastest =
          variant<Case>("ceiling", [](Case& self, const std::string& way) { self.run(way); },
                        {"plain-stores", "streaming-stores"});
      fastest.fastest_shape = true;
      return {fastest};
    }

   private:
    static constexpr T factor = 0.75;

    void run(const std::string& way) {
      const auto triad =
          way == "streaming-stores" ? stream<true, true, Space, T> : stream<true, false, Space, T>;
      triad(space_, a_.data(), b_.data(), factor, c_.data(), count_, steps_,
            Traits<Space>::repeats_in_place(space_, 3 * count_ * sizeof(T)));
    }

    Space space_;
    Index count_, steps_;
    Buffer<Space, T> a_, b_, c_;
  };
};

}  // namespace ridgeline
