#include <gtest/gtest.h>

#include "ridgeline/tests/support/probe.hpp"

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  return ridgeline::test::with_kokkos(count, arguments, [] { return RUN_ALL_TESTS(); });
}
