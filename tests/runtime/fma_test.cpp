// Compensated sums need an fma that rounds once, whichever runtime supplies it.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace {

// Hidden from the compiler, which would fold the call.
template <class Real>
Real fused(Real a, Real b, Real c) {
  const volatile Real first = a;
  return std::fma(static_cast<Real>(first), b, c);
}

template <class Real>
class Fma : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Fma, Reals);

// Whole numbers, whose product's last 64 bits unsigned arithmetic knows.
TYPED_TEST(Fma, GivesTheErrorOfAProductExactly) {
  using Real = TypeParam;
  constexpr int spare = 64 - std::numeric_limits<Real>::digits;
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t a = random() >> spare;
    const std::uint64_t b = random() >> spare;
    const Real product = fused(static_cast<Real>(a), static_cast<Real>(b), Real{0});
    ASSERT_EQ(product, static_cast<Real>(a) * static_cast<Real>(b));
    const auto low_bits = static_cast<std::uint64_t>(std::fmod(static_cast<double>(product), 0x1p64));
    const Real error = fused(static_cast<Real>(a), static_cast<Real>(b), -product);
    ASSERT_EQ(error, static_cast<Real>(static_cast<std::int64_t>(a * b - low_bits))) << a << " x " << b;
  }
}

// 1.5 (1 + eps) lies halfway between two numbers, so the least addend decides.
TYPED_TEST(Fma, ATinyAddendBreaksATie) {
  using Real = TypeParam;
  constexpr Real eps = std::numeric_limits<Real>::epsilon();
  constexpr Real tiny = std::numeric_limits<Real>::min();
  constexpr Real base = 1.5;
  for (const Real sign : {Real{1}, Real{-1}}) {
    EXPECT_EQ(fused(sign * base, 1 + eps, -sign * tiny), sign * (base + eps));
    EXPECT_EQ(fused(sign * base, 1 + 3 * eps, sign * tiny), sign * (base + 5 * eps));
    EXPECT_EQ(fused(sign * base, Real{1}, -sign * tiny), sign * base);
  }
}

TYPED_TEST(Fma, OnlyTheResultCanOverflow) {
  using Real = TypeParam;
  constexpr Real largest = std::numeric_limits<Real>::max();
  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  EXPECT_EQ(fused(largest, Real{2}, -largest), largest);
  EXPECT_EQ(fused(largest, Real{2}, Real{1}), infinity);
  EXPECT_EQ(fused(largest, largest, -infinity), -infinity);
  EXPECT_TRUE(std::isnan(fused(infinity, Real{0}, Real{1})));
}

}  // namespace
