// Matrices and vectors whose rows are dealt to ranks. distributed.h describes each call, and says which are collective.
#pragma once

#include <gabbro/distributed.h>

#include <gabbro/ranks.hpp>
#include <gabbro/solve.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace gabbro {

// A run of rows, from 0.
struct RowRange {
  Index first = 0;
  Index count = 0;
};

// This rank's rows, if all get nearly the same number of them, in whole blocks. It is not collective.
[[nodiscard]] inline RowRange even_share(const Ranks& ranks, Index order, Index block_size = 1) {
  if (order < 0 || block_size < 1 || order % block_size != 0) {
    throw Error(Status::invalid_argument, "even_share: " + std::to_string(order) + " rows make no whole number of " +
                                              "blocks of " + std::to_string(block_size));
  }
  const Index each = order / block_size / ranks.count();
  const Index left = order / block_size % ranks.count();
  const Index rank = ranks.rank();
  return {(rank * each + (rank < left ? rank : left)) * block_size, (each + (rank < left ? 1 : 0)) * block_size};
}

template <class T>
class DistributedMatrix;

// Each rank holds its own elements in an ordinary Vector, on which it can do any work that needs no other rank.
template <Element T>
class DistributedVector {
 public:
  using value_type = T;

  // Collective.
  DistributedVector(Ranks ranks, Vector<T> local) : ranks_(std::move(ranks)), local_(std::move(local)) {
    detail::check(gabbro_distributed_place(ranks_.handle(), local_.size(), &first_, &size_));
  }

  // Dealt as A's rows are, on A's queue, with this rank's elements or with one value. Neither is collective.
  DistributedVector(const DistributedMatrix<T>& a, VectorView<const T> local) : DistributedVector(a) {
    local_.assign(local);
  }
  explicit DistributedVector(const DistributedMatrix<T>& a, T value = T{})
      : ranks_(a.ranks()), local_(a.queue(), a.local_rows(), value), first_(a.first_row()), size_(a.order()) {}

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  [[nodiscard]] const Queue& queue() const { return local_.queue(); }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index first() const { return first_; }
  [[nodiscard]] Vector<T>& local() { return local_; }
  [[nodiscard]] const Vector<T>& local() const { return local_; }

  // For solvers and preconditioners, which take this rank's share.
  operator VectorView<T>() & { return local_.view(); }
  operator VectorView<const T>() const& { return local_.view(); }

 private:
  Ranks ranks_;
  Vector<T> local_;
  Index first_ = 0;
  Index size_ = 0;
};

// A shared handle. As an Operator, its rows() and cols() are the lengths of this rank's vectors.
template <class T>
class DistributedMatrix : public Operator<T> {
 public:
  using Handle = detail::Handle<gabbro_distributed, gabbro_distributed_retain, gabbro_distributed_release>;

  // Wraps a matrix of type T that the C API made on these ranks. Handle::share(pointer) is one more reference to it.
  DistributedMatrix(Ranks ranks, Queue queue, Handle handle)
      : Operator<T>(std::move(queue), describe(handle).local_rows, operator_of(handle), updater_of(handle)),
        ranks_(std::move(ranks)),
        info_(describe(handle)),
        matrix_(std::move(handle)) {}

  template <ReadableVector Offsets, ReadableVector Cols>
  static DistributedMatrix from_csr(const Ranks& ranks, const Queue& queue, Index local_rows,
                                    const Offsets& row_offsets, const Cols& col_indices, VectorView<const T> values,
                                    const SparseOptions& options = {}) {
    return assemble(gabbro_distributed_from_csr, ranks, queue, local_rows, row_offsets, col_indices, values, options);
  }

  template <ReadableVector Rows, ReadableVector Cols>
  static DistributedMatrix from_triplets(const Ranks& ranks, const Queue& queue, Index local_rows,
                                         const Rows& row_indices, const Cols& col_indices, VectorView<const T> values,
                                         const SparseOptions& options = {}) {
    return assemble(gabbro_distributed_from_triplets, ranks, queue, local_rows, row_indices, col_indices, values,
                    options);
  }

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  [[nodiscard]] gabbro_distributed* matrix_handle() const { return matrix_.get(); }
  [[nodiscard]] Index order() const { return info_.order; }
  [[nodiscard]] Index nnz() const { return info_.nnz; }
  [[nodiscard]] Index first_row() const { return info_.first_row; }
  [[nodiscard]] Index local_rows() const { return info_.local_rows; }
  [[nodiscard]] Index local_nnz() const { return info_.local_nnz; }
  [[nodiscard]] Index ghosts() const { return info_.ghosts; }
  [[nodiscard]] Index neighbours() const { return info_.neighbours; }

  // This rank's new values, in the number and order in which they were assembled.
  using Operator<T>::update;
  void update(VectorView<const T> values) { update(this->queue(), values); }

 private:
  static gabbro_distributed_info describe(const Handle& handle) {
    auto info = detail::sized<gabbro_distributed_info>();
    detail::check(gabbro_distributed_describe(handle.get(), &info));
    return info;
  }

  static typename Operator<T>::Handle operator_of(const Handle& handle) {
    typename Operator<T>::Handle made;
    detail::check(gabbro_operator_from_distributed(handle.get(), made.out()));
    return made;
  }

  static typename Operator<T>::Updater updater_of(const Handle& handle) {
    return [handle](const Queue& queue, VectorView<const T> values) {
      detail::check(gabbro_distributed_update(queue.handle(), handle.get(), values.c_view()));
    };
  }

  template <class Assemble, class First, class Cols>
  static DistributedMatrix assemble(Assemble call, const Ranks& ranks, const Queue& queue, Index local_rows,
                                    const First& first, const Cols& col_indices, VectorView<const T> values,
                                    const SparseOptions& options) {
    static_assert(std::is_signed_v<detail::ValueOf<First>> && std::is_signed_v<detail::ValueOf<Cols>>,
                  "indices are signed, of 32 or 64 bits: use int or gabbro::Index, not size_t");
    const auto c_options = detail::to_c(options);
    Handle handle;
    detail::check(
        call(ranks.handle(), queue.handle(), local_rows, VectorView<const detail::ValueOf<First>>(first).c_view(),
             VectorView<const detail::ValueOf<Cols>>(col_indices).c_view(), values.c_view(), &c_options, handle.out()));
    return {ranks, queue, std::move(handle)};
  }

  Ranks ranks_;
  gabbro_distributed_info info_;
  Handle matrix_;
};

// Makes one operator of each rank's matrix-free one, which multiplies that rank's share.
template <class T>
[[nodiscard]] Operator<T> across_ranks(const Ranks& ranks, const Operator<T>& local) {
  typename Operator<T>::Handle made;
  detail::check(gabbro_operator_across_ranks(ranks.handle(), local.queue().handle(), local.handle(), made.out()));
  return {local.queue(), local.rows(), std::move(made)};
}

// y = alpha op(A) x + beta y
template <class T>
void multiply(const Queue& queue, Op op, std::type_identity_t<Coefficient<T>> alpha, const DistributedMatrix<T>& a,
              std::type_identity_t<VectorView<const T>> x, std::type_identity_t<Coefficient<T>> beta,
              std::type_identity_t<VectorView<T>> y) {
  detail::check(gabbro_distributed_multiply(queue.handle(), static_cast<gabbro_op>(op), alpha.c_view(),
                                            a.matrix_handle(), x.c_view(), beta.c_view(), y.c_view()));
}

// y = op(A) x, on A's queue.
template <class T>
void multiply(const DistributedMatrix<T>& a, std::type_identity_t<VectorView<const T>> x,
              std::type_identity_t<VectorView<T>> y, Op op = Op::none) {
  multiply(a.queue(), op, 1, a, x, 0, y);
}

// b - A x, as if computed in twice the precision.
template <class T>
[[nodiscard]] DistributedVector<T> residual(const DistributedMatrix<T>& a, std::type_identity_t<VectorView<const T>> x,
                                            std::type_identity_t<VectorView<const T>> b) {
  auto r = a.ranks().together([&] { return DistributedVector<T>(a); });
  detail::check(gabbro_distributed_residual(a.queue().handle(), a.matrix_handle(), x.c_view(), b.c_view(),
                                            r.local().view().c_view()));
  return r;
}

// The sum of conj(x_i) y_i over all ranks.
template <class T>
[[nodiscard]] T dot(const DistributedVector<T>& x, const DistributedVector<T>& y) {
  T result{};
  detail::check(gabbro_distributed_dot(x.ranks().handle(), x.queue().handle(), x.local().view().c_view(),
                                       y.local().view().c_view(), ScalarView<T>(result).c_view()));
  return result;
}

// The Euclidean norm over all ranks.
template <class T>
[[nodiscard]] Real<T> norm2(const DistributedVector<T>& x) {
  Real<T> result = 0;
  detail::check(gabbro_distributed_nrm2(x.ranks().handle(), x.queue().handle(), x.local().view().c_view(),
                                        ScalarView<Real<T>>(result).c_view()));
  return result;
}

// These would see only this rank's share. Use dot and norm2 above, or give them x.local().
namespace blas {
template <class T, class... Rest>
void dot(const Queue& queue, const DistributedVector<T>& x, Rest&&... rest) = delete;
template <class T, class... Rest>
void dotu(const Queue& queue, const DistributedVector<T>& x, Rest&&... rest) = delete;
template <class T, class... Rest>
void nrm2(const Queue& queue, const DistributedVector<T>& x, Rest&&... rest) = delete;
template <class T, class... Rest>
void asum(const Queue& queue, const DistributedVector<T>& x, Rest&&... rest) = delete;
template <class T, class... Rest>
void iamax(const Queue& queue, const DistributedVector<T>& x, Rest&&... rest) = delete;
}  // namespace blas

// Every rank would write its share to the one file.
template <class T>
void write(const Queue& queue, const std::string& path, const DistributedVector<T>& x) = delete;

// Solves once.
template <class T>
Solution<T, DistributedVector<T>> solve(const DistributedMatrix<T>& a, const DistributedVector<T>& b,
                                        const SolverOptions& options = {},
                                        const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  auto x = a.ranks().together([&] { return DistributedVector<T>(a); });
  Report report = Solver<T>(a, options).solve(b, x, this_solve);
  return {std::move(report), std::move(x)};
}

}  // namespace gabbro
