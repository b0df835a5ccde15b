#include <Kokkos_Core.hpp>
#include <cstdio>
#include <limits>

int plain_faults(const double& nan, const double& infinity);
int fast_faults(const double& nan, const double& infinity);

int main(int count, char** arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  using Limits = std::numeric_limits<double>;
  for (const auto faults : {plain_faults, fast_faults})
    std::printf("%d faults\n", faults(Limits::quiet_NaN(), Limits::infinity()));
}
