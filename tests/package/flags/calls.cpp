// FAULTS() makes calls whose results are known, and counts those that go wrong.
#include <cstdio>
#include <ridgeline/kernels/diffusion/diffusion.hpp>
#include <ridgeline/kernels/matmul/matmul.hpp>

namespace {

using Space = Kokkos::DefaultHostExecutionSpace;
using Matrix = Kokkos::View<float**, Space>;
using Field = Kokkos::View<float***, Space>;

template <class View>
View filled(View view, float value) {
  std::fill_n(view.data(), view.size(), value);
  return view;
}

template <class View>
bool all_near(const View& view, float value) {
  return std::all_of(view.data(), view.data() + view.size(), [&](double found) {
    return ridgeline::is_finite(found) && std::abs(found - value) <= 1e-5 * value;
  });
}

bool multiplies(int n, const double& nan) {
  const Matrix ones = filled(Matrix("ones", n, n), 1),
               c = filled(Matrix("c", n, n), static_cast<float>(nan));
  ridgeline::matmul(Space(), 1.0F, ones, ones, 0.0F, c);
  return all_near(c, static_cast<float>(n));
}

/// A uniform field rises by its source alone.
bool diffuses(ridgeline::Medium<Field> medium, const double& dt) {
  const Field field = filled(Field("field", 40, 40, 70), 300);
  medium.source = 2;
  ridgeline::diffusion(Space(), field, field, {1, dt, {1, 1, 1}}, medium, 8);
  return all_near(field, 302);
}

/// Heat spreads from one cell, alike with a Medium and without, for which less is compiled.
bool needs_no_medium(int side) {
  const Field plain("plain", 9, 40, side), walled("walled", 9, 40, side);
  plain(0, 1, 2) = walled(0, 1, 2) = 1;
  const ridgeline::DiffusionParameters parameters{1, 0.125, {1, 2, 1}};
  ridgeline::diffusion(Space(), plain, plain, parameters, 9);
  ridgeline::diffusion(Space(), walled, walled, parameters, ridgeline::Medium<Field>{}, 9);
  return plain(3, 3, 3) > 0 && std::equal(plain.data(), plain.data() + plain.size(), walled.data());
}

bool refuses(const ridgeline::Medium<Field>& medium, const double& dt) {
  try {
    diffuses(medium, dt);
  } catch (const std::invalid_argument& fault) {
    return std::string(fault.what()).find("finite") != std::string::npos;
  }
  return false;
}

/// Half of it has no diffusivity.
ridgeline::Medium<Field> two_materials(const double& first_cell) {
  ridgeline::Medium<Field> medium;
  medium.kappas = Field("kappas", 40, 40, 70);
  std::fill_n(medium.kappas.data(), medium.kappas.size() / 2, 1e-5F);
  medium.kappas(0, 0, 0) = static_cast<float>(first_cell);
  return medium;
}

}  // namespace

int FAULTS(const double& nan, const double& infinity) {
  int faults = 0;
  const auto expect = [&](const char* what, bool holds) {
    if (!holds) std::printf("%d: %s\n", ++faults, what);
  };
  for (const int n : {8, 67, 300}) expect("a product of ones", multiplies(n, nan));
  expect("diffusion", diffuses({}, 0.125));
  for (const int side : {64, 67}) expect("diffusion without a Medium", needs_no_medium(side));
  expect("a region without diffusivity", diffuses(two_materials(1), 0.125));
  for (const double* bad : {&nan, &infinity}) {
    ridgeline::Medium<Field> walled;
    walled.walls.low[0] = ridgeline::Wall::fixed(*bad);
    expect("a bad dt", refuses({}, *bad));
    expect("a bad kappa", refuses(two_materials(*bad), 0.125));
    expect("a bad wall", refuses(walled, 0.125));
  }
  return faults;
}
