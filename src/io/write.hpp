// Writing files, in the format that their names ask for.
#pragma once

#include <string>

#include "sparse/csr.hpp"

namespace gabbro::impl {

// Fails as writing would, and changes nothing.
void check_destination(const std::string& path);

// The view lies on the queue's device or on the host. A vector is one column, which some formats store with one index.
template <class T>
void write_dense(Queue& queue, const std::string& path, MatrixView<const T> a, bool vector, int threads);

template <class T>
void write_sparse(Queue& queue, const std::string& path, const AnyCsr<T>& a, int threads);

}  // namespace gabbro::impl
