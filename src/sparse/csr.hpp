// Compressed sparse rows on a device: sorted within each row, with no duplicates, counting from 0.
#pragma once

#include <variant>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// What turns values in some other order into a matrix's own: entry k is the sum of values[source[s]] for s from
// starts[k] to starts[k + 1].
template <class I>
struct ValueMap {
  Index inputs = 0;
  Array<I> source;  // Empty if the order is the matrix's own.
  Array<I> starts;  // Empty if there are no duplicates, and entry k is values[source[k]].
};

template <class T, class I>
struct Csr {
  Index rows = 0;
  Index cols = 0;
  Array<I> offsets;  // rows + 1
  Array<I> columns;
  Array<T> values;
  ValueMap<I> map;  // From the values that it was made of: the caller's, or those of the matrix that it transposes.

  [[nodiscard]] Index nnz() const { return values.size(); }
};

// Indices are 32-bit if the dimensions and the count of assembled entries all are.
template <class T>
using AnyCsr = std::variant<Csr<T, i32>, Csr<T, i64>>;

}  // namespace gabbro::impl
