// What the ghosts add to the rows that have entries in other ranks' columns. A thread per such row.
#include "core/factor.cl"
#include "core/reduce.cl"
#include "sparse/product.cl"
#include "sparse/compensated.cl"
#include "sparse/row_residual.cl"

// y += alpha C ghosts. With w, each group also adds its share of the change in <w, y> to a partial that is there.
KERNEL(add_coupling, VALUE(i64, n) IN(i32, rows) IN(i32, offsets) IN(i32, columns) IN(scalar, values)
                     VALUE(i32, conjugated) VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(scalar, ghosts)
                     OUT(scalar, y) IN(scalar, w) OUT(scalar, w_dot_y) IN(i32, stop)) {
  const i64 count = stop && *stop != 0 ? 0 : n;
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  Sum cross = EMPTY_SUM;
  FOR_EACH(i, count) {
    scalar sum = ZERO;
    for (i32 k = offsets[i], end = offsets[i + 1]; k < end; ++k) {
      sum = add_term(sum, values[k], ghosts[columns[k]], conjugated);
    }
    sum = scaled(alpha, sum);
    y[rows[i]] += sum;
    if (w) ADD_TO(cross, conj_mul(w[rows[i]], sum));
  }
  const scalar total = group_sum(group, THREAD_TOTAL(cross));
  if (w && THREAD_ID == 0) w_dot_y[GROUP_ID] += total;
}

// Such a row's residual anew, since its two parts cancel and must share one compensated sum.
KERNEL(redo_residual, VALUE(i64, n) IN(i32, rows) IN(i32, offsets) IN(i32, columns) IN(scalar, values)
                      IN(i32, own_offsets) IN(i32, own_columns) IN(scalar, own_values) IN(scalar, x) IN(scalar, ghosts)
                      IN(scalar, b) VALUE(i32, cautious) OUT(scalar, r)) {
  FOR_EACH(i, n) {
    const i32 row = rows[i];
    const Accumulator own =
        minus_entries(starting_at(b[row]), own_columns, own_values, x, own_offsets[row], own_offsets[row + 1], 1);
    r[row] = rounded(minus_entries(own, columns, values, ghosts, offsets[i], offsets[i + 1], 1), cautious);
  }
}
