// Work on a matrix's elements that takes more than one of Gabbro's calls.
#pragma once

#include "magma/call.hpp"

namespace gabbro::magma {

// To standard output, in MATLAB's notation. The matrix lies on either side.
void print(const Call& on, const Matrix& a);

// Exchanges row k with row pivots[(k - 1) |step|] for k from `first` to `last`, or backwards if the step is negative.
// Element (i, j) lies at i * row_step + j * col_step, and the pivots on the host.
void exchange_rows(Call& on, Int cols, Array a, Int row_step, Int col_step, Int first, Int last, const Int* pivots,
                   Int step);

// A complex vector as a matrix whose two columns are its real and its imaginary parts.
Matrix parts(const Vector& x);

}  // namespace gabbro::magma
