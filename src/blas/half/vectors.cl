// Level 1 on 16-bit vectors, computed in float. Each kernel passes over memory once, which bounds it.
#include "blas/batch.cl"
#include "blas/squares.cl"
#include "core/factor.cl"
#include "core/half/bits.cl"

enum { sum_of_products, sum_of_magnitudes, root_of_squares };

// Beyond the end it reads zeros. All loads start before the first is converted.
FUNCTION void load_widened(i64 turn, i64 n, GLOBAL const u16* x, i64 stride, i32 bfloat, float* values) {
  u16 held[batch];
  UNROLL
  for (i32 k = 0; k < batch; ++k) {
    const i64 i = position(turn, k, batch);
    held[k] = GROUP_SIZE == 1 || i < n ? x[i * stride] : (u16)0;
  }
  UNROLL
  for (i32 k = 0; k < batch; ++k) values[k] = widened(held[k], bfloat);
}

FUNCTION void combine(Group group, i64 n, i32 bfloat, float alpha, GLOBAL const u16* x, i64 x_stride, bool reads_y,
                      float beta, GLOBAL u16* y, i64 y_stride) {
  FOR_EACH(turn, turns_for(n, batch)) {
    float xs[batch];
    float ys[batch];
    load_widened(turn, n, x, x_stride, bfloat, xs);
    if (reads_y) load_widened(turn, n, y, y_stride, bfloat, ys);
    UNROLL
    for (i32 k = 0; k < batch; ++k) {
      const i64 i = position(turn, k, batch);
      const float value = reads_y ? alpha * xs[k] + beta * ys[k] : alpha * xs[k];
      if (GROUP_SIZE == 1 || i < n) y[i * y_stride] = nearest(value, bfloat);
    }
  }
}

KERNEL(axpby, VALUE(i64, n) VALUE(i32, bfloat) VALUE(float, alpha_value) IN(float, alpha_on_device)
              IN(u16, x) VALUE(i64, x_stride) VALUE(float, beta_value) IN(float, beta_on_device)
              OUT(u16, y) VALUE(i64, y_stride)) {
  const float alpha = coefficient(alpha_value, alpha_on_device);
  const float beta = coefficient(beta_value, beta_on_device);
  if (x_stride != 1 || y_stride != 1) {
    combine(group, n, bfloat, alpha, x, x_stride, beta != 0, beta, y, y_stride);
  } else if (beta == 0) {
    combine(group, n, bfloat, alpha, x, 1, false, beta, y, 1);
  } else {
    combine(group, n, bfloat, alpha, x, 1, true, beta, y, 1);
  }
}

// A thread's three sums, of which only squares need the outer two.
FUNCTION void add_terms(Group group, i32 kind, i64 n, i32 bfloat, GLOBAL const u16* x, i64 x_stride,
                        GLOBAL const u16* y, i64 y_stride, float* sums) {
  Sum tiny = EMPTY_SUM;
  Sum middling = EMPTY_SUM;
  Sum huge = EMPTY_SUM;
  FOR_EACH(turn, turns_for(n, batch)) {
    float xs[batch];
    float ys[batch];
    load_widened(turn, n, x, x_stride, bfloat, xs);
    if (kind == sum_of_products) load_widened(turn, n, y, y_stride, bfloat, ys);
    UNROLL
    for (i32 k = 0; k < batch; ++k) {
      if (kind == root_of_squares) {
        const Squares square = sorted_square(xs[k]);
        ADD_TO(tiny, square.tiny);
        ADD_TO(middling, square.middling);
        ADD_TO(huge, square.huge);
      } else {
        ADD_TO(middling, kind == sum_of_products ? xs[k] * ys[k] : fabs(xs[k]));
      }
    }
  }
  sums[0] = THREAD_TOTAL(tiny);
  sums[1] = THREAD_TOTAL(middling);
  sums[2] = THREAD_TOTAL(huge);
}

// Each group leaves the result for its own elements. After those comes a 1, to multiply them by.
KERNEL(partial_results, VALUE(i32, kind) VALUE(i64, n) VALUE(i32, bfloat) IN(u16, x) VALUE(i64, x_stride)
                        IN(u16, y) VALUE(i64, y_stride) OUT(float, partials)) {
  float sums[3];
  if (x_stride != 1 || y_stride != 1) {
    add_terms(group, kind, n, bfloat, x, x_stride, y, y_stride, sums);
  } else if (kind == sum_of_products) {
    add_terms(group, sum_of_products, n, bfloat, x, 1, y, 1, sums);
  } else if (kind == sum_of_magnitudes) {
    add_terms(group, sum_of_magnitudes, n, bfloat, x, 1, y, 1, sums);
  } else {
    add_terms(group, root_of_squares, n, bfloat, x, 1, y, 1, sums);
  }
  group_sums(group, sums, 3);
  if (THREAD_ID == 0) {
    partials[GROUP_ID] = kind == root_of_squares ? norm_of(sums[0], sums[1], sums[2]) : sums[1];
    if (GROUP_ID == 0) partials[GROUP_COUNT] = 1;
  }
}
