// Lets a hot brick spread through a block, and then takes each plane's mean temperature by a matrix
// product. Both kernels work on this program's own views and execution space instance.
#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <ridgeline/kernels/diffusion/diffusion.hpp>
#include <ridgeline/kernels/matmul/matmul.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double***, Kokkos::LayoutRight, Space>;
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight, Space>;

constexpr int nz = 40, ny = 48, nx = 64;

/// Whether the insulated walls have kept the heat in.
bool solve(const Space& space) {
  const Field field("temperature", nz, ny, nx);
  const auto brick = KOKKOS_LAMBDA(int z, int y, int x) {
    field(z, y, x) = 100;
  };
  Kokkos::parallel_for("brick", Kokkos::MDRangePolicy<Space, Kokkos::Rank<3>>(space, {0, 8, 8}, {10, 20, 24}),
                       brick);

  const double kappa = 1e-4;
  const std::array<double, 3> spacing{0.01, 0.01, 0.01};
  const double dt = 0.8 * ridgeline::stable_time_step(kappa, spacing, {nz, ny, nx});
  ridgeline::diffusion(space, field, field, {kappa, dt, spacing}, 200);

  const Matrix planes(field.data(), nz, ny * nx);
  const Matrix ones("ones", ny * nx, 1);
  const Matrix means("means", nz, 1);
  Kokkos::deep_copy(space, ones, 1.0);
  ridgeline::matmul(space, 1.0 / (ny * nx), planes, ones, 0.0, means);
  space.fence();

  const auto profile = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), means);
  double heat = 0;
  for (int z = 0; z < nz; ++z) {
    if (z % 8 == 0) std::printf("plane %2d: %.4f\n", z, profile(z, 0));
    heat += profile(z, 0) * ny * nx;
  }
  const double kept = heat / (100.0 * 10 * 12 * 16);
  std::printf("on %s, %.6f of the heat is left\n", Space::name(), kept);
  return std::abs(kept - 1) < 1e-9;
}

int main(int count, char** arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  return solve(Space()) ? 0 : 1;
}
