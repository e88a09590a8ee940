// From a matrix on the host to one of a scalar type on a queue.
#pragma once

#include "io/host_matrix.hpp"
#include "sparse/csr.hpp"

namespace gabbro::impl {

template <class T>
AnyCsr<T> to_csr(Queue& queue, const HostMatrix& a, bool wide_indices, int threads);

// The same, but it frees a's values as soon as it has them in another type.
template <class T>
AnyCsr<T> consume_to_csr(Queue& queue, HostMatrix a, bool wide_indices, int threads);

struct CsrViews {
  gabbro_vector_view offsets;
  gabbro_vector_view columns;
  gabbro_vector_view values;
};

// The arrays lie on the host, and last for the call. They are a's own where those will do.
template <class T>
void lend_csr(const HostMatrix& a, int threads, const std::function<void(const CsrViews&)>& use);

// `to` has a's shape, and lies on the queue's device or on the host.
template <class T>
void to_dense(Queue& queue, const HostMatrix& a, MatrixView<T> to, int threads);

}  // namespace gabbro::impl
