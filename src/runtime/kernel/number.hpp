// The numbers that kernels compute with, for the host and for CUDA. opencl_prelude.cl has the same vocabulary.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define GABBRO_INLINE __host__ __device__ __forceinline__
#else
#define GABBRO_INLINE inline
#endif

#if defined(__CUDACC__) || defined(GABBRO_EMULATED)
#define GABBRO_COMPLEX_ALIGNMENT(R) alignas(2 * sizeof(R))
#else
// The host takes std::complex arrays, which are aligned only as their parts are.
#define GABBRO_COMPLEX_ALIGNMENT(R)
#endif

namespace gabbro::impl {

using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

using std::copysign;
using std::fabs;
using std::fma;
using std::fmax;
using std::fmin;
using std::hypot;
using std::isfinite;
using std::isnan;
using std::sqrt;

// It has only the operators that mean the same on OpenCL's float2, so that a kernel that compiles is right there too.
template <class R>
struct GABBRO_COMPLEX_ALIGNMENT(R) Complex {
  R x;
  R y;

  friend GABBRO_INLINE Complex operator+(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }
  friend GABBRO_INLINE Complex operator-(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }
  friend GABBRO_INLINE Complex operator-(Complex a) { return {-a.x, -a.y}; }
  friend GABBRO_INLINE Complex operator*(R a, Complex b) { return {a * b.x, a * b.y}; }
  friend GABBRO_INLINE Complex operator*(Complex a, R b) { return {a.x * b, a.y * b}; }
  friend GABBRO_INLINE Complex operator/(Complex a, R b) { return {a.x / b, a.y / b}; }
  GABBRO_INLINE Complex& operator+=(Complex b) { return *this = *this + b; }
  GABBRO_INLINE Complex& operator-=(Complex b) { return *this = *this - b; }
};

template <class T>
struct Parts {
  using Real = T;
};
template <class R>
struct Parts<Complex<R>> {
  using Real = R;
};

template <class T>
using RealOf = typename Parts<T>::Real;
template <class T>
inline constexpr bool has_imaginary = !std::is_same_v<T, RealOf<T>>;
template <class T>
inline constexpr bool is_double = std::is_same_v<RealOf<T>, double>;

template <class T>
inline constexpr RealOf<T> epsilon_of = is_double<T> ? DBL_EPSILON : FLT_EPSILON;
template <class T>
inline constexpr RealOf<T> least_normal_of = is_double<T> ? DBL_MIN : FLT_MIN;
template <class T>
inline constexpr RealOf<T> largest_of = is_double<T> ? DBL_MAX : FLT_MAX;

// A real T drops the imaginary part.
template <class T>
GABBRO_INLINE T make(RealOf<T> re, RealOf<T> im = 0) {
  if constexpr (has_imaginary<T>) {
    return {re, im};
  } else {
    return re;
  }
}

template <class T>
GABBRO_INLINE RealOf<T> real_part(T a) {
  if constexpr (has_imaginary<T>) {
    return a.x;
  } else {
    return a;
  }
}

template <class T>
GABBRO_INLINE RealOf<T> imag_part(T a) {
  if constexpr (has_imaginary<T>) {
    return a.y;
  } else {
    return 0;
  }
}

template <class T>
GABBRO_INLINE T conjugate(T a) {
  return make<T>(real_part(a), -imag_part(a));
}

// a b + c. Explicit parts keep the order of operations, and so the bits, the same wherever it is inlined.
template <class T>
GABBRO_INLINE T mul_add(T a, T b, T c) {
  if constexpr (has_imaginary<T>) {
    return {a.x * b.x + (c.x - a.y * b.y), a.x * b.y + (c.y + a.y * b.x)};
  } else {
    return a * b + c;
  }
}

template <class T>
GABBRO_INLINE T mul(T a, T b) {
  if constexpr (has_imaginary<T>) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  } else {
    return a * b;
  }
}

// conj(a) b
template <class T>
GABBRO_INLINE T conj_mul(T a, T b) {
  return mul(conjugate(a), b);
}

template <class T>
GABBRO_INLINE RealOf<T> abs_squared(T a) {
  return real_part(conj_mul(a, a));
}

// |re| + |im|
template <class T>
GABBRO_INLINE RealOf<T> abs_sum(T a) {
  return has_imaginary<T> ? fabs(real_part(a)) + fabs(imag_part(a)) : fabs(real_part(a));
}

template <class T>
GABBRO_INLINE RealOf<T> magnitude(T a) {
  return has_imaginary<T> ? hypot(real_part(a), imag_part(a)) : fabs(real_part(a));
}

// Scaled, so that |b|^2 neither overflows nor underflows.
template <class T>
GABBRO_INLINE T divide(T a, T b) {
  if constexpr (has_imaginary<T>) {
    const RealOf<T> scale = fmax(fabs(b.x), fabs(b.y));
    const T unit = b / scale;
    return conj_mul(unit, a) / abs_squared(unit) / scale;
  } else {
    return a / b;
  }
}

template <class T>
GABBRO_INLINE bool is_zero(T a) {
  return real_part(a) == 0 && imag_part(a) == 0;
}

template <class T>
GABBRO_INLINE bool is_finite(T a) {
  return isfinite(real_part(a)) && isfinite(imag_part(a));
}

template <class I>
GABBRO_INLINE I smaller(I a, std::type_identity_t<I> b) {
  return b < a ? b : a;
}

template <class I>
GABBRO_INLINE I larger(I a, std::type_identity_t<I> b) {
  return b > a ? b : a;
}

}  // namespace gabbro::impl

// The type names and constants of portable code, in a class or a namespace.
#define GABBRO_KERNEL_TYPES(T, I)         \
  using scalar = T;                       \
  using real = ::gabbro::impl::RealOf<T>; \
  using index_t = I

#define SCALAR(re, im) ::gabbro::impl::make<scalar>(re, im)
#define ZERO SCALAR(0, 0)
#define ONE SCALAR(1, 0)
#define IS_COMPLEX (::gabbro::impl::has_imaginary<scalar>)
#define IS_DOUBLE (::gabbro::impl::is_double<scalar>)
#define EPSILON (::gabbro::impl::epsilon_of<scalar>)
#define LEAST_NORMAL (::gabbro::impl::least_normal_of<scalar>)
#define LARGEST (::gabbro::impl::largest_of<scalar>)
// A constant that differs by precision. On a device without fp64 the double one is never compiled.
#define BY_PRECISION(in_single, in_double) (static_cast<real>(IS_DOUBLE ? (in_double) : (in_single)))
