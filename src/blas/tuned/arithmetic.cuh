// Arithmetic and small transfers that the tuned factorizations share.
#pragma once

#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

// c - a b
template <class T>
__device__ __forceinline__ T minus_product(T c, T a, T b) {
  if constexpr (has_imaginary<T>) {
    return {fma(a.y, b.y, fma(-a.x, b.x, c.x)), fma(-a.y, b.x, fma(-a.x, b.y, c.y))};
  } else {
    return fma(-a, b, c);
  }
}

template <class To, class From>
__device__ __forceinline__ To convert(From value) {
  return make<To>(static_cast<RealOf<To>>(real_part(value)), static_cast<RealOf<To>>(imag_part(value)));
}

template <class T>
__device__ __forceinline__ T conjugate_if(bool wanted, T value) {
  return make<T>(real_part(value), wanted ? -imag_part(value) : imag_part(value));
}

// Loads each part by itself, so that it can go straight to the registers where the tensor cores want it.
template <class T>
__device__ __forceinline__ T load_parts(const T& element) {
  if constexpr (sizeof(T) == 16) {
    return {*in_global_memory(opaque(&element.x)), in_global_memory(opaque(&element.x))[1]};
  } else {
    return element;
  }
}

// What is `Done` with for now is the first to leave L2. That gains about 1% on matrices that overflow it.
template <bool Done, class T>
__device__ __forceinline__ void put(T& element, T value) {
  if constexpr (Done && !has_imaginary<T>) {
    __stcs(&element, value);
  } else {
    element = value;
  }
}

// The bits of a magnitude order it as an integer, and put NaN above infinity.
__device__ __forceinline__ u32 high_bits(float size) { return __float_as_uint(size) & 0x7fffffffU; }
__device__ __forceinline__ u32 high_bits(double size) {
  return static_cast<u32>(__double_as_longlong(size) >> 32) & 0x7fffffffU;
}
__device__ __forceinline__ u32 low_bits(float /*size*/) { return 0; }
__device__ __forceinline__ u32 low_bits(double size) { return static_cast<u32>(__double_as_longlong(size)); }

// Whether a magnitude lies between 2^-Exponent and 2^Exponent.
template <int Exponent, class R>
__device__ __forceinline__ bool is_moderate(R size) {
  constexpr int shift = is_double<R> ? 20 : 23;
  constexpr u32 bias = is_double<R> ? 1023 : 127;
  return high_bits(size) - ((bias - Exponent) << shift) < (2U * Exponent) << shift;
}

template <class T>
__device__ __forceinline__ u32 leading_bits(T value) {
  return has_imaginary<T> ? larger(high_bits(real_part(value)), high_bits(imag_part(value)))
                          : high_bits(real_part(value));
}

// The power of two that brings a number near 1, and its inverse.
template <class R>
struct Scale {
  R down;
  R back;

  __device__ __forceinline__ explicit Scale(u32 leading) {
    constexpr u32 twice_bias = is_double<R> ? 2046 : 254;
    const u32 exponent = smaller(larger(leading >> (is_double<R> ? 20 : 23), 1), twice_bias - 1);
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

template <class T>
__device__ __forceinline__ bool can_invert(T value) {
  return is_moderate<is_double<T> ? 500 : 60>(has_imaginary<T> ? abs_sum(value) : real_part(value));
}

// For a value that can_invert.
template <class T>
__device__ __forceinline__ T invert(T value) {
  if constexpr (has_imaginary<T>) {
    return conjugate(value) * reciprocal_of_normal(abs_squared(value));
  } else {
    return reciprocal_of_normal(value);
  }
}

// Division by one number many times over, with no overflow or underflow that the quotient does not have.
template <class T>
struct Divisor {
  RealOf<T> scale = 1;
  T inverse = make<T>(1);

  Divisor() = default;
  __device__ __forceinline__ explicit Divisor(T value)
      : scale(can_invert(value) ? 1 : Scale<RealOf<T>>(leading_bits(value)).down), inverse(invert(value * scale)) {}

  __device__ __forceinline__ T operator()(T numerator) const { return mul(numerator * scale, inverse); }
};

// values[first] and those after it go to, or come from, shared memory, 16 bytes at a time. A few before may too.
template <class T, int N>
__device__ __forceinline__ void store_line(T* line, const T (&values)[N], int first) {
  constexpr int each = N * sizeof(T) < 16 ? N : 16 / sizeof(T);
  GABBRO_UNROLL
  for (int start = 0; start < N; start += each) {
    Pack<T, each> pack;
    GABBRO_UNROLL
    for (int k = 0; k < each; ++k) pack.at[k] = values[start + k];
    if (start + each > first) *reinterpret_cast<Pack<T, each>*>(line + start) = pack;
  }
}

// Calls body(j, line[j]) for each j from `first` up to N.
template <int N, class T, class Body>
__device__ __forceinline__ void for_line(const T* line, int first, const Body& body) {
  constexpr int each = N * sizeof(T) < 16 ? N : 16 / sizeof(T);
  GABBRO_UNROLL
  for (int start = 0; start < N; start += each) {
    if (start + each <= first) continue;
    const Pack<T, each> pack = *reinterpret_cast<const Pack<T, each>*>(line + start);
    GABBRO_UNROLL
    for (int k = 0; k < each; ++k) {
      if (start + k >= first) body(start + k, pack.at[k]);
    }
  }
}

}  // namespace gabbro::impl::cuda
