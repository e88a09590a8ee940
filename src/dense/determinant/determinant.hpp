// Determinants from the diagonal of a factorization. Nothing here waits.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Where a determinant goes, on the device, as sign * exp(logarithm). The sign may be null.
template <class T>
struct LogDeterminant {
  Pointer<T> sign;
  Pointer<RealOf<T>> logarithm;
};

// A symmetric or Hermitian matrix of blocks of order 1 and 2.
template <class T>
struct BlockDiagonal {
  VectorView<const T> diagonal;
  Pointer<const T> couplings{};  // Element k joins k and k + 1 unless it is 0. Null if there is none.
  bool hermitian = false;
};

// The determinant of D, with its sign changed by each pivot that is given and exchanges two rows.
template <class T>
void log_determinant(Queue& queue, const BlockDiagonal<T>& d, Pointer<const i32> pivots, LogDeterminant<T> result);

// The determinant of D^2, for a real D. It is NaN if an element is negative.
template <class T>
void log_determinant_of_square(Queue& queue, VectorView<const T> diagonal, LogDeterminant<T> result);

// Three counts on the device: of a Hermitian D's positive, negative and zero eigenvalues.
template <class T>
void inertia(Queue& queue, const BlockDiagonal<T>& d, Pointer<i64> counts);

}  // namespace gabbro::impl::dense
