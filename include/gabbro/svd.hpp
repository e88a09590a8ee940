// The singular value decomposition of a dense matrix, and what follows from it. svd.h describes each option and result.
#pragma once

#include <gabbro/svd.h>

#include <algorithm>
#include <cstdint>
#include <gabbro/eigen_report.hpp>
#include <gabbro/matrix.hpp>
#include <optional>
#include <utility>

namespace gabbro {

struct SvdOptions {
  double rank_threshold = 0;
};

struct RandomizedSvdOptions {
  Index oversampling = 0;
  Index passes = 0;
  double tolerance = 0;
  std::uint64_t seed = 0;
};

namespace detail {

inline gabbro_svd_options to_c(const SvdOptions& options) {
  auto given = sized<gabbro_svd_options>();
  given.rank_threshold = options.rank_threshold;
  return given;
}

inline gabbro_svd_randomized_options to_c(const RandomizedSvdOptions& options) {
  auto given = sized<gabbro_svd_randomized_options>();
  given.oversampling = options.oversampling;
  given.passes = options.passes;
  given.tolerance = options.tolerance;
  given.seed = options.seed;
  return given;
}

}  // namespace detail

namespace dense {

template <ReadableMatrix A, class T = detail::ValueOf<A>>
EigenReport svd(const Queue& queue, const A& a, VectorView<Real<detail::ValueOf<A>>> values,
                OptionalMatrixView<detail::ValueOf<A>> u, OptionalMatrixView<detail::ValueOf<A>> v,
                const SvdOptions& options = {}) {
  const gabbro_svd_options given = detail::to_c(options);
  return detail::with_eigen_report(gabbro_svd, queue.handle(), MatrixView<const T>(a).c_view(), values.c_view(),
                                   detail::WantedView(u).get(), detail::WantedView(v).get(), &given);
}

template <ReadableMatrix A>
EigenReport svdvals(const Queue& queue, const A& a, VectorView<Real<detail::ValueOf<A>>> values,
                    const SvdOptions& options = {}) {
  return svd(queue, a, values, std::nullopt, std::nullopt, options);
}

template <ReadableMatrix A, class T = detail::ValueOf<A>>
EigenReport svd_randomized(const Queue& queue, const A& a, VectorView<Real<detail::ValueOf<A>>> values,
                           OptionalMatrixView<detail::ValueOf<A>> u, OptionalMatrixView<detail::ValueOf<A>> v,
                           const RandomizedSvdOptions& options = {}) {
  const gabbro_svd_randomized_options given = detail::to_c(options);
  return detail::with_eigen_report(gabbro_svd_randomized, queue.handle(), MatrixView<const T>(a).c_view(),
                                   values.c_view(), detail::WantedView(u).get(), detail::WantedView(v).get(), &given);
}

template <ReadableMatrix A, class T = detail::ValueOf<A>>
EigenReport pinv(const Queue& queue, const A& a, MatrixView<detail::ValueOf<A>> inverse,
                 const SvdOptions& options = {}) {
  const gabbro_svd_options given = detail::to_c(options);
  return detail::with_eigen_report(gabbro_pinv, queue.handle(), MatrixView<const T>(a).c_view(), inverse.c_view(),
                                   &given);
}

template <ReadableMatrix A, class T = detail::ValueOf<A>>
EigenReport polar(const Queue& queue, const A& a, OptionalMatrixView<detail::ValueOf<A>> u,
                  OptionalMatrixView<detail::ValueOf<A>> h) {
  return detail::with_eigen_report(gabbro_polar, queue.handle(), MatrixView<const T>(a).c_view(),
                                   detail::WantedView(u).get(), detail::WantedView(h).get());
}

}  // namespace dense

// Each of these is a report together with its results. The accessors throw SolveFailed unless it converged.
template <class T>
class [[nodiscard]] SingularValues : public EigenReport {
 public:
  SingularValues(const EigenReport& report, Vector<Real<T>> values) : EigenReport(report), values_(std::move(values)) {}

  [[nodiscard]] const Vector<Real<T>>& values() const& { return detail::if_converged(*this, "svd", values_); }
  [[nodiscard]] Vector<Real<T>> values() && { return detail::if_converged(*this, "svd", std::move(values_)); }

 private:
  Vector<Real<T>> values_;
};

// A = U S V^H
template <class T>
class [[nodiscard]] Svd : public SingularValues<T> {
 public:
  Svd(SingularValues<T> values, Matrix<T> u, Matrix<T> v)
      : SingularValues<T>(std::move(values)), u_(std::move(u)), v_(std::move(v)) {}

  [[nodiscard]] const Matrix<T>& u() const& { return detail::if_converged(*this, "svd", u_); }
  [[nodiscard]] Matrix<T> u() && { return detail::if_converged(*this, "svd", std::move(u_)); }
  [[nodiscard]] const Matrix<T>& v() const& { return detail::if_converged(*this, "svd", v_); }
  [[nodiscard]] Matrix<T> v() && { return detail::if_converged(*this, "svd", std::move(v_)); }

 private:
  Matrix<T> u_;
  Matrix<T> v_;
};

// Moore and Penrose's inverse.
template <class T>
class [[nodiscard]] PseudoInverse : public EigenReport {
 public:
  PseudoInverse(const EigenReport& report, Matrix<T> matrix) : EigenReport(report), matrix_(std::move(matrix)) {}

  [[nodiscard]] const Matrix<T>& matrix() const& { return detail::if_converged(*this, "pinv", matrix_); }
  [[nodiscard]] Matrix<T> matrix() && { return detail::if_converged(*this, "pinv", std::move(matrix_)); }

 private:
  Matrix<T> matrix_;
};

// A = U H
template <class T>
class [[nodiscard]] Polar : public EigenReport {
 public:
  Polar(const EigenReport& report, Matrix<T> u, Matrix<T> h)
      : EigenReport(report), u_(std::move(u)), h_(std::move(h)) {}

  [[nodiscard]] const Matrix<T>& u() const& { return detail::if_converged(*this, "polar", u_); }
  [[nodiscard]] Matrix<T> u() && { return detail::if_converged(*this, "polar", std::move(u_)); }
  [[nodiscard]] const Matrix<T>& h() const& { return detail::if_converged(*this, "polar", h_); }
  [[nodiscard]] Matrix<T> h() && { return detail::if_converged(*this, "polar", std::move(h_)); }

 private:
  Matrix<T> u_;
  Matrix<T> h_;
};

enum class SvdShape : unsigned char { thin, full };

template <class T>
SingularValues<T> svdvals(const Matrix<T>& a, const SvdOptions& options = {}) {
  auto values = Vector<Real<T>>::uninitialized(a.queue(), (std::min)(a.rows(), a.cols()));
  const EigenReport report = dense::svdvals(a.queue(), a, values, options);
  return {report, std::move(values)};
}

template <class T>
Svd<T> svd(const Matrix<T>& a, SvdShape shape = SvdShape::thin, const SvdOptions& options = {}) {
  const Index count = (std::min)(a.rows(), a.cols());
  auto values = Vector<Real<T>>::uninitialized(a.queue(), count);
  auto u = Matrix<T>::uninitialized(a.queue(), a.rows(), shape == SvdShape::full ? a.rows() : count);
  auto v = Matrix<T>::uninitialized(a.queue(), a.cols(), shape == SvdShape::full ? a.cols() : count);
  const EigenReport report = dense::svd(a.queue(), a, values, u.view(), v.view(), options);
  return {{report, std::move(values)}, std::move(u), std::move(v)};
}

template <class T>
Svd<T> svd_randomized(const Matrix<T>& a, Index count, const RandomizedSvdOptions& options = {}) {
  detail::check_count("svd_randomized", count, a.rows(), a.cols());
  auto values = Vector<Real<T>>::uninitialized(a.queue(), count);
  auto u = Matrix<T>::uninitialized(a.queue(), a.rows(), count);
  auto v = Matrix<T>::uninitialized(a.queue(), a.cols(), count);
  const EigenReport report = dense::svd_randomized(a.queue(), a, values, u.view(), v.view(), options);
  return {{report, std::move(values)}, std::move(u), std::move(v)};
}

// Throws SolveFailed if the values cannot be found.
template <class T>
[[nodiscard]] Index matrix_rank(const Matrix<T>& a, const SvdOptions& options = {}) {
  const SingularValues<T> found = svdvals(a, options);
  return detail::if_converged(found, "matrix_rank", found.rank);
}

template <class T>
PseudoInverse<T> pinv(const Matrix<T>& a, const SvdOptions& options = {}) {
  auto inverse = Matrix<T>::uninitialized(a.queue(), a.cols(), a.rows());
  const EigenReport report = dense::pinv(a.queue(), a, inverse, options);
  return {report, std::move(inverse)};
}

template <class T>
Polar<T> polar(const Matrix<T>& a) {
  auto u = Matrix<T>::uninitialized(a.queue(), a.rows(), a.cols());
  auto h = Matrix<T>::uninitialized(a.queue(), a.cols(), a.cols());
  const EigenReport report = dense::polar(a.queue(), a, u.view(), h.view());
  return {report, std::move(u), std::move(h)};
}

}  // namespace gabbro
