// The product of a matrix and a few columns, which is bound by reading the matrix. blas/strands.hpp deals out the work.
#include "blas/diagonal.cl"
#include "blas/result.cl"

enum { columns_at_once = 4, in_flight = sizeof(scalar) == 16 ? 4 : 8 };

// Row i of A has the terms k with a_least <= i - k <= a_most, and with `adds_diagonal` also its diagonal. A's conjugate
// is not formed: B and the sums are conjugated instead. Shared memory holds a scalar for each thread.
KERNEL(multiply_rows, RESULT VALUE(i64, terms) VALUE(i64, slice) VALUE(i32, along_rows) VALUE(i32, strands)
                      IN(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across) VALUE(i64, a_least) VALUE(i64, a_most)
                      VALUE(i32, adds_diagonal) VALUE(i32, diagonal) VALUE(i32, conjugates_sums)
                      IN(scalar, b) VALUE(i64, b_down) VALUE(i64, b_across) VALUE(i32, conjugates_b)) {
  LOCAL scalar* const shares = SHARED(scalar);
  const i32 teams = GROUP_SIZE / strands;
  const i32 team = along_rows != 0 ? THREAD_ID / strands : THREAD_ID % teams;
  const i32 strand = along_rows != 0 ? THREAD_ID % strands : THREAD_ID / teams;
  const i64 strips = (cols + columns_at_once - 1) / columns_at_once;
  const i64 blocks = (rows + teams - 1) / teams;
  const i64 left = GROUP_ID % strips * columns_at_once;
  const i32 width = (i32)smaller(cols - left, (i64)columns_at_once);
  const i64 i = GROUP_ID / strips % blocks * teams + team;
  const i64 which_slice = GROUP_ID / strips / blocks;
  const i64 slice_start = which_slice * slice;
  const i64 slice_end = i < rows ? smaller(slice_start + slice, terms) : 0;
  const i64 first = larger(slice_start, i - a_most) + strand;

  scalar sums[columns_at_once] = {ZERO};
  i64 a_at = i * a_down + first * a_across;
  i64 b_at = first * b_down + left * b_across;
  const i64 a_step = strands * a_across;
  const i64 b_step = strands * b_down;
  for (i64 ahead = smaller(slice_end, i - a_least + 1) - first; ahead > 0; ahead -= (i64)in_flight * strands) {
    const i32 reach = (i32)smaller(ahead, (i64)in_flight * strands);
    scalar from_a[in_flight];
    UNROLL
    for (i32 k = 0; k < in_flight; ++k) from_a[k] = k * strands < reach ? a[a_at + k * a_step] : ZERO;
    UNROLL
    for (i32 j = 0; j < columns_at_once; ++j) {
      if (j < width) {
        scalar from_b[in_flight];
        UNROLL
        for (i32 k = 0; k < in_flight; ++k) {
          from_b[k] = conjugate_if(conjugates_b, k * strands < reach ? b[b_at + j * b_across + k * b_step] : ZERO);
        }
        UNROLL
        for (i32 k = 0; k < in_flight; ++k) sums[j] = mul_add(from_a[k], from_b[k], sums[j]);
      }
    }
    a_at += in_flight * a_step;
    b_at += in_flight * b_step;
  }

  i32 j = 0;
  do {
    scalar sum = sums[0];
    UNROLL
    for (i32 k = 1; k < columns_at_once; ++k) sums[k - 1] = sums[k];
    shares[THREAD_ID] = sum;
    BARRIER();
    const i64 col = left + j;
    if (strand == 0 && i < rows && least <= i - col && i - col <= most) {
      for (i32 k = 1; k < strands; ++k) sum += shares[THREAD_ID + (along_rows != 0 ? k : k * teams)];
      if (adds_diagonal != 0 && i >= slice_start && i < slice_end) {
        sum += times(on_the_diagonal(a[i * a_down + i * a_across], diagonal),
                     conjugate_if(conjugates_b, b[i * b_down + col * b_across]));
      }
      update(coefficient(alpha_value, alpha_on_device), conjugate_if(conjugates_sums, sum),
             coefficient(beta_value, beta_on_device), c + (which_slice * rows * cols + i * c_down + col * c_across),
             real_diagonal != 0 && i == col);
    }
    BARRIER();
  } while (++j < width);
}
