#pragma once

#include <array>

#include "ridgeline/benchmarks/ceilings/stream.hpp"
#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"
#include "ridgeline/benchmarks/oracles/stream_oracle.hpp"

namespace ridgeline {

/// The fastest copy to be had: the harness tries each way, and times the best.
struct CopyCeiling {
  static constexpr const char* name = "copy";
  static constexpr const char* summary = "memory bandwidth, counting bytes read and written";
  static constexpr std::array<const char*, 1> axes{"n"};
  static constexpr std::size_t outermost_axis = 0;
  static constexpr bool is_ceiling = true;
  static constexpr Ceiling ceiling = Ceiling::copy;

  static Cost cost(const Problem& problem, int word_bytes) {
    const Count bytes = Count(problem["n"]) * 2 * word_bytes;
    return {0, bytes, bytes};
  }

  static std::vector<Size> default_sizes(const Target& target) { return {{beyond_caches(target)}}; }

  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          count_(problem["n"]),
          in_("ridgeline::copy::in", count_),
          out_("ridgeline::copy::out", count_) {
      fill_random(in_.host(), count_, 1);
      in_.upload();
    }

    void reset() { out_.poison(); }
    Check check() { return check_stream<T>(out_.download(), in_.host(), 0, in_.host(), count_); }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      Variant fastest =
          variant<Case>("ceiling", [](Case& self, const std::string& way) { self.run(way); },
                        {"streaming-stores", "plain-stores", "library"});
      fastest.fastest_shape = true;
      return {fastest};
    }

   private:
    void run(const std::string& way) {
      if (way == "library")
        return Traits<Space>::library_copy(space_, out_.data(), in_.data(), count_ * sizeof(T));
      const auto copy = way == "streaming-stores" ? stream<false, true, Space, T>
                                                  : stream<false, false, Space, T>;
      copy(space_, out_.data(), in_.data(), 0, in_.data(), count_, 1, true);
    }

    Space space_;
    Index count_;
    Buffer<Space, T> in_, out_;
  };
};

}  // namespace ridgeline
