// A few eigenpairs or singular triplets of an operator. sparse_eigen.h describes each option and member.
#pragma once

#include <gabbro/sparse_eigen.h>

#include <cstdint>
#include <functional>
#include <gabbro/eigen_report.hpp>
#include <gabbro/solve.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace gabbro {

enum class Which : gabbro_which { smallest = GABBRO_WHICH_SMALLEST, largest = GABBRO_WHICH_LARGEST };

enum class EigenMethod : gabbro_eigen_method {
  automatic = GABBRO_EIGEN_METHOD_AUTO,
  lobpcg = GABBRO_EIGEN_METHOD_LOBPCG,
  lanczos = GABBRO_EIGEN_METHOD_LANCZOS,
  dense = GABBRO_EIGEN_METHOD_DENSE,
};

inline const char* name(EigenMethod method) {
  return gabbro_eigen_method_name(static_cast<gabbro_eigen_method>(method));
}

struct SparseEighOptions {
  Which which = Which::smallest;
  EigenMethod method = EigenMethod::automatic;
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  Index extra_vectors = 0;
  Columns start{};
  std::function<Verdict(const Progress&)> monitor{};
  std::uint64_t seed = 0;
  Precond precond = Precond::automatic;
  PrecondOptions precond_options{};
  AnyPreconditioner preconditioner{};
};

struct SparseSvdOptions {
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  Index extra_vectors = 0;
  Columns start{};
  std::function<Verdict(const Progress&)> monitor{};
  std::uint64_t seed = 0;
};

struct [[nodiscard]] SparseEigenReport {
  Outcome outcome = Outcome::not_converged;
  EigenMethod method = EigenMethod::automatic;
  Precond precond = Precond::none;
  Index converged_count = 0;
  Index iterations = 0;
  Index products = 0;
  double residual = 0;
  double norm = 0;
  std::string message;

  [[nodiscard]] bool converged() const { return outcome == Outcome::converged; }
};

namespace detail {

// The members that both kinds of options have. The result points into them.
template <class COptions, class Options>
COptions iteration_options(const Options& options) {
  auto c_options = sized<COptions>();
  c_options.tolerance = options.tolerance;
  c_options.absolute_tolerance = options.absolute_tolerance;
  c_options.max_iterations = options.max_iterations;
  c_options.extra_vectors = options.extra_vectors;
  c_options.start = options.start.c_view();
  c_options.seed = options.seed;
  if (options.monitor) {
    c_options.user = const_cast<Options*>(&options);
    c_options.monitor = [](void* user, Index iteration, double residual) {
      const auto& monitor = static_cast<const Options*>(user)->monitor;
      return run_callback([&] { return monitor({iteration, residual}) == Verdict::cancel ? 1 : 0; });
    };
  }
  return c_options;
}

inline SparseEigenReport from_c(const gabbro_sparse_eigen_report& report) {
  return {.outcome = static_cast<Outcome>(report.outcome),
          .method = static_cast<EigenMethod>(report.method),
          .precond = static_cast<Precond>(report.precond),
          .converged_count = report.converged_count,
          .iterations = report.iterations,
          .products = report.products,
          .residual = report.residual,
          .norm = report.norm,
          .message = report.message};
}

inline SparseEigenReport run_sparse_eigh(const Queue& queue, gabbro_operator* a, const gabbro_vector_view& values,
                                         const gabbro_matrix_view* vectors, const SparseEighOptions& options) {
  const auto nested = to_c(options.precond_options);
  auto c_options = iteration_options<gabbro_sparse_eigh_options>(options);
  c_options.which = static_cast<gabbro_which>(options.which);
  c_options.method = static_cast<gabbro_eigen_method>(options.method);
  c_options.precond = static_cast<gabbro_precond>(options.precond);
  c_options.precond_options = &nested;
  c_options.preconditioner = options.preconditioner.handle();
  auto report = sized<gabbro_sparse_eigen_report>();
  check_callbacks([&] { return gabbro_sparse_eigh(queue.handle(), a, values, vectors, &c_options, &report); });
  return from_c(report);
}

inline SparseEigenReport run_sparse_svd(const Queue& queue, gabbro_operator* a, const gabbro_vector_view& values,
                                        const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                        const SparseSvdOptions& options) {
  const auto c_options = iteration_options<gabbro_sparse_svd_options>(options);
  auto report = sized<gabbro_sparse_eigen_report>();
  check_callbacks([&] { return gabbro_sparse_svd(queue.handle(), a, values, u, v, &c_options, &report); });
  return from_c(report);
}

template <class Result>
Result&& if_converged(const SparseEigenReport& report, Result&& result) {
  if (report.converged()) return std::forward<Result>(result);
  throw SolveFailed(Report{.outcome = report.outcome, .message = report.message, .history = {}});
}

}  // namespace detail

// In place. A is a SparseMatrix or an Operator, and std::nullopt stands for vectors that are not wanted.
template <class A, class T = detail::ValueOf<A>>
  requires std::is_convertible_v<const A&, Operator<T>>
SparseEigenReport sparse_eigh(const Queue& queue, const A& a, std::type_identity_t<VectorView<Real<T>>> values,
                              OptionalMatrixView<std::type_identity_t<T>> vectors,
                              const SparseEighOptions& options = {}) {
  return detail::run_sparse_eigh(queue, Operator<T>(a).handle(), values.c_view(), detail::WantedView(vectors).get(),
                                 options);
}

template <class A, class T = detail::ValueOf<A>>
  requires std::is_convertible_v<const A&, Operator<T>>
SparseEigenReport sparse_svd(const Queue& queue, const A& a, std::type_identity_t<VectorView<Real<T>>> values,
                             OptionalMatrixView<std::type_identity_t<T>> u,
                             OptionalMatrixView<std::type_identity_t<T>> v, const SparseSvdOptions& options = {}) {
  return detail::run_sparse_svd(queue, Operator<T>(a).handle(), values.c_view(), detail::WantedView(u).get(),
                                detail::WantedView(v).get(), options);
}

// A report with the pairs that it describes. Only the best_ accessors do not throw SolveFailed unless it converged.
template <class T>
class [[nodiscard]] SparseEigh : public SparseEigenReport {
 public:
  SparseEigh(SparseEigenReport report, Vector<Real<T>> values, Matrix<T> vectors)
      : SparseEigenReport(std::move(report)), values_(std::move(values)), vectors_(std::move(vectors)) {}

  [[nodiscard]] const Vector<Real<T>>& values() const& { return detail::if_converged(*this, values_); }
  [[nodiscard]] Vector<Real<T>> values() && { return detail::if_converged(*this, std::move(values_)); }
  [[nodiscard]] const Matrix<T>& vectors() const& { return detail::if_converged(*this, vectors_); }
  [[nodiscard]] Matrix<T> vectors() && { return detail::if_converged(*this, std::move(vectors_)); }
  [[nodiscard]] const Vector<Real<T>>& best_values() const& { return values_; }
  [[nodiscard]] Vector<Real<T>> best_values() && { return std::move(values_); }
  [[nodiscard]] const Matrix<T>& best_vectors() const& { return vectors_; }
  [[nodiscard]] Matrix<T> best_vectors() && { return std::move(vectors_); }

 private:
  Vector<Real<T>> values_;
  Matrix<T> vectors_;
};

// A few singular values, with their vectors.
template <class T>
class [[nodiscard]] SparseSvd : public SparseEigenReport {
 public:
  SparseSvd(SparseEigenReport report, Vector<Real<T>> values, Matrix<T> u, Matrix<T> v)
      : SparseEigenReport(std::move(report)), values_(std::move(values)), u_(std::move(u)), v_(std::move(v)) {}

  [[nodiscard]] const Vector<Real<T>>& values() const& { return detail::if_converged(*this, values_); }
  [[nodiscard]] Vector<Real<T>> values() && { return detail::if_converged(*this, std::move(values_)); }
  [[nodiscard]] const Matrix<T>& u() const& { return detail::if_converged(*this, u_); }
  [[nodiscard]] Matrix<T> u() && { return detail::if_converged(*this, std::move(u_)); }
  [[nodiscard]] const Matrix<T>& v() const& { return detail::if_converged(*this, v_); }
  [[nodiscard]] Matrix<T> v() && { return detail::if_converged(*this, std::move(v_)); }
  [[nodiscard]] const Vector<Real<T>>& best_values() const& { return values_; }
  [[nodiscard]] Vector<Real<T>> best_values() && { return std::move(values_); }
  [[nodiscard]] const Matrix<T>& best_u() const& { return u_; }
  [[nodiscard]] Matrix<T> best_u() && { return std::move(u_); }
  [[nodiscard]] const Matrix<T>& best_v() const& { return v_; }
  [[nodiscard]] Matrix<T> best_v() && { return std::move(v_); }

 private:
  Vector<Real<T>> values_;
  Matrix<T> u_;
  Matrix<T> v_;
};

template <class A, class T = detail::ValueOf<A>>
  requires std::is_convertible_v<const A&, Operator<T>>
SparseEigh<T> sparse_eigh(const A& a, Index count, const SparseEighOptions& options = {}) {
  detail::check_count("sparse_eigh", count, a.rows(), a.cols());
  auto values = Vector<Real<T>>::uninitialized(a.queue(), count);
  Matrix<T> vectors(a.queue(), a.rows(), count);
  SparseEigenReport report = sparse_eigh(a.queue(), a, values, vectors.view(), options);
  return {std::move(report), std::move(values), std::move(vectors)};
}

template <class A, class T = detail::ValueOf<A>>
  requires std::is_convertible_v<const A&, Operator<T>>
SparseSvd<T> sparse_svd(const A& a, Index count, const SparseSvdOptions& options = {}) {
  detail::check_count("sparse_svd", count, a.rows(), a.cols());
  auto values = Vector<Real<T>>::uninitialized(a.queue(), count);
  Matrix<T> u(a.queue(), a.rows(), count);
  Matrix<T> v(a.queue(), a.cols(), count);
  SparseEigenReport report = sparse_svd(a.queue(), a, values, u.view(), v.view(), options);
  return {std::move(report), std::move(values), std::move(u), std::move(v)};
}

}  // namespace gabbro
