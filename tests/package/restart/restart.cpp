// Each run adds a snapshot to u.pvd, with one cell one larger than in the last.
#include <cstdio>
#include <ridgeline/kernels/files.hpp>

int main(int count, char** arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  const Kokkos::View<float**, Kokkos::LayoutLeft, Kokkos::HostSpace> u("u", 2, 3);
  ridgeline::Series series("u.pvd", 0.5);
  const ridgeline::SavedStep last =
      series.saved().empty() ? ridgeline::SavedStep{} : series.load(u);
  u(1, 0) += 1;
  series.save(u, last.step + 1, last.time + 0.25);
  ridgeline::save("u.npy", u);
  std::printf("%g\n", ridgeline::load<Kokkos::View<double**, Kokkos::HostSpace>>("u.npy")(1, 0));
}
