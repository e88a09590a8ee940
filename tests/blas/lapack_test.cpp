// The system's LAPACK must give the factors and the status of the built-in routines.
#include "dense/cpu/lapack.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

#include "blas/samples.hpp"
#include "blas/vendor/system_blas.hpp"
#include "dense/cholesky/cholesky.hpp"
#include "dense/lu/lu.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl {
namespace {

using Z = Complex<double>;
constexpr Index n = 150;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

class Lapack : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const vendor::FoundBlas& found = vendor::find_blas(queue->named_blas());
    if (!found.routines) GTEST_SKIP() << found.survey.fault;
    if (found.survey.named && vendor::linked_function("dgemm") != nullptr) GTEST_SKIP() << "another BLAS is linked";
    ASSERT_TRUE(found.routines->has_lapack()) << found.survey.description;
  }

  // Without ties between pivots.
  Sample<Z> general(Index rows, Index cols, Order order) {
    Sample<Z> a(*queue, rows, cols, order);
    for (Index k = 0; k < rows * cols; ++k) a(k % rows, k / rows).x += std::sin(static_cast<double>(k * k));
    a.upload(*queue);
    return a;
  }

  Sample<Z> definite(Order order) {
    Sample<Z> a(*queue, n, n, order);
    for (Index k = 0; k < n; ++k) a(k, k) = {5 * n, nan};
    a.upload(*queue);
    return a;
  }

  [[nodiscard]] i32 info() const { return *status.data().raw(); }

  std::unique_ptr<Queue> queue = queue_with(GetParam());
  std::unique_ptr<Queue> builtin = queue_with("builtin");
  Array<i32> status{*queue, 1};
  Array<i32> pivots{*queue, n};
};
INSTANTIATE_TEST_SUITE_P(Each, Lapack, testing::Values("auto", "libopenblas64.so.0"));

TEST_P(Lapack, LuAndQrAreTheBuiltInOnes) {
  const auto pivots_now = [&] { return std::vector(pivots.data().raw(), pivots.data().raw() + n); };
  for (const Order order : {Order::columns, Order::rows, Order::scattered}) {
    const Sample<Z> a =
        general(order == Order::rows ? n : n + 20, n + 10 * static_cast<Index>(order == Order::rows), order);
    ASSERT_TRUE(dense::getrf_by_lapack(*queue, a.view(), pivots.data(), status.data()));
    EXPECT_EQ(info(), 0);
    const auto lu = a.download(*queue);
    const auto chosen = pivots_now();
    a.upload(*queue);
    dense::getrf(*builtin, a.view(), pivots.data(), status.data());
    EXPECT_EQ(chosen, pivots_now());
    EXPECT_EQ(count_differences(lu, a.download(*queue), 1e-10), 0);

    const Sample<Z> tau(*queue, n, 1);
    a.upload(*queue);
    ASSERT_TRUE(dense::geqrf_by_lapack(*queue, a.view(), tau.view().data()));
    const auto qr = a.download(*queue);
    const auto taus = tau.download(*queue);
    a.upload(*queue);
    dense::geqrf(*builtin, a.view(), tau.view().data());
    EXPECT_EQ(count_differences(qr, a.download(*queue), 1e-10), 0);
    EXPECT_EQ(count_differences(taus, tau.download(*queue), 1e-10), 0);
  }
}

TEST_P(Lapack, LuNeedsLittleOfTheCallersStack) {
#ifdef _WIN32
  GTEST_SKIP() << "it needs POSIX threads";
#else
  constexpr Index order = 800;
  queue = queue_with(GetParam(), 2);
  const Sample<Z> a = general(order, order, Order::columns);
  const Array<i32> many_pivots(*queue, order);
  bool taken = false;
  std::function<void()> factor = [&] {
    taken = dense::getrf_by_lapack(*queue, a.view(), many_pivots.data(), status.data());
  };
  const auto run = [](void* job) -> void* {
    (*static_cast<std::function<void()>*>(job))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::size_t{1} << 20), 0);
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &factor), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_TRUE(taken);
  EXPECT_EQ(info(), 0);
#endif
}

TEST_P(Lapack, LuNamesTheFirstZeroPivot) {
  Sample<Z> a = general(n, n, Order::columns);
  for (Index i = 0; i < n; ++i) a(i, 70) = a(i, 120) = {};
  a.upload(*queue);
  ASSERT_TRUE(dense::getrf_by_lapack(*queue, a.view(), pivots.data(), status.data()));
  EXPECT_EQ(info(), 71);
}

TEST_P(Lapack, ExtremeEntriesAreLeftToTheBuiltInRoutines) {
  for (const double extreme : {nan, std::numeric_limits<double>::infinity(), 1e300, 1e-310}) {
    Sample<Z> a = general(n, n, Order::rows);
    a(n - 1, n - 1).y = extreme;
    a.upload(*queue);
    const Sample<Z> tau(*queue, n, 1);
    EXPECT_FALSE(dense::getrf_by_lapack(*queue, a.view(), pivots.data(), status.data())) << extreme;
    EXPECT_FALSE(dense::geqrf_by_lapack(*queue, a.view(), tau.view().data())) << extreme;
  }
}

TEST_P(Lapack, CholeskyIsTheBuiltInOneAndNamesTheMinorThatFails) {
  for (const Order order : {Order::columns, Order::rows}) {
    Sample<Z> a = definite(order);
    ASSERT_TRUE(dense::potrf_by_lapack(*queue, a.view(), status.data()));
    EXPECT_EQ(info(), 0);
    const auto factor = a.download(*queue);
    a.upload(*queue);
    dense::potrf_lower(*builtin, a.view(), status.data());
    EXPECT_EQ(count_differences(factor, a.download(*queue), 1e-13), 0);

    for (const double spoiler : {1e6, nan, std::numeric_limits<double>::infinity()}) {
      a(100, 30).x = spoiler;
      a.upload(*queue);
      ASSERT_TRUE(dense::potrf_by_lapack(*queue, a.view(), status.data()));
      EXPECT_EQ(info(), 101) << spoiler;
      EXPECT_FALSE(a.view().diagonal().at(100).data().raw()->x > 0);
    }
  }
}

}  // namespace
}  // namespace gabbro::impl
