// The checks must pass honest arithmetic, and catch each planted fault.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "ridgeline/benchmarks/oracles/diffusion_oracle.hpp"
#include "ridgeline/benchmarks/oracles/matmul_oracle.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"
#include "ridgeline/benchmarks/oracles/stream_oracle.hpp"

namespace ridgeline {
namespace {

using Long = std::int64_t;

bool passes(const Check& check) {
  return check.error <= check.tolerance;
}

template <class T>
struct Product {
  Long m, n, k;
  std::vector<T> a = random(m * k, 1), b = random(k * n, 2);
  MatmulOracle<T> oracle{a.data(), b.data(), m, n, k};

  static std::vector<T> random(Long count, int stream) {
    std::vector<T> values(count);
    fill_random(values.data(), count, stream);
    return values;
  }
  template <class Sum = T>
  std::vector<T> multiply() const {
    std::vector<T> c(m * n);
    for (Long at = 0; at < m * n; ++at) {
      Sum sum = 0;
      for (Long step = 0; step < k; ++step)
        sum += static_cast<Sum>(a[at / n * k + step] * b[step * n + at % n]);
      c[at] = sum;
    }
    return c;
  }
  bool accepts(const std::vector<T>& c) const { return passes(oracle.check(c.data())); }
};

TEST(MatmulOracle, PassesPlainSumsOfAnyLength) {
  for (const Long k : {1, 2, 100, 8192, 500'000}) {
    for (const Long side : {1, 5}) {
      const Product<float> single{side, side, k};
      EXPECT_TRUE(single.accepts(single.multiply())) << k;
      const Product<double> twice{side, side, k};
      EXPECT_TRUE(twice.accepts(twice.multiply())) << k;
    }
  }
}

TEST(MatmulOracle, CatchesTf32At8192) {
  Product<float> product{16, 16, 8192};
  for (std::vector<float>* operand : {&product.a, &product.b}) {
    for (float& value : *operand) {
      int exponent = 0;
      const float mantissa = std::frexp(value, &exponent);
      value = std::ldexp(std::round(mantissa * 2048), exponent - 11);
    }
  }
  EXPECT_FALSE(product.accepts(product.multiply()));
}

TEST(MatmulOracle, CatchesZerosAtDepth500000AndSinglePrecisionForDouble) {
  EXPECT_FALSE((Product<float>{4, 4, 500'000}.accepts(std::vector<float>(16))));
  const Product<double> product{8, 8, 64};
  EXPECT_FALSE(product.accepts(product.multiply<float>()));
}

TEST(MatmulOracle, CatchesMisplacedWork) {
  Product<float> product{96, 96, 96};
  const std::vector<float> right = product.multiply();
  const auto spoilt = [&](const auto& spoil) {
    std::vector<float> c = right;
    spoil(c);
    return product.accepts(c);
  };
  EXPECT_FALSE(spoilt([](auto& c) { std::fill(c.end() - 96, c.end(), 0); }));
  EXPECT_FALSE(spoilt([](auto& c) { c[500] = NAN; }));
  EXPECT_FALSE(spoilt([](auto& c) { c[777] += 0.01F; }));
  for (Long at = 0; at < product.k * product.n; ++at) {
    if (at / 96 < at % 96) std::swap(product.b[at], product.b[at % 96 * 96 + at / 96]);
  }
  EXPECT_FALSE(product.accepts(product.multiply()));
}

class DiffusionCheck : public testing::Test {
 protected:
  static constexpr Long n = 20;
  static constexpr Long steps = 24;
  DiffusionOracle<float> oracle{n, n, n, steps, 0.1F};

  std::vector<float> solve(Long count, bool periodic = false) const {
    std::vector<float> now(n * n * n);
    oracle.fill_initial(now.data());
    for (Long step = 0; step < count; ++step) {
      std::vector<float> next(now.size());
      for (Long at = 0; at < n * n * n; ++at) {
        float sum = -6 * now[at];
        for (const Long stride : {Long{1}, n, n * n}) {
          const Long wrap = periodic ? (n - 1) * stride : 0;
          sum += now[at / stride % n > 0 ? at - stride : at + wrap];
          sum += now[at / stride % n < n - 1 ? at + stride : at - wrap];
        }
        next[at] = now[at] + 0.1F * sum;
      }
      now = next;
    }
    return now;
  }
  bool accepts(const std::vector<float>& field) const { return passes(oracle.check(field.data())); }
};

TEST_F(DiffusionCheck, PassesAPlainSolveOnly) {
  EXPECT_TRUE(accepts(solve(steps)));
  EXPECT_FALSE(accepts(solve(0)));
  EXPECT_FALSE(accepts(solve(steps - 1)));
  EXPECT_FALSE(accepts(solve(steps, true)));
}

TEST_F(DiffusionCheck, CatchesSwappedAxesAndSingleCells) {
  std::vector<float> field = solve(steps);
  std::vector<float> swapped(field.size());
  for (Long at = 0; at < n * n * n; ++at)
    swapped[at] = field[at / (n * n) * n * n + at % n * n + at / n % n];
  EXPECT_FALSE(accepts(swapped));
  field.back() += 1e-4F;
  EXPECT_FALSE(accepts(field));
  field = solve(steps);
  field[1234] = NAN;
  EXPECT_FALSE(accepts(field));
}

TEST(StreamOracle, ACopyMustBeExact) {
  const std::vector<float> in{0.25F, -0.5F, 0.75F};
  const auto accepts = [&](const std::vector<float>& out) {
    return passes(check_stream<float>(out.data(), in.data(), 0, in.data(), 3));
  };
  EXPECT_TRUE(accepts(in));
  EXPECT_FALSE(accepts({0.25F, NAN, 0.75F}));
  EXPECT_FALSE(accepts({0.25F, -0.5F, std::nextafter(0.75F, 1.0F)}));
}

TEST(Inputs, AreSeededSignedAndUseTheWholeMantissa) {
  const std::vector<float> values = Product<float>::random(10000, 1);
  EXPECT_EQ(values, Product<float>::random(10000, 1));
  EXPECT_NE(values, Product<float>::random(10000, 2));
  int negative = 0;
  int odd = 0;
  for (const float value : values) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    negative += value < 0 ? 1 : 0;
    odd += static_cast<int>(bits & 1U);
  }
  EXPECT_NEAR(negative, 5000, 300);
  EXPECT_NEAR(odd, 5000, 300);
}

}  // namespace
}  // namespace ridgeline
