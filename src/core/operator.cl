#include "core/reduce.cl"

KERNEL(product_dots, VALUE(i64, n) IN(scalar, w) IN(scalar, y) OUT(scalar, w_dot_y) OUT(scalar, y_dot_y)
                     IN(i32, stop)) {
  if (stop && *stop) return;
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, n) {
    ADD_TO(cross, conj_mul(w[i], y[i]));
    ADD_TO(squares, SCALAR(abs_squared(y[i]), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(cross), w_dot_y, THREAD_TOTAL(squares), y_dot_y);
}

// r = b - r
KERNEL(subtract_from, VALUE(i64, n) IN(scalar, b) OUT(scalar, r)) {
  FOR_EACH(i, n) r[i] = b[i] - r[i];
}
