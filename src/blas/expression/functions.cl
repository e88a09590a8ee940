// The element-wise functions, one element at a time. The complex ones take their principal values.
#include "blas/expression/step.h"

FUNCTION real real_function(i32 opcode, real a, real b) {
  switch (opcode) {
    case op_add: return a + b;
    case op_subtract: return a - b;
    case op_multiply: return a * b;
    case op_divide: return a / b;
    case op_pow: return pow(a, b);
    case op_minimum: return a < b || isnan(a) ? a : b;
    case op_maximum: return a > b || isnan(a) ? a : b;
    case op_negate: return -a;
    case op_imag: return 0;
    case op_abs: return fabs(a);
    case op_sqrt: return sqrt(a);
    case op_exp: return exp(a);
    case op_log: return log(a);
    case op_log10: return log10(a);
    case op_sin: return sin(a);
    case op_cos: return cos(a);
    case op_tan: return tan(a);
    case op_sinh: return sinh(a);
    case op_cosh: return cosh(a);
    case op_tanh: return tanh(a);
    case op_asin: return asin(a);
    case op_acos: return acos(a);
    case op_atan: return atan(a);
    case op_floor: return floor(a);
    case op_ceil: return ceil(a);
    default: return a;
  }
}

// Scaled by a power of four, so that |x| + |z| neither overflows nor is denormal.
FUNCTION scalar complex_root(real x, real y) {
  if (x == 0 && y == 0) return SCALAR(0, y);
  if (fabs(y) > LARGEST) return SCALAR(fabs(y), y);
  const real root = fmax(fabs(x), fabs(y)) > 1 ? (real)0.5F : 1 / EPSILON;
  const real scale = root * root;
  const real major = sqrt((fabs(x) * scale + hypot(x * scale, y * scale)) / 2) / root;
  const real minor = y / (2 * major);
  return x >= 0 ? SCALAR(major, minor) : SCALAR(fabs(minor), copysign(major, y));
}

FUNCTION scalar complex_log(real x, real y) {
  const bool huge = fmax(fabs(x), fabs(y)) > LARGEST / 2;
  const real length = huge ? hypot(x / 2, y / 2) : hypot(x, y);
  return SCALAR(log(length) + (huge ? log((real)2) : 0), atan2(y, x));
}

// An exact zero stays one beside a factor that has overflowed.
FUNCTION real unless_zero(real exact, real factor) { return exact == 0 && !isnan(factor) ? exact : exact * factor; }

// exp, sinh, cosh or tanh of x + iy.
FUNCTION scalar hyperbolic(i32 opcode, real x, real y) {
  const real c = cos(y);
  const real s = sin(y);
  const bool saturated = opcode == op_tanh && fabs(x) > 20;
  if (opcode == op_exp || saturated) {
    const real e = exp(saturated ? -2 * fabs(x) : x);
    return saturated ? SCALAR(copysign((real)1, x), 4 * s * c * e) : SCALAR(c * e, unless_zero(s, e));
  }
  const real even = cosh(x);
  const real odd = sinh(x);
  if (opcode == op_sinh) return SCALAR(c * odd, unless_zero(s, even));
  if (opcode == op_cosh) return SCALAR(c * even, unless_zero(s, odd));
  return SCALAR(odd * even, s * c) / (odd * odd + c * c);
}

FUNCTION scalar complex_function(i32 opcode, scalar a, scalar b) {
  if (opcode == op_divide) {
    return imag_part(b) == 0 ? a / real_part(b) : divide(a, b);
  }
  if (opcode == op_conj) return conjugate(a);
  if (opcode == op_real) return SCALAR(real_part(a), 0);
  if (opcode == op_imag) return SCALAR(imag_part(a), 0);
  if (opcode == op_abs) return SCALAR(magnitude(a), 0);
  if (opcode == op_sqrt) return complex_root(real_part(a), imag_part(a));
  if (opcode == op_pow && is_zero(b)) return ONE;
  if (opcode == op_pow && is_zero(a) && real_part(b) > 0) return ZERO;

  // The rest share one logarithm and one hyperbolic function, which keeps the code short.
  scalar z = a;
  if (opcode == op_log || opcode == op_log10 || opcode == op_pow) {
    z = complex_log(real_part(a), imag_part(a));
    if (opcode != op_pow) return opcode == op_log ? z : z / log((real)10);
    z = mul(b, z);
  }
  const bool circular = opcode == op_sin || opcode == op_cos || opcode == op_tan;
  i32 kin = opcode == op_pow ? (i32)op_exp : opcode;
  if (circular) {
    kin = opcode - op_sin + op_sinh;
    z = SCALAR(-imag_part(a), real_part(a));
  }
  z = hyperbolic(kin, real_part(z), imag_part(z));
  return circular && opcode != op_cos ? SCALAR(imag_part(z), -real_part(z)) : z;
}

FUNCTION scalar step_function(i32 step, scalar a, scalar b) {
  const i32 opcode = step & step_opcode_mask;
  if (IS_COMPLEX && (step & step_is_real) == 0) return complex_function(opcode, a, b);
  return SCALAR(real_function(opcode, real_part(a), real_part(b)), 0);
}
