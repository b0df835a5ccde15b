// The generic product where the compiler optimises, but makes no vectors of loops.
#include <cstdio>
#include <ridgeline/kernels/matmul/matmul.hpp>

int main(int count, char** arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  using Space = Kokkos::DefaultHostExecutionSpace;
  using Matrix = Kokkos::View<float**, Space>;
  constexpr int m = 67, n = 35, k = 131;
  const Matrix a("a", m, k), b("b", k, n), c("c", m, n);
  for (int at = 0; at < m * k; ++at) a.data()[at] = static_cast<float>(at % 7);
  for (int at = 0; at < k * n; ++at) b.data()[at] = static_cast<float>(at % 11);
  ridgeline::matmul(Space(), 1.0F, a, b, 0.0F, c, {ridgeline::MatmulVariant::generic});

  int faults = 0;
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int step = 0; step < k; ++step) sum += a(i, step) * b(step, j);
      faults += sum != c(i, j) ? 1 : 0;
    }
  }
  std::printf("%d faults\n", faults);
}
