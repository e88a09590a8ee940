// Levels 2 and 3. The operands are whole numbers, so results are exact, and each is checked by its product with a
// column.

#include <optional>

#include "support/whole_numbers.hpp"

namespace gabbro::test {
namespace {

struct Sizes {
  Index m, n, k;
};

std::ostream& operator<<(std::ostream& out, const Sizes& sizes) {
  return out << sizes.m << " x " << sizes.n << " x " << sizes.k;
}

// A number on the host or on the device.
class Number {
 public:
  Number(const Queue& queue, const Kind& kind, Wide given, bool on_device)
      : value(kind.round(given)), type_(kind.type), wide_(value), narrow_(value) {
    if (on_device) stored_.emplace(queue, kind, Dense(1, 1, value), MatrixStorage::by_columns);
  }

  operator gabbro_scalar_view() {
    if (stored_) return stored_->c_scalar();
    const bool single = type_ == GABBRO_FLOAT || type_ == GABBRO_COMPLEX_FLOAT;
    return {type_, {nullptr, single ? static_cast<void*>(&narrow_) : &wide_, 0}};
  }

  Wide value;

 private:
  gabbro_type type_;
  Wide wide_;
  std::complex<float> narrow_;
  std::optional<StoredMatrix> stored_;
};

class MatrixBlas : public OnWholeNumbers {
 protected:
  Number number(Wide value, bool is_real = false) {
    // Mostly on the host, as a vendor's library needs it.
    return {queue, is_real ? real_kind() : kind, value, rng() % 4 == 0};
  }

  std::vector<Sizes> sizes(std::vector<Sizes> small, const std::vector<Sizes>& large) {
    if (affords_large()) small.insert(small.end(), large.begin(), large.end());
    return small;
  }

  // What the routine may not read is NaN.
  Dense as_input(Dense a, Triangle triangle, Diagonal diagonal, bool hermitian) {
    for (Index i = 0; i < a.rows && hermitian && kind.complex; ++i) a(i, i).imag(not_a_number);
    return only_triangle({a}, triangle, diagonal, not_a_number).front();
  }

  Dense symmetric(Index order, Op mirror) {
    const Dense half = whole(order, order, 2);
    return half + apply(mirror, half);
  }

  // What op turns into x. It is NaN if its factor is 0.
  StoredMatrix operand(const Number& factor, Op op, const Dense& x) {
    const MatrixStorage storage =
        only_blas_storages ? nth_storage(static_cast<Index>(rng() % 4)) : any_of(matrix_storages);
    if (factor.value == 0.0) return place(apply(op, Dense(x.rows, x.cols, not_a_number)), storage);
    return op == Op::none ? place(x, storage) : place(apply(op, x), storage);
  }

  void check_gemm(const Sizes& size, Op op_a, Op op_b, Number alpha, Number beta, bool as_gemv = false) {
    SCOPED_TRACE(testing::Message() << size << ", ops " << raw(op_a) << raw(op_b));
    const Dense a = whole(size.m, size.k);
    const Dense b = whole(size.k, size.n);
    const Dense c = whole(size.m, size.n);
    const StoredMatrix on_a = operand(alpha, op_a, a);
    const StoredMatrix on_b = operand(alpha, op_b, b);
    const StoredMatrix on_c = operand(beta, Op::none, c);
    ASSERT_TRUE(succeeds(
        as_gemv ? gabbro_gemv(queue.handle(), raw(op_a), alpha, on_a.c_view(), on_b.c_vector(), beta, on_c.c_vector())
                : gabbro_gemm(queue.handle(), raw(op_a), raw(op_b), alpha, on_a.c_view(), on_b.c_view(), beta,
                              on_c.c_view())));
    const Dense x = probe(size.n);
    EXPECT_TRUE(same(on_c.download() * x, alpha.value * (a * (b * x)) + beta.value * (c * x)));
  }

  // With one column from the left it calls level 2.
  void check_symm(Index order, Index others, Op mirror, Side side, Triangle triangle, Number alpha) {
    SCOPED_TRACE(testing::Message() << order << " x " << others << ", modes " << raw(mirror) << raw(side)
                                    << raw(triangle));
    const bool left = side == Side::left;
    const bool hermitian = mirror == Op::adjoint;
    const Dense a = symmetric(order, mirror);
    const Dense b = left ? whole(order, others) : whole(others, order);
    const Dense c = whole(b.rows, b.cols);
    const StoredMatrix on_a = anywhere(alpha.value == 0.0 ? Dense(order, order, not_a_number)
                                                          : as_input(a, triangle, Diagonal::stored, hermitian));
    const StoredMatrix on_b = anywhere(b);
    const StoredMatrix on_c = anywhere(c);
    Number beta = number({-1, 3});
    ASSERT_TRUE(
        succeeds(left && others == 1
                     ? (hermitian ? gabbro_hemv : gabbro_symv)(queue.handle(), raw(triangle), alpha, on_a.c_view(),
                                                               on_b.c_vector(), beta, on_c.c_vector())
                     : (hermitian ? gabbro_hemm : gabbro_symm)(queue.handle(), raw(side), raw(triangle), alpha,
                                                               on_a.c_view(), on_b.c_view(), beta, on_c.c_view())));
    const Dense x = probe(c.cols);
    EXPECT_TRUE(same(on_c.download() * x, alpha.value * (left ? a * (b * x) : b * (a * x)) + beta.value * (c * x)));
  }

  // With one term it calls level 2.
  void check_update(Index order, Index terms, bool two_factors, Op mirror, Triangle triangle) {
    const bool hermitian = mirror == Op::adjoint;
    const Op op = terms == 1 || rng() % 2 == 0 ? Op::none : mirror;
    SCOPED_TRACE(testing::Message() << order << " x " << terms << ", modes " << two_factors << raw(mirror)
                                    << raw(triangle) << raw(op));
    const Dense a = whole(order, terms);
    const Dense b = two_factors ? whole(order, terms) : a;
    const Dense c = symmetric(order, mirror);
    Dense given = only_triangle({c}, triangle).front();
    for (Index i = 0; i < order && hermitian && kind.complex; ++i) given(i, i).imag(not_a_number);
    const StoredMatrix on_a = anywhere(apply(op, a));
    const StoredMatrix on_b = anywhere(apply(op, b));
    const StoredMatrix on_c = anywhere(given);
    Number alpha = number({2, -1}, hermitian && !two_factors);
    Number beta = number(terms == 1 ? 1 : Wide(-1, 3), hermitian);
    gabbro_queue* const on = queue.handle();
    gabbro_status status = GABBRO_OK;
    if (terms == 1 && two_factors) {
      status = (hermitian ? gabbro_her2 : gabbro_syr2)(on, raw(triangle), alpha, on_a.c_vector(), on_b.c_vector(),
                                                       on_c.c_view());
    } else if (terms == 1) {
      status = (hermitian ? gabbro_her : gabbro_syr)(on, raw(triangle), alpha, on_a.c_vector(), on_c.c_view());
    } else if (two_factors) {
      status = (hermitian ? gabbro_her2k : gabbro_syr2k)(on, raw(triangle), raw(op), alpha, on_a.c_view(),
                                                         on_b.c_view(), beta, on_c.c_view());
    } else {
      status = (hermitian ? gabbro_herk : gabbro_syrk)(on, raw(triangle), raw(op), alpha, on_a.c_view(), beta,
                                                       on_c.c_view());
    }
    ASSERT_TRUE(succeeds(status));

    const Dense got = on_c.download();
    EXPECT_TRUE(same(got, only_triangle({got}, triangle).front())) << "the other triangle changed";
    for (Index i = 0; i < order && hermitian; ++i) ASSERT_EQ(got(i, i).imag(), 0);
    const Dense x = probe(order);
    Dense expected = alpha.value * (a * (apply(mirror, b) * x)) + beta.value * (c * x);
    if (two_factors)
      expected = expected + (hermitian ? std::conj(alpha.value) : alpha.value) * (b * (apply(mirror, a) * x));
    EXPECT_TRUE(same(mirrored(got, triangle, mirror) * x, expected));
  }

  // The diagonal has powers of two, so that the solve undoes the product exactly. One column from the left calls
  // level 2.
  void check_triangular(Index order, Index others, Side side, Triangle triangle, Op op, Diagonal diagonal) {
    SCOPED_TRACE(testing::Message() << order << " x " << others << ", modes " << raw(side) << raw(triangle) << raw(op)
                                    << raw(diagonal));
    const bool left = side == Side::left;
    const bool level2 = left && others == 1;
    Dense a = whole(order, order);
    for (Index i = 0; i < order; ++i) a(i, i) = any_of(std::array<Wide, 3>{2, -1, kind.complex ? Wide(0, 4) : 4});
    const Dense factor = apply(op, triangle_of(a, triangle, diagonal));
    const Dense b = left ? whole(order, others) : whole(others, order);
    const StoredMatrix on_a = anywhere(as_input(a, triangle, diagonal, false));
    const StoredMatrix on_b = anywhere(b);
    Number alpha = number(level2 ? 1 : Wide(2, -1));
    const auto run = [&](auto of_vector, auto of_matrix) {
      return succeeds(
          level2 ? of_vector(queue.handle(), raw(triangle), raw(op), raw(diagonal), on_a.c_view(), on_b.c_vector())
                 : of_matrix(queue.handle(), raw(side), raw(triangle), raw(op), raw(diagonal), alpha, on_a.c_view(),
                             on_b.c_view()));
    };
    ASSERT_TRUE(run(gabbro_trmv, gabbro_trmm));
    const Dense x = probe(b.cols);
    ASSERT_TRUE(same(on_b.download() * x, alpha.value * (left ? factor * (b * x) : b * (factor * x))));
    ASSERT_TRUE(run(gabbro_trsv, gabbro_trsm));
    EXPECT_TRUE(same(on_b.download(), alpha.value * alpha.value * b));
  }

  bool only_blas_storages = false;
};
GABBRO_FOR_EACH_KIND(MatrixBlas);

constexpr std::array mirrors{Op::transpose, Op::adjoint};
constexpr std::array sides{Side::left, Side::right};
constexpr std::array diagonals{Diagonal::stored, Diagonal::unit};

TEST_P(MatrixBlas, GemmTakesEveryOpAndStorage) {
  for (const Sizes& size : sizes({{1, 1, 1}, {37, 3, 41}, {7, 45, 19}, {67, 33, 21}}, {{300, 257, 129}})) {
    for (const Op op_a : all_ops) {
      for (const Op op_b : all_ops) check_gemm(size, op_a, op_b, number({2, -1}), number({-1, 3}));
    }
  }
}

TEST_P(MatrixBlas, GemmTakesEveryShape) {
  const Index depth = kind.complex ? 50 : 100;  // Enough for the large tile on the emulated card.
  const std::vector<Sizes> small{{0, 5, 3},         {5, 0, 3},      {20, 17, 0},  {64, 64, 8},
                                 {251, 255, depth}, {14, 15, 1100}, {2, 3, 3000}, {1100, 14, 2}};
  const std::vector<Sizes> large{{1024, 1024, 512}, {1501, 1409, 100}, {128, 128, 20'000}, {33, 65, 30'001},
                                 {40'001, 32, 32},  {31, 40'000, 17},  {1500, 4, 1501},    {11, 1500, 1501}};
  for (const Sizes& size : sizes(small, large)) {
    const bool is_large = size.m * size.n + (size.m + size.n) * size.k > 1'000'000;
    const int trials = is_large ? 2 : 4;
    for (int trial = 0; trial < (on_real_gpu() ? trials : 1); ++trial) {
      check_gemm(size, any_of(all_ops), any_of(all_ops), number({2, -1}), number(trial == 1 ? 0 : Wide(-1, 3)));
    }
  }
}

// A vendor's library takes this, unless a coefficient is on the device.
TEST_P(MatrixBlas, GemmTakesALargeProductEitherWay) {
  if (!affords_large()) GTEST_SKIP() << "too slow on this device";
  only_blas_storages = true;
  for (const bool on_device : {false, true}) {
    check_gemm({1501, 1409, 481}, any_of(all_ops), any_of(all_ops), {queue, kind, {2, -1}, on_device},
               {queue, kind, {-1, 3}, false});
  }
}

TEST_P(MatrixBlas, GemvTakesEveryShape) {
  for (const Sizes& size :
       sizes({{0, 1, 4}, {4, 1, 0}, {1, 1, 700}, {700, 1, 1}, {70, 1, 131}, {5, 1, 5000}, {1030, 1, 33}},
             {{1500, 1, 1401}, {50'001, 1, 32}, {32, 1, 50'001}})) {
    for (const Op op : all_ops) check_gemm(size, op, Op::none, number({2, -1}), number({-1, 3}), true);
  }
}

TEST_P(MatrixBlas, ZeroCoefficientsHideTheirOperands) {
  for (const bool on_device : {false, true}) {
    const auto given = [&](Wide value) { return Number(queue, kind, value, on_device); };
    for (const Sizes& size : {Sizes{30, 1, 9}, Sizes{2, 2, 3000}, Sizes{30, 20, 9}, Sizes{14, 14, 600}}) {
      check_gemm(size, Op::none, Op::none, given(0), given(2));
      check_gemm(size, Op::none, Op::none, given(2), given(0));
      check_gemm(size, Op::none, Op::none, given(0), given(0));
    }
    for (const Index others : {1, 15}) check_symm(20, others, Op::adjoint, Side::left, Triangle::lower, given(0));
    for (const auto routine : {gabbro_trmm, gabbro_trsm}) {
      const StoredMatrix a = place(Dense(9, 9, not_a_number));
      const StoredMatrix b = place(Dense(9, 5, not_a_number));
      Number zero = given(0);
      ASSERT_TRUE(succeeds(routine(queue.handle(), GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED,
                                   zero, a.c_view(), b.c_view())));
      EXPECT_TRUE(same(b.download(), Dense(9, 5)));
    }
  }
}

TEST_P(MatrixBlas, NanReachesItsRowAndNoOther) {
  for (const Sizes& size : {Sizes{30, 1, 9}, Sizes{30, 20, 9}, Sizes{14, 14, 600}}) {
    Dense a = whole(size.m, size.k);
    a(5, size.k - 1) = not_a_number;
    const StoredMatrix on_a = place(a);
    const StoredMatrix on_b = place(Dense(size.k, size.n));
    const StoredMatrix on_c = place(Dense(size.m, size.n));
    Number one = number(1);
    ASSERT_TRUE(succeeds(gabbro_gemm(queue.handle(), GABBRO_OP_NONE, GABBRO_OP_NONE, one, on_a.c_view(), on_b.c_view(),
                                     one, on_c.c_view())));
    const Dense got = on_c.download();
    for (Index at = 0; at < std::ssize(got.values); ++at)
      ASSERT_EQ(std::isnan(got.values[at].real()), at % size.m == 5) << size;
  }
}

TEST_P(MatrixBlas, GemmIsAccurateAndRepeatsItsBits) {
  for (const Sizes& size : sizes({{20, 17, 700}, {9, 2, 3000}}, {{600, 520, 300}})) {
    const Dense a = random_matrix(size.m, size.k);
    const Dense b = random_matrix(size.k, size.n);
    const auto product = [&] {
      const StoredMatrix on_a = place(a);
      const StoredMatrix on_b = place(b);
      const StoredMatrix on_c = place(Dense(size.m, size.n));
      Number one(queue, kind, 1, false);
      EXPECT_TRUE(succeeds(gabbro_gemm(queue.handle(), GABBRO_OP_NONE, GABBRO_OP_NONE, one, on_a.c_view(),
                                       on_b.c_view(), one, on_c.c_view())));
      return on_c.download();
    };
    const Dense got = product();
    const Dense x = random_matrix(size.n, 1);
    EXPECT_LT(test_ratio(kind, got * x - a * (b * x), norm1(got * x), 8), most_ratio) << size;
    EXPECT_TRUE(identical(got, product())) << size;
  }
}

TEST_P(MatrixBlas, GerConjugatesAndGeruDoesNot) {
  for (const Sizes& size : sizes({{0, 3, 1}, {3, 40, 1}, {70, 33, 1}}, {{1100, 1300, 1}})) {
    for (const Op op : mirrors) {
      const Dense x = whole(size.m, 1);
      const Dense y = whole(size.n, 1);
      const Dense a = whole(size.m, size.n);
      const StoredMatrix on_x = anywhere(x);
      const StoredMatrix on_y = anywhere(y);
      const StoredMatrix on_a = anywhere(a);
      Number alpha = number({2, -1});
      ASSERT_TRUE(succeeds((op == Op::adjoint ? gabbro_ger : gabbro_geru)(queue.handle(), alpha, on_x.c_vector(),
                                                                          on_y.c_vector(), on_a.c_view())));
      EXPECT_TRUE(same(on_a.download(), alpha.value * (x * apply(op, y)) + a)) << size;
    }
  }
}

TEST_P(MatrixBlas, SymmetricProductsReadOneTriangle) {
  for (const Op mirror : mirrors) {
    for (const Triangle triangle : both_triangles) {
      for (const Side side : sides) {
        for (const Index others : {1, 3, 14}) check_symm(41, others, mirror, side, triangle, number({2, -1}));
      }
      check_symm(0, 2, mirror, Side::left, triangle, number(1));
    }
  }
  if (!affords_large()) return;
  for (const Triangle triangle : both_triangles) {
    check_symm(1300, 1, any_of(mirrors), Side::left, triangle, number({2, -1}));
  }
  check_symm(2100, 70, any_of(mirrors), any_of(sides), any_of(both_triangles), number({2, -1}));
}

TEST_P(MatrixBlas, UpdatesWriteOneTriangle) {
  for (const bool two_factors : {false, true}) {
    for (const Op mirror : mirrors) {
      for (const Triangle triangle : both_triangles) {
        for (const Sizes& size :
             {Sizes{0, 0, 2}, Sizes{5, 0, 0}, Sizes{3, 0, 1}, Sizes{70, 0, 1}, Sizes{9, 0, 20}, Sizes{67, 0, 11}}) {
          check_update(size.m, size.k, two_factors, mirror, triangle);
        }
      }
      for (const Sizes& size : sizes({{3, 0, 3000}, {15, 0, 600}}, {{1301, 0, 300}, {130, 0, 9000}})) {
        check_update(size.m, size.k, two_factors, mirror, any_of(both_triangles));
      }
    }
  }
  for (const Triangle triangle : both_triangles) check_update(321, 50, false, Op::adjoint, triangle);
}

TEST_P(MatrixBlas, TriangularSolvesUndoProducts) {
  for (const Triangle triangle : both_triangles) {
    for (const Op op : all_ops) {
      for (const Diagonal diagonal : diagonals) {
        check_triangular(70, 1, Side::left, triangle, op, diagonal);
        for (const Side side : sides) check_triangular(9, 6, side, triangle, op, diagonal);
      }
    }
    const std::vector<Sizes> small{{0, 3, 0},  {3, 0, 0},    {1, 2, 0},   {3, 300, 0},
                                   {64, 3, 0}, {131, 19, 0}, {261, 9, 0}, {261, 2, 0}};
    for (const Sizes& size :
         sizes(small, {{3, 4096, 0}, {1500, 1, 0}, {1025, 3, 0}, {1100, 35, 0}, {1100, 530, 0}, {128, 9001, 0}})) {
      for (const Side side : sides)
        check_triangular(size.m, size.n, side, triangle, any_of(all_ops), any_of(diagonals));
    }
  }
}

TEST_P(MatrixBlas, TrmmKeepsANanFromTheRowsBeforeIt) {
  Dense b(70, 9, 1);
  b(37, 8) = not_a_number;
  const StoredMatrix on_a = place(Dense(70, 70, 1));
  const StoredMatrix on_b = place(b);
  Number one = number(1);
  ASSERT_TRUE(succeeds(gabbro_trmm(queue.handle(), GABBRO_LEFT, raw(Triangle::lower), GABBRO_OP_NONE,
                                   GABBRO_DIAGONAL_STORED, one, on_a.c_view(), on_b.c_view())));
  const Dense got = on_b.download();
  for (Index i = 0; i < 70; ++i) EXPECT_EQ(std::isnan(got(i, 8).real()), i >= 37) << i;
  EXPECT_TRUE(all_finite(got.block(0, 0, 70, 8)));
}

TEST_P(MatrixBlas, TrsmIsBackwardStable) {
  // A random triangle's condition grows exponentially with its order.
  const Index order = kind.eps < 1e-10 ? 150 : 70;
  for (const Triangle triangle : both_triangles) {
    Dense a = triangle_of(random_matrix(order, order), triangle);
    for (Index i = 0; i < order; ++i) a(i, i) = kind.round(std::polar(0.5, std::arg(a(i, i))));
    const Dense b = rounded(kind, a * random_matrix(order, 14));
    const StoredMatrix on_a = place(a);
    const StoredMatrix on_b = place(b);
    Number one = number(1);
    ASSERT_TRUE(succeeds(gabbro_trsm(queue.handle(), GABBRO_LEFT, raw(triangle), GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED,
                                     one, on_a.c_view(), on_b.c_view())));
    EXPECT_LT(solution_ratio(kind, a, on_b.download(), b), most_ratio);
  }
}

}  // namespace
}  // namespace gabbro::test
