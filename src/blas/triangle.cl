// Solves with a small lower triangle, or multiplies by it. A group has the triangle and `width` columns of B in shared
// memory. Each step applies one column of the triangle to the rows below it, so a barrier a row bounds it.
#include "blas/times.cl"

// x += factor y, for one thread's share of a row.
FUNCTION void add_multiple(scalar factor, LOCAL const scalar* y, LOCAL scalar* x, i32 first, i32 step, i32 count) {
  for (i32 j = first; j < count; j += step) x[j] = mul_add(factor, y[j], x[j]);
}

// `lanes` threads share a row of B. Shared memory holds order (order + 1) / 2 + order (width | 1) scalars.
KERNEL(apply_triangle, VALUE(i32, solves) VALUE(i32, order) VALUE(i64, cols) VALUE(i32, width) VALUE(i32, lanes)
                       VALUE(i32, conjugated) VALUE(i32, unit) IN(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)
                       VALUE(i32, a_by_columns) OUT(scalar, b) VALUE(i64, b_down) VALUE(i64, b_across)
                       VALUE(i32, b_by_columns)) {
  LOCAL scalar* const triangle = SHARED(scalar);
  LOCAL scalar* const x = triangle + order * (order + 1) / 2;
  const i32 pitch = width | 1;
  const i32 count = (i32)smaller(cols - GROUP_ID * width, (i64)width);
  GLOBAL scalar* const columns = b + GROUP_ID * width * b_across;

  // Neighbouring threads take neighbouring elements, whichever way those lie.
  const i32 near_threads = GROUP_SIZE < 32 ? GROUP_SIZE : 32;
  const i32 far_threads = GROUP_SIZE / near_threads;
  for (i32 q = THREAD_ID / near_threads; q < order; q += far_threads) {
    for (i32 p = THREAD_ID % near_threads; p < order; p += near_threads) {
      const i32 i = a_by_columns != 0 ? p : q;
      const i32 k = a_by_columns != 0 ? q : p;
      if (k < i + 1 - unit) {
        const scalar value = a[i * a_down + k * a_across];
        triangle[i * (i + 1) / 2 + k] = conjugate_if(conjugated, value);
      }
    }
  }
  const i32 near_count = b_by_columns != 0 ? order : count;
  const i32 far_count = b_by_columns != 0 ? count : order;
  const i32 near_pitch = b_by_columns != 0 ? pitch : 1;
  const i32 far_pitch = b_by_columns != 0 ? 1 : pitch;
  const i64 near_stride = b_by_columns != 0 ? b_down : b_across;
  const i64 far_stride = b_by_columns != 0 ? b_across : b_down;
  for (i32 q = THREAD_ID / near_threads; q < far_count; q += far_threads) {
    for (i32 p = THREAD_ID % near_threads; p < near_count; p += near_threads) {
      x[p * near_pitch + q * far_pitch] = columns[p * near_stride + q * far_stride];
    }
  }
  BARRIER();

  // Row k + 1 meets its diagonal in the step for column k: after its last term in a solve, and before its first in a
  // product, which takes the columns backwards.
  const i32 across = GROUP_SIZE == 1 ? 1 : lanes;
  const i32 lane = THREAD_ID % across;
  i32 step = 0;
  do {
    const i32 k = solves != 0 ? step - 1 : order - 2 - step;
    for (i32 i = k + 1 + THREAD_ID / across; i < (k < 0 ? 1 : order); i += GROUP_SIZE / across) {
      LOCAL const scalar* const row = triangle + i * (i + 1) / 2;
      LOCAL scalar* const target = x + i * pitch;
      const bool meets_diagonal = i == k + 1 && unit == 0;
      if (meets_diagonal && solves == 0) {
        for (i32 j = lane; j < count; j += across) target[j] = mul(row[i], target[j]);
      }
      if (k >= 0) add_multiple(solves != 0 ? -row[k] : row[k], x + k * pitch, target, lane, across, count);
      if (meets_diagonal && solves != 0) {
        for (i32 j = lane; j < count; j += across) target[j] = divide(target[j], row[i]);
      }
    }
    BARRIER();
  } while (++step < order);

  for (i32 q = THREAD_ID / near_threads; q < far_count; q += far_threads) {
    for (i32 p = THREAD_ID % near_threads; p < near_count; p += near_threads) {
      columns[p * near_stride + q * far_stride] = x[p * near_pitch + q * far_pitch];
    }
  }
}
