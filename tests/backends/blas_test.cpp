#include <gtest/gtest.h>

#include "ridgeline/benchmarks/baselines/vendor/blas_kernels.hpp"

namespace ridgeline::test {
namespace {

TEST(BlasKernels, HaveTheirWidthInAnyCase) {
  for (const char* name : {"Haswell", "HASWELL", "haswell", "Zen", "ZEN", "zen3"})
    EXPECT_EQ(blas_vector_bits(name), 256) << name;
  for (const char* name : {"SkylakeX", "SKYLAKEX", "COOPERLAKE", "SAPPHIRERAPIDS", "skx", "zen4"})
    EXPECT_EQ(blas_vector_bits(name), 512) << name;
  for (const char* name : {"Prescott", "NEHALEM", "Sandybridge", "generic"})
    EXPECT_EQ(blas_vector_bits(name), 128) << name;
}

}  // namespace
}  // namespace ridgeline::test
