// Eigenvalues and eigenvectors of a dense symmetric or Hermitian matrix. eigh.h describes each option and result.
#pragma once

#include <gabbro/eigh.h>

#include <algorithm>
#include <gabbro/eigen_report.hpp>
#include <gabbro/matrix.hpp>
#include <gabbro/modes.hpp>
#include <utility>

namespace gabbro {

enum class EigenRange : gabbro_eigen_range {
  all = GABBRO_RANGE_ALL,
  by_position = GABBRO_RANGE_BY_POSITION,
  by_value = GABBRO_RANGE_BY_VALUE,
};

enum class PencilForm : gabbro_pencil_form {
  a_b = GABBRO_PENCIL_A_B,
  ab = GABBRO_PENCIL_AB,
  ba = GABBRO_PENCIL_BA,
};

struct EighOptions {
  Triangle triangle = Triangle::lower;
  EigenRange range = EigenRange::all;
  Index first = 0;
  Index count = 0;
  double low = 0;
  double high = 0;
};

namespace detail {

// B is null for the standard problem, and the form is then not read.
inline EigenReport call_eigh(const Queue& queue, PencilForm form, const gabbro_matrix_view& a,
                             const gabbro_matrix_view* b, const gabbro_vector_view& values,
                             const gabbro_matrix_view* vectors, const EighOptions& options) {
  auto given = sized<gabbro_eigh_options>();
  given.triangle = static_cast<gabbro_triangle>(options.triangle);
  given.range = static_cast<gabbro_eigen_range>(options.range);
  given.first = options.first;
  given.count = options.count;
  given.low = options.low;
  given.high = options.high;
  if (b == nullptr) return with_eigen_report(gabbro_eigh, queue.handle(), a, values, vectors, &given);
  return with_eigen_report(gabbro_eigh_generalized, queue.handle(), static_cast<gabbro_pencil_form>(form), a, *b,
                           values, vectors, &given);
}

template <class A>
gabbro_matrix_view read_matrix_view(const A& a) {
  return MatrixView<const ValueOf<A>>(a).c_view();
}

}  // namespace detail

namespace dense {

template <ReadableMatrix A>
EigenReport eigvalsh(const Queue& queue, const A& a, VectorView<Real<detail::ValueOf<A>>> values,
                     const EighOptions& options = {}) {
  return detail::call_eigh(queue, PencilForm::a_b, detail::read_matrix_view(a), nullptr, values.c_view(), nullptr,
                           options);
}

template <ReadableMatrix A>
EigenReport eigh(const Queue& queue, const A& a, VectorView<Real<detail::ValueOf<A>>> values,
                 OptionalMatrixView<detail::ValueOf<A>> vectors, const EighOptions& options = {}) {
  return detail::call_eigh(queue, PencilForm::a_b, detail::read_matrix_view(a), nullptr, values.c_view(),
                           detail::WantedView(vectors).get(), options);
}

template <ReadableMatrix A>
EigenReport eigvalsh(const Queue& queue, PencilForm form, const A& a, MatrixView<const detail::ValueOf<A>> b,
                     VectorView<Real<detail::ValueOf<A>>> values, const EighOptions& options = {}) {
  const gabbro_matrix_view definite = b.c_view();
  return detail::call_eigh(queue, form, detail::read_matrix_view(a), &definite, values.c_view(), nullptr, options);
}

template <ReadableMatrix A>
EigenReport eigh(const Queue& queue, PencilForm form, const A& a, MatrixView<const detail::ValueOf<A>> b,
                 VectorView<Real<detail::ValueOf<A>>> values, OptionalMatrixView<detail::ValueOf<A>> vectors,
                 const EighOptions& options = {}) {
  const gabbro_matrix_view definite = b.c_view();
  return detail::call_eigh(queue, form, detail::read_matrix_view(a), &definite, values.c_view(),
                           detail::WantedView(vectors).get(), options);
}

}  // namespace dense

// A report together with the `count` values that it describes. The accessors throw SolveFailed unless it converged.
template <class T>
class [[nodiscard]] HermitianValues : public EigenReport {
 public:
  HermitianValues(const EigenReport& report, Vector<Real<T>> values)
      : EigenReport(report), values_(std::move(values)) {}

  [[nodiscard]] const Vector<Real<T>>& values() const& { return detail::if_converged(*this, "eigh", values_); }
  [[nodiscard]] Vector<Real<T>> values() && { return detail::if_converged(*this, "eigh", std::move(values_)); }

 private:
  Vector<Real<T>> values_;
};

// The same with a vector for each value.
template <class T>
class [[nodiscard]] HermitianEigen : public HermitianValues<T> {
 public:
  HermitianEigen(HermitianValues<T> values, Matrix<T> vectors)
      : HermitianValues<T>(std::move(values)), vectors_(std::move(vectors)) {}

  [[nodiscard]] const Matrix<T>& vectors() const& { return detail::if_converged(*this, "eigh", vectors_); }
  [[nodiscard]] Matrix<T> vectors() && { return detail::if_converged(*this, "eigh", std::move(vectors_)); }

 private:
  Matrix<T> vectors_;
};

namespace detail {

inline Index room_for(Index order, const EighOptions& options) {
  return options.range == EigenRange::by_position ? std::clamp<Index>(options.count, 0, order) : order;
}

template <class T>
HermitianValues<T> find_values(PencilForm form, const Matrix<T>& a, const gabbro_matrix_view* b,
                               const gabbro_matrix_view* vectors, const EighOptions& options) {
  auto values = Vector<Real<T>>::uninitialized(a.queue(), room_for(a.rows(), options));
  const EigenReport report =
      call_eigh(a.queue(), form, read_matrix_view(a), b, values.view().c_view(), vectors, options);
  if (report.count == values.size()) return {report, std::move(values)};
  return {report, Vector<Real<T>>(a.queue(), std::as_const(values).view().slice(0, report.count))};
}

template <class T>
HermitianEigen<T> find_pairs(PencilForm form, const Matrix<T>& a, const gabbro_matrix_view* b,
                             const EighOptions& options) {
  auto vectors = Matrix<T>::uninitialized(a.queue(), a.rows(), room_for(a.rows(), options));
  const gabbro_matrix_view columns = vectors.view().c_view();
  HermitianValues<T> values = find_values(form, a, b, &columns, options);
  const Index count = values.count;
  if (count == vectors.cols()) return {std::move(values), std::move(vectors)};
  return {std::move(values), Matrix<T>(a.queue(), vectors.view().block(0, 0, a.rows(), count))};
}

}  // namespace detail

template <class T>
HermitianValues<T> eigvalsh(const Matrix<T>& a, const EighOptions& options = {}) {
  return detail::find_values(PencilForm::a_b, a, nullptr, nullptr, options);
}

template <class T>
HermitianEigen<T> eigh(const Matrix<T>& a, const EighOptions& options = {}) {
  return detail::find_pairs(PencilForm::a_b, a, nullptr, options);
}

template <class T>
HermitianValues<T> eigvalsh(PencilForm form, const Matrix<T>& a, const Matrix<T>& b, const EighOptions& options = {}) {
  detail::check_same_queue("eigh", a.queue(), b.queue());
  const gabbro_matrix_view definite = b.view().c_view();
  return detail::find_values(form, a, &definite, nullptr, options);
}

template <class T>
HermitianEigen<T> eigh(PencilForm form, const Matrix<T>& a, const Matrix<T>& b, const EighOptions& options = {}) {
  detail::check_same_queue("eigh", a.queue(), b.queue());
  const gabbro_matrix_view definite = b.view().c_view();
  return detail::find_pairs(form, a, &definite, options);
}

}  // namespace gabbro
