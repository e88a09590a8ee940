// The nonsymmetric eigenvalues of real matrices, beside LAPACK's.
#include <algorithm>
#include <gabbro/eig.hpp>

#include "support/environment.hpp"
#include "support/matrices.hpp"

#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

namespace gabbro::test {
namespace {

void* lapack_routine([[maybe_unused]] const char* name) {
#if __has_include(<dlfcn.h>)
  void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) return dlsym(library, name);
#endif
  return nullptr;
}

template <class... Arguments>
void call_lapack(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(lapack_routine(name))(arguments...);
}

template <class T>
std::vector<Wide> lapack_values(std::vector<T> a, int n) {
  const int size = 200 * n;
  const std::size_t flag_length = 1;
  std::vector<T> work(size);
  std::vector<double> reals(2 * Index{n});
  std::vector<Wide> values(n);
  int info = 0;
  if constexpr (is_complex<T>) {
    call_lapack("zgeev_", "N", "N", &n, a.data(), &n, values.data(), a.data(), &n, a.data(), &n, work.data(), &size,
                reals.data(), &info, flag_length, flag_length);
  } else {
    call_lapack("dgeev_", "N", "N", &n, a.data(), &n, reals.data(), &reals[n], a.data(), &n, a.data(), &n, work.data(),
                &size, &info, flag_length, flag_length);
    for (int k = 0; k < n; ++k) values[k] = {reals[k], reals[n + k]};
  }
  EXPECT_EQ(info, 0);
  return values;
}

template <class T>
Dense on_host(const Matrix<T>& a) {
  Dense copy(a.rows(), a.cols());
  std::ranges::copy(a.to_host(), copy.values.begin());
  return copy;
}

// Each value takes the nearest of LAPACK's that is left, the best conditioned first. A backward error moves a value by
// at most its size over |u^H v|.
void expect_near(const std::vector<Wide>& values, const Dense& left, const Dense& right, double error,
                 std::vector<Wide> references) {
  std::vector<std::pair<double, Index>> cosines;
  for (Index j = 0; j < right.cols; ++j) {
    const Dense product = apply(Op::adjoint, left.block(0, j, left.rows, 1)) * right.block(0, j, right.rows, 1);
    cosines.emplace_back(std::abs(product(0, 0)), j);
  }
  std::ranges::sort(cosines, std::greater{});
  for (const auto& [cosine, j] : cosines) {
    const Wide value = values[j];
    const auto nearest = std::ranges::min_element(references, {}, [&](Wide other) { return std::norm(other - value); });
    ASSERT_LE(std::abs(*nearest - value) * cosine, error) << value << " beside " << *nearest;
    references.erase(nearest);
  }
}

class DenseEigGeneralCorpus : public OnDevice<double> {
 protected:
  template <class T>
  void check(const std::string& name) {
    SCOPED_TRACE(name);
    const Matrix<T> a = read_matrix<T>(queue, test_data("matrices/" + name + ".mtx.gz"));
    const Index n = a.rows();
    const auto found = eig_two_sided(a);
    const std::vector<Wide> values = found.values().to_host();
    const Dense given = on_host(a);
    const Dense right = on_host(found.vectors());
    const Dense left = on_host(found.left_vectors());
    const double error = 50 * static_cast<double>(n) * eps<double> * norm1(given);
    expect_near(values, left, right, error, lapack_values(a.to_host(), static_cast<int>(n)));

    // The residual of a random sum of the vectors.
    Dense weights(n, 1);
    weights.values = random_vector<Wide>(rng, n);
    Dense stretched = weights;
    for (Index k = 0; k < n; ++k) stretched(k, 0) *= values[k];
    EXPECT_LE(norm1(given * (right * weights) - right * stretched), error * std::sqrt(n));
    for (Index k = 0; k < n; ++k) stretched(k, 0) = weights(k, 0) * std::conj(values[k]);
    EXPECT_LE(norm1(apply(Op::adjoint, given) * (left * weights) - left * stretched), error * std::sqrt(n));
  }
};

TEST_F(DenseEigGeneralCorpus, MatchesGeev) {
  if (lapack_routine("dgeev_") == nullptr) GTEST_SKIP() << "OpenBLAS, whose geev is the reference, cannot be opened";
  if (test_data("matrices").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  if (emulated()) GTEST_SKIP() << "too slow on the emulator";
  check<double>("west0479");
  if (queue.device().backend == Backend::cpu || on_real_gpu()) check<Wide>("qc324_from_rb");
  if (variable("GABBRO_TEST_SLOW").empty()) return;
  for (const char* name : {"jpwh_991", "orsirr_1", "adder_dcop_32", "plsk1919"}) check<double>(name);
  for (const char* name : {"young1c", "dwg961a_from_rb", "mhd1280a_from_rb"}) check<Wide>(name);
}

}  // namespace
}  // namespace gabbro::test
