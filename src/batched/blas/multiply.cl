// C = alpha A B + beta C. A thread keeps a small block of C in registers, and reads A and B through the caches, whose
// bandwidth bounds it. Each problem has `slots` threads, which share its blocks.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "core/factor.cl"

enum { block_rows = GROUP_SIZE == 1 ? 64 / (i32)sizeof(scalar) : 4, block_cols = IS_COMPLEX ? 2 : 4 };

// So many neighbouring threads interleave their rows, so that they read A together.
enum { most_interleaved = GROUP_SIZE == 1 ? 1 : 8 };

// The bits of `mode`.
enum { conjugates_a = 1, conjugates_b = 2, only_lower = 4, only_upper = 8, real_diagonal = 16 };

// Rows and columns beyond the last repeat it. `a` and `b` point at the block's first row and column.
FUNCTION void sum_block(scalar* sums, i32 depth, GLOBAL const scalar* a, i64 row_step, i32 rows, i64 a_step,
                        GLOBAL const scalar* b, i64 col_step, i32 cols, i64 b_step, real sign) {
  for (i32 k = 0; k < depth; ++k) {
    scalar column[block_rows];
    UNROLL
    for (i32 r = 0; r < block_rows; ++r) column[r] = a[smaller(r, rows - 1) * row_step + k * a_step];
    UNROLL
    for (i32 c = 0; c < block_cols; ++c) {
      const scalar entry = b[smaller(c, cols - 1) * col_step + k * b_step];
      const scalar weight = SCALAR(real_part(entry), sign * imag_part(entry));
      UNROLL
      for (i32 r = 0; r < block_rows; ++r) sums[r + c * block_rows] = mul_add(column[r], weight, sums[r + c * block_rows]);
    }
  }
}

FUNCTION void store_sum(GLOBAL scalar* to, scalar sum, i32 mode, bool on_diagonal, bool has_sum, scalar alpha,
                        scalar beta) {
  const bool is_real = on_diagonal && (mode & real_diagonal);
  scalar value = has_sum ? mul(alpha, (mode & conjugates_a) ? conjugate(sum) : sum) : ZERO;
  if (!is_zero(beta)) value = mul_add(beta, is_real ? SCALAR(real_part(*to), 0) : *to, value);
  *to = is_real ? SCALAR(real_part(value), 0) : value;
}

KERNEL(multiply_blocks, VALUE(i64, count) VALUE(i64, slots) VALUE(i32, mode) VALUE(scalar, alpha)
                            IN(scalar, alpha_on_device) BATCH_IN(scalar, a) BATCH_IN(scalar, b) VALUE(scalar, beta)
                                IN(scalar, beta_on_device) BATCH_OUT(scalar, c) IN(i32, active) OUT(i32, info)) {
  const scalar of_product = coefficient(alpha, alpha_on_device);
  const scalar of_old = coefficient(beta, beta_on_device);
  // conj(A) B is the conjugate of A conj(B).
  const real sign = ((mode & conjugates_a) != 0) != ((mode & conjugates_b) != 0) ? -1 : 1;
  FOR_EACH(item, count * slots) {
    const i64 problem = slots == 1 ? item : item / slots;
    if (!is_active(active, problem)) continue;
    const i64 slot = item - problem * slots;
    const Located at_a = LOCATE(a, problem);
    const Located at_b = LOCATE(b, problem);
    const Located at_c = LOCATE(c, problem);
    i32 m = smaller(at_a.rows, at_c.rows);
    i32 n = smaller(at_b.cols, at_c.cols);
    if (mode & (only_lower | only_upper)) m = n = smaller(m, n);
    const i32 inner = smaller(at_a.cols, at_b.rows);
    const i32 fault = first_fault(first_fault(misfit(at_a, m, inner), misfit(at_b, inner, n)), misfit(at_c, m, n));
    if (info && slot == 0) info[problem] = fault;
    if (fault != 0 || m == 0) continue;

    const i32 depth = is_zero(of_product) ? 0 : inner;
    const i32 lanes = most_interleaved == 1 ? 1 : smaller((m - 1) / block_rows + 1, (i32)most_interleaved);
    const i32 down = ((m - 1) / (lanes * block_rows) + 1) * lanes;
    const i64 blocks = down * (((i64)n + block_cols - 1) / block_cols);
    for (i64 block = slot; block < blocks; block += slots) {
      const i32 position = (i32)(block % down);
      const i64 i = (i64)(position - position % lanes) * block_rows + position % lanes;
      const i64 j = block / down * block_cols;
      if (i >= m) continue;
      const i32 rows = smaller((i32)(m - 1 - i) / lanes + 1, (i32)block_rows);
      const i32 cols = smaller((i32)(n - j), (i32)block_cols);
      if ((mode & only_lower) ? i + (rows - 1) * lanes < j : (mode & only_upper) && i >= j + cols) continue;

      scalar sums[block_rows * block_cols];
      UNROLL
      for (i32 k = 0; k < block_rows * block_cols; ++k) sums[k] = ZERO;
      GLOBAL const scalar* const left = FIRST_ELEMENT(const scalar, a, at_a) + i * at_a.row_stride;
      GLOBAL const scalar* const right = FIRST_ELEMENT(const scalar, b, at_b) + j * at_b.col_stride;
      if (GROUP_SIZE == 1 && rows == block_rows && at_a.row_stride == 1) {
        sum_block(sums, depth, left, 1, block_rows, at_a.col_stride, right, at_b.col_stride, cols, at_b.row_stride, sign);
      } else {
        sum_block(sums, depth, left, lanes * at_a.row_stride, rows, at_a.col_stride, right, at_b.col_stride, cols,
                  at_b.row_stride, sign);
      }

      GLOBAL scalar* const result = FIRST_ELEMENT(scalar, c, at_c);
      UNROLL
      for (i32 col = 0; col < block_cols; ++col) {
        UNROLL
        for (i32 r = 0; r < block_rows; ++r) {
          const i64 below = i + r * lanes - (j + col);
          if (r >= rows || col >= cols || ((mode & only_lower) && below < 0) || ((mode & only_upper) && below > 0)) continue;
          store_sum(result + ((i + r * lanes) * at_c.row_stride + (j + col) * at_c.col_stride), sums[r + col * block_rows],
                    mode, below == 0, depth > 0, of_product, of_old);
        }
      }
    }
  }
}
