// Orders and scales for a sparse matrix. ordering.h describes each call. Those without a queue run on A's, and leave
// their results there.
#pragma once

#include <gabbro/ordering.h>

#include <cstdint>
#include <gabbro/sparse.hpp>

namespace gabbro {

enum class Ordering : gabbro_ordering {
  reverse_cuthill_mckee = GABBRO_ORDERING_REVERSE_CUTHILL_MCKEE,
  minimum_degree = GABBRO_ORDERING_MINIMUM_DEGREE,
  nested_dissection = GABBRO_ORDERING_NESTED_DISSECTION,
};

template <class T>
void ordering(const Queue& queue, const SparseMatrix<T>& a, Ordering kind, VectorView<std::int32_t> order) {
  detail::check(gabbro_sparse_ordering(queue.handle(), a.handle(), static_cast<gabbro_ordering>(kind), order.c_view()));
}

template <class T>
void ordering(const Queue& queue, const SparseMatrix<T>& a, Ordering kind, VectorView<std::int64_t> order) {
  detail::check(gabbro_sparse_ordering(queue.handle(), a.handle(), static_cast<gabbro_ordering>(kind), order.c_view()));
}

// Element k is the old number of the row and column that come k-th: permute(a, order, order) applies it.
template <class T>
[[nodiscard]] Vector<std::int32_t> ordering(const SparseMatrix<T>& a, Ordering kind) {
  auto order = Vector<std::int32_t>::uninitialized(a.queue(), a.rows());
  ordering(a.queue(), a, kind, order.view());
  return order;
}

// permute(scale(a, row_scale, col_scale), row_order, col_order) applies it.
template <class T>
struct Matching {
  Vector<std::int32_t> row_order;
  Vector<std::int32_t> col_order;
  Vector<Real<T>> row_scale;
  Vector<Real<T>> col_scale;
  Index rank = 0;
  bool unit_diagonal = false;
};

template <class T>
[[nodiscard]] Matching<T> match(const SparseMatrix<T>& a) {
  const Queue& queue = a.queue();
  Matching<T> result{Vector<std::int32_t>::uninitialized(queue, a.rows()),
                     Vector<std::int32_t>::uninitialized(queue, a.cols()),
                     Vector<Real<T>>::uninitialized(queue, a.rows()), Vector<Real<T>>::uninitialized(queue, a.cols())};
  const auto row_order = result.row_order.view().c_view();
  const auto col_order = result.col_order.view().c_view();
  const auto row_scale = result.row_scale.view().c_view();
  const auto col_scale = result.col_scale.view().c_view();
  auto info = detail::sized<gabbro_matching_info>();
  detail::check(gabbro_sparse_match(queue.handle(), a.handle(), &row_order, &col_order, &row_scale, &col_scale, &info));
  result.rank = info.rank;
  result.unit_diagonal = info.unit_diagonal != 0;
  return result;
}

template <class T>
void equilibrate(const Queue& queue, const SparseMatrix<T>& a, std::type_identity_t<VectorView<Real<T>>> row_scale,
                 std::type_identity_t<VectorView<Real<T>>> col_scale) {
  detail::check(gabbro_sparse_equilibrate(queue.handle(), a.handle(), row_scale.c_view(), col_scale.c_view()));
}

// scale(a, row_scale, col_scale) applies it.
template <class T>
struct Equilibration {
  Vector<Real<T>> row_scale;
  Vector<Real<T>> col_scale;
};

template <class T>
[[nodiscard]] Equilibration<T> equilibrate(const SparseMatrix<T>& a) {
  Equilibration<T> result{Vector<Real<T>>::uninitialized(a.queue(), a.rows()),
                          Vector<Real<T>>::uninitialized(a.queue(), a.cols())};
  equilibrate(a.queue(), a, result.row_scale, result.col_scale);
  return result;
}

}  // namespace gabbro
