// For testing the sparse eigenvalue and singular value routines, with the element type as a value.
#pragma once

#include <gabbro/sparse_eigen.hpp>
#include <numbers>

#include "support/sparse_factors.hpp"

namespace gabbro::test {

using OperatorHandle = detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release>;

// A matrix with its eigenvalues, ascending, or its singular values, descending.
struct Known : Sparse {
  Index width = 0;
  std::vector<double> spectrum{};

  [[nodiscard]] double norm() const { return std::max(std::abs(spectrum.front()), std::abs(spectrum.back())); }

  [[nodiscard]] Dense times(const Dense& x, Op op = Op::none) const {
    Dense y(op == Op::none ? n : width, x.cols);
    for (Index j = 0; j < x.cols; ++j) {
      for (std::size_t k = 0; k < values.size(); ++k) {
        if (op == Op::none) y(rows[k], j) += values[k] * x(cols[k], j);
        if (op == Op::adjoint) y(cols[k], j) += std::conj(values[k]) * x(rows[k], j);
      }
    }
    return y;
  }

  [[nodiscard]] Known scaled(double factor) const {
    Known a = *this;
    for (Wide& value : a.values) value *= factor;
    for (double& value : a.spectrum) value *= factor;
    if (factor < 0) std::ranges::reverse(a.spectrum);
    return a;
  }
};

// Of the Laplacian on a grid of these sizes, ascending.
inline std::vector<double> grid_spectrum(const std::vector<Index>& sizes, bool free_boundary = false) {
  std::vector<double> sums{0};
  for (const Index size : sizes) {
    const double step = std::numbers::pi / static_cast<double>(2 * (free_boundary ? size : size + 1));
    std::vector<double> next;
    for (Index k = 0; k < size; ++k) {
      const double root = 2 * std::sin(step * static_cast<double>(free_boundary ? k : k + 1));
      for (const double sum : sums) next.push_back(sum + root * root);
    }
    sums = next;
  }
  std::ranges::sort(sums);
  return sums;
}

struct Found : SparseEigenReport {
  Dense values;
  Dense u;  // For eigenpairs, the same as v.
  Dense v;
};

class OnSparseSpectra : public OnSparseFactors {
 protected:
  void SetUp() override {
    OnSparseFactors::SetUp();
    if (!IsSkipped() && queue.device().backend == Backend::opencl && spared()) GTEST_SKIP() << "two types do here";
  }

  [[nodiscard]] bool single() const { return kind.eps > 1e-10; }

  // A power of i in a complex kind, which turns rows and columns without any rounding.
  [[nodiscard]] Wide phase(Index k) const {
    const std::array<Wide, 4> turns{Wide(1), Wide(0, 1), Wide(-1), Wide(0, -1)};
    return turned ? turns.at(k % 4) : 1;
  }

  // The Laplacian on a grid, plus a multiple of the identity.
  [[nodiscard]] Known grid(const std::vector<Index>& sizes, double shift = 0, bool free_boundary = false) const {
    Known a;
    a.spectrum = grid_spectrum(sizes, free_boundary);
    for (double& value : a.spectrum) value += shift;
    a.n = a.width = std::ssize(a.spectrum);
    for (Index i = 0; i < a.n; ++i) {
      double diagonal = shift;
      Index stride = 1;
      for (const Index size : sizes) {
        for (const Index direction : {-1, 1}) {
          const Index place = i / stride % size + direction;
          const bool inside = place >= 0 && place < size;
          const Index j = i + direction * stride;
          if (inside) a.add(i, j, -phase(i) * std::conj(phase(j)));
          diagonal += inside || !free_boundary ? 1 : 0;
        }
        stride *= size;
      }
      a.add(i, i, diagonal);
    }
    return a;
  }

  static Known diagonal(const std::vector<double>& entries) {
    Known a;
    a.n = a.width = std::ssize(entries);
    for (Index i = 0; i < a.n; ++i) a.add(i, i, entries[i]);
    a.spectrum = entries;
    std::ranges::sort(a.spectrum);
    return a;
  }

  [[nodiscard]] OperatorHandle operator_of(const Known& a) const {
    SparseHandle matrix;
    detail::check(gabbro_sparse_from_triplets(queue.handle(), a.n, a.width, VectorView<const Index>(a.rows).c_view(),
                                              VectorView<const Index>(a.cols).c_view(),
                                              place(a.column_of_values()).c_vector(), nullptr, matrix.out()));
    OperatorHandle handle;
    detail::check(gabbro_operator_from_sparse(matrix.get(), handle.out()));
    return handle;
  }

  [[nodiscard]] StoredMatrix room_for_values(Index count) const {
    return {queue, kind_of(single() ? GABBRO_FLOAT : GABBRO_DOUBLE), Dense(count, 1), MatrixStorage::strided};
  }

  Found eigenpairs(const Known& a, Index count, const SparseEighOptions& options = {}) {
    const StoredMatrix values = room_for_values(count);
    const StoredMatrix vectors = place(Dense(a.n, count), nth_storage(calls_++));
    const auto report =
        detail::run_sparse_eigh(queue, operator_of(a).get(), values.c_vector(), &vectors.c_view(), options);
    return {report, values.download(), vectors.download(), vectors.download()};
  }

  Found triplets(const Known& a, Index count, const SparseSvdOptions& options = {}) {
    const StoredMatrix values = room_for_values(count);
    const StoredMatrix u = place(Dense(a.n, count), nth_storage(calls_++));
    const StoredMatrix v = place(Dense(a.width, count), nth_storage(calls_++));
    const auto report =
        detail::run_sparse_svd(queue, operator_of(a).get(), values.c_vector(), &u.c_view(), &v.c_view(), options);
    return {report, values.download(), u.download(), v.download()};
  }

  // Of each pair, the larger of its two sides'.
  static std::vector<double> residuals(const Known& a, const Found& found) {
    const Dense av = a.times(found.v);
    const Dense ahu = a.times(found.u, Op::adjoint);
    std::vector<double> all;
    for (Index j = 0; j < found.v.cols; ++j) {
      double left = 0;
      double right = 0;
      for (Index i = 0; i < a.n; ++i) left = std::hypot(left, std::abs(av(i, j) - found.values(j, 0) * found.u(i, j)));
      for (Index i = 0; i < a.width; ++i)
        right = std::hypot(right, std::abs(ahu(i, j) - found.values(j, 0) * found.v(i, j)));
      all.push_back(std::max(left, right));
    }
    return all;
  }

  // Passes if it converged to the spectrum's values from `first` on, on orthonormal vectors, and tells its residual.
  [[nodiscard]] testing::AssertionResult is_right(const Known& a, const Found& found, Index first = 0) const {
    if (!found.converged() || found.converged_count != found.v.cols)
      return testing::AssertionFailure() << found.message;
    const std::vector<double> actual = residuals(a, found);
    const double noise = 2 * kind.eps * a.norm();  // Of the library's own residual.
    for (Index j = 0; j < found.v.cols; ++j) {
      const double expected = a.spectrum[first + j];
      const double bound = std::max((single() ? 1e-5 : 1e-8) * std::abs(expected), 25 * noise) + noise;
      if (std::abs(found.values(j, 0) - expected) <= bound && actual[j] <= bound) continue;
      return testing::AssertionFailure() << "value " << j << " is " << found.values(j, 0).real() << " for " << expected
                                         << ", with the residual " << actual[j] << ". " << found.message;
    }
    if (!(std::abs(found.residual - std::ranges::max(actual)) <= noise))
      return testing::AssertionFailure() << "the residual is " << std::ranges::max(actual) << ". " << found.message;
    for (const Dense* side : {&found.u, &found.v}) {
      const double loss = norm1(apply(Op::adjoint, *side) * *side - identity(side->cols));
      if (!(loss <= 50 * kind.eps)) return testing::AssertionFailure() << "orthogonality is off by " << loss;
    }
    return testing::AssertionSuccess();
  }

  bool turned = kind.complex;

 private:
  Index calls_ = 0;
};

}  // namespace gabbro::test
