// Kernels as users write them: one that updates in place and has tile shapes, and one whose threads
// keep more than their registers hold.
#include "ridgeline/benchmarks/ceilings/copy.hpp"
#include "ridgeline/benchmarks/kernel.hpp"

namespace ridgeline::test {

struct Sized {
  static constexpr std::array axes{"n"};
  static Cost cost(const Problem& size, int word_bytes) {
    const Count n = size["n"];
    return {n, 2 * n * word_bytes, n * word_bytes};
  }
  static std::vector<Size> default_sizes(const Target& target) {
    return {{target.is_gpu() ? 1 << 20 : 1 << 12}};
  }
};

/// x = Update(x), from ones to twos.
template <class Space, class T, class Update>
struct InPlace {
  static constexpr bool reset_before_each_run = true;
  InPlace(const Space& /*space*/, const Problem& size) : n(size["n"]) {}
  void reset() { Kokkos::deep_copy(x.view(), 1); }
  void run() { Kokkos::parallel_for(Kokkos::RangePolicy<Space>(0, n), Update{x.data()}); }
  Check check() { return {relative_error(x.download(), std::vector<double>(n, 2)), 0}; }

  Index n;
  Buffer<Space, T> x{"x", n};
};

template <class T>
struct Double {
  T* x;
  KOKKOS_FUNCTION void operator()(Index at) const { x[at] *= 2; }
};

struct Doubling : Sized {
  static constexpr const char* name = "doubling";
  template <class Space, class T>
  struct Case : InPlace<Space, T, Double<T>> {
    using InPlace<Space, T, Double<T>>::InPlace;
    static std::vector<Variant> variants() {
      return {variant<Case>("portable",
                            [](Case& self, const std::string& /*shape*/) { self.run(); },
                            {"wide", "tall"})};
    }
  };
};

template <class T>
struct ThroughTable {
  T* x;
  KOKKOS_FUNCTION void operator()(Index at) const {
    constexpr int size = 512;
    T table[size];
    const auto turn = static_cast<int>(x[at]);
    for (int entry = 0; entry < size; ++entry) table[(entry + turn) % size] = static_cast<T>(entry);
    x[at] = table[3 * turn % size];
  }
};

struct Spilling : Sized {
  static constexpr const char* name = "spilling";
  template <class Space, class T>
  using Case = InPlace<Space, T, ThroughTable<T>>;
};

[[maybe_unused]] const bool registered =
    register_kernel<Doubling>() && register_kernel<Spilling>() && register_kernel<CopyCeiling>();

}  // namespace ridgeline::test
