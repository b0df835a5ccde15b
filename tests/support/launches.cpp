// A Kokkos program that knows nothing of Ridgeline. Its arguments are how many kernels to launch,
// and its exit status; with a status of -1 it is killed within one more kernel. With a third, it
// forks in a region and is killed there.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <csignal>
#include <cstdio>

int main(int count, char** arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  const int status = std::stoi(arguments[2]);
  { const Kokkos::View<char*> brief("brief", 9000); }
  const Kokkos::View<double*> a("a", 1000);
  const Kokkos::View<double*> b("b", 1000);
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> once(0, 1);
  for (int launch = std::stoi(arguments[1]); launch > 0; --launch) {
    Kokkos::parallel_for("add \"one\" </script>", once, [=](int at) { a(at) += 1; });
  }
  Kokkos::Profiling::pushRegion("copying");
  if (count > 3) {  // a child that leaves the region at once, while its parent stays
    if (fork() == 0) Kokkos::Profiling::popRegion(), _exit(0);
    usleep(200'000);
    std::raise(SIGKILL);
  }
  Kokkos::deep_copy(b, 1);
  Kokkos::deep_copy(Kokkos::DefaultHostExecutionSpace(), b, 2);
  Kokkos::deep_copy(b, a);
  Kokkos::Profiling::popRegion();
  std::printf("%.0f\n", b(0));
  std::fflush(stdout);
  if (status < 0) Kokkos::parallel_for("fatal", once, [](int /*at*/) { std::raise(SIGKILL); });
  return status;
}
