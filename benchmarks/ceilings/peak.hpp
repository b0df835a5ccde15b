#pragma once

#include <array>
#include <cmath>

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"

namespace ridgeline {

// Each unit runs independent chains of multiply-adds that count the rounds. The compiler does not
// know that `one` is 1, and the count shows that every chain ran to its end.

template <class Space, class T>
struct VectorUnit {
  using Pack = typename Traits<Space>::template Pack<T>;
  static constexpr int chains = Traits<Space>::multiply_add_chains;
  static constexpr int multiply_adds = chains * Pack::width;  // an item, a round
  static constexpr const char* primitives = "multiply-add";
  static constexpr Units units = Units::vector;

  RIDGELINE_INLINE static T count(T one, int rounds) {
    Pack sums[chains] = {};
    RIDGELINE_UNROLL
    for (int chain = 0; chain < chains; ++chain) {
      for (int lane = 0; lane < Pack::width; ++lane)
        sums[chain].set(lane, static_cast<T>(chain * Pack::width + lane));
    }
    const Pack step = Pack::all(one);
    RIDGELINE_UNROLL_BY(32)
    for (int round = 0; round < rounds; ++round) {
      RIDGELINE_UNROLL
      for (int chain = 0; chain < chains; ++chain) sums[chain] = step + one * sums[chain];
    }
    T least = std::numeric_limits<T>::max();
    RIDGELINE_UNROLL
    for (int chain = 0; chain < chains; ++chain) {
      const Pack sum = sums[chain];
      for (int lane = 0; lane < Pack::width; ++lane)
        least = lesser(least, sum[lane] - static_cast<T>(chain * Pack::width + lane));
    }
    return least;
  }
};

#ifdef KOKKOS_ENABLE_CUDA
template <class T>
struct TensorUnit {
  static constexpr int chains = 8;
  static constexpr int multiply_adds = chains * 16 * 8 * 8 / 32;
  static constexpr const char* primitives =
      sizeof(T) == 8 ? "FP64 tensor cores" : "TF32 tensor cores";
  static constexpr Units units = Units::tensor;

  RIDGELINE_INLINE static T count(T one, int rounds) {
    const T tall[4] = {one, one, one, one};
    const T flat[2] = {one / 8, one / 8};
    T sums[chains][4];
    RIDGELINE_UNROLL
    for (int at = 0; at < 4 * chains; ++at) sums[at / 4][at % 4] = static_cast<T>(at);
    RIDGELINE_UNROLL_BY(4)
    for (int round = 0; round < rounds; ++round) {
      RIDGELINE_UNROLL
      for (int chain = 0; chain < chains; ++chain)
        cuda::tensor_multiply_add(sums[chain], tall, flat);
    }
    T least = std::numeric_limits<T>::max();
    RIDGELINE_UNROLL
    for (int at = 0; at < 4 * chains; ++at)
      least = lesser(least, sums[at / 4][at % 4] - static_cast<T>(at));
    return least;
  }
};
#endif

template <class Unit, class T>
struct CountRounds {
  T* shortfall;
  T one;
  int rounds;
  RIDGELINE_FLAT void operator()(int item) const {
    shortfall[item] = static_cast<T>(rounds) - Unit::count(one, rounds);
  }
};

/// At least n multiply-adds on values in registers.
struct PeakCeiling {
  static constexpr const char* name = "peak";
  static constexpr const char* summary = "arithmetic rate of the vector units and tensor cores";
  static constexpr std::array<const char*, 1> axes{"n"};
  static constexpr bool is_ceiling = true;
  static constexpr Ceiling ceiling = Ceiling::arithmetic;

  static Cost cost(const Problem& problem, int /*word_bytes*/) {
    return {2 * Count(problem["n"]), 0, 0};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    const std::int64_t each = std::int64_t{1} << (target.is_gpu() ? 30 : 27);
    return {{each * target.threads.value_or(target.processor.cores)}};
  }

  template <class Space, class T>
  class Case {
   public:
    Case(const Space& space, const Problem& problem)
        : space_(space),
          multiply_adds_(problem["n"]),
          items_(Traits<Space>::processors(space) * Traits<Space>::resident_threads),
          shortfall_("ridgeline::peak::shortfall", items_) {}

    void reset() { shortfall_.poison(); }
    Check check() {
      const T* const shortfall = shortfall_.download();
      double sum = 0;
      for (int item = 0; item < items_; ++item) sum += std::abs(shortfall[item]);
      return {sum, 0};
    }

    RIDGELINE_COLD static std::vector<Variant> variants() {
      std::vector<Variant> list{on<VectorUnit<Space, T>>("fma")};
#ifdef KOKKOS_ENABLE_CUDA
      if (sizeof(T) == 8 ? Traits<Space>::Shapes::has_fp64_tensor_cores
                         : Traits<Space>::Shapes::has_tf32_tensor_cores) {
        list.push_back(on<TensorUnit<T>>("tensor"));
      }
#endif
      return list;
    }

   private:
    template <class Unit>
    static Variant on(const char* label) {
      return variant<Case>(label, [](Case& self, const std::string& /*shape*/) {
        return self.template run<Unit>();
      });
    }

    template <class Unit>
    Mapping run() {
      constexpr Index most_rounds = 1 << 23;  // FP32 counts no further exactly
      using Policy =
          Kokkos::RangePolicy<Space, typename Traits<Space>::ItemBounds, Kokkos::IndexType<int>>;
      for (auto left = ceil_div<Index>(multiply_adds_, Index{items_} * Unit::multiply_adds);
           left > 0; left -= most_rounds) {
        Kokkos::parallel_for("ridgeline::peak", Policy(space_, 0, items_).set_chunk_size(1),
                             CountRounds<Unit, T>{shortfall_.data(), 1,
                                                  static_cast<int>(lesser(left, most_rounds))});
      }
      return {"", Unit::primitives, 1, 1, Unit::units};
    }

    Space space_;
    Index multiply_adds_;
    int items_;
    Buffer<Space, T> shortfall_;
  };
};

}  // namespace ridgeline
