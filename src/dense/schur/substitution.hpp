// The eigenvectors of a Schur form, by back-substitution.
#pragma once

#include <span>

#include "dense/schur/square.hpp"

namespace gabbro::impl::dense::schur {

// Those from the right or the left, packed as schur.cl says, each with a largest element of about 1. They are upper or
// lower triangular but for the pairs. `values` are in the form's order, and `epsilon` is that of its computation.
template <class T>
OwnedSquare<T> eigenvectors_of_form(Queue& host, Side side, Square<T> t, std::span<const Wide> values, double epsilon);

}  // namespace gabbro::impl::dense::schur
