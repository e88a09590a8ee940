// Hager and Higham's estimate of a 1-norm, from a few products. It never exceeds the norm by more than rounding, and
// is rarely below a third of it. The vectors stay on the device; the host waits two or three times, as a rule.
#pragma once

#include <functional>

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Overwrites x, one contiguous column, with op(B) x. The op is none or adjoint.
template <class T>
using ApplyInPlace = std::function<void(Op op, MatrixView<T> x)>;

// A climb of r rounds takes up to 2 r + 2 products. Most end by themselves after 5.
inline constexpr int usual_rounds = 4;

// The norm of `scale` times B, which is square. B is given vectors with elements of about that size. The result is
// infinite if a product is not finite.
template <class T>
double estimate_norm(Queue& queue, Index order, const ApplyInPlace<T>& b, double scale = 1,
                     int most_rounds = usual_rounds);

// 1 / (|A| |inverse of A|), given A's 1-norm. It is 0 if a solve overflows, and NaN if the norm is.
template <class T>
double reciprocal_condition(Queue& queue, Index order, double norm, const ApplyInPlace<T>& inverse,
                            int most_rounds = usual_rounds);

}  // namespace gabbro::impl::dense
