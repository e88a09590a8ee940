/* C++'s operators for MAGMA's complex types, and the functions that let one source serve all four precisions. */
#ifndef GABBRO_MAGMA_OPERATORS_H
#define GABBRO_MAGMA_OPERATORS_H

#include "magma_types.h"

#ifdef __cplusplus

#define GABBRO_MAGMA_OPERATOR(p, T, R, sign, verb)                                        \
  GABBRO_MAGMA_INLINE T operator sign(T a, T b) { return gabbro_##p##verb(a, b); }        \
  GABBRO_MAGMA_INLINE T operator sign(R a, T b) { return gabbro_##p##make(a, 0) sign b; } \
  GABBRO_MAGMA_INLINE T& operator sign##=(T & a, T b) { return a = a sign b; }            \
  GABBRO_MAGMA_INLINE T& operator sign##=(T & a, R b) { return a = a sign b; }

#define GABBRO_MAGMA_OPERATORS(p, T, R, f)                                                 \
  GABBRO_MAGMA_INLINE T operator-(const T& a) { return gabbro_##p##negate(a); }            \
  GABBRO_MAGMA_INLINE T operator+(T a, R b) { return gabbro_##p##make(a.x + b, a.y); }     \
  GABBRO_MAGMA_INLINE T operator-(T a, R b) { return gabbro_##p##make(a.x - b, a.y); }     \
  GABBRO_MAGMA_INLINE T operator*(T a, R b) { return gabbro_##p##make(a.x * b, a.y * b); } \
  GABBRO_MAGMA_INLINE T operator/(T a, R b) { return gabbro_##p##make(a.x / b, a.y / b); } \
  GABBRO_MAGMA_OPERATOR(p, T, R, +, add)                                                   \
  GABBRO_MAGMA_OPERATOR(p, T, R, -, sub)                                                   \
  GABBRO_MAGMA_OPERATOR(p, T, R, *, mul)                                                   \
  GABBRO_MAGMA_OPERATOR(p, T, R, /, div)                                                   \
  GABBRO_MAGMA_INLINE bool operator==(T a, T b) { return a.x == b.x && a.y == b.y; }       \
  GABBRO_MAGMA_INLINE bool operator==(T a, R b) { return a.x == b && a.y == 0; }           \
  GABBRO_MAGMA_INLINE bool operator==(R a, T b) { return b.x == a && b.y == 0; }           \
  GABBRO_MAGMA_INLINE bool operator!=(T a, T b) { return !(a == b); }                      \
  GABBRO_MAGMA_INLINE bool operator!=(T a, R b) { return !(a == b); }                      \
  GABBRO_MAGMA_INLINE bool operator!=(R a, T b) { return !(a == b); }                      \
  GABBRO_MAGMA_INLINE R real(const T& a) { return a.x; }                                   \
  GABBRO_MAGMA_INLINE R imag(const T& a) { return a.y; }                                   \
  GABBRO_MAGMA_INLINE T conj(const T& a) { return gabbro_##p##conj(a); }                   \
  GABBRO_MAGMA_INLINE R fabs(const T& a) { return magma_cabs##f(a); }                      \
  GABBRO_MAGMA_INLINE R abs1(const T& a) { return gabbro_##p##abs1(a); }                   \
  GABBRO_MAGMA_INLINE R real(const R& a) { return a; }                                     \
  GABBRO_MAGMA_INLINE R imag(const R&) { return 0; }                                       \
  GABBRO_MAGMA_INLINE R conj(const R& a) { return a; }                                     \
  GABBRO_MAGMA_INLINE R abs1(const R& a) { return fabs##f(a); }

GABBRO_MAGMA_OPERATORS(c, magmaFloatComplex, float, f)
GABBRO_MAGMA_OPERATORS(z, magmaDoubleComplex, double, )
#undef GABBRO_MAGMA_OPERATORS
#undef GABBRO_MAGMA_OPERATOR

#endif
#endif
