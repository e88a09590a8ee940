// The C++ layer of the matrix routines, their refusals, their memory, and offsets beyond 32 bits.
#include <functional>
#include <numeric>

#include "support/batches.hpp"

namespace gabbro::test {
namespace {

using Number = std::complex<float>;
constexpr Triangle lower = Triangle::lower;
constexpr Diagonal stored = Diagonal::stored;

// On matrices of order 1, where each routine is a formula.
TEST(MatrixBlasInCpp, ReachesEachRoutine) {
  const Queue& queue = shared_queue();
  const Number a(2, 2);
  const Number b(1, -3);
  const Number c(5, 7);
  const Number alpha(0, 1);
  const Matrix<Number> on_a(queue, 1, 1, a);
  const Matrix<Number> on_b(queue, 1, 1, b);
  Matrix<Number> on_c(queue, 1, 1, c);
  const auto x = on_a.col(0);
  const auto y = on_b.col(0);
  const auto z = on_c.col(0);
  const auto taken = [&] {
    const Number value = on_c.to_host().front();
    blas::fill(queue, c, z);
    return value;
  };
  const auto expect_both = [&](Number expected, const std::function<void()>& level2,
                               const std::function<void()>& level3) {
    level2();
    EXPECT_EQ(taken(), expected);
    level3();
    EXPECT_EQ(taken(), expected);
  };
  expect_both(
      alpha * conj(a) * b + 2.0F * c, [&] { blas::gemv(queue, Op::adjoint, alpha, on_a, y, 2, z); },
      [&] { blas::gemm(queue, Op::adjoint, Op::none, alpha, on_a, on_b, Scalar<Number>(queue, 2), on_c); });
  expect_both(
      alpha * a * b + 2.0F * c, [&] { blas::symv(queue, lower, alpha, on_a, y, 2, z); },
      [&] { blas::symm(queue, Side::right, lower, alpha, on_a, on_b, 2, on_c); });
  expect_both(
      alpha * a.real() * b + 2.0F * c, [&] { blas::hemv(queue, lower, alpha, on_a, y, 2, z); },
      [&] { blas::hemm(queue, Side::right, lower, alpha, on_a, on_b, 2, on_c); });
  expect_both(
      conj(a) * c, [&] { blas::trmv(queue, lower, Op::adjoint, stored, on_a, z); },
      [&] { blas::trmm(queue, Side::left, lower, Op::adjoint, stored, 1, on_a, on_c); });
  expect_both(
      {3, 0.5F}, [&] { blas::trsv(queue, lower, Op::none, stored, on_a, z); },
      [&] { blas::trsm(queue, Side::left, lower, Op::none, stored, 1, on_a, on_c); });
  expect_both(
      alpha * a * a + c, [&] { blas::syr(queue, lower, alpha, x, on_c); },
      [&] { blas::syrk(queue, lower, Op::none, alpha, on_a, 1, on_c); });
  expect_both(
      3 * norm(a) + c.real(), [&] { blas::her(queue, lower, 3, x, on_c); },
      [&] { blas::herk(queue, lower, Op::none, Scalar<float>(queue, 3), on_a, 1, on_c); });
  expect_both(
      2.0F * alpha * a * b + c, [&] { blas::syr2(queue, lower, alpha, x, y, on_c); },
      [&] { blas::syr2k(queue, lower, Op::none, alpha, on_a, on_b, 1, on_c); });
  expect_both((2.0F * alpha * a * conj(b) + c).real(), [&] { blas::her2(queue, lower, alpha, x, y, on_c); },
              [&] { blas::her2k(queue, lower, Op::none, Scalar<Number>(queue, alpha), on_a, on_b, 1, on_c); });
  blas::ger(queue, alpha, x, y, on_c);
  EXPECT_EQ(taken(), alpha * a * conj(b) + c);
  blas::geru(queue, alpha, x, y, on_c);
  EXPECT_EQ(taken(), alpha * a * b + c);
  blas::transpose(queue, Op::adjoint, on_a, on_c);
  EXPECT_EQ(taken(), conj(a));
  blas::copy_triangle(queue, lower, on_a, on_c);
  EXPECT_EQ(taken(), a);
  blas::fill_random(queue, Distribution::normal, 1, on_c);
  const Number drawn = taken();
  blas::fill_random(queue, Distribution::normal, 1, z);
  EXPECT_EQ(taken(), drawn);

  const Matrix<Number> wide(queue, 1, 2, {3, 4});
  EXPECT_FLOAT_EQ(matrix_norm(wide, Norm::infinity).value(), 10);
  float size = 0;
  blas::lansy(queue, Norm::one, lower, wide.view().block(0, 0, 1, 1), size);
  EXPECT_FLOAT_EQ(size, 5);
  blas::lanhe(queue, Norm::one, lower, wide.view().block(0, 0, 1, 1), size);
  EXPECT_FLOAT_EQ(size, 3);
  blas::lantr(queue, Norm::infinity, Triangle::upper, Diagonal::unit, wide, size);
  EXPECT_FLOAT_EQ(size, 6);
}

TEST(MatrixBlasRefuses, WhatDoesNotFit) {
  const Queue& queue = shared_queue();
  Matrix<Number> a(queue, 4, 3);
  Matrix<Number> c(queue, 4, 4);
  Vector<Number> x(queue, 4);
  Vector<Number> y(queue, 4);
  const Vector<std::int32_t> pivots(queue, 10, 1);
  float size = 0;
  const auto expect = [](const char* words, const std::function<void()>& call) {
    EXPECT_TRUE(refused(Status::invalid_argument, {words}, [&] { call(); }));
  };
  expect("gemm: b is 4 x 3, but must be 3 x 3 to fit a", [&] { blas::gemm(queue, Op::none, Op::none, 1, a, a, 0, c); });
  expect("gemm: c is 4 x 4, but must be 3 x 4 to fit a",
         [&] { blas::gemm(queue, Op::adjoint, Op::none, 1, a, a, 0, c); });
  expect("gemm: op_b is 7", [&] { blas::gemm(queue, Op::none, static_cast<Op>(7), 1, a, a, 0, c); });
  expect("gemv: x has 4 elements, but must have 3 to fit a", [&] { blas::gemv(queue, Op::none, 1, a, x, 0, y); });
  expect("hemv: a is 4 x 3, but must be 4 x 4 to fit y", [&] { blas::hemv(queue, lower, 1, a, x, 0, y); });
  expect("ger: a is 4 x 3, but must be 4 x 4 to fit y", [&] { blas::ger(queue, 1, x, y, a); });
  expect("syr: a is 4 x 3, but must be square", [&] { blas::syr(queue, lower, 1, x, a); });
  expect("herk: op is the transpose", [&] { blas::herk(queue, lower, Op::transpose, 1, a, 0, c); });
  expect("syr2k: b is 4 x 1, but must be 4 x 3 to fit a",
         [&] { blas::syr2k(queue, lower, Op::none, 1, a, a.view().block(0, 0, 4, 1), 0, c); });
  expect("trsm: a is 4 x 4, but must be 3 x 3 to fit b",
         [&] { blas::trsm(queue, Side::right, lower, Op::none, stored, 1, c, a); });
  expect("transpose: b is 4 x 3, but must be 3 x 4", [&] { blas::transpose(queue, Op::transpose, a, a); });
  expect("laswp: pivots has 10 elements, but a has only 4 rows", [&] { blas::laswp(queue, Op::none, a, pivots); });
  expect("laswp: pivots has a stride of 2", [&] { blas::laswp(queue, Op::none, a, pivots.view().slice(0, 3, 2)); });
  expect("lansy: a is 4 x 3, but must be square", [&] { blas::lansy(queue, Norm::one, lower, a, size); });
  expect("lange: norm is 4", [&] { blas::lange(queue, static_cast<Norm>(4), a, size); });
  expect("fill_random: distribution is 3", [&] { blas::fill_random(queue, static_cast<Distribution>(3), 0, a); });

  const auto block = [&](Index i, Index j) { return c.view().block(i, j, 2, 2); };
  expect("gemm: b and c overlap",
         [&] { blas::gemm(queue, Op::none, Op::none, 1, block(2, 0), block(1, 1), 0, block(0, 2)); });
  expect("trsv: a and x overlap", [&] { blas::trsv(queue, lower, Op::none, stored, c, c.view().row(0)); });
  expect("transpose: a and b overlap", [&] { blas::transpose(queue, Op::transpose, block(0, 0), block(1, 1)); });
  expect("gemv: beta and y overlap", [&] { blas::gemv(queue, Op::none, 1, c, x, y.view().at(2), y); });
  EXPECT_NO_THROW(
      blas::gemm(queue, Op::none, Op::none, c.view().row(0).at(0), block(2, 0), block(0, 2), 1, block(2, 2)));
}

// Workspace only speeds these up.
TEST(MatrixBlasMemory, RoutinesRunWithoutAny) {
  const Queue queue = fresh_queue();
  const Queue& owner = shared_queue();
  constexpr Index terms = 20'000;
  const Matrix<float> ones(owner, 70, terms, 1);
  Matrix<float> c(owner, 14, 14);
  Vector<float> x(owner, 70, 1);
  const Vector<std::int32_t> pivots(owner, 69, 70);
  owner.finish();
  queue.limit_pool(1);

  const auto rows = ones.view().block(0, 0, 14, terms);
  blas::gemm(queue, Op::none, Op::transpose, 1, rows, rows, 0, c);
  blas::gemv(queue, Op::none, 1, rows, ones.view().row(0), 0, c.col(0));
  blas::trmv(queue, lower, Op::none, stored, ones.view().block(0, 0, 70, 70), x);
  blas::laswp(queue, Op::none, MatrixView<float>(x.data(), 70, 1), pivots);
  EXPECT_TRUE(refused(Status::out_of_memory, {"symm"}, [&] {
    blas::symm(queue, Side::left, lower, 1, rows.block(0, 0, 14, 14), rows.block(0, 0, 14, 14), 0, c);
  }));
  queue.finish();
  EXPECT_EQ(c.to_host(), std::vector<float>(196, terms));
  std::vector<float> rotated(70, 70);
  std::iota(rotated.begin() + 1, rotated.end(), 1.0F);
  EXPECT_EQ(x.to_host(), rotated);
}

// Two matrices whose last columns start more than `reach` elements after their first. Only their elements are touched.
void check_far_columns(const Queue& queue, Index reach) {
  constexpr Index n = 150;
  const Index leading = reach / (n - 2) + 2 * n;
  auto memory = Vector<float>::uninitialized(queue, leading * n);
  const MatrixView<float> a(memory.data(), n, n, 1, leading);
  const MatrixView<float> b(memory.data() + n, n, n, 1, leading);
  const auto expect_in_b = [&](const std::function<Index(Index, Index)>& element) {
    const std::vector<float> got = Matrix<float>(queue, b).to_host();
    for (Index at = 0; at < n * n; ++at) ASSERT_EQ(got[at], static_cast<float>(element(at % n, at / n))) << at;
  };
  std::vector<float> columns(n * n);
  for (Index j = 0; j < n; ++j) std::fill_n(columns.begin() + j * n, n, static_cast<float>(j + 1));
  copy(queue, MatrixView<const float>(Pointer<const float>(columns.data()), n, n), a);

  blas::transpose(queue, Op::transpose, a, b);
  expect_in_b([](Index i, Index /*j*/) { return i + 1; });
  blas::trmm(queue, Side::left, lower, Op::none, Diagonal::unit, 1, a, b);
  expect_in_b([](Index i, Index /*j*/) { return i * (i + 1) * (2 * i + 1) / 6 + i + 1; });
  blas::trsm(queue, Side::left, lower, Op::none, Diagonal::unit, 1, a, b);
  expect_in_b([](Index i, Index /*j*/) { return i + 1; });
  blas::gemm(queue, Op::transpose, Op::none, 1, a, a, 0, b);
  expect_in_b([](Index i, Index j) { return n * (i + 1) * (j + 1); });
  blas::laswp(queue, Op::none, b.transposed(), Vector<std::int32_t>(queue, n, n));
  expect_in_b([](Index i, Index j) { return n * (i + 1) * (j == 0 ? n : j); });
  blas::trmm(queue, Side::left, lower, Op::none, stored, 0, a, b);
  blas::gemv(queue, Op::transpose, 1, a, a.col(0), 0, b.row(0));
  blas::gemv(queue, Op::none, 1, a, a.row(0), 0, b.col(n - 1));
  expect_in_b(
      [](Index i, Index j) { return j == n - 1 ? n * (n + 1) * (2 * n + 1) / 6 : n * (j + 1) * (i == 0 ? 1 : 0); });
  for (const auto& [which, expected] : {std::pair(Norm::one, n * n), std::pair(Norm::infinity, n * (n + 1) / 2)}) {
    float size = 0;
    blas::lange(queue, which, a, size);
    EXPECT_EQ(size, static_cast<float>(expected));
  }
}

TEST(HugeInMiniature, FarColumns) { check_far_columns(shared_queue(), 30'011); }

TEST(HugeMatrices, FarColumns) {
  const DeviceInfo device = shared_queue().device();
  if (!on_real_gpu() || device.memory_bytes < 64'000'000'000) {
    GTEST_SKIP() << "it needs a real GPU with 64 GB";
  }
  check_far_columns(fresh_queue(), Index{1} << 31);
}

}  // namespace
}  // namespace gabbro::test
