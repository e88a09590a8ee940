// Printing for debugging. It waits for the queue, and uses the stream's precision.
#pragma once

#include <cstddef>
#include <gabbro/expression.hpp>
#include <iosfwd>
#include <vector>

namespace gabbro {
namespace detail {

// Of a longer row or column only this many are shown at each end.
inline constexpr Index shown_at_end = 5;

// Calls show(i) for the positions that are shown.
template <class Stream, class Show>
void print_list(Stream& out, Index size, const char* separator, const Show& show) {
  out << '[';
  for (Index i = 0; i < size; ++i) {
    if (i > 0) out << separator;
    if (i == shown_at_end && size > 2 * shown_at_end + 1) {
      i = size - shown_at_end;
      out << '(' << i - shown_at_end << " more)" << separator;
    }
    show(i);
  }
  out << ']';
}

template <class Stream, class T>
void print_elements(Stream& out, const Slice<const T>& x) {
  print_list(out, x.size(), ", ", [&](Index i) { out << x[i].value(); });
}

}  // namespace detail

template <class Char, class Traits, class X>
  requires(detail::rank_of<X> > detail::Rank::number)
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const X& x) {
  using T = detail::TypeOf<X>;
  if constexpr (detail::VectorOperand<X>) {
    const auto& stored = detail::in_memory<T>(x);
    detail::print_elements(out, Slice<const T>(stored.queue(), stored.view()));
  } else {
    out << x.value();
  }
  return out;
}

// A line for each row.
template <class Char, class Traits, class T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const Matrix<T>& a) {
  detail::print_list(out, a.rows(), ",\n ",
                     [&](Index i) { detail::print_elements(out, Slice<const T>(a.queue(), a.view().row(i))); });
  return out;
}

// The shape, and a line for each stored entry. It copies the whole matrix to the host.
template <class Char, class Traits, class T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const SparseMatrix<T>& a) {
  const HostCsr<T> csr = a.to_host();
  out << csr.rows << " x " << csr.cols << '\n';
  std::size_t row = 0;
  detail::print_list(out, a.nnz(), ",\n ", [&](Index k) {
    while (csr.row_offsets[row + 1] <= k) ++row;
    const auto entry = static_cast<std::size_t>(k);
    out << '(' << row << ", " << csr.col_indices[entry] << "): " << csr.values[entry];
  });
  return out;
}

}  // namespace gabbro
