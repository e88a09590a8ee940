// The SVD's C++ layer, its refusals and its transfers; and its values beside LAPACK's on real matrices.
#include <gabbro/svd.hpp>

#include "support/environment.hpp"
#include "support/factorizations.hpp"

#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

namespace gabbro::test {
namespace {

using DenseSvdContract = OnDevice<float>;

void expect_elements(const std::vector<float>& got, const std::vector<float>& expected) {
  ASSERT_EQ(got.size(), expected.size());
  for (std::size_t k = 0; k < got.size(); ++k) EXPECT_NEAR(got[k], expected[k], 1e-5) << k;
}

TEST_F(DenseSvdContract, ReturnsObjects) {
  const std::vector<float> elements{0, 2, 0, -4, 0, 0};
  const Matrix<float> a(queue, {Pointer(elements.data()), 3, 2});
  const Svd<float> full = svd(a, SvdShape::full);
  expect_elements(full.values().to_host(), {4, 2});
  EXPECT_NEAR(full.u().to_host()[0] * full.v().to_host()[1], -1, 1e-5);
  EXPECT_EQ(full.u().cols(), 3);
  EXPECT_EQ(svd(a).u().cols(), 2);
  EXPECT_EQ(matrix_rank(a, {.rank_threshold = 0.6}), 1);
  expect_elements(svd_randomized(a, 1, {.passes = 1}).values().to_host(), {4});
  expect_elements(pinv(a).matrix().to_host(), {0, -0.25, 0.5, 0, 0, 0});
  const Polar<float> factors = polar(a);
  expect_elements(factors.u().to_host(), {0, 1, 0, -1, 0, 0});
  expect_elements(factors.h().to_host(), {2, 0, 0, 4});
}

TEST_F(DenseSvdContract, WithholdsAFailedResult) {
  const Matrix<float> a(queue, 2, 2, NAN);
  EXPECT_EQ(svd(a).outcome, Outcome::not_finite);
  EXPECT_TRUE(refused(Status::not_solved, {"svd", "NaN"}, [&] { return svdvals(a).values(); }));
  EXPECT_TRUE(refused(Status::not_solved, {"svd", "NaN"}, [&] { return svd(a).v(); }));
  EXPECT_TRUE(refused(Status::not_solved, {"matrix_rank"}, [&] { return matrix_rank(a); }));
  EXPECT_TRUE(refused(Status::not_solved, {"pinv"}, [&] { return pinv(a).matrix(); }));
  EXPECT_TRUE(refused(Status::not_solved, {"polar"}, [&] { return polar(a).h(); }));
}

TEST_F(DenseSvdContract, RefusesBadArguments) {
  Matrix<float> a(queue, 4, 2);
  Matrix<float> square(queue, 2, 2);
  Vector<float> values(queue, 2);
  constexpr Status invalid = Status::invalid_argument;
  EXPECT_TRUE(refused(invalid, {"values has 4", "4 x 2"}, [&] { return dense::svdvals(queue, a, a.col(0)).outcome; }));
  EXPECT_TRUE(refused(invalid, {"u is 2 x 2", "4 x 2 or 4 x 4"},
                      [&] { return dense::svd(queue, a, values, square, std::nullopt).outcome; }));
  EXPECT_TRUE(refused(invalid, {"overlap"}, [&] { return dense::svd(queue, a, values, a, square).outcome; }));
  EXPECT_TRUE(refused(invalid, {"overlap"}, [&] { return dense::polar(queue, a, a, square).outcome; }));
  EXPECT_TRUE(refused(invalid, {"inverse is 2 x 2", "2 x 4"}, [&] { return dense::pinv(queue, a, square).outcome; }));
  EXPECT_TRUE(refused(invalid, {"rank_threshold"}, [&] { return pinv(a, {.rank_threshold = NAN}).outcome; }));
  EXPECT_TRUE(refused(invalid, {"3 values", "only 2"}, [&] { return svd_randomized(a, 3).outcome; }));
  EXPECT_TRUE(refused(invalid, {"-1 values"}, [&] { return svd_randomized(a, -1).outcome; }));
  EXPECT_TRUE(refused(invalid, {"only 2"}, [&] { return svd_randomized(a, Index{1} << 40).outcome; }));
  EXPECT_TRUE(refused(invalid, {"passes"}, [&] { return svd_randomized(a, 1, {.passes = -1}).outcome; }));
  EXPECT_TRUE(refused(invalid, {"oversampling"}, [&] { return svd_randomized(a, 1, {.oversampling = -1}).outcome; }));
  EXPECT_TRUE(refused(invalid, {"tolerance"}, [&] { return svd_randomized(a, 1, {.tolerance = -1}).outcome; }));
}

TEST_F(DenseSvdContract, TransfersLittleMoreThanTheValues) {
  if (queue.device().backend == Backend::cpu) GTEST_SKIP() << "the CPU transfers nothing";
  const Index n = size_for_device(40, 150, 1000);
  const Queue own = fresh_queue();
  const std::vector<float> elements = random_vector<float>(rng, 2 * n * n);
  const Matrix<float> a(own, {Pointer(elements.data()), 2 * n, n});
  const auto before = own.counters();
  EXPECT_TRUE(svd(a).converged());
  const auto after = own.counters();
  EXPECT_LT(after.uploaded_bytes - before.uploaded_bytes + after.downloaded_bytes - before.downloaded_bytes,
            500 + 32 * n);
}

template <class... Reals>
using Gesvd = void(const char*, const char*, const int*, const int*, void*, const int*, double*, void*, const int*,
                   void*, const int*, void*, const int*, Reals..., int*, std::size_t, std::size_t);

// LAPACK's other driver, which the library never calls.
template <class T>
std::vector<double> values_by_gesvd(void* routine, std::vector<T> a, int m, int n) {
  std::vector<double> values(std::min(m, n));
  const int size = 100 * (m + n);
  std::vector<T> work(size);
  std::vector<double> reals(5 * values.size());
  const int one = 1;
  int info = -1;
  const auto call = [&](auto* gesvd, auto... real_work) {
    gesvd("N", "N", &m, &n, a.data(), &m, values.data(), nullptr, &one, nullptr, &one, work.data(), &size, real_work...,
          &info, 1, 1);
  };
  if constexpr (is_complex<T>) {
    call(reinterpret_cast<Gesvd<double*>*>(routine), reals.data());
  } else {
    call(reinterpret_cast<Gesvd<>*>(routine));
  }
  EXPECT_EQ(info, 0);
  return values;
}

template <class T>
void expect_lapacks_values(const Queue& queue, void* gesvd, const std::string& name) {
  const Matrix<T> a = read_matrix<T>(queue, test_data("matrices/" + name + ".mtx.gz"));
  const auto expected = values_by_gesvd(gesvd, a.to_host(), static_cast<int>(a.rows()), static_cast<int>(a.cols()));
  const std::vector<double> got = svdvals(a).values().to_host();
  double worst = 0;
  for (std::size_t k = 0; k < got.size(); ++k) {
    const double error = std::abs(got[k] - expected[k]);
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
  }
  EXPECT_LT(worst / expected[0], static_cast<double>(std::max(a.rows(), a.cols())) * eps<double>) << name;
}

void* from_openblas([[maybe_unused]] const char* name) {
#if __has_include(<dlfcn.h>)
  void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) return dlsym(library, name);
#endif
  return nullptr;
}

using DenseSvdCorpus = OnDevice<double>;

TEST_F(DenseSvdCorpus, MatchesGesvd) {
  if (test_data("matrices").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  if (emulated()) GTEST_SKIP() << "too slow on the emulator";
  void* const dgesvd = from_openblas("dgesvd_");
  if (dgesvd == nullptr) GTEST_SKIP() << "OpenBLAS, whose gesvd is the reference, cannot be opened";
  std::vector<std::string> reals{"lp_e226"};
  std::vector<std::string> complexes;
  if (on_real_gpu() || queue.device().backend == Backend::cpu) {
    reals.insert(reals.end(), {"illc1033", "west0479"});
    complexes = {"qc324_from_rb"};
  }
  if (!variable("GABBRO_TEST_SLOW").empty()) {
    reals.insert(reals.end(),
                 {"1138_bus", "Si2", "Trefethen_2000", "adder_dcop_32", "bcsstk14", "bcsstm27", "hangGlider_2",
                  "jpwh_991", "lp_ship04l", "msc01050", "nos7", "orsirr_1", "plsk1919", "reorientation_1", "well1850"});
    complexes.insert(complexes.end(), {"dwg961a_from_rb", "mhd1280a_from_rb", "mhd1280b", "young1c"});
  }
  for (const std::string& name : reals) expect_lapacks_values<double>(queue, dgesvd, name);
  for (const std::string& name : complexes) expect_lapacks_values<Wide>(queue, from_openblas("zgesvd_"), name);
}

}  // namespace
}  // namespace gabbro::test
