// Eigenvalues and eigenvectors of any dense square matrix. eig.h describes each option and result.
#pragma once

#include <gabbro/eig.h>

#include <complex>
#include <gabbro/eigen_report.hpp>
#include <gabbro/matrix.hpp>
#include <optional>
#include <utility>

namespace gabbro {

struct EigOptions {
  bool no_balancing = false;
};

namespace detail {

// The type of a matrix's eigenvalues.
template <class A>
using ComplexFor = std::complex<Real<ValueOf<A>>>;

}  // namespace detail

namespace dense {

// Either side may be std::nullopt.
template <ReadableMatrix A>
EigenReport eig(const Queue& queue, const A& a, VectorView<detail::ComplexFor<A>> values,
                OptionalMatrixView<detail::ComplexFor<A>> right, OptionalMatrixView<detail::ComplexFor<A>> left,
                const EigOptions& options = {}) {
  auto given = detail::sized<gabbro_eig_options>();
  given.no_balancing = options.no_balancing ? 1 : 0;
  return detail::with_eigen_report(gabbro_eig, queue.handle(), MatrixView<const detail::ValueOf<A>>(a).c_view(),
                                   values.c_view(), detail::WantedView(right).get(), detail::WantedView(left).get(),
                                   &given);
}

template <ReadableMatrix A>
EigenReport eig(const Queue& queue, const A& a, VectorView<detail::ComplexFor<A>> values,
                MatrixView<detail::ComplexFor<A>> right, const EigOptions& options = {}) {
  return dense::eig(queue, a, values, right, std::nullopt, options);
}

template <ReadableMatrix A>
EigenReport eigvals(const Queue& queue, const A& a, VectorView<detail::ComplexFor<A>> values,
                    const EigOptions& options = {}) {
  return dense::eig(queue, a, values, std::nullopt, std::nullopt, options);
}

}  // namespace dense

// A report together with the values that it describes. The accessors throw SolveFailed unless it converged.
template <class T>
class [[nodiscard]] GeneralValues : public EigenReport {
 public:
  using value_type = std::complex<Real<T>>;

  GeneralValues(const EigenReport& report, Vector<value_type> values)
      : EigenReport(report), values_(std::move(values)) {}

  [[nodiscard]] const Vector<value_type>& values() const& { return detail::if_converged(*this, "eig", values_); }
  [[nodiscard]] Vector<value_type> values() && { return detail::if_converged(*this, "eig", std::move(values_)); }

 private:
  Vector<value_type> values_;
};

// The same with a right vector for each value.
template <class T>
class [[nodiscard]] GeneralEigen : public GeneralValues<T> {
 public:
  using Vectors = Matrix<std::complex<Real<T>>>;

  GeneralEigen(GeneralValues<T> values, Vectors right)
      : GeneralValues<T>(std::move(values)), right_(std::move(right)) {}

  [[nodiscard]] const Vectors& vectors() const& { return detail::if_converged(*this, "eig", right_); }
  [[nodiscard]] Vectors vectors() && { return detail::if_converged(*this, "eig", std::move(right_)); }

 private:
  Vectors right_;
};

// And with a left one.
template <class T>
class [[nodiscard]] TwoSidedEigen : public GeneralEigen<T> {
 public:
  using Vectors = Matrix<std::complex<Real<T>>>;

  TwoSidedEigen(GeneralEigen<T> pairs, Vectors left) : GeneralEigen<T>(std::move(pairs)), left_(std::move(left)) {}

  [[nodiscard]] const Vectors& left_vectors() const& { return detail::if_converged(*this, "eig", left_); }
  [[nodiscard]] Vectors left_vectors() && { return detail::if_converged(*this, "eig", std::move(left_)); }

 private:
  Vectors left_;
};

template <class T>
GeneralValues<T> eigvals(const Matrix<T>& a, const EigOptions& options = {}) {
  auto values = Vector<std::complex<Real<T>>>::uninitialized(a.queue(), a.rows());
  const EigenReport report = dense::eigvals(a.queue(), a, values, options);
  return {report, std::move(values)};
}

namespace detail {

template <class T>
GeneralEigen<T> general_pairs(const Matrix<T>& a, OptionalMatrixView<ComplexFor<Matrix<T>>> left,
                              const EigOptions& options) {
  auto values = Vector<std::complex<Real<T>>>::uninitialized(a.queue(), a.rows());
  auto right = Matrix<std::complex<Real<T>>>::uninitialized(a.queue(), a.rows(), a.cols());
  const EigenReport report = dense::eig(a.queue(), a, values, right.view(), left, options);
  return {{report, std::move(values)}, std::move(right)};
}

}  // namespace detail

template <class T>
GeneralEigen<T> eig(const Matrix<T>& a, const EigOptions& options = {}) {
  return detail::general_pairs(a, std::nullopt, options);
}

template <class T>
TwoSidedEigen<T> eig_two_sided(const Matrix<T>& a, const EigOptions& options = {}) {
  auto left = Matrix<std::complex<Real<T>>>::uninitialized(a.queue(), a.rows(), a.cols());
  GeneralEigen<T> pairs = detail::general_pairs(a, left.view(), options);
  return {std::move(pairs), std::move(left)};
}

}  // namespace gabbro
