// Expressions on nothing, on themselves, backwards and at length.
#include <cmath>
#include <gabbro/expression.hpp>
#include <limits>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using Floats = std::vector<float>;
using Complex = std::complex<float>;
using ExpressionEdges = OnDevice<float>;

SparseMatrix<float> sparse_of(const Queue& queue, Index rows, Index cols, const std::vector<int>& i,
                              const std::vector<int>& j, const Floats& values) {
  return SparseMatrix<float>::from_triplets(queue, rows, cols, i, j, values);
}

TEST_F(ExpressionEdges, EmptyVectors) {
  Vector<float> none(queue, 0);
  const Vector<Complex> complex_none(queue, 0);
  none = 2 * none + abs(complex_none);
  EXPECT_EQ(Vector(exp(none)).size(), 0);
  EXPECT_EQ(dot(none, -none).value(), 0);
  EXPECT_EQ((norm1(none) + norm2(none) + norm_inf(none) + norm1(complex_none)).value(), 0);

  Vector<float> y(queue, 2, std::numeric_limits<float>::quiet_NaN());
  y = Matrix<float>(queue, 2, 0) * none + 1;
  EXPECT_EQ(y.to_host(), (Floats{1, 1}));
  y = sparse_of(queue, 2, 0, {}, {}, {}) * none + 2;
  EXPECT_EQ(y.to_host(), (Floats{2, 2}));
  y = product(Op::transpose, sparse_of(queue, 0, 2, {}, {}, {}), none);
  EXPECT_EQ(y.to_host(), (Floats{0, 0}));
  none = Matrix<float>(queue, 0, 2) * y;
  y.range(2, 2) += none;
}

TEST_F(ExpressionEdges, ProductsReadAndWriteOverlappingAndReversedSlices) {
  const Floats entries{1, 3, 2, 4};
  Matrix<float> dense(queue, {Pointer(entries.data()), 2, 2});
  const auto sparse = sparse_of(queue, 2, 2, {0, 1, 0, 1}, {0, 0, 1, 1}, entries);
  const auto check = [&](const auto& a) {
    Vector<float> x(queue, {1, 2, 0, 0});
    x.slice(3, 2, -1) = a * x.slice(1, 2, -1);
    EXPECT_EQ(x.to_host(), (Floats{1, 2, 10, 4}));
    x.range(1, 3) = a * x.range(0, 2);
    EXPECT_EQ(x.to_host(), (Floats{1, 5, 11, 4}));
    x.slice(0, 2, 2) = a * x.slice(1, 2, 2) - x[0];
    EXPECT_EQ(x.to_host(), (Floats{12, 5, 30, 4}));
  };
  check(dense);
  check(sparse);
  Slice(queue, dense.view().row(0)) = dense * Vector<float>(queue, {1, 1});
  EXPECT_EQ(dense.to_host(), (Floats{3, 3, 7, 4}));
}

TEST_F(ExpressionEdges, NormsGoBackwardsAndKeepNaN) {
  Vector<Complex> z(queue, std::vector<Complex>{{3, 4}, {9, 9}, {0, -12}});
  EXPECT_FLOAT_EQ(norm1(z.slice(2, 2, -2)).value(), 17);
  EXPECT_FLOAT_EQ(norm2(z.slice(2, 2, -2)).value(), 13);
  EXPECT_FLOAT_EQ(norm_inf(z.slice(2, 2, -2)).value(), 12);
  const Vector<float> x(queue, {1, std::numeric_limits<float>::quiet_NaN(), 3});
  for (const auto& norm : {norm1(x), norm2(x), norm_inf(x)}) EXPECT_TRUE(std::isnan(norm.value()));
}

TEST_F(ExpressionEdges, LongOnesLeaningEitherWayReadTheOldResult) {
  Vector<float> x(queue, {1, 2, 3});
  Expression<float> left(x);
  Expression<float> right(x);
  for (int k = 1; k <= 100; ++k) {
    left = left + k * x.slice(2, 3, -1);
    right = (x + k) - right;
  }
  x = left + right;
  EXPECT_EQ(x.to_host(), (Floats{15202, 10154, 5106}));
}

}  // namespace
}  // namespace gabbro::test
