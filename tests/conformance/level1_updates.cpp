// fill, swap, scal, axpy, axpby and rot.
#include "support/strided.hpp"

namespace gabbro::test {
namespace {

template <class T>
using Updates = OnDevice<T>;
TYPED_TEST_SUITE(Updates, Scalars, ScalarNames);

// Whether got = a x + b y, to the rounding of that expression.
template <class T>
testing::AssertionResult combines(const std::vector<T>& got, Exact a, const std::vector<T>& x, Exact b,
                                  const std::vector<T>& y) {
  const auto size = [](Exact value) { return std::abs(value.real()) + std::abs(value.imag()); };
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Exact first = a * exact(x[i]);
    const Exact second = b * exact(y[i]);
    const bool close = size(exact(got[i]) - first - second) <= 8 * eps<T> * (size(first) + size(second));
    if (!close) return testing::AssertionFailure() << "element " << i << " is " << got[i] << ", not " << first + second;
  }
  return testing::AssertionSuccess();
}

TYPED_TEST(Updates, MatchTheirDefinitions) {
  using T = TypeParam;
  const Queue& on = this->queue;
  for (const Shape& shape : shapes()) {
    SCOPED_TRACE(shape);
    const auto x0 = random_vector<T>(this->rng, shape.size);
    const auto y0 = random_vector<T>(this->rng, shape.size);
    const T alpha = random_number<T>(this->rng);
    const T beta = random_number<T>(this->rng);
    Strided<T> x(on, x0, shape.x_stride);
    Strided<T> y(on, y0, shape.y_stride);

    blas::axpby(on, alpha, x.view(), beta, y.view());
    const auto y1 = y.values();
    EXPECT_TRUE(combines(y1, exact(alpha), x0, exact(beta), y0)) << "axpby";

    blas::axpy(on, alpha, x.view(), y.view());
    const auto y2 = y.values();
    EXPECT_TRUE(combines(y2, exact(alpha), x0, 1, y1)) << "axpy";

    blas::swap(on, x.view(), y.view());
    EXPECT_TRUE(x.values() == y2 && y.values() == x0) << "swap";

    const Real<T> c = 0.625;
    blas::rot(on, x.view(), y.view(), c, beta);
    const auto x3 = x.values();
    EXPECT_TRUE(combines(x3, c, y2, exact(beta), x0)) << "rot";
    EXPECT_TRUE(combines(y.values(), -std::conj(exact(beta)), y2, c, x0)) << "rot";

    blas::scal(on, alpha, x.view());
    EXPECT_TRUE(combines(x.values(), exact(alpha), x3, 0, x3)) << "scal";

    for (const T value : {alpha, T{}}) {
      blas::fill(on, value, y.view());
      EXPECT_TRUE(y.values() == std::vector<T>(shape.size, value)) << "fill";
    }
  }
}

TYPED_TEST(Updates, TakeCoefficientsFromTheDevice) {
  using T = TypeParam;
  const Queue& on = this->queue;
  const T alpha = random_number<T>(this->rng);
  const T beta = random_number<T>(this->rng);
  const Vector<T> start(on, random_vector<T>(this->rng, 300));
  const auto run = [&](Coefficient<T> a, Coefficient<T> b, Coefficient<Real<T>> c) {
    Vector<T> x = start;
    Vector<T> y(on, x.size());
    blas::fill(on, b, y);
    blas::axpby(on, a, x, b, y);
    blas::rot(on, x, y, c, a);
    blas::scal(on, b, x);
    blas::axpy(on, a, x, y);
    return y.to_host();
  };
  EXPECT_EQ(run(Scalar<T>(on, alpha), Scalar<T>(on, beta), Scalar<Real<T>>(on, 0.5)), run(alpha, beta, 0.5));
}

TYPED_TEST(Updates, ReadNoYWhenBetaIsZero) {
  using T = TypeParam;
  const Vector<T> x(this->queue, 100, T{3});
  const Scalar<T> zero(this->queue);
  for (const Coefficient<T>& beta : {Coefficient<T>(0), Coefficient<T>(zero)}) {
    Vector<T> y(this->queue, 100, number<T>(NAN, NAN));
    blas::axpby(this->queue, 2, x, beta, y);
    EXPECT_EQ(y.to_host(), std::vector<T>(100, T{6}));
  }
}

TYPED_TEST(Updates, LetNanThroughAZeroAlpha) {
  using T = TypeParam;
  Vector<T> x(this->queue, {T{1}, number<T>(NAN)});
  Vector<T> y(this->queue, 2, T{1});
  blas::axpy(this->queue, 0, x, y);
  blas::scal(this->queue, 0, x);
  EXPECT_TRUE(std::isnan(std::real(y.to_host()[1])));
  EXPECT_TRUE(std::isnan(std::real(x.to_host()[1])));
}

TYPED_TEST(Updates, AcceptOneVectorTwiceOrTwoThatInterleave) {
  using T = TypeParam;
  Vector<T> x(this->queue, {1, 2, 3, 4});
  blas::axpy(this->queue, 2, x, x);
  blas::swap(this->queue, x, x);
  EXPECT_EQ(x.to_host(), (std::vector<T>{3, 6, 9, 12}));
  blas::swap(this->queue, x.view().slice(0, 2, 2), x.view().slice(1, 2, 2));
  EXPECT_EQ(x.to_host(), (std::vector<T>{6, 3, 12, 9}));
}

TYPED_TEST(Updates, RepeatAnInputOfStrideZero) {
  using T = TypeParam;
  const Vector<T> one(this->queue, 1, T{5});
  Vector<T> y(this->queue, {1, 2, 3});
  blas::axpy(this->queue, 2, VectorView<const T>(one.data(), 3, 0), y);
  EXPECT_EQ(y.to_host(), (std::vector<T>{11, 12, 13}));
}

}  // namespace
}  // namespace gabbro::test
