// Householder reflectors, as LAPACK defines them. Each column is first scaled by a power of two that brings its largest
// entry near 1. That changes no reflector, and no sum of squares can then overflow.
#pragma once

#include "batched/tuned/arithmetic.cuh"

namespace gabbro::impl::cuda {

template <class T>
__device__ __forceinline__ u32 leading_bits(T value) {
  return has_imaginary<T> ? larger(high_bits(real_part(value)), high_bits(imag_part(value)))
                          : high_bits(real_part(value));
}

// What to add to a sum of squares so that it is 0 only if its terms are, given their leading bits.
template <class T>
__device__ __forceinline__ RealOf<T> trace_of(u32 bits) {
  return bits != 0 ? least_normal_of<T> : 0;
}

template <class R>
struct ColumnScale {
  R down;
  R back;

  // From the largest leading_bits of a column.
  __device__ __forceinline__ explicit ColumnScale(u32 bits) {
    constexpr u32 twice_bias = is_double<R> ? 2046 : 254;
    const u32 exponent = smaller(larger(bits >> (is_double<R> ? 20 : 23), 1), twice_bias - 1);
    down = with_exponent(twice_bias - exponent);
    back = with_exponent(exponent);
  }

 private:
  static __device__ __forceinline__ R with_exponent(u32 biased) {
    if constexpr (is_double<R>) {
      return __longlong_as_double(i64{biased} << 52);
    } else {
      return __uint_as_float(biased << 23);
    }
  }
};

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
