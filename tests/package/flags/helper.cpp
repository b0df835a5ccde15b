// A stencil with a helper that is not declared inline. The check reads this object's symbols.
#include <ridgeline/kernels/stencil/stencil.hpp>

template <class F>
auto ring(F f, int d) {
  return f(-d, 0, 0) + f(d, 0, 0) + f(0, -d, 0) + f(0, d, 0) + f(0, 0, -d) + f(0, 0, d);
}

struct Wide : ridgeline::Stencil {
  static constexpr int radius = 2;
  template <class F>
  auto operator()(F f) const {
    return f() + 0.005 * (16 * ring(f, 1) - ring(f, 2) - 90 * f());
  }
};

void step(const Kokkos::View<float***, Kokkos::HostSpace>& field) {
  ridgeline::advance(Kokkos::DefaultHostExecutionSpace(), Wide{}, std::tie(field), {}, 4);
}
