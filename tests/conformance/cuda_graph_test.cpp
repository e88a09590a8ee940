// Calls that are captured in a CUDA graph, and replayed on new data.
#include <gtest/gtest.h>

#ifndef GABBRO_TEST_CUDA_DRIVER
TEST(CudaGraphs, NeedTheToolkit) { GTEST_SKIP() << "built without cuda.h and dlopen"; }
#else

#include <algorithm>
#include <numeric>

#include "support/cuda_fixture.hpp"

namespace gabbro::test {
namespace {

using CudaGraphs = OnCuda;

constexpr Index n = 20000;

// Vectors of the sizes that workspace has. A replay that used memory which the pool had handed on would spoil one.
class Bystanders {
 public:
  explicit Bystanders(const Queue& queue) {
    for (Index size = 1; size <= 2 * n; size += size / 4 + 1) vectors_.emplace_back(queue, size, mark);
  }

  [[nodiscard]] bool unharmed() const {
    return std::ranges::all_of(vectors_, [](const Vector<double>& vector) {
      return std::ranges::count(vector.to_host(), mark) == vector.size();
    });
  }

 private:
  static constexpr double mark = 0.125;
  std::vector<Vector<double> > vectors_;
};

TEST_F(CudaGraphs, Level1CallsReplayOnNewDataAfterOtherAllocations) {
  for (const bool warm : {false, true}) {
    SCOPED_TRACE(warm ? "warm" : "the first calls on the queue");
    const Queue queue = adopt();
    Vector<double> x(queue, whole_numbers(n));
    Vector<double> y(queue, whole_numbers(n));
    Scalar<double> product(queue);
    const auto step = [&] {
      blas::axpy(queue, 2.0, x, y);
      blas::dot(queue, x, y, product);
    };
    if (warm) step();
    const std::vector<double> before = y.to_host();
    const CapturedGraph graph(stream, step);
    EXPECT_EQ(y.to_host(), before) << "capturing runs nothing";

    for (int round = 0; round < 2; ++round) {
      const Bystanders bystanders(queue);
      const std::vector<double> new_x = whole_numbers(n);
      std::vector<double> new_y = whole_numbers(n);
      x.assign(new_x);
      y.assign(new_y);
      graph.replay();
      for (Index i = 0; i < n; ++i) new_y[i] += 2 * new_x[i];
      EXPECT_EQ(y.to_host(), new_y);
      EXPECT_EQ(product.value(), std::inner_product(new_x.begin(), new_x.end(), new_y.begin(), 0.0));
      EXPECT_TRUE(bystanders.unharmed());
      queue.trim_pool();
    }
  }
}

TEST_F(CudaGraphs, AGraphKeepsItsWorkspaceWhenTheQueueIsGone) {
  const Queue owner = adopt();
  const Vector<double> x(owner, n, 3.0);
  Scalar<double> product(owner);
  const CapturedGraph graph(stream, [&] { blas::dot(adopt(), x, x, product); });

  const Bystanders bystanders(owner);
  graph.replay();
  EXPECT_EQ(product.value(), 9.0 * n);
  EXPECT_TRUE(bystanders.unharmed());
}

TEST_F(CudaGraphs, AnotherQueueMayAllocateWaitAndFreeDuringACapture) {
  const Queue queue = adopt();
  Vector<double> x(queue, n, 3.0);
  queue.finish();
  const CapturedGraph graph(stream, [&] {
    blas::scal(queue, 2.0, x);
    const Vector<double> other(fresh_queue(), n, 2.0);
    EXPECT_EQ(dot(other, other).value(), 4.0 * n);
  });
  graph.replay();
  EXPECT_EQ(std::ranges::count(x.to_host(), 6.0), n);
}

TEST_F(CudaGraphs, ACallThatWouldWaitIsRefusedAndTheCaptureGoesOn) {
  const Queue queue = adopt();
  Vector<double> x(queue, n, 3.0);
  const CapturedGraph graph(stream, [&] {
    EXPECT_TRUE(refused(Status::invalid_argument, {"captured"}, [&] { static_cast<void>(x.to_host()); }));
    EXPECT_TRUE(refused(Status::invalid_argument, {"captured"}, [&] { queue.finish(); }));
    blas::scal(queue, 2.0, x);
  });
  graph.replay();
  graph.replay();
  EXPECT_EQ(std::ranges::count(x.to_host(), 12.0), n);
}

TEST_F(CudaGraphs, AnUpdateAndProductsReplayOnNewValues) {
  // A band whose diagonal comes twice, in no sorted order.
  constexpr int order = 3000;
  std::vector<int> rows;
  std::vector<int> cols;
  for (const int offset : {0, 7, -1, 1, 0}) {
    for (int row = std::max(0, -offset); row < std::min(order, order - offset); ++row) {
      rows.push_back(row);
      cols.push_back(row + offset);
    }
  }
  const Index entries = std::ssize(rows);

  for (const Storage storage : {Storage::csr, Storage::sliced, Storage::sliced_deltas, Storage::sliced_diagonals}) {
    SCOPED_TRACE(testing::Message() << "storage " << static_cast<int>(storage));
    const Queue queue = adopt();
    Vector<double> values(queue, whole_numbers(entries));
    auto a = SparseMatrix<double>::from_triplets(queue, order, order, rows, cols, values, {.storage = storage});
    a.plan();
    a.plan(Op::transpose);
    Vector<double> x(queue, order);
    Vector<double> y(queue, order);
    Vector<double> z(queue, order);
    const CapturedGraph graph(stream, [&] {
      a.update(values);
      multiply(a, x, y);
      multiply(a, x, z, Op::transpose);
    });

    const Bystanders bystanders(queue);
    for (int round = 0; round < 2; ++round) {
      const std::vector<double> new_values = whole_numbers(entries);
      const std::vector<double> new_x = whole_numbers(order);
      values.assign(new_values);
      x.assign(new_x);
      graph.replay();

      std::vector<double> product(order);
      std::vector<double> transposed(order);
      for (Index k = 0; k < entries; ++k) {
        product[rows[k]] += new_values[k] * new_x[cols[k]];
        transposed[cols[k]] += new_values[k] * new_x[rows[k]];
      }
      EXPECT_EQ(y.to_host(), product);
      EXPECT_EQ(z.to_host(), transposed);
    }
    EXPECT_TRUE(bystanders.unharmed());
  }
}

TEST_F(CudaGraphs, ASolverNoticesEveryReplayedUpdate) {
  const Queue queue = adopt();
  const int places[] = {0, 1};
  Vector<double> values(queue, {1, 1});
  auto a = SparseMatrix<double>::from_triplets(queue, 2, 2, places, places, values);
  Solver solver(a);
  const CapturedGraph graph(stream, [&] { a.update(values); });
  for (const double entry : {std::nan(""), 2.0, 8.0}) {
    values.assign(std::vector{1.0, entry});
    graph.replay();
    std::vector<double> x(2);
    const Report report = solver.solve(std::vector{1.0, 1.0}, x);
    EXPECT_EQ(report.converged(), !std::isnan(entry));
    EXPECT_EQ(report.iterations, std::isnan(entry) ? 0 : 1);
  }
}

TEST_F(CudaGraphs, ACapturedCallTakesItsWorkspaceOnce) {
  const Queue queue = adopt();
  if (std::getenv("GABBRO_POOL") != nullptr) GTEST_SKIP() << "the pool may be off";
  Matrix<double> a(queue, 3000, 2000, 1);
  Vector<double> tau(queue, a.cols());
  const Index before = queue.pool_usage().driver_allocations;
  const CapturedGraph graph(stream, [&] { dense::geqrf(queue, a, tau); });
  // Dozens of its products are split along their inner dimension, and each of those takes workspace.
  EXPECT_LT(queue.pool_usage().driver_allocations - before, 12);
}

}  // namespace
}  // namespace gabbro::test

#endif
