#include <gtest/gtest.h>

#include "ridgeline/tests/support/probe.hpp"

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  // Kokkos may print warnings as it starts, which CTest would take for the names of tests.
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  return ridgeline::test::with_kokkos(count, arguments, [] { return RUN_ALL_TESTS(); });
}
