// Transposes, copies of triangles, row interchanges, random elements and norms.

#include "support/whole_numbers.hpp"

namespace gabbro::test {
namespace {

using Shapes = std::vector<std::pair<Index, Index>>;

constexpr std::array all_norms{Norm::one, Norm::infinity, Norm::frobenius, Norm::largest};

// Compensated, since a plain sum of 30,000 terms is off by more than the test allows.
double largest_column_sum(const Dense& a) {
  double largest = 0;
  for (Index j = 0; j < a.cols; ++j) {
    double sum = 0;
    double lost = 0;
    for (Index i = 0; i < a.rows; ++i) {
      const double term = std::abs(a(i, j)) - lost;
      const double next = sum + term;
      lost = (next - sum) - term;
      sum = next;
    }
    largest = std::max(largest, sum);
  }
  return largest;
}

double reference_norm(Norm norm, const Dense& a) {
  if (norm == Norm::one) return largest_column_sum(a);
  if (norm == Norm::infinity) return largest_column_sum(apply(Op::transpose, a));
  double most = 0;
  double squares = 0;
  for (const Wide value : a.values) {
    most = std::max(most, std::abs(value));
    squares += std::norm(value);
  }
  return norm == Norm::largest ? most : std::sqrt(squares);
}

class MatrixElements : public OnWholeNumbers {
 protected:
  Shapes shapes() {
    Shapes all{{0, 3}, {3, 0}, {1, 1}, {1, 1100}, {1100, 1}, {67, 45}, {3, 3000}, {2100, 5}};
    if (affords_large()) all.insert(all.end(), {{2051, 2100}, {30'001, 32}, {32, 30'001}});
    return all;
  }

  // What the routine leaves in a scalar on the device.
  double result_of(const std::function<gabbro_status(gabbro_scalar_view)>& routine) {
    const StoredMatrix result(queue, real_kind(), Dense(1, 1, -1), MatrixStorage::by_columns);
    EXPECT_TRUE(succeeds(routine(result.c_scalar())));
    return result.download()(0, 0).real();
  }

  double lange(Norm norm, const StoredMatrix& a) {
    return result_of(
        [&](gabbro_scalar_view result) { return gabbro_lange(queue.handle(), raw(norm), a.c_view(), result); });
  }

  void expect_close(double got, double expected) { EXPECT_NEAR(got, expected, most_ratio * kind.eps * expected); }

  Dense random_fill(Distribution distribution, std::uint64_t seed, Index rows, Index cols, MatrixStorage storage) {
    const StoredMatrix a = place(Dense(rows, cols, not_a_number), storage);
    EXPECT_TRUE(succeeds(gabbro_fill_random(queue.handle(), raw(distribution), seed, a.c_view())));
    return a.download();
  }
};
GABBRO_FOR_EACH_KIND(MatrixElements);

TEST_P(MatrixElements, TransposeMovesEveryValueUnchanged) {
  for (const auto& [rows, cols] : shapes()) {
    Dense a = whole(rows, cols, 1000);
    if (rows * cols > 2) {
      a.values[1] = std::numeric_limits<double>::infinity();
      a.values[2] = -0.0;
    }
    const StoredMatrix from = anywhere(a);
    for (const Op op : all_ops) {
      if (rows * cols > 100'000 && op != Op::adjoint) continue;
      const Dense expected = apply(kind.complex || op == Op::none ? op : Op::transpose, a);
      const StoredMatrix to = anywhere(Dense(expected.rows, expected.cols, not_a_number));
      ASSERT_TRUE(succeeds(gabbro_transpose(queue.handle(), raw(op), from.c_view(), to.c_view())));
      EXPECT_TRUE(identical(to.download(), expected)) << rows << " x " << cols << ", op " << raw(op);
    }
  }
}

TEST_P(MatrixElements, TransposeWorksInPlace) {
  for (const Index order : {0, 1, 2, 70, affords_large() ? 1100 : 33}) {
    for (const Op op : all_ops) {
      const Dense a = whole(order, order, 1000);
      const StoredMatrix stored = anywhere(a);
      ASSERT_TRUE(succeeds(gabbro_transpose(queue.handle(), raw(op), stored.c_view(), stored.c_view())));
      EXPECT_TRUE(same(stored.download(), apply(op, a))) << order << ", op " << raw(op);
    }
  }
}

TEST_P(MatrixElements, CopyTriangleLeavesTheRest) {
  for (const auto& [rows, cols] : Shapes{{0, 0}, {1, 1}, {70, 70}, {67, 45}, {45, 67}, {1100, 3}}) {
    for (const Triangle triangle : both_triangles) {
      const Dense a = whole(rows, cols, 1000);
      const StoredMatrix from = anywhere(a);
      const StoredMatrix to = anywhere(Dense(rows, cols, -77));
      ASSERT_TRUE(succeeds(gabbro_copy_triangle(queue.handle(), raw(triangle), from.c_view(), to.c_view())));
      EXPECT_TRUE(same(to.download(), only_triangle({a}, triangle).front())) << rows << " x " << cols;
    }
  }
}

TEST_P(MatrixElements, LaswpFollowsAnyPivotsAndUndoesThem) {
  std::vector<std::array<Index, 3>> cases{{0, 2, 0},     {5, 0, 5},      {9, 300, 3},  {9, 3, 9},
                                          {200, 11, 40}, {140, 17, 128}, {600, 1, 600}};
  if (affords_large()) cases.insert(cases.end(), {{32'768, 1, 32'768}, {1500, 1001, 512}});
  for (const auto& [rows, cols, count] : cases) {
    const Dense a = whole(rows, cols, 100'000);
    Dense pivots(count, 1);
    Dense expected = a;
    for (Index k = 0; k < count; ++k) {
      const std::array<Index, 5> unusual{0, -5, rows + 1, INT32_MAX, INT32_MIN};
      const Index pivot = rng() % 8 == 0 ? any_of(unusual) : static_cast<Index>(rng() % rows) + 1;
      pivots(k, 0) = static_cast<double>(pivot);
      for (Index j = 0; j < cols && pivot >= 1 && pivot <= rows; ++j) std::swap(expected(k, j), expected(pivot - 1, j));
    }
    const StoredMatrix stored = anywhere(a);
    const StoredMatrix on_pivots = place_integers(pivots);
    ASSERT_TRUE(succeeds(gabbro_laswp(queue.handle(), GABBRO_OP_NONE, stored.c_view(), on_pivots.c_vector())));
    EXPECT_TRUE(same(stored.download(), expected)) << rows << " x " << cols;
    ASSERT_TRUE(succeeds(gabbro_laswp(queue.handle(), GABBRO_OP_TRANSPOSE, stored.c_view(), on_pivots.c_vector())));
    EXPECT_TRUE(same(stored.download(), a)) << rows << " x " << cols;
  }
}

TEST_P(MatrixElements, RandomElementsDependOnTheirPlaceAlone) {
  const Dense large = random_fill(Distribution::uniform, 7, 70, 50, MatrixStorage::by_columns);
  for (const MatrixStorage storage : matrix_storages) {
    EXPECT_TRUE(same(random_fill(Distribution::uniform, 7, 33, 41, storage), large.block(0, 0, 33, 41))) << storage;
  }
  EXPECT_FALSE(
      same(random_fill(Distribution::uniform, 7 + (std::uint64_t{1} << 32), 70, 50, MatrixStorage::by_columns), large));
  EXPECT_TRUE(same(random_fill(Distribution::uniform_signed, 7, 70, 50, MatrixStorage::by_rows),
                   Wide(2) * large - Dense(70, 50, kind.round({1, 1}))));

  // Philox's published answer for a counter and a key of zero.
  const int bits = kind.eps < 1e-10 ? 53 : 24;
  const auto fraction = [&](std::uint64_t word) { return std::ldexp(static_cast<double>(word >> (64 - bits)), -bits); };
  EXPECT_EQ(random_fill(Distribution::uniform, 0, 1, 1, MatrixStorage::by_columns)(0, 0),
            kind.round({fraction(0xE169C58D6627E8D5), fraction(0x9B00DBD8BC57AC4C)}));
}

TEST_P(MatrixElements, RandomElementsHaveTheirMoments) {
  const auto expect_moments = [&](Distribution distribution, const std::array<double, 4>& moments, double spread) {
    const Dense a = random_fill(distribution, 11, 200, 100, MatrixStorage::by_columns);
    for (const Wide turn : {Wide(1), kind.complex ? Wide(0, -1) : Wide(1)}) {
      for (int power = 1; power <= 4; ++power) {
        double sum = 0;
        for (const Wide value : a.values) sum += std::pow((turn * value).real(), power);
        EXPECT_NEAR(sum / 20'000, moments[power - 1], 4 * std::pow(spread, power) / std::sqrt(20'000)) << power;
      }
    }
  };
  expect_moments(Distribution::uniform_signed, {0, 1.0 / 3, 0, 1.0 / 5}, 0.75);
  expect_moments(Distribution::normal, {0, 1, 0, 3}, 1.8);
}

TEST_P(MatrixElements, NormsOfGeneralMatrices) {
  for (const auto& [rows, cols] : shapes()) {
    const Dense a = whole(rows, cols, 1000);
    const StoredMatrix stored = anywhere(a);
    SCOPED_TRACE(testing::Message() << rows << " x " << cols);
    for (const Norm norm : all_norms) expect_close(lange(norm, stored), reference_norm(norm, a));
  }
}

TEST_P(MatrixElements, NormsReadOneTriangle) {
  for (const Triangle triangle : both_triangles) {
    for (const auto& [rows, cols] :
         Shapes{{0, 0}, {1, 1}, {40, 67}, {67, 40}, affords_large() ? std::pair(700, 700) : std::pair(70, 70)}) {
      SCOPED_TRACE(testing::Message() << rows << " x " << cols << ", triangle " << raw(triangle));
      const Dense a = whole(rows, cols, 1000);
      for (const Diagonal diagonal : {Diagonal::stored, Diagonal::unit}) {
        const StoredMatrix stored = anywhere(only_triangle({a}, triangle, diagonal, not_a_number).front());
        for (const Norm norm : all_norms) {
          expect_close(result_of([&](gabbro_scalar_view result) {
                         return gabbro_lantr(queue.handle(), raw(norm), raw(triangle), raw(diagonal), stored.c_view(),
                                             result);
                       }),
                       reference_norm(norm, triangle_of(a, triangle, diagonal)));
        }
      }
      if (rows != cols) continue;
      const StoredMatrix stored = anywhere(only_triangle({a}, triangle, Diagonal::stored, not_a_number).front());
      for (const Op mirror : {Op::transpose, Op::adjoint}) {
        for (const Norm norm : all_norms) {
          expect_close(result_of([&](gabbro_scalar_view result) {
                         return (mirror == Op::adjoint ? gabbro_lanhe : gabbro_lansy)(
                             queue.handle(), raw(norm), raw(triangle), stored.c_view(), result);
                       }),
                       reference_norm(norm, mirrored(a, triangle, mirror)));
        }
      }
    }
  }
}

TEST_P(MatrixElements, NormsSurviveExtremeScales) {
  const Dense a = whole(30, 20);
  for (const double scale : {std::exp2(std::ilogb(kind.largest) - 8), kind.least_normal}) {
    const StoredMatrix stored = place(Wide(scale) * a);
    for (const Norm norm : all_norms) expect_close(lange(norm, stored) / scale, reference_norm(norm, a));
  }
}

TEST_P(MatrixElements, NormsShowNanAndInfinity) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const auto& [rows, cols] : Shapes{{300, 7}, {3, 3000}}) {
    Dense a = whole(rows, cols);
    a(rows - 1, 2) = infinity;
    const StoredMatrix unbounded = place(a);
    a(1, cols - 2) = kind.complex ? Wide(infinity, not_a_number) : not_a_number;
    const StoredMatrix undefined = place(a);
    for (const Norm norm : all_norms) {
      EXPECT_EQ(lange(norm, unbounded), infinity) << raw(norm);
      EXPECT_TRUE(std::isnan(lange(norm, undefined))) << raw(norm);
    }
  }
}

}  // namespace
}  // namespace gabbro::test
