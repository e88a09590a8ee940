// The product of two sparse matrices. Its rows are sorted, it keeps entries that cancel, and its bits repeat.
#pragma once

#include "sparse/narrow.hpp"

namespace gabbro::impl {

// C = A B. It waits. A product with 2^31 entries or more is refused.
template <class T>
NarrowCsr<T> sparse_product(Queue& queue, const NarrowCsr<T>& a, const NarrowCsr<T>& b);

}  // namespace gabbro::impl
