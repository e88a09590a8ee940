// Level 1, expressions and products on the 16-bit types. Sums are exact in float, so each result has one right value.
#include <cmath>
#include <cstdint>
#include <gabbro/expression.hpp>
#include <gabbro/half.hpp>
#include <vector>

#include "support/environment.hpp"
#include "support/halves.hpp"

namespace gabbro::test {
namespace {

using Floats = std::vector<float>;

struct Shape {
  Index rows, cols, terms;
};

// alpha A B + beta C, all by columns.
Floats product_of(Shape shape, float alpha, const float* a, const float* b, float beta, const float* c) {
  Floats result;
  for (Index j = 0; j < shape.cols; ++j) {
    for (Index i = 0; i < shape.rows; ++i) {
      double sum = 0;
      for (Index k = 0; k < shape.terms; ++k) sum += a[i + k * shape.rows] * b[k + j * shape.terms];
      result.push_back(static_cast<float>(alpha * sum + beta * c[i + j * shape.rows]));
    }
  }
  return result;
}

template <class T>
Floats rounded(Floats values) {
  for (float& value : values) value = T(value);
  return values;
}

template <class T>
class HalfArithmetic : public OnDevice<T> {
 protected:
  [[nodiscard]] Vector<T> upload(const Floats& values) const {
    return {this->queue, std::vector<T>(values.begin(), values.end())};
  }

  // With beta = 0, C holds NaN.
  template <class Result>
  void expect_product(Shape shape, std::size_t of_a, std::size_t of_b, std::size_t of_c, float beta) {
    SCOPED_TRACE(testing::Message() << shape.rows << " x " << shape.cols << " x " << shape.terms << " as " << of_a
                                    << of_b << of_c);
    const Floats a = small_numbers(this->rng, shape.rows * shape.terms);
    const Floats b = small_numbers(this->rng, shape.terms * shape.cols);
    const Floats c = small_numbers(this->rng, shape.rows * shape.cols);
    Arranged<T> left(this->queue, shape.rows, shape.terms, arrangements[of_a], a);
    Arranged<T> right(this->queue, shape.terms, shape.cols, arrangements[of_b], b);
    Arranged<Result> result(this->queue, shape.rows, shape.cols, arrangements[of_c], beta == 0 ? Floats{} : c);
    const bool turn_a = of_c % 2 == 1;
    const bool turn_b = of_c >= 2;
    blas::gemm(this->queue, turn_a ? Op::transpose : Op::none, turn_b ? Op::adjoint : Op::none, 0.25,
               turn_a ? left.view().transposed() : left.view(), turn_b ? right.view().transposed() : right.view(), beta,
               result.view());
    EXPECT_EQ(result.values(), rounded<Result>(product_of(shape, 0.25, a.data(), b.data(), beta, c.data())));
    EXPECT_TRUE(result.gaps_untouched());
  }

  template <class Result>
  void expect_batch(const std::vector<Index>& rows, const std::vector<Index>& cols, const std::vector<Index>& terms,
                    bool own_sizes) {
    const Index count = std::ssize(rows);
    const auto made = [&]<class U>(U /*type*/, const auto& down, const auto& across, Floats& values) {
      auto batch = own_sizes ? Batch<U>(this->queue, down, across) : Batch<U>(this->queue, count, down[0], across[0]);
      values = small_numbers(this->rng, batch.elements().size());
      batch.assign(std::vector<U>(values.begin(), values.end()));
      return batch;
    };
    Floats a;
    Floats b;
    Floats c;
    const Batch<T> left = made(T{}, rows, terms, a);
    const Batch<T> right = made(T{}, terms, cols, b);
    Batch<Result> result = made(Result{}, rows, cols, c);
    Vector<std::int32_t> info(this->queue, count, 9);
    batched::gemm(this->queue, Op::none, Op::none, -0.5, left, right, 2, result, info);
    Floats expected;
    Index at_a = 0;
    Index at_b = 0;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Floats one = product_of({rows[k], cols[k], terms[k]}, -0.5, a.data() + at_a, b.data() + at_b, 2,
                                    c.data() + expected.size());
      expected.insert(expected.end(), one.begin(), one.end());
      at_a += rows[k] * terms[k];
      at_b += terms[k] * cols[k];
    }
    const std::vector<Result> found = result.to_host();
    EXPECT_EQ(Floats(found.begin(), found.end()), rounded<Result>(expected)) << rows[0];
    EXPECT_EQ(info.to_host(), std::vector<std::int32_t>(rows.size()));
  }
};
TYPED_TEST_SUITE(HalfArithmetic, Halves, HalfNames);

TYPED_TEST(HalfArithmetic, UpdatesRoundOnceAndTakeFloatCoefficients) {
  using T = TypeParam;
  constexpr Index n = 5003;
  constexpr float alpha = 1 + 0x1p-12F;  // Neither type holds it.
  const Floats x = small_numbers(this->rng, 2 * n);
  const Vector<T> all_x = this->upload(x);
  for (const Index stride : {1, -2}) {
    const Index first = stride == 1 ? 1 : 2 * n - 1;
    const VectorView<const T> from = all_x.view().slice(first, n, stride);
    Floats y(n);
    Vector<T> to(this->queue, n, NAN);
    const auto expect = [&](float of_x, float of_y) {
      for (Index i = 0; i < n; ++i) y[i] = T(of_x * x[first + i * stride] + of_y * y[i]);
      EXPECT_EQ(floats_of(to), y) << of_x << ' ' << of_y;
    };
    blas::axpby(this->queue, 1, from, 0, to);
    expect(1, 0);
    blas::axpy(this->queue, -alpha, from, to);
    expect(-alpha, 1);
    blas::axpby(this->queue, Scalar<float>(this->queue, 37), from, Scalar<float>(this->queue, 64), to);
    expect(37, 64);
    blas::scal(this->queue, T(3), to);
    expect(0, 3);
  }
}

TYPED_TEST(HalfArithmetic, ArithmeticKeepsEveryValue) {
  using T = TypeParam;
  const std::vector<T> all = all_patterns<T>();
  Vector<T> x(this->queue, all);
  blas::scal(this->queue, -1, x);
  const std::vector<T> negated = x.to_host();
  const bool may_flush = std::is_same_v<T, BFloat16> && this->queue.device().backend == Backend::opencl;
  for (int bits = 0; bits < 0x10000; ++bits) {
    if (may_flush && bits % 0x8000 < 0x80) continue;
    ASSERT_EQ(negated[bits].bits(), std::isnan(static_cast<float>(all[bits])) ? 0x7fff : bits ^ 0x8000);
  }
}

TYPED_TEST(HalfArithmetic, ReductionsSumInFloat) {
  using T = TypeParam;
  for (const Index n : {0, 1, 20011}) {
    Floats x = small_numbers(this->rng, 2 * n + 1);
    x[n / 3 * 2] = -40;
    const Vector<T> all = this->upload(x);
    for (const Index stride : {1, 2}) {
      double products = 0;
      double squares = 0;
      double magnitudes = 0;
      for (Index i = 0; i < n; ++i) {
        products += x[i * stride] * x[i + 1];
        squares += x[i * stride] * x[i * stride];
        magnitudes += std::abs(x[i * stride]);
      }
      const VectorView<const T> view = all.view().slice(0, n, stride);
      float found = NAN;
      blas::dot(this->queue, view, all.view().slice(1, n), found);
      EXPECT_EQ(found, products);
      EXPECT_EQ(norm1(all.slice(0, n, stride)).value(), magnitudes);
      EXPECT_NEAR(norm2(all.slice(0, n, stride)).value(), std::sqrt(squares), 8 * eps<float> * std::sqrt(squares));
      EXPECT_EQ(norm_inf(all.slice(0, n, stride)).value(), n > 0 ? 40 : 0);
      Index position = -2;
      blas::iamax(this->queue, view, position);
      EXPECT_EQ(position, n > 0 ? n / 3 * 2 / stride : -1);
    }
  }
  for (const T size : {std::numeric_limits<T>::min(), T(std::numeric_limits<T>::max() / 4)}) {
    EXPECT_NEAR(norm2(Vector<T>(this->queue, 9, size)).value() / size, 3, 16 * eps<float>);
  }
  const Vector<T> large(this->queue, 4, 1024);
  EXPECT_EQ(dot(large, large).value(), 0x1p22);
}

TYPED_TEST(HalfArithmetic, ExpressionsComputeInFloat) {
  using T = TypeParam;
  Vector<T> x = this->upload({1, 2, 3, 4});
  Vector<T> y = this->upload({5, 6, 7, 8});
  const Vector<float> big(this->queue, 4, 1e6F);
  x = (x * y + big) - big;
  EXPECT_EQ(floats_of(x), (Floats{5, 12, 21, 32}));
  x += y;
  x.range(1, 4) = x.range(0, 3);
  x[0] = -1;
  EXPECT_EQ(floats_of(x), (Floats{-1, 10, 18, 28}));
  EXPECT_EQ(x[2].value(), 18);
  const Vector<float> wide = -x * Scalar<T>(this->queue, 0.5) + big;
  EXPECT_EQ(wide.to_host(), (Floats{1000000.5, 999995, 999991, 999986}));
  y = Matrix<T>(this->queue, 4, 4, 2) * x - y;
  EXPECT_EQ(floats_of(y), (Floats{105, 104, 103, 102}));
  plane_rotation(x, y, 0, 1);
  EXPECT_EQ(floats_of(x), (Floats{105, 104, 103, 102}));
  EXPECT_EQ(floats_of(y), (Floats{1, -10, -18, -28}));
}

TYPED_TEST(HalfArithmetic, ProductsTakeAnyLayout) {
  for (std::size_t a = 0; a < arrangements.size(); ++a) {
    for (std::size_t b = 0; b < arrangements.size(); ++b) {
      this->template expect_product<TypeParam>({19, 27, 21}, a, b, (a + 2 * b) % 5, a == b ? 0 : -2);
    }
    this->template expect_product<float>({9, 7, 33}, a, 4 - a, a, static_cast<float>(a));
  }
}

// Whole tiles and ragged ones of both sizes, and more slabs than there are stages.
TYPED_TEST(HalfArithmetic, ProductsOfSeveralTiles) {
  constexpr std::size_t turn = std::is_same_v<TypeParam, Half> ? 0 : 1;
  this->template expect_product<TypeParam>({64, 70, 270}, turn, turn, 0, 1);
  this->template expect_product<float>({135, 130, 72}, turn, 1 - turn, 1, 0);
  this->template expect_product<TypeParam>({600, 3, 5}, 0, 0, 0, 0);
  if (emulated()) return;
  this->template expect_product<TypeParam>({2100, 2, 2060}, 0, 1, 2, 3);
  this->template expect_product<float>({3, 2100, 2060}, 3, 0, 4, 3);
  this->template expect_product<TypeParam>({4, 5, 20000}, 1, 0, 0, 0);
}

TYPED_TEST(HalfArithmetic, ProductsLeaveUnreadWhatAZeroMultiplies) {
  using T = TypeParam;
  const Queue& on = this->queue;
  for (const Shape shape : {Shape{0, 3, 2}, {3, 0, 2}, {3, 2, 0}}) this->template expect_product<T>(shape, 0, 1, 0, 2);
  const Batch<T> unknown(on, 2, 3, 3, NAN);
  Batch<T> c(on, 2, 3, 3, 2);
  blas::gemm(on, Op::none, Op::none, 0, unknown.matrix(0), unknown.matrix(0), 3, c.matrix(0));
  blas::gemm(on, Op::none, Op::none, Scalar<float>(on, 0), unknown.matrix(0), unknown.matrix(0), 3, c.matrix(1));
  batched::gemm(on, Op::none, Op::none, Scalar<float>(on, 0), unknown, unknown, 0.5, c);
  EXPECT_EQ(floats_of(Vector<T>(on, c.elements())), Floats(18, 3));

  Vector<float> y(on, 3, NAN);
  blas::gemv(on, Op::transpose, 1, c.matrix(0), this->upload({1, 2, 4}), Scalar<float>(on, 0), y);
  EXPECT_EQ(y.to_host(), Floats(3, 21));
}

TYPED_TEST(HalfArithmetic, BatchesOfOneSizeAndOfMany) {
  using Sizes = std::vector<Index>;
  this->template expect_batch<TypeParam>(Sizes(300, 3), Sizes(300, 5), Sizes(300, 4), false);
  this->template expect_batch<float>(Sizes(3, 24), Sizes(3, 17), Sizes(3, 40), false);
  this->template expect_batch<TypeParam>({70, 0, 8, 33, 5}, {9, 4, 66, 16, 5}, {16, 3, 24, 67, 0}, true);
  this->template expect_batch<float>({2, 16, 7}, {9, 1, 12}, {5, 3, 30}, true);
  if (!emulated()) this->template expect_batch<TypeParam>(Sizes(2, 130), Sizes(2, 128), Sizes(2, 140), false);
}

TYPED_TEST(HalfArithmetic, BatchesReportFaultsAndSkipWhatIsNotActive) {
  using T = TypeParam;
  const Queue& on = this->queue;
  for (const std::int32_t order : {4, 20}) {
    const Batch<T> ones(on, 4, order, order, 1);
    Batch<T> c(on, 4, order, order, 7);
    const Vector<std::int32_t> rows(on, {order, order + 1, order, order - 1});
    const Vector<std::int32_t> all_rows(on, 4, order);
    const Vector<std::int32_t> active(on, {1, 1, 0, 1});
    Vector<std::int32_t> info(on, 4, 9);
    batched::gemm(on, Op::none, Op::transpose, 1, ones.view().with_rows(rows), ones, 0, c.view().with_rows(all_rows),
                  info, {.active = active});
    EXPECT_EQ(info.to_host(), (std::vector<std::int32_t>{0, GABBRO_INFO_BAD_SIZE, 9, GABBRO_INFO_MISMATCH}));
    Floats expected(std::size_t{4} * order * order, 7);
    std::fill_n(expected.begin(), order * order, order);
    EXPECT_EQ(floats_of(Vector<T>(on, c.elements())), expected);
  }
}

TYPED_TEST(HalfArithmetic, BatchesByPointer) {
  using T = TypeParam;
  const Queue& on = this->queue;
  if (on.device().backend == Backend::opencl) GTEST_SKIP() << "OpenCL has no pointers";
  for (const Index order : {4, 24}) {
    Batch<T> a(on, 2, order, order, 1);
    blas::fill(on, 3, a.elements().slice(0, order * order));
    Batch<float> c(on, 2, order, order);
    const auto address = [](auto matrix) { return reinterpret_cast<Index>(matrix.data().raw()); };
    const Vector<Index> table(on,
                              {address(a.matrix(1)), address(a.matrix(0)), address(c.matrix(0)), address(c.matrix(1))});
    const auto factors = BatchView<T>::at_pointers(Pointer<T*>(table.data().address()), 2, order, order, order);
    const auto sums =
        BatchView<float>::at_pointers(Pointer<float*>((table.data() + 2).address()), 2, order, order, order);
    Vector<std::int32_t> info(on, 2);
    batched::gemm(on, Op::none, Op::none, 1, factors, factors, 0, sums, info);
    EXPECT_EQ(c.to_host(0), Floats(order * order, order));
    EXPECT_EQ(c.to_host(1), Floats(order * order, 9 * order));
  }
}

// Large enough for cuBLAS. C w is compared with A (B w), for a random w.
TYPED_TEST(HalfArithmetic, LargeProducts) {
  using T = TypeParam;
  const Queue& on = this->queue;
  if (emulated() || (on.device().backend != Backend::cuda && variable("GABBRO_TEST_SLOW") != "1")) {
    GTEST_SKIP() << "this needs a real CUDA card, or GABBRO_TEST_SLOW=1";
  }
  constexpr Shape shape{1032, 1100, 4001};
  for (const Index count : {1, 3}) {
    for (const Op op : {Op::none, Op::transpose}) {
      const Floats a = small_numbers(this->rng, count * shape.rows * shape.terms);
      const Floats b = small_numbers(this->rng, shape.terms * shape.cols);
      const Vector<T> all_a = this->upload(a);
      const Vector<T> all_b = this->upload(b);
      const BatchView<const T> left(all_a.data(), count, shape.rows, shape.terms);
      const BatchView<const T> right({all_b.data(), shape.terms, shape.cols}, count, 0);
      Vector<float> wide(on, count * shape.rows * shape.cols, 1);
      Vector<T> narrow(on, wide.size(), 1);
      const Layout layout = op == Op::none ? Layout::col_major : Layout::row_major;
      const auto multiply = [&]<class U>(Vector<U>& c) {
        batched::gemm(on, op, Op::none, 0x1p-5, op == Op::none ? left : left.transposed(), right, 2,
                      BatchView<U>(c.data(), count, shape.rows, shape.cols, layout));
      };
      multiply(wide);
      multiply(narrow);
      const Floats c = wide.to_host();
      EXPECT_TRUE(floats_of(narrow) == rounded<T>(c));
      const Floats weights = small_numbers(this->rng, shape.cols);
      std::vector<double> bw(shape.terms);
      for (Index k = 0; k < std::ssize(b); ++k) bw[k % shape.terms] += b[k] * weights[k / shape.terms];
      std::vector<double> misses(count * shape.rows);
      for (Index k = 0; k < std::ssize(a); ++k) {
        misses[k / (shape.rows * shape.terms) * shape.rows + k % shape.rows] += a[k] * bw[k / shape.rows % shape.terms];
      }
      for (Index k = 0; k < std::ssize(c); ++k) {
        const Index i = op == Op::none ? k % shape.rows : k / shape.cols % shape.rows;
        const Index j = op == Op::none ? k / shape.rows % shape.cols : k % shape.cols;
        misses[k / (shape.rows * shape.cols) * shape.rows + i] -= 32 * (c[k] - 2.0) * weights[j];
      }
      EXPECT_EQ(misses, std::vector<double>(misses.size()));
    }
  }
}

TYPED_TEST(HalfArithmetic, MisuseIsRefused) {
  using T = TypeParam;
  using Other = std::conditional_t<std::is_same_v<T, Half>, BFloat16, Half>;
  const Queue& on = this->queue;
  Matrix<T> a(on, 3, 2);
  Matrix<T> c(on, 3, 3);
  const auto is_refused = [](const std::string& words, const auto& body) {
    EXPECT_TRUE(refused(Status::invalid_argument, {words}, body));
  };
  is_refused("b is 3 x 2, but must be 2 x 2", [&] { blas::gemm(on, Op::none, Op::none, 1, a, a, 0, c); });
  is_refused("overlap", [&] { blas::gemm(on, Op::none, Op::none, 1, c, c, 0, c); });
  is_refused("y has 2 elements", [&] { blas::axpy(on, 1, c.col(0), a.view().row(0)); });
  is_refused("overlap in part", [&] { blas::axpy(on, 1, c.col(0), c.view().row(0)); });
  is_refused("must hold float", [&] { blas::dot(on, c.col(0), c.col(0), a.col(0).at(0)); });
  is_refused("y holds", [&] {
    const Vector<Other> y(on, 3);
    detail::check(gabbro_dot(on.handle(), a.col(0).c_view(), y.view().c_view(), Scalar<float>(on).view().c_view()));
  });
  Batch<T> results(on, 2, 3, 3);
  is_refused("b has 3 rows, but must have 2", [&] {
    batched::gemm(on, Op::none, Op::none, 1, Batch<T>(on, 2, 3, 2), Batch<T>(on, 2, 3, 3), 0, results);
  });
}

}  // namespace
}  // namespace gabbro::test
