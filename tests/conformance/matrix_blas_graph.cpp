// The matrix routines that use workspace, captured in a CUDA graph.
#include <gtest/gtest.h>

#ifndef GABBRO_TEST_CUDA_DRIVER
TEST(MatrixBlasGraphs, NeedTheToolkit) { GTEST_SKIP() << "built without cuda.h and dlopen"; }
#else

#include "support/cuda_fixture.hpp"

namespace gabbro::test {
namespace {

using MatrixBlasGraphs = OnCuda;

TEST_F(MatrixBlasGraphs, ReplayAsTheCallsWouldOnNewData) {
  constexpr Index order = 70;
  constexpr Index terms = 600;
  const Queue queue = adopt();
  Vector<double> elements(queue, order * terms);
  const MatrixView<double> a(elements.data(), order, terms);
  Matrix<double> gram(queue, order, order);
  Matrix<double> c(queue, order, 16);
  const Vector<std::int32_t> pivots(queue, order, order);
  Scalar<double> size(queue);
  const auto calls = [&] {
    blas::syrk(queue, Triangle::lower, Op::none, 1, a, 0, gram);
    blas::lansy(queue, Norm::one, Triangle::lower, gram, size);
    blas::symm(queue, Side::left, Triangle::lower, size, gram, a.block(0, 0, order, 16), 0, c);
    blas::laswp(queue, Op::none, c, pivots);
    blas::trmv(queue, Triangle::lower, Op::none, Diagonal::stored, gram, c.col(0));
    blas::trsm(queue, Side::left, Triangle::lower, Op::none, Diagonal::stored, 1, gram, c);
  };
  const CapturedGraph graph(stream, calls);
  std::vector<double> before = c.to_host();
  for (int round = 0; round < 2; ++round) {
    elements.assign(whole_numbers(order * terms));
    graph.replay();
    const std::vector<double> replayed = c.to_host();
    EXPECT_NE(replayed, before);
    calls();
    before = c.to_host();
    EXPECT_EQ(replayed, before);
  }
}

}  // namespace
}  // namespace gabbro::test
#endif
