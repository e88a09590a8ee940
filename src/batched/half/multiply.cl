// C = alpha A B + beta C for 16-bit A and B. A thread sums a small block of C in float, and widens each element as it
// reads it, which bounds it. Each problem's blocks are dealt to `slots` threads.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/half/product.cl"
#include "core/factor.cl"

enum { height = 4, width = 4 };

// A block at the edge repeats its last row or column.
FUNCTION void add_up(float* sums, i32 terms, i32 bfloat, GLOBAL const u16* a, i64 a_down, i64 a_across, i32 rows,
                     GLOBAL const u16* b, i64 b_down, i64 b_across, i32 cols) {
  for (i32 term = 0; term < terms; ++term) {
    float of_a[height];
    UNROLL
    for (i32 i = 0; i < height; ++i) of_a[i] = widened(a[smaller(i, rows - 1) * a_down + term * a_across], bfloat);
    UNROLL
    for (i32 j = 0; j < width; ++j) {
      const float of_b = widened(b[term * b_down + smaller(j, cols - 1) * b_across], bfloat);
      UNROLL
      for (i32 i = 0; i < height; ++i) sums[j * height + i] += of_a[i] * of_b;
    }
  }
}

KERNEL(multiply_halves, VALUE(i64, count) VALUE(i64, slots) VALUE(i32, bfloat) VALUE(i32, wide)
                        VALUE(float, alpha_value) IN(float, alpha_on_device) BATCH_IN(u16, a) BATCH_IN(u16, b)
                        VALUE(float, beta_value) IN(float, beta_on_device) BATCH_OUT(u16, c)
                        IN(i32, active) OUT(i32, info)) {
  const float alpha = coefficient(alpha_value, alpha_on_device);
  const float beta = coefficient(beta_value, beta_on_device);
  FOR_EACH(item, count * slots) {
    const i64 problem = item / slots;
    if (!is_active(active, problem)) continue;
    const Located in_a = LOCATE(a, problem);
    const Located in_b = LOCATE(b, problem);
    const Located in_c = LOCATE(c, problem);
    ProductSizes sizes;
    fit_product(in_a, in_b, in_c, &sizes);
    if (info && item == problem * slots) info[problem] = sizes.fault;

    const i32 terms = alpha == 0 ? 0 : sizes.terms;
    const i64 down = ((i64)sizes.rows + height - 1) / height;
    const i64 blocks = down * (((i64)sizes.cols + width - 1) / width);
    for (i64 block = item - problem * slots; block < blocks; block += slots) {
      const i64 top = block % down * height;
      const i64 left = block / down * width;
      const i32 rows = smaller((i32)(sizes.rows - top), (i32)height);
      const i32 cols = smaller((i32)(sizes.cols - left), (i32)width);
      float sums[height * width];
      UNROLL
      for (i32 k = 0; k < height * width; ++k) sums[k] = 0;
      if (terms > 0) {
        GLOBAL const u16* const first_a = FIRST_ELEMENT(const u16, a, in_a) + top * in_a.row_stride;
        GLOBAL const u16* const first_b = FIRST_ELEMENT(const u16, b, in_b) + left * in_b.col_stride;
        add_up(sums, terms, bfloat, first_a, in_a.row_stride, in_a.col_stride, rows, first_b, in_b.row_stride,
               in_b.col_stride, cols);
      }

      GLOBAL u16* const result = first_result(c, c_shape.by_pointer, in_c.start, wide);
      UNROLL
      for (i32 k = 0; k < height * width; ++k) {
        if (k % height >= rows || k / height >= cols) continue;
        const i64 at = (top + k % height) * in_c.row_stride + (left + k / height) * in_c.col_stride;
        const float kept = beta == 0 ? 0 : beta * read_result(result, at, wide, bfloat);
        write_result(result, at, wide, bfloat, terms > 0 ? alpha * sums[k] + kept : kept);
      }
    }
  }
}
