// Householder reflectors, as LAPACK defines them. Each column is first scaled by a power of two that brings its largest
// entry near 1. That changes no reflector, and no sum of squares can then overflow.
#pragma once

#include "blas/tuned/arithmetic.cuh"

namespace gabbro::impl::cuda {

// What to add to a sum of squares so that it is 0 only if its terms are, given their leading bits.
template <class T>
__device__ __forceinline__ RealOf<T> trace_of(u32 bits) {
  return bits != 0 ? least_normal_of<T> : 0;
}

// (I - tau v v^H)^H takes (alpha, x) to (beta, 0), with v = (1, x * factor).
template <class T>
struct Reflector {
  T tau;
  T factor;
  RealOf<T> beta;

  __device__ __forceinline__ Reflector(T alpha, RealOf<T> x_squared) {
    using R = RealOf<T>;
    const R squared = abs_squared(alpha) + x_squared;
    // What is left of a column at this size is far below its rounding errors.
    const R negligible = static_cast<R>(is_double<R> ? 0x1p-900 : 0x1p-100);
    const bool identity = (x_squared == 0 && imag_part(alpha) == 0) || squared < negligible;
    const R over_beta = -copysign(reciprocal_root(identity ? 1 : squared), real_part(alpha));
    beta = identity ? real_part(alpha) : squared * over_beta;
    tau = identity ? T{} : make<T>(1) - alpha * over_beta;
    factor = identity ? T{} : invert(alpha - make<T>(beta));
  }
};

}  // namespace gabbro::impl::cuda
