/* MAGMA's complex types, and its macros for arithmetic in any precision. */
#ifndef GABBRO_MAGMA_SCALARS_H
#define GABBRO_MAGMA_SCALARS_H

/* Where CUDA's headers are within reach, the complex types are theirs, and a program gets the declarations that it
 * would get through MAGMA. Without them the types have the same layout. */
#if defined(__has_include) && !defined(GABBRO_MAGMA_NO_CUDA_HEADERS)
#if __has_include(<cuComplex.h>) && __has_include(<cuda_runtime_api.h>) && __has_include(<crt/host_defines.h>)
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#if __has_include(<cublas_v2.h>) && !defined(CUBLAS_H_)
#include <cublas_v2.h>
#endif
#endif
#endif

#ifdef CU_COMPLEX_H_
typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;
#else
#ifdef _MSC_VER
#define GABBRO_MAGMA_ALIGNED(bytes) __declspec(align(bytes))
#else
#define GABBRO_MAGMA_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif
typedef struct GABBRO_MAGMA_ALIGNED(8) magmaFloatComplex {
  float x, y;
} magmaFloatComplex;
typedef struct GABBRO_MAGMA_ALIGNED(16) magmaDoubleComplex {
  double x, y;
} magmaDoubleComplex;
#endif

/* `f` ends the names of math.h's functions. A quotient is scaled, so that no square overflows. */
#define GABBRO_MAGMA_ARITHMETIC(p, T, R, f)                                                          \
  GABBRO_MAGMA_INLINE T gabbro_##p##make(R re, R im) {                                               \
    T z;                                                                                             \
    z.x = re;                                                                                        \
    z.y = im;                                                                                        \
    return z;                                                                                        \
  }                                                                                                  \
  GABBRO_MAGMA_INLINE T gabbro_##p##add(T a, T b) { return gabbro_##p##make(a.x + b.x, a.y + b.y); } \
  GABBRO_MAGMA_INLINE T gabbro_##p##sub(T a, T b) { return gabbro_##p##make(a.x - b.x, a.y - b.y); } \
  GABBRO_MAGMA_INLINE T gabbro_##p##mul(T a, T b) {                                                  \
    return gabbro_##p##make(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
  }                                                                                                  \
  GABBRO_MAGMA_INLINE T gabbro_##p##div(T a, T b) {                                                  \
    const R scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                                             \
    const T unit = gabbro_##p##make(b.x / scale, -b.y / scale);                                      \
    const T product = gabbro_##p##mul(gabbro_##p##make(a.x / scale, a.y / scale), unit);             \
    const R square = unit.x * unit.x + unit.y * unit.y;                                              \
    return gabbro_##p##make(product.x / square, product.y / square);                                 \
  }                                                                                                  \
  GABBRO_MAGMA_INLINE T gabbro_##p##conj(T a) { return gabbro_##p##make(a.x, -a.y); }                \
  GABBRO_MAGMA_INLINE T gabbro_##p##negate(T a) { return gabbro_##p##make(-a.x, -a.y); }             \
  GABBRO_MAGMA_INLINE int gabbro_##p##equal(T a, T b) { return a.x == b.x && a.y == b.y; }           \
  GABBRO_MAGMA_INLINE R gabbro_##p##abs1(T a) { return fabs##f(a.x) + fabs##f(a.y); }                \
  GABBRO_MAGMA_INLINE R magma_cabs##f(T a) { return hypot##f(a.x, a.y); }                            \
  GABBRO_MAGMA_INLINE T magmaCfma##f(T a, T b, T c) { return gabbro_##p##add(gabbro_##p##mul(a, b), c); }
GABBRO_MAGMA_ARITHMETIC(c, magmaFloatComplex, float, f)
GABBRO_MAGMA_ARITHMETIC(z, magmaDoubleComplex, double, )
#undef GABBRO_MAGMA_ARITHMETIC

/* Each program has its own copy, so that no DLL has to export data. */
#ifdef __GNUC__
#define GABBRO_MAGMA_CONSTANT __attribute__((unused)) static const
#else
#define GABBRO_MAGMA_CONSTANT static const
#endif
GABBRO_MAGMA_CONSTANT float MAGMA_S_NAN = NAN;
GABBRO_MAGMA_CONSTANT float MAGMA_S_INF = INFINITY;
GABBRO_MAGMA_CONSTANT double MAGMA_D_NAN = NAN;
GABBRO_MAGMA_CONSTANT double MAGMA_D_INF = INFINITY;
GABBRO_MAGMA_CONSTANT magmaFloatComplex MAGMA_C_NAN = {NAN, NAN};
GABBRO_MAGMA_CONSTANT magmaFloatComplex MAGMA_C_INF = {INFINITY, INFINITY};
GABBRO_MAGMA_CONSTANT magmaDoubleComplex MAGMA_Z_NAN = {NAN, NAN};
GABBRO_MAGMA_CONSTANT magmaDoubleComplex MAGMA_Z_INF = {INFINITY, INFINITY};

#define MAGMA_S_MAKE(re, im) (re)
#define MAGMA_S_REAL(a) (a)
#define MAGMA_S_IMAG(a) (0.0)
#define MAGMA_S_ADD(a, b) ((a) + (b))
#define MAGMA_S_SUB(a, b) ((a) - (b))
#define MAGMA_S_MUL(a, b) ((a) * (b))
#define MAGMA_S_DIV(a, b) ((a) / (b))
#define MAGMA_S_ABS(a) fabsf(a)
#define MAGMA_S_ABS1(a) fabsf(a)
#define MAGMA_S_CONJ(a) (a)
#define MAGMA_S_NEGATE(a) (-(a))
#define MAGMA_S_EQUAL(a, b) ((a) == (b))
#define MAGMA_S_ZERO (0.0)
#define MAGMA_S_ONE (1.0)
#define MAGMA_S_HALF (0.5)
#define MAGMA_S_NEG_ONE (-1.0)
#define MAGMA_S_NEG_HALF (-0.5)

#define MAGMA_D_MAKE(re, im) (re)
#define MAGMA_D_REAL(a) (a)
#define MAGMA_D_IMAG(a) (0.0)
#define MAGMA_D_ADD(a, b) ((a) + (b))
#define MAGMA_D_SUB(a, b) ((a) - (b))
#define MAGMA_D_MUL(a, b) ((a) * (b))
#define MAGMA_D_DIV(a, b) ((a) / (b))
#define MAGMA_D_ABS(a) fabs(a)
#define MAGMA_D_ABS1(a) fabs(a)
#define MAGMA_D_CONJ(a) (a)
#define MAGMA_D_NEGATE(a) (-(a))
#define MAGMA_D_EQUAL(a, b) ((a) == (b))
#define MAGMA_D_ZERO (0.0)
#define MAGMA_D_ONE (1.0)
#define MAGMA_D_HALF (0.5)
#define MAGMA_D_NEG_ONE (-1.0)
#define MAGMA_D_NEG_HALF (-0.5)

#define MAGMA_C_MAKE(re, im) gabbro_cmake(re, im)
#define MAGMA_C_REAL(a) ((a).x)
#define MAGMA_C_IMAG(a) ((a).y)
#define MAGMA_C_ABS(a) magma_cabsf(a)
#define MAGMA_C_ADD(a, b) gabbro_cadd(a, b)
#define MAGMA_C_SUB(a, b) gabbro_csub(a, b)
#define MAGMA_C_MUL(a, b) gabbro_cmul(a, b)
#define MAGMA_C_DIV(a, b) gabbro_cdiv(a, b)
#define MAGMA_C_ABS1(a) gabbro_cabs1(a)
#define MAGMA_C_CONJ(a) gabbro_cconj(a)
#define MAGMA_C_NEGATE(a) gabbro_cnegate(a)
#define MAGMA_C_EQUAL(a, b) gabbro_cequal(a, b)
#define MAGMA_C_ZERO MAGMA_C_MAKE(0.0, 0.0)
#define MAGMA_C_ONE MAGMA_C_MAKE(1.0, 0.0)
#define MAGMA_C_HALF MAGMA_C_MAKE(0.5, 0.0)
#define MAGMA_C_NEG_ONE MAGMA_C_MAKE(-1.0, 0.0)
#define MAGMA_C_NEG_HALF MAGMA_C_MAKE(-0.5, 0.0)

#define MAGMA_Z_MAKE(re, im) gabbro_zmake(re, im)
#define MAGMA_Z_REAL(a) ((a).x)
#define MAGMA_Z_IMAG(a) ((a).y)
#define MAGMA_Z_ABS(a) magma_cabs(a)
#define MAGMA_Z_ADD(a, b) gabbro_zadd(a, b)
#define MAGMA_Z_SUB(a, b) gabbro_zsub(a, b)
#define MAGMA_Z_MUL(a, b) gabbro_zmul(a, b)
#define MAGMA_Z_DIV(a, b) gabbro_zdiv(a, b)
#define MAGMA_Z_ABS1(a) gabbro_zabs1(a)
#define MAGMA_Z_CONJ(a) gabbro_zconj(a)
#define MAGMA_Z_NEGATE(a) gabbro_znegate(a)
#define MAGMA_Z_EQUAL(a, b) gabbro_zequal(a, b)
#define MAGMA_Z_ZERO MAGMA_Z_MAKE(0.0, 0.0)
#define MAGMA_Z_ONE MAGMA_Z_MAKE(1.0, 0.0)
#define MAGMA_Z_HALF MAGMA_Z_MAKE(0.5, 0.0)
#define MAGMA_Z_NEG_ONE MAGMA_Z_MAKE(-1.0, 0.0)
#define MAGMA_Z_NEG_HALF MAGMA_Z_MAKE(-0.5, 0.0)

#endif
