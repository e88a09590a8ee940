// New matrices from old. Each owns its arrays, and takes updates in its own order.
#pragma once

#include "core/factor.hpp"
#include "sparse/csr.hpp"

namespace gabbro::impl {

// One for each row or column, contiguous and on the device.
template <class T>
struct LineFactors {
  Pointer<const RealOf<T>> data{};  // Null for ones.
  i32 parts = 1;                    // 2 if they are complex.
};

template <class T>
struct EntryScaling {
  Factor<T> alpha{make<T>(1)};
  LineFactors<T> rows{};
  LineFactors<T> cols{};
  bool conjugate = false;
};

template <class T>
AnyCsr<T> scaled_copy(Queue& queue, const AnyCsr<T>& a, const EntryScaling<T>& scaling);

// op(A)
template <class T>
AnyCsr<T> transposed_copy(Queue& queue, const AnyCsr<T>& a, Op op);

// As permute_pattern has the orders.
template <class T>
AnyCsr<T> permuted_copy(Queue& queue, const AnyCsr<T>& a, const gabbro_vector_view* row_order,
                        const gabbro_vector_view* col_order);

// alpha A + beta B
template <class T>
AnyCsr<T> sparse_sum(Queue& queue, Factor<T> alpha, const AnyCsr<T>& a, Factor<T> beta, const AnyCsr<T>& b);

template <class T, class I>
Csr<T, I> in_own_order(Csr<T, I> a) {
  a.map = {.inputs = a.nnz(), .source = {}, .starts = {}};
  return a;
}

}  // namespace gabbro::impl
