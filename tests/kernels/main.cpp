#include <gtest/gtest.h>

#include "ridgeline/backends/common/runtime.hpp"

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  const ridgeline::Runtime runtime(0);
  return RUN_ALL_TESTS();
}
