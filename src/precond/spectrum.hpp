// The top of the spectrum of D^-1 A, which polynomial smoothers must not underestimate.
#pragma once

#include "core/operator.hpp"

namespace gabbro::impl {

// From `steps` of Lanczos on a fixed vector, with no margin: it is at most the true value, and after 10 steps usually
// within 3% of it. A is Hermitian, and D's entries are real and of one sign, or zero. It waits.
template <class T>
double largest_eigenvalue(Queue& queue, const Operator<T>& a, Pointer<const T> inverse_diagonal, int steps = 10);

}  // namespace gabbro::impl
