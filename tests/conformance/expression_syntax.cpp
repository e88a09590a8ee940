// Expressions as a C++ program writes them. expression_values.cpp checks the arithmetic itself.
#include <functional>
#include <gabbro/expression.hpp>
#include <gabbro/print.hpp>
#include <sstream>

#include "support/fixture.hpp"
#ifdef GABBRO_TEST_CUDA_DRIVER
#include "support/cuda_fixture.hpp"
#endif

namespace gabbro::test {
namespace {

using Floats = std::vector<float>;
using Complex = std::complex<float>;
using Complexes = std::vector<Complex>;

static_assert(std::is_assignable_v<Vector<Complex>&, Expression<float>>);
static_assert(!std::is_assignable_v<Vector<float>&, Expression<Complex>>);
static_assert(!std::is_assignable_v<Vector<float>&, Expression<double>>);
static_assert(WritableVector<Slice<float>> && ReadableVector<Slice<const float>> &&
              !WritableVector<Slice<const float>>);

template <class T>
using ExpressionOfType = OnDevice<T>;
TYPED_TEST_SUITE(ExpressionOfType, Scalars, ScalarNames);

TYPED_TEST(ExpressionOfType, IsOneKernelWithNoTemporaryAndNoWait) {
  using T = TypeParam;
  const Queue queue = fresh_queue();
  Vector<T> x(queue, 3, number<T>(5, 1));
  const Vector<T> y(queue, 3, number<T>(2, 4));
  const Scalar<T> b(queue, T(3));
  const QueueCounters before = queue.counters();
  const Index peak = queue.pool_usage().peak_bytes;
  x = y / 0.5 + b * (x - b * y);
  EXPECT_EQ(queue.counters().launches, before.launches + 1);
  EXPECT_EQ(queue.counters().waits, before.waits);
  EXPECT_EQ(queue.pool_usage().peak_bytes, peak);
  EXPECT_EQ(x.to_host(), std::vector<T>(3, number<T>(1, -25)));
}

TYPED_TEST(ExpressionOfType, MultipliesByDenseAndSparseMatrices) {
  using T = TypeParam;
  using Values = std::vector<T>;
  const Values entries{1, 0, number<T>(2, 1), 3};
  const Matrix<T> dense(this->queue, {Pointer(entries.data()), 2, 2});
  const auto sparse =
      SparseMatrix<T>::from_triplets(this->queue, 2, 2, std::vector{0, 1, 0, 1}, std::vector{0, 0, 1, 1}, entries);
  Vector<T> x(this->queue, Values{1, 2});
  Vector y = dense * x;
  EXPECT_EQ(y.to_host(), (Values{number<T>(5, 2), 6}));
  y = x - sparse * x + dense * (x + x);
  EXPECT_EQ(y.to_host(), (Values{number<T>(6, 2), 8}));
  x = product(Op::adjoint, sparse, x);
  EXPECT_EQ(x.to_host(), (Values{1, number<T>(8, -1)}));
}

using Expressions = OnDevice<float>;

TEST_F(Expressions, AProductNeedsNoTemporaryUnlessItsResultIsRead) {
  const Queue own = fresh_queue();
  const Matrix<float> a(own, 2, 2, 1);
  const Vector<float> x(own, {1, 2});
  Vector<float> y(own, 2);
  const Index peak = own.pool_usage().peak_bytes;
  y = x - a * x;
  EXPECT_EQ(own.pool_usage().peak_bytes, peak);
  y += a * (a.view().transposed() * y);
  EXPECT_EQ(y.to_host(), (Floats{-8, -7}));
  y = a * (a * x);
  EXPECT_EQ(y.to_host(), (Floats{6, 6}));
}

TEST_F(Expressions, ScalarArithmeticDoesNotWaitAndKeepsItsValue) {
  const Vector<float> x(queue, {3, -4});
  const Index waits = queue.counters().waits;
  Scalar rho = dot(x, x);
  const auto ratio = (rho + 5) / -norm1(x / 2 - 0.5 * x + x) * 7;
  rho = 2 * sqrt(rho);
  rho -= norm_inf(x);
  rho *= norm2(x.range(0, 1));
  EXPECT_EQ(queue.counters().waits, waits);
  EXPECT_FLOAT_EQ(ratio.value(), -30);
  EXPECT_FLOAT_EQ(rho.value(), 18);
}

TEST_F(Expressions, RealAndComplexMix) {
  Vector<Complex> z(queue, Complexes{{3, 4}, {0, -12}});
  const Vector<float> x(queue, {1, 2});
  EXPECT_FLOAT_EQ(norm1(z).value(), 17);
  EXPECT_FLOAT_EQ(norm_inf(z).value(), 12);
  EXPECT_EQ(dot(z, x).value(), Complex(3, 20));
  EXPECT_EQ(Vector<float>(real(z) + imag(conj(z))).to_host(), (Floats{-1, 12}));
  z = (z + x * std::complex(0.0, 1.0)) * norm1(x);
  EXPECT_EQ(z.to_host(), (Complexes{{9, 15}, {0, -30}}));
  z = x + 1;
  EXPECT_EQ(z.to_host(), (Complexes{2, 3}));
}

TEST_F(Expressions, SlicesAndElementsStandOnBothSides) {
  Vector<float> x(queue, {1, 2, 3, 4, 5});
  x.range(1, 5) = x.range(0, 4);
  EXPECT_EQ(x.to_host(), (Floats{1, 1, 2, 3, 4}));
  x.slice(0, 3, 2) += 10 * x.slice(4, 3, -1);
  EXPECT_EQ(x.to_host(), (Floats{41, 1, 32, 3, 24}));
  x -= x[1];
  x.range(3, 5) = 7;
  x[1] = x[0] + 1;
  x[2] = x[4];
  x[4] = norm_inf(x);
  EXPECT_EQ(x.to_host(), (Floats{40, 41, 7, 7, 41}));

  Matrix<float> a(queue, 2, 2);
  Slice(queue, a.view().row(1)) = Vector(x.range(0, 2));
  a(0, 1) = 5;
  EXPECT_EQ(a.to_host(), (Floats{0, 40, 5, 41}));

  Vector<int> counts(queue, {1, 2});
  counts[0] = counts[1];
  EXPECT_EQ(counts[0], 2);
}

TEST_F(Expressions, RotateAndSwap) {
  Vector<float> x(queue, {1, 2});
  Vector<float> y(queue, {3, 4});
  plane_rotation(x, y, 0, Scalar<float>(queue, 1));
  swap_elements(x.range(0, 1), y.range(1, 2));
  EXPECT_EQ(x.to_host(), (Floats{-2, 4}));
  EXPECT_EQ(y.to_host(), (Floats{-1, 3}));
}

TEST_F(Expressions, KeepTheirOperandsAliveAndReadThemLate) {
  Vector<float> x(queue, {1, 2});
  const auto e = Matrix<float>(queue, 2, 2, 1) * Vector<float>(queue, {3, 4}) + norm1(x) * x +
                 Vector<float>(queue, {5, 6, 7}).range(1, 3);
  const std::vector<Vector<float>> in_freed_memory(8, Vector<float>(queue, 3, -99));
  x *= 2;
  EXPECT_EQ(e.to_host(), (Floats{19, 26}));
}

TEST_F(Expressions, MismatchesAreNamed) {
  Vector<float> x(queue, 2);
  const Vector<float> longer(queue, 3);
  const Vector<float> other(Queue("cpu", {.threads = 1}), 2);
  const auto refuses = [](std::initializer_list<std::string> words, const std::function<void()>& body) {
    return refused(Status::invalid_argument, words, [&] { body(); });
  };
  EXPECT_TRUE(refuses({"2 and 3 elements"}, [&] { x += longer; }));
  EXPECT_TRUE(refuses({"3 elements", "result has 2"}, [&] { x = -longer; }));
  EXPECT_TRUE(refuses({"two queues", "cpu", queue.device().id}, [&] { x += other; }));
  EXPECT_TRUE(refuses({"two queues"}, [&] { x = -other; }));
  EXPECT_TRUE(refuses({"two queues"}, [&] { static_cast<void>(dot(-x, other)); }));
  EXPECT_TRUE(refuses({"within 2"}, [&] { x[2] = 0; }));
  EXPECT_TRUE(refuses({"within 2"}, [&] { x.range(1, 3) = 0; }));
  EXPECT_TRUE(refuses({"row", "within 2"}, [&] { Matrix<float>(queue, 2, 2)(2, 0) = 0; }));
}

TEST_F(Expressions, Print) {
  const Vector<float> x(queue, {1, 2.5});
  const auto sparse = SparseMatrix<float>::from_triplets(queue, 3, 2, std::vector{0, 2}, std::vector{1, 0}, x);
  std::ostringstream out;
  out << x << ' ' << 2 * x << ' ' << x[1] << ' ' << norm1(x) << ' ' << x.range(0, 0) << '\n'
      << Vector<int>(queue, 100, 7) << '\n'
      << Matrix<float>(queue, 2, 2, 3) << '\n'
      << sparse;
  EXPECT_EQ(out.str(),
            "[1, 2.5] [2, 5] 2.5 3.5 []\n[7, 7, 7, 7, 7, (90 more), 7, 7, 7, 7, 7]\n[[3, 3],\n [3, 3]]\n"
            "3 x 2\n[(0, 1): 1,\n (2, 0): 2.5]");
}

#ifdef GABBRO_TEST_CUDA_DRIVER
using ExpressionGraphs = OnCuda;

TEST_F(ExpressionGraphs, CarryVectorsAndScalarsFromReplayToReplay) {
  const Queue queue = adopt();
  Vector<float> x(queue, {1, 2, 3});
  Scalar<float> count(queue);
  const CapturedGraph graph(stream, [&] {
    count = count + 1;
    x = x.slice(2, 3, -1) * count;
  });
  for (int round = 0; round < 3; ++round) graph.replay();
  EXPECT_EQ(x.to_host(), (Floats{18, 12, 6}));
}
#else
TEST(ExpressionGraphs, NeedTheToolkit) { GTEST_SKIP() << "built without cuda.h and dlopen"; }
#endif

}  // namespace
}  // namespace gabbro::test
