// What level-1 routines refuse, and what they cost.
#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using Level1 = OnDevice<float>;

template <class Body>
testing::AssertionResult misuse(std::initializer_list<std::string> words, Body body) {
  return refused(Status::invalid_argument, words, body);
}

TEST_F(Level1, RefusesMismatchedSizes) {
  Vector<float> x(queue, 3, 1);
  Vector<float> y(queue, 4, 2);
  float result = 7;
  EXPECT_TRUE(misuse({"axpy", "y has 4", "3"}, [&] { blas::axpy(queue, 1, x, y); }));
  EXPECT_TRUE(misuse({"axpby", "y has 4", "3"}, [&] { blas::axpby(queue, 1, x, 1, y); }));
  EXPECT_TRUE(misuse({"swap", "y has 4", "3"}, [&] { blas::swap(queue, x, y); }));
  EXPECT_TRUE(misuse({"rot", "y has 4", "3"}, [&] { blas::rot(queue, x, y, 0, 1); }));
  EXPECT_TRUE(misuse({"dot", "y has 4", "3"}, [&] { blas::dot(queue, x, y, result); }));
  EXPECT_TRUE(misuse({"dotu", "y has 4", "3"}, [&] { blas::dotu(queue, x, y, result); }));
  EXPECT_EQ(y.to_host(), std::vector<float>(4, 2));
  EXPECT_EQ(result, 7);
}

TEST_F(Level1, RefusesMismatchedTypes) {
  Vector<float> reals(queue, 3);
  Vector<std::complex<float>> complexes(queue, 3);
  Vector<std::int32_t> integers(queue, 3);
  Scalar<float> real(queue);
  const auto x = reals.view().c_view();
  const auto z = complexes.view().c_view();
  const auto one = real.view().c_view();
  gabbro_queue* const on = queue.handle();
  EXPECT_TRUE(misuse({": y", "complex float"}, [&] { detail::check(gabbro_axpy(on, one, x, z)); }));
  EXPECT_TRUE(misuse({"alpha", "complex float"}, [&] { detail::check(gabbro_scal(on, one, z)); }));
  EXPECT_TRUE(misuse({"value", "complex float"}, [&] { detail::check(gabbro_fill(on, one, z)); }));
  EXPECT_TRUE(misuse({"result", "complex float"}, [&] { detail::check(gabbro_dot(on, z, z, one)); }));
  EXPECT_TRUE(misuse({"result", "int64"}, [&] { detail::check(gabbro_iamax(on, x, one)); }));
  EXPECT_TRUE(misuse({": x", "int32"}, [&] { blas::scal(queue, 2, integers); }));
  EXPECT_TRUE(misuse({"queue is null"}, [&] { detail::check(gabbro_nrm2(nullptr, x, one)); }));
  EXPECT_TRUE(misuse({"result"}, [&] { blas::nrm2(queue, reals, ScalarView<float>()); }));
}

TEST_F(Level1, RefusesOutputsThatOverlap) {
  Vector<float> storage(queue, {1, 2, 3, 4});
  const auto all = storage.view();
  EXPECT_TRUE(misuse({"overlap"}, [&] { blas::axpy(queue, 1, all.slice(0, 3), all.slice(1, 3)); }));
  EXPECT_TRUE(misuse({"overlap"}, [&] { blas::swap(queue, all, all.slice(3, 4, -1)); }));
  EXPECT_TRUE(misuse({"overlap"}, [&] { blas::rot(queue, all, all, 0, 1); }));
  EXPECT_TRUE(misuse({"alpha lies within x"}, [&] { blas::scal(queue, all.at(1), all); }));
  EXPECT_TRUE(misuse({"beta lies within y"}, [&] { blas::axpby(queue, 1, all, all.at(3), all); }));
  EXPECT_TRUE(misuse({"scal", "stride"}, [&] { blas::scal(queue, 2, VectorView<float>(all.data(), 3, 0)); }));
  EXPECT_EQ(storage.to_host(), (std::vector<float>{1, 2, 3, 4}));
}

TEST_F(Level1, TakesHostMemoryOnlyOnTheCpu) {
  std::vector<float> x{1, 2};
  if (queue.device().backend == Backend::cpu) {
    blas::scal(queue, 3, x);
    EXPECT_EQ(x, (std::vector<float>{3, 6}));
  } else {
    EXPECT_TRUE(misuse({": x", "host"}, [&] { blas::scal(queue, 3, x); }));
  }
}

TEST_F(Level1, NeitherWaitsNorAllocatesOnceWarm) {
  const Queue own = caching_queue();
  Vector<float> x(own, 20'000, 1);
  Vector<float> y(own, 20'000, 2);
  Scalar<float> total(own);
  Scalar<Index> position(own);
  const auto everything = [&] {
    blas::fill(own, 1, x);
    blas::dot(own, x, y, total);
    blas::dotu(own, x, y, total);
    blas::asum(own, x, total);
    blas::iamax(own, x, position);
    blas::axpy(own, norm2(x), x, y);
    blas::axpby(own, 1, x, total, y);
    blas::scal(own, dot(x, x), y);
    blas::rot(own, x, y, 0, 1);
    blas::swap(own, x, y);
    copy(own, x.view().slice(0, 100, 2), y.view().slice(0, 100));
  };
  everything();
  const QueueCounters before = own.counters();
  const Index allocations = own.pool_usage().driver_allocations;
  everything();
  EXPECT_EQ(own.counters().waits, before.waits);
  EXPECT_EQ(own.counters().uploads, before.uploads);
  EXPECT_EQ(own.counters().downloads, before.downloads);
  EXPECT_EQ(own.pool_usage().driver_allocations, allocations);
}

TEST_F(Level1, GetsANormToTheHostWithOneLaunchAndOneDownload) {
  if (!queue.device().fp64) GTEST_SKIP() << "the device has no double precision";
  const Queue own = fresh_queue();
  const Vector<double> x(own, 40'000, 1);
  const QueueCounters before = own.counters();
  double norm = 0;
  blas::nrm2(own, x, norm);
  EXPECT_EQ(norm, 200);
  EXPECT_EQ(own.counters().launches - before.launches, 1);
  EXPECT_LE(own.counters().downloads - before.downloads, 1);
  EXPECT_LE(own.counters().waits - before.waits, 1);
}

}  // namespace
}  // namespace gabbro::test
