// Batched Cholesky: its factors, its solves, and what it says of matrices that are not positive definite.
#include "support/batched_cases.hpp"

namespace gabbro::test {
namespace {

struct Outcome {
  Matrices factors;
  Matrices x;
  Infos info;
};

class BatchedCholesky : public OnSquareBatches {
 protected:
  // By posv, or by potrf and potrs, which must agree on the info.
  Outcome solve(bool at_once, Triangle triangle, const Matrices& given, const Matrices& sides,
                BatchStorage storage = BatchStorage::packed) {
    const StoredBatch a = store(only_triangle(given, triangle), storage);
    const StoredBatch b = store(sides, storage);
    auto info = unset_info(std::ssize(given));
    with_type(kind, [&]<class T>(T) {
      if (at_once) return batched::posv(queue, triangle, a.view<T>(), b.view<T>(), info);
      auto first_info = unset_info(info.size());
      batched::potrf(queue, triangle, a.view<T>(), first_info);
      batched::potrs(queue, triangle, a.view<T>(), b.view<T>(), info);
      EXPECT_EQ(first_info.to_host(), info.to_host());
    });
    Outcome out{a.download(), b.download(), info.to_host()};
    EXPECT_TRUE(other_triangle_is_kept(out.factors, triangle));
    return out;
  }

  void expect_factored(Triangle triangle, const Matrices& a, const Matrices& factors) const {
    for (std::size_t k = 0; k < a.size(); ++k) {
      const Dense stored = triangle_of(factors[k], triangle);
      const Dense l = triangle == Triangle::lower ? stored : apply(Op::adjoint, stored);
      ASSERT_LT(test_ratio(kind, l * apply(Op::adjoint, l) - a[k], norm1(a[k]), l.rows), most_ratio) << "problem " << k;
      for (Index i = 0; i < l.rows; ++i) ASSERT_TRUE(l(i, i).real() > 0 && l(i, i).imag() == 0) << "problem " << k;
    }
  }
};

GABBRO_FOR_EACH_KIND(BatchedCholesky);

TEST_P(BatchedCholesky, FactorsAndSolves) {
  int turn = 0;
  for (const Case& c : square_cases(queue)) {
    SCOPED_TRACE(c);
    const Matrices a = definite_matrices(c);
    const Matrices b = right_hand_sides(c);
    // The emulator takes one of the four variants for each case, and so does a matrix that is slow to check.
    for (int variant = 0; variant < 4 && !HasFailure(); ++variant) {
      if ((emulated() || c.orders[0] > 300) && variant != (turn + turn / 4) % 4) continue;
      SCOPED_TRACE("variant " + std::to_string(variant));
      const Triangle triangle = both_triangles[variant % 2];
      const Outcome out = solve(variant >= 2, triangle, a, b, c.storage);
      EXPECT_EQ(out.info, Infos(a.size(), 0));
      expect_factored(triangle, a, out.factors);
      expect_solved(a, out.x, b);
    }
    ++turn;
  }
}

TEST_P(BatchedCholesky, SolvesForManyRightHandSides) {
  const Matrices a{definite_matrix(3), definite_matrix(3)};
  const Matrices b = random_matrices(2, 3, 4096);
  expect_solved(a, solve(true, Triangle::lower, a, b).x, b);
  expect_solved(a, solve(false, Triangle::upper, a, b).x, b);
}

TEST_P(BatchedCholesky, ReportsTheFirstMinorThatIsNotPositive) {
  for (const Index n : {2, 7, 32, 45, emulated() ? 66 : 131}) {
    const Matrices healthy = definite_matrices({std::vector<Index>(6, n), BatchStorage::packed});
    const Matrices b = random_matrices(6, n, 2);
    Matrices a = healthy;
    a[1] = Dense(n, n, 1);
    a[2](n / 2, n / 2) = a[2](n - 1, n - 1) = -1;
    a[3](0, 0) = not_a_number;
    a[4] = identity(n);
    a[4](n - 1, 0) = a[4](0, n - 1) = not_a_number;
    for (const Triangle triangle : both_triangles) {
      const bool at_once = (triangle == Triangle::lower) == (n % 2 == 0);
      SCOPED_TRACE(testing::Message() << "order " << n << (at_once ? " by posv" : " by potrf and potrs"));
      const Outcome expected = solve(at_once, triangle, healthy, b);
      const Outcome out = solve(at_once, triangle, a, b);
      ASSERT_EQ(out.info, (Infos{0, 2, static_cast<int>(n / 2 + 1), 1, static_cast<int>(n), 0}));
      EXPECT_TRUE(identical(out.x, {expected.x[0], b[1], b[2], b[3], b[4], expected.x[5]}));
      EXPECT_TRUE(identical(out.factors[5], expected.factors[5]));
      for (Index k = 1; k < 5; ++k) EXPECT_FALSE(out.factors[k](out.info[k] - 1, out.info[k] - 1).real() > 0) << k;
    }
  }
}

TEST_P(BatchedCholesky, FactorsAFewLargeMatricesAsItDoesMany) {
  if (emulated() && kind.type != GABBRO_DOUBLE) GTEST_SKIP() << "it would take too long";
  Matrices a{definite_matrix(390), definite_matrix(270)};
  a[1](200, 200) = -1;
  Matrices b{random_matrix(390, 1), random_matrix(270, 1)};
  const Outcome few = solve(true, Triangle::lower, a, b, BatchStorage::variable);
  ASSERT_EQ(few.info, (Infos{0, 201}));
  expect_factored(Triangle::lower, {a[0]}, few.factors);
  a.resize(200, identity(2));
  b.resize(200, Dense(2, 1));
  if (!emulated()) {
    EXPECT_TRUE(identical(solve(true, Triangle::lower, a, b, BatchStorage::variable).factors[0], few.factors[0]));
  }
}

TEST_P(BatchedCholesky, IgnoresImaginaryPartsOnTheDiagonal) {
  if (!kind.complex) GTEST_SKIP() << "the type has none";
  for (const Index n : {3, 20, 50}) {
    const Matrices a{definite_matrix(n)};
    Matrices soiled = a;
    for (Index k = 0; k < n; ++k) soiled[0](k, k).imag(3);
    expect_factored(Triangle::lower, a, solve(false, Triangle::lower, soiled, random_matrices(1, n, 1)).factors);
  }
}

TEST_P(BatchedCholesky, CopesWithTinyAndHugeScales) {
  for (const Index n : {3, 16, 40}) {
    for (const double scale : {kind.least_normal / kind.eps, kind.largest / 8192}) {
      SCOPED_TRACE(testing::Message() << "order " << n << " times " << scale);
      const Matrices a = scaled(kind, {definite_matrix(n)}, scale);
      const Matrices b = scaled(kind, random_matrices(1, n, 1), scale);
      const Outcome out = solve(true, Triangle::lower, a, b);
      expect_factored(Triangle::lower, a, out.factors);
      expect_solved(a, out.x, b);
    }
  }
}

}  // namespace
}  // namespace gabbro::test
