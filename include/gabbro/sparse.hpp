// Sparse matrices and their products. sparse.h describes each call.
#pragma once

#include <gabbro/sparse.h>

#include <gabbro/handle.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/vector.hpp>
#include <gabbro/view.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace gabbro {

enum class Storage : gabbro_storage {
  automatic = GABBRO_STORAGE_AUTO,
  csr = GABBRO_STORAGE_CSR,
  sliced = GABBRO_STORAGE_SLICED,
  sliced_deltas = GABBRO_STORAGE_SLICED_DELTAS,
  sliced_diagonals = GABBRO_STORAGE_SLICED_DIAGONALS,
};

struct SparseOptions {
  int index_base = 0;
  bool wide_indices = false;
  Storage storage = Storage::automatic;
};

namespace detail {

inline gabbro_sparse_options to_c(const SparseOptions& options) {
  auto c_options = sized<gabbro_sparse_options>();
  c_options.index_base = options.index_base;
  c_options.wide_indices = options.wide_indices ? 1 : 0;
  c_options.storage = static_cast<gabbro_storage>(options.storage);
  return c_options;
}

}  // namespace detail

struct PlanInfo {
  Storage storage;
  Index bytes;
};

template <class T>
struct HostCsr {
  Index rows = 0;
  Index cols = 0;
  std::vector<Index> row_offsets;
  std::vector<Index> col_indices;
  std::vector<T> values;
};

// A shared handle: copies refer to one matrix, and see its updates.
template <class T>
class SparseMatrix {
 public:
  using value_type = T;
  using Handle = detail::Handle<gabbro_sparse, gabbro_sparse_retain, gabbro_sparse_release>;

  // Wraps a matrix of type T that the C API made. Handle::share(pointer) is one more reference to it.
  SparseMatrix(Queue queue, Handle handle) : queue_(std::move(queue)), handle_(std::move(handle)) {}

  template <ReadableVector Rows, ReadableVector Cols>
  static SparseMatrix from_triplets(const Queue& queue, Index rows, Index cols, const Rows& row_indices,
                                    const Cols& col_indices, VectorView<const T> values,
                                    const SparseOptions& options = {}) {
    return assemble(gabbro_sparse_from_triplets, queue, rows, cols, row_indices, col_indices, values, options);
  }

  template <ReadableVector Offsets, ReadableVector Cols>
  static SparseMatrix from_csr(const Queue& queue, Index rows, Index cols, const Offsets& row_offsets,
                               const Cols& col_indices, VectorView<const T> values, const SparseOptions& options = {}) {
    return assemble(gabbro_sparse_from_csr, queue, rows, cols, row_offsets, col_indices, values, options);
  }

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] gabbro_sparse* handle() const { return handle_.get(); }
  [[nodiscard]] Index rows() const { return describe().rows; }
  [[nodiscard]] Index cols() const { return describe().cols; }
  [[nodiscard]] Index nnz() const { return describe().nnz; }
  [[nodiscard]] bool wide_indices() const { return describe().col_indices.type == GABBRO_INT64; }

  // The CSR arrays on the device, to read on the matrix's queue. Integer is std::int64_t if wide_indices(), else
  // std::int32_t.
  template <class Integer>
  [[nodiscard]] VectorView<const Integer> row_offsets() const& {
    return typed<Integer>(describe().row_offsets);
  }
  template <class Integer>
  [[nodiscard]] VectorView<const Integer> col_indices() const& {
    return typed<Integer>(describe().col_indices);
  }
  [[nodiscard]] VectorView<const T> values() const& {
    detail::check(gabbro_sparse_await_update(queue_.handle(), handle()));
    return typed<T>(describe().values);
  }

  // They would outlive a temporary matrix.
  template <class Integer>
  void row_offsets() const&& = delete;
  template <class Integer>
  void col_indices() const&& = delete;
  void values() const&& = delete;

  [[nodiscard]] HostCsr<T> to_host() const {
    const auto info = describe();
    return {info.rows, info.cols, fetch_indices(info.row_offsets), fetch_indices(info.col_indices),
            fetch<T>(values().c_view())};
  }

  // New values, in the number and order in which the matrix was assembled.
  void update(VectorView<const T> values) { update(queue_, values); }
  void update(const Queue& queue, VectorView<const T> values) {
    detail::check(gabbro_sparse_update(queue.handle(), handle(), values.c_view()));
  }

  PlanInfo plan(Op op = Op::none) const {  // NOLINT(modernize-use-nodiscard): often called only to warm up
    auto info = detail::sized<gabbro_plan_info>();
    detail::check(gabbro_sparse_plan(queue_.handle(), static_cast<gabbro_op>(op), handle(), &info));
    return {static_cast<Storage>(info.storage), info.bytes};
  }

 private:
  template <class Assemble, class First, class Cols>
  static SparseMatrix assemble(Assemble call, const Queue& queue, Index rows, Index cols, const First& first,
                               const Cols& col_indices, VectorView<const T> values, const SparseOptions& options) {
    static_assert(std::is_signed_v<detail::ValueOf<First>> && std::is_signed_v<detail::ValueOf<Cols>>,
                  "indices are signed, of 32 or 64 bits: use int or gabbro::Index, not size_t");
    const auto c_options = detail::to_c(options);
    Handle handle;
    detail::check(call(queue.handle(), rows, cols, VectorView<const detail::ValueOf<First>>(first).c_view(),
                       VectorView<const detail::ValueOf<Cols>>(col_indices).c_view(), values.c_view(), &c_options,
                       handle.out()));
    return {queue, std::move(handle)};
  }

  [[nodiscard]] gabbro_sparse_info describe() const {
    auto info = detail::sized<gabbro_sparse_info>();
    detail::check(gabbro_sparse_describe(handle(), &info));
    return info;
  }

  template <class U>
  static VectorView<const U> typed(const gabbro_vector_view& view) {
    if (view.type != type_tag<U>) {
      throw Error(Status::invalid_argument, "SparseMatrix: the array is stored in another type; see wide_indices()");
    }
    return {Pointer<const U>(view.data), view.size};
  }

  template <class U>
  [[nodiscard]] std::vector<U> fetch(const gabbro_vector_view& view) const {
    std::vector<U> host(static_cast<std::size_t>(view.size));
    detail::check(gabbro_copy_vector(queue_.handle(), view, VectorView<U>(host).c_view()));
    return host;
  }

  [[nodiscard]] std::vector<Index> fetch_indices(const gabbro_vector_view& view) const {
    if (view.type == GABBRO_INT64) return fetch<Index>(view);
    const auto narrow = fetch<std::int32_t>(view);
    return {narrow.begin(), narrow.end()};
  }

  Queue queue_;
  Handle handle_;
};

// y = alpha op(A) x + beta y
template <class T>
void multiply(const Queue& queue, Op op, std::type_identity_t<Coefficient<T>> alpha, const SparseMatrix<T>& a,
              std::type_identity_t<VectorView<const T>> x, std::type_identity_t<Coefficient<T>> beta,
              std::type_identity_t<VectorView<T>> y) {
  detail::check(gabbro_sparse_multiply(queue.handle(), static_cast<gabbro_op>(op), alpha.c_view(), a.handle(),
                                       x.c_view(), beta.c_view(), y.c_view()));
}

// y = op(A) x, on A's queue.
template <class T>
void multiply(const SparseMatrix<T>& a, std::type_identity_t<VectorView<const T>> x,
              std::type_identity_t<VectorView<T>> y, Op op = Op::none) {
  multiply(a.queue(), op, 1, a, x, 0, y);
}

// b - A x, as if computed in twice the precision.
template <class T>
[[nodiscard]] Vector<T> residual(const SparseMatrix<T>& a, std::type_identity_t<VectorView<const T>> x,
                                 std::type_identity_t<VectorView<const T>> b) {
  auto r = Vector<T>::uninitialized(a.queue(), a.rows());
  detail::check(gabbro_sparse_residual(a.queue().handle(), a.handle(), x.c_view(), b.c_view(), r.view().c_view()));
  return r;
}

}  // namespace gabbro
