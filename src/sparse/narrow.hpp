// A matrix with 32-bit indices, which is all that preconditioners, orderings and the sparse LU take.
#pragma once

#include <vector>

#include "sparse/csr.hpp"

namespace gabbro::impl {

template <class T>
using NarrowCsr = Csr<T, i32>;

// It borrows a's values, so it sees their updates and must not outlive them. A matrix too large for 32 bits is refused,
// in the name of `user`.
template <class T>
NarrowCsr<T> narrow(Queue& queue, const AnyCsr<T>& a, const char* user);

// On the host, with sorted rows.
template <class T>
struct HostSparse {
  Index rows = 0;
  Index cols = 0;
  std::vector<i32> offsets;
  std::vector<i32> columns;
  std::vector<T> values;
};

template <class T>
std::vector<T> to_host(Queue& queue, const Array<T>& array) {
  std::vector<T> host(static_cast<std::size_t>(array.size()));
  queue.download(array.data(), host.data(), array.size());
  return host;
}

template <class T>
Array<T> to_device(Queue& queue, const std::vector<T>& host) {
  Array<T> array(queue, std::ssize(host));
  queue.upload(host.data(), array.data(), array.size());
  return array;
}

template <class T>
HostSparse<T> to_host(Queue& queue, const NarrowCsr<T>& a) {
  return {a.rows, a.cols, to_host(queue, a.offsets), to_host(queue, a.columns), to_host(queue, a.values)};
}

template <class T>
NarrowCsr<T> to_device(Queue& queue, const HostSparse<T>& a) {
  return {a.rows,
          a.cols,
          to_device(queue, a.offsets),
          to_device(queue, a.columns),
          to_device(queue, a.values),
          {.inputs = std::ssize(a.values), .source = {}, .starts = {}}};
}

}  // namespace gabbro::impl
