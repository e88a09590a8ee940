// Small linear systems for the solver tests, with an independent residual.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "support/fixture.hpp"

namespace gabbro::test {

// Neumaier's sum, of exact products.
class LongSum {
 public:
  void add(long double term) {
    const long double next = sum_ + term;
    lost_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
    sum_ = next;
  }
  void add_product(double a, double b) {
    const double rounded = std::fma(a, b, 0.0);
    add(rounded);
    add(std::fma(a, b, -rounded));
  }
  [[nodiscard]] long double total() const { return sum_ + lost_; }

 private:
  long double sum_ = 0;
  long double lost_ = 0;
};

template <class T>
struct System {
  Index n = 0;
  std::vector<Index> rows{};
  std::vector<Index> cols{};
  std::vector<T> values{};

  void add(Index row, Index col, T value) {
    rows.push_back(row);
    cols.push_back(col);
    values.push_back(value);
  }

  [[nodiscard]] SparseMatrix<T> on(const Queue& queue, const SparseOptions& options = {}) const {
    return SparseMatrix<T>::from_triplets(queue, n, n, rows, cols, values, options);
  }

  // |b - A x| / |b|, to some 128 bits. Duplicate entries must sum without rounding.
  [[nodiscard]] double residual(const std::vector<T>& x, const std::vector<T>& b) const {
    std::vector<LongSum> re(b.size());
    std::vector<LongSum> im(b.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::complex<double> a = values[k];
      const std::complex<double> factor = x[cols[k]];
      re[rows[k]].add_product(a.real(), factor.real());
      if (!is_complex<T>) continue;
      re[rows[k]].add_product(-a.imag(), factor.imag());
      im[rows[k]].add_product(a.real(), factor.imag());
      im[rows[k]].add_product(a.imag(), factor.real());
    }
    long double r_norm = 0;
    long double b_norm = 0;
    for (std::size_t i = 0; i < b.size(); ++i) {
      re[i].add(-std::real(b[i]));
      im[i].add(-std::imag(b[i]));
      r_norm = std::hypot(r_norm, std::hypot(re[i].total(), im[i].total()));
      b_norm = std::hypot(b_norm, std::abs(exact(b[i])));
    }
    return static_cast<double>(r_norm / b_norm);
  }
};

template <class T>
System<T> dense_system(std::initializer_list<std::initializer_list<double>> rows) {
  System<T> system{.n = std::ssize(rows)};
  Index i = 0;
  for (const auto& row : rows) {
    Index j = 0;
    for (const double value : row) {
      if (value != 0) system.add(i, j, number<T>(value));
      ++j;
    }
    ++i;
  }
  return system;
}

// Each row has random entries at these distances on both sides, and a diagonal that outweighs them by a tenth or more.
template <class T>
System<T> dominant_system(std::mt19937_64& rng, Index n, const std::vector<Index>& distances, bool hermitian) {
  System<T> system{.n = n};
  std::vector<double> weights(n, 0.1);
  for (Index i = 0; i < n; ++i) {
    for (const Index distance : distances) {
      if (i + distance >= n) continue;
      const T above = random_number<T>(rng);
      const T below = hermitian ? number<T>(std::real(above), -std::imag(above)) : random_number<T>(rng);
      system.add(i, i + distance, above);
      system.add(i + distance, i, below);
      weights[i] += std::abs(above);
      weights[i + distance] += std::abs(below);
    }
  }
  for (Index i = 0; i < n; ++i) {
    system.add(i, i, number<T>(weights[i] * (1.6 + random_number<double>(rng) / 2), hermitian ? 0 : 0.3));
  }
  return system;
}

// The second difference, whose condition number is about 0.4 n^2.
template <class T>
System<T> laplacian(Index n, double shift = 0) {
  System<T> system{.n = n};
  for (Index i = 0; i < n; ++i) {
    system.add(i, i, number<T>(2 + shift));
    if (i > 0) system.add(i, i - 1, number<T>(-1));
    if (i + 1 < n) system.add(i, i + 1, number<T>(-1));
  }
  return system;
}

template <class T>
bool all_finite(const std::vector<T>& values) {
  return std::ranges::all_of(values, [](T v) { return std::isfinite(std::real(v)) && std::isfinite(std::imag(v)); });
}

template <class T>
inline constexpr double default_tolerance = sizeof(Real<T>) == 8 ? 1e-8 : 1e-5;

// Those with kernels of their own, persistent ones included.
inline constexpr std::array fused_methods{Method::cg, Method::bicgstab, Method::gmres};

inline constexpr std::array all_methods{
    Method::cg,  Method::bicgstab, Method::gmres, Method::fgmres, Method::minres, Method::idr,       Method::bicg,
    Method::cgs, Method::qmr,      Method::tfqmr, Method::lsqr,   Method::lsmr,   Method::refinement};

// All of them; but where kernels are slow to compile or to run, only in the narrowest and the widest type.
template <class T>
std::span<const Method> swept_methods() {
  const bool slow = emulated() || shared_queue().device().backend == Backend::opencl;
  if (slow && sizeof(T) == 8) return fused_methods;
  return all_methods;
}

inline bool needs_hermitian(Method method) { return method == Method::cg || method == Method::minres; }

// Passes if x is finite, the report gives its true residual, and it says "converged" exactly when that is met.
template <class T>
testing::AssertionResult truthful(const Report& report, const System<T>& system, const std::vector<T>& x,
                                  const std::vector<T>& b, double tolerance = default_tolerance<T>) {
  const double actual = system.residual(x, b);
  const auto size = [](const std::vector<T>& v) {
    return std::accumulate(v.begin(), v.end(), 0.0,
                           [](double most, T next) { return std::max<double>(most, std::abs(next)); });
  };
  const double twice_the_precision = 100 * eps<T> * eps<T> * size(system.values) * size(x) / size(b);
  const bool agrees = std::abs(report.residual - actual) <= 1e-2 * actual + twice_the_precision;
  if (all_finite(x) && agrees && report.converged() == (actual <= tolerance)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the true residual is " << actual << ", but: " << report.message;
}

template <class T>
testing::AssertionResult solves(const Solution<T>& solution, const System<T>& system, const std::vector<T>& b,
                                double tolerance = default_tolerance<T>) {
  if (!solution.converged()) return testing::AssertionFailure() << solution.message;
  return truthful(solution, system, solution.x().to_host(), b, tolerance);
}

}  // namespace gabbro::test
