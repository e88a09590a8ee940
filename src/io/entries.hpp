// What the readers share: the meaning of entries, and their way into a matrix on the host.
#pragma once

#include <functional>
#include <string>

#include "io/host_matrix.hpp"

namespace gabbro::impl {

template <class V>
std::string not_finite(V value) {
  const bool nan = isnan(real_part(value)) || isnan(imag_part(value));
  return text(nan ? "NaN" : "infinite", ", where a finite number is needed");
}

// A(j, i), from A(i, j).
template <class V>
V mirrored(V value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew) return -value;
  return symmetry == Symmetry::hermitian ? conjugate(value) : value;
}

// Why a value cannot lie on the diagonal, or null. Programs leave rounding errors in the imaginary part.
template <class V>
const char* diagonal_fault(V value, Symmetry symmetry) {
  constexpr double rounding = 1e-6;
  if (symmetry == Symmetry::skew && !is_zero(value)) return "the diagonal of a skew-symmetric matrix must be zero";
  if (symmetry == Symmetry::hermitian && fabs(imag_part(value)) > rounding * fabs(real_part(value))) {
    return "the diagonal of a Hermitian matrix must be real";
  }
  return nullptr;
}

// Refuses a shape that could not be used in this memory. `where` starts the message.
void check_shape_fits(Index rows, Index cols, const std::string& where, const RowPart& part);

// Takes an entry inside the matrix, with indices from 0. A value that is not allowed there is a LineFault.
using AddEntry = std::function<void(Index row, Index col, Complex<double> value)>;

// Each of these completes a matrix that has its name, shape, field and symmetry, with the entries that `list` gives.
// A sparse one is then narrowed to the options' part. A dense one is general, is allocated at once, and gets only
// entries of the rows that it has.
void fill_sparse(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list);
void fill_dense(HostMatrix& a, const ReadOptions& options, const std::function<void(const AddEntry&)>& list);

}  // namespace gabbro::impl
