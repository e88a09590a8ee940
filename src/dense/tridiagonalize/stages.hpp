// The two stages of the reduction to tridiagonal form, and the products with their Qs. Matrices lie by columns.
#pragma once

#include "blas/level3.hpp"
#include "dense/tridiagonalize/layout.h"

namespace gabbro::impl::dense {

inline constexpr Index chase_width = CHASE_WIDTH;

// Leaves a band in A's lower triangle, and below it the reflectors of a QR factorization of A's rows from chase_width
// on.
template <class T>
void reduce_to_band(Queue& queue, MatrixView<T> a, Pointer<T> tau);

template <class T>
void apply_panels(Queue& queue, MatrixView<const T> a, Pointer<const T> tau, MatrixView<T> z);

// Reads the band, and leaves its reflectors above A's diagonal.
template <class T>
void chase_bulges(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> diagonal, Pointer<RealOf<T>> beside);

template <class T>
void apply_sweeps(Queue& queue, MatrixView<const T> a, MatrixView<T> z);

}  // namespace gabbro::impl::dense
