// dot, dotu, nrm2, asum and iamax.
#include <algorithm>

#include "support/strided.hpp"

namespace gabbro::test {
namespace {

// Runs a reduction into a Scalar and into a variable, which must get the same bits.
template <class Result, class Reduce>
Result both_ways(const Queue& queue, Reduce reduce) {
  Scalar<Result> on_device(queue, Result{7});
  Result on_host{7};
  reduce(on_device.view());
  reduce(ScalarView<Result>(on_host));
  const bool is_nan = std::isnan(std::abs(on_host)) && std::isnan(std::abs(on_device.value()));
  EXPECT_TRUE(is_nan || same_bits(on_host, on_device.value())) << on_host << " and " << on_device.value();
  return on_host;
}

template <class T>
class Reductions : public OnDevice<T> {
 protected:
  using Limits = std::numeric_limits<Real<T>>;

  T dot(VectorView<const T> x, VectorView<const T> y) {
    return both_ways<T>(this->queue, [&](auto result) { blas::dot(this->queue, x, y, result); });
  }
  T dotu(VectorView<const T> x, VectorView<const T> y) {
    return both_ways<T>(this->queue, [&](auto result) { blas::dotu(this->queue, x, y, result); });
  }
  Real<T> nrm2(VectorView<const T> x) {
    return both_ways<Real<T>>(this->queue, [&](auto result) { blas::nrm2(this->queue, x, result); });
  }
  Real<T> asum(VectorView<const T> x) {
    return both_ways<Real<T>>(this->queue, [&](auto result) { blas::asum(this->queue, x, result); });
  }
  Index iamax(VectorView<const T> x) {
    return both_ways<Index>(this->queue, [&](auto result) { blas::iamax(this->queue, x, result); });
  }

  Vector<T> vector(const std::vector<T>& values) { return {this->queue, values}; }

  // OpenCL lets a device flush them in single precision.
  bool keeps_denormals() {
    Vector<T> least = vector({T{Limits::denorm_min()}});
    blas::scal(this->queue, 2, least);
    return this->queue.device().backend != Backend::opencl || least.to_host().front() != T{};
  }
};
TYPED_TEST_SUITE(Reductions, Scalars, ScalarNames);

long double abs_sum(Exact value) { return std::abs(value.real()) + std::abs(value.imag()); }

// Scaled by the largest part, because long double is no wider than double on some platforms.
template <class T>
long double exact_norm(const std::vector<T>& x) {
  long double scale = 0;
  for (const T value : x) scale = std::max({scale, std::abs(exact(value).real()), std::abs(exact(value).imag())});
  long double squares = 0;
  for (const T value : x) squares += scale > 0 ? std::norm(exact(value) / scale) : 0;
  return scale * std::sqrt(squares);
}

TYPED_TEST(Reductions, MatchTheirDefinitions) {
  using T = TypeParam;
  for (const Shape& shape : shapes()) {
    SCOPED_TRACE(shape);
    const auto x0 = random_vector<T>(this->rng, shape.size);
    const auto y0 = random_vector<T>(this->rng, shape.size);
    Strided<T> x(this->queue, x0, shape.x_stride);
    Strided<T> y(this->queue, y0, shape.y_stride);

    Exact conjugated = 0;
    Exact plain = 0;
    long double products = 0;
    long double magnitudes = 0;
    Index largest = -1;
    for (Index i = 0; i < shape.size; ++i) {
      conjugated += std::conj(exact(x0[i])) * exact(y0[i]);
      plain += exact(x0[i]) * exact(y0[i]);
      products += abs_sum(exact(x0[i]) * exact(y0[i]));
      magnitudes += abs_sum(exact(x0[i]));
      if (largest < 0 || abs_sum(exact(x0[i])) > abs_sum(exact(x0[largest]))) largest = i;
    }
    // Far below the worst case of n eps, and so small enough to show one element that was lost.
    const long double tolerance = 8 * eps<T> + std::numeric_limits<long double>::epsilon() * std::sqrt(shape.size);
    EXPECT_LE(std::abs(exact(this->dot(x.view(), y.view())) - conjugated), tolerance * products);
    EXPECT_LE(std::abs(exact(this->dotu(x.view(), y.view())) - plain), tolerance * products);
    EXPECT_LE(std::abs(this->asum(x.view()) - magnitudes), tolerance * magnitudes);
    EXPECT_LE(std::abs(this->nrm2(x.view()) - exact_norm(x0)), tolerance * exact_norm(x0));
    EXPECT_EQ(this->iamax(x.view()), largest);
    EXPECT_TRUE(x.values() == x0 && y.values() == y0);
  }
}

TYPED_TEST(Reductions, GiveTheSameBitsTwice) {
  using T = TypeParam;
  const auto values = random_vector<T>(this->rng, shapes().back().size);
  const Vector<T> x = this->vector(values);
  Strided<T> shifted(this->queue, values);
  EXPECT_TRUE(same_bits(this->dotu(x, x), this->dotu(shifted.view(), shifted.view())));
  EXPECT_TRUE(same_bits(this->nrm2(x), this->nrm2(shifted.view())));
  EXPECT_TRUE(same_bits(this->asum(x), this->asum(shifted.view())));
}

// The elements span a few binades, so that as the scale moves they straddle each bound between the three sums.
TYPED_TEST(Reductions, NormIsAccurateAtEveryScale) {
  using T = TypeParam;
  using Limits = typename TestFixture::Limits;
  const int lowest = Limits::min_exponent + (this->keeps_denormals() ? -Limits::digits : Limits::digits);
  const auto unit = random_vector<T>(this->rng, 40);
  const int step = Limits::max_exponent / 64 * (emulated() ? 3 : 1);
  std::vector<int> exponents{-511, -510, -252, -251, -63, -62, -27, -26, 41, 42, 487, 488, Limits::max_exponent - 3};
  for (int exponent = lowest; exponent < Limits::max_exponent; exponent += step) exponents.push_back(exponent);
  for (const int exponent : exponents) {
    if (exponent < lowest || exponent > Limits::max_exponent - 3) continue;
    std::vector<T> x = unit;
    for (T& value : x) value *= std::ldexp(Real<T>{1}, exponent);
    const long double norm = exact_norm(x);
    EXPECT_LE(std::abs(this->nrm2(this->vector(x)) - norm), 4 * eps<T> * norm + Limits::denorm_min()) << exponent;
  }
}

TYPED_TEST(Reductions, NormOverflowsOnlyIfTheResultDoes) {
  using T = TypeParam;
  using Limits = typename TestFixture::Limits;
  const Real<T> large = Limits::max() / 8;
  EXPECT_NEAR(this->nrm2(this->vector({T{Limits::min()}, T{3 * large}, T{1}, T{-4 * large}})) / large, 5, 20 * eps<T>);
  EXPECT_EQ(this->nrm2(this->vector({T{Limits::max()}, T{Limits::max()}})), Limits::infinity());
  EXPECT_EQ(this->nrm2(this->vector({T{}, T{}})), 0);
  if (this->keeps_denormals()) {
    EXPECT_EQ(this->nrm2(this->vector(std::vector<T>(4, T{Limits::denorm_min()}))), 2 * Limits::denorm_min());
  }
  if constexpr (is_complex<T>) {
    EXPECT_NEAR(this->nrm2(this->vector({T{Limits::min(), large}})) / large, 1, 4 * eps<T>);
  }
}

TYPED_TEST(Reductions, PassOnNanAndInfinity) {
  using T = TypeParam;
  using Limits = typename TestFixture::Limits;
  for (const Real<T> others : {Limits::min(), Real<T>{1}, Limits::max() / 4096}) {
    std::vector<T> values(3000, T{others});
    values[1234] = T{-Limits::infinity()};
    EXPECT_EQ(this->nrm2(this->vector(values)), Limits::infinity());
    EXPECT_EQ(this->asum(this->vector(values)), Limits::infinity());
    EXPECT_EQ(this->iamax(this->vector(values)), 1234);

    values[2500] = values[2999] = is_complex<T> ? number<T>(1, NAN) : number<T>(NAN);
    EXPECT_TRUE(std::isnan(this->nrm2(this->vector(values))));
    EXPECT_EQ(this->iamax(this->vector(values)), 2500);

    values[1234] = T{others};
    const Vector<T> x = this->vector(values);
    EXPECT_TRUE(std::isnan(this->nrm2(x)));
    EXPECT_TRUE(std::isnan(this->asum(x)));
    EXPECT_TRUE(std::isnan(std::real(this->dot(x, x))));
  }
}

TYPED_TEST(Reductions, IamaxPicksTheFirstOfEquals) {
  using T = TypeParam;
  std::vector<T> values(shapes().back().size);
  EXPECT_EQ(this->iamax(this->vector(values)), 0);
  for (const Index position : std::vector<Index>{std::ssize(values) - 1, 20'000, 300, 299, 43}) {
    values[position] = number<T>(position % 2 == 0 ? 2 : -2, 1);
    EXPECT_EQ(this->iamax(this->vector(values)), position);
  }
  if constexpr (is_complex<T>) {
    const Real<T> most = TestFixture::Limits::max();
    EXPECT_EQ(this->iamax(this->vector({T{most, most / 2}, T{most, -most}, T{most, 0}})), 1) << "sums that overflow";
  }
}

TYPED_TEST(Reductions, ReturnScalarsForVectors) {
  using T = TypeParam;
  const Vector<T> x(this->queue, {T{3}, T{-4}});
  Vector<T> y(this->queue, {T{1}, T{2}});
  EXPECT_NEAR(norm2(x).value(), 5, 20 * eps<T>);
  blas::axpy(this->queue, gabbro::dot(x, y), x, y);
  EXPECT_EQ(y.to_host(), (std::vector<T>{T{-14}, T{22}}));
}

}  // namespace
}  // namespace gabbro::test
