// Arithmetic on sparse matrices. sparse_arithmetic.h describes each call. Those without a queue run on A's.
#pragma once

#include <gabbro/sparse_arithmetic.h>

#include <algorithm>
#include <gabbro/sparse.hpp>
#include <type_traits>

namespace gabbro {
namespace detail {

template <ReadableVector X>
gabbro_vector_view c_view_of(const X& x) {
  return VectorView<const ValueOf<X>>(x).c_view();
}

// The matrix that call(queue, arguments..., &result) makes.
template <class T, class Call, class... Arguments>
SparseMatrix<T> sparse_result(const Queue& queue, Call call, Arguments... arguments) {
  typename SparseMatrix<T>::Handle handle;
  check(call(queue.handle(), arguments..., handle.out()));
  return {queue, std::move(handle)};
}

}  // namespace detail

template <class T>
[[nodiscard]] SparseMatrix<T> transpose(const SparseMatrix<T>& a) {
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_transpose, GABBRO_OP_TRANSPOSE, a.handle());
}

template <class T>
[[nodiscard]] SparseMatrix<T> adjoint(const SparseMatrix<T>& a) {
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_transpose, GABBRO_OP_ADJOINT, a.handle());
}

// alpha A + beta B
template <class T>
[[nodiscard]] SparseMatrix<T> add(std::type_identity_t<Coefficient<T>> alpha, const SparseMatrix<T>& a,
                                  std::type_identity_t<Coefficient<T>> beta, const SparseMatrix<T>& b) {
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_add, alpha.c_view(), a.handle(), beta.c_view(), b.handle());
}

template <class T>
[[nodiscard]] SparseMatrix<T> add(const SparseMatrix<T>& a, const SparseMatrix<T>& b) {
  return add(1, a, 1, b);
}

// alpha A
template <class T>
[[nodiscard]] SparseMatrix<T> scale(std::type_identity_t<Coefficient<T>> alpha, const SparseMatrix<T>& a) {
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_scale, alpha.c_view(), a.handle());
}

// Entry (i, j) is row_factors[i] A(i, j) col_factors[j].
template <class T, ReadableVector Rows, ReadableVector Cols>
[[nodiscard]] SparseMatrix<T> scale(const SparseMatrix<T>& a, const Rows& row_factors, const Cols& col_factors) {
  const auto rows = detail::c_view_of(row_factors);
  const auto cols = detail::c_view_of(col_factors);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_scale_rows_cols, a.handle(), &rows, &cols);
}

template <class T, ReadableVector Factors>
[[nodiscard]] SparseMatrix<T> scale_rows(const SparseMatrix<T>& a, const Factors& factors) {
  const auto rows = detail::c_view_of(factors);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_scale_rows_cols, a.handle(), &rows, nullptr);
}

template <class T, ReadableVector Factors>
[[nodiscard]] SparseMatrix<T> scale_cols(const SparseMatrix<T>& a, const Factors& factors) {
  const auto cols = detail::c_view_of(factors);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_scale_rows_cols, a.handle(), nullptr, &cols);
}

// Entry (i, j) is A(row_order[i], col_order[j]).
template <class T, ReadableVector Rows, ReadableVector Cols>
[[nodiscard]] SparseMatrix<T> permute(const SparseMatrix<T>& a, const Rows& row_order, const Cols& col_order) {
  const auto rows = detail::c_view_of(row_order);
  const auto cols = detail::c_view_of(col_order);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_permute, a.handle(), &rows, &cols);
}

template <class T, ReadableVector Order>
[[nodiscard]] SparseMatrix<T> permute_rows(const SparseMatrix<T>& a, const Order& order) {
  const auto rows = detail::c_view_of(order);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_permute, a.handle(), &rows, nullptr);
}

template <class T, ReadableVector Order>
[[nodiscard]] SparseMatrix<T> permute_cols(const SparseMatrix<T>& a, const Order& order) {
  const auto cols = detail::c_view_of(order);
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_permute, a.handle(), nullptr, &cols);
}

template <class T>
[[nodiscard]] Vector<T> diagonal(const SparseMatrix<T>& a) {
  auto entries = Vector<T>::uninitialized(a.queue(), (std::min)(a.rows(), a.cols()));
  detail::check(gabbro_sparse_diagonal(a.queue().handle(), a.handle(), entries.view().c_view()));
  return entries;
}

// C = alpha op(A) B + beta C
template <class T>
void multiply(const Queue& queue, Op op, std::type_identity_t<Coefficient<T>> alpha, const SparseMatrix<T>& a,
              std::type_identity_t<MatrixView<const T>> b, std::type_identity_t<Coefficient<T>> beta,
              std::type_identity_t<MatrixView<T>> c) {
  detail::check(gabbro_sparse_multiply_dense(queue.handle(), static_cast<gabbro_op>(op), alpha.c_view(), a.handle(),
                                             b.c_view(), beta.c_view(), c.c_view()));
}

// C = op(A) B
template <class T>
void multiply(const SparseMatrix<T>& a, std::type_identity_t<MatrixView<const T>> b,
              std::type_identity_t<MatrixView<T>> c, Op op = Op::none) {
  multiply(a.queue(), op, 1, a, b, 0, c);
}

// A B
template <class T>
[[nodiscard]] SparseMatrix<T> multiply(const SparseMatrix<T>& a, const SparseMatrix<T>& b) {
  return detail::sparse_result<T>(a.queue(), gabbro_sparse_multiply_sparse, a.handle(), b.handle());
}

}  // namespace gabbro
