// A narrow band's steps are too small to share among groups, and each needs the one before. So a launch takes `count`
// of them from step `first` on, with all that they touch in shared memory. Its latency bounds them.
#include "dense/multiplier.cl"

// A thread loads this many elements before it stores any, which hides a GPU's latency.
enum { held = GROUP_SIZE == 1 ? 1 : 4 };

// A window of `rows` x `cols` at `a` has element (i, j) at above + i + j (above + below).
FUNCTION void transfer_window(bool inward, i32 rows, i32 cols, i32 below, i32 above, GLOBAL scalar* a, i64 down,
                              i64 across, LOCAL scalar* window) {
  const i32 height = above + below + 1;
  const i32 size = height * cols;
  for (i32 item = THREAD_ID; item < size; item += GROUP_SIZE) {
    const i32 j = item / height;
    const i32 i = j + item % height - above;
    if (i < 0 || i >= rows) continue;
    if (inward) {
      window[item] = a[i * down + j * across];
    } else {
      a[i * down + j * across] = window[item];
    }
  }
}

// The first of the largest; or a NaN, so that it spreads.
FUNCTION i32 find_pivot(LOCAL const scalar* column, i32 height) {
  i32 best = 0;
  real size = abs_sum(column[0]);
  for (i32 i = 1; i <= height; ++i) {
    const real candidate = abs_sum(column[i]);
    const bool better = candidate > size || isnan(candidate);
    best = better ? i : best;
    size = better ? candidate : size;
  }
  return best;
}

// One group, whose threads form a grid with `lanes` rows. `a` is the window's corner. Shared memory holds a column of
// multipliers, and the window.
KERNEL(eliminate_in_window, VALUE(i32, first) VALUE(i32, count) VALUE(i32, rows) VALUE(i32, cols) VALUE(i32, below)
                            VALUE(i32, above) VALUE(i32, lanes) OUT(scalar, a) VALUE(i64, down) VALUE(i64, across)
                            OUT(i32, pivots) OUT(i32, info)) {
  LOCAL scalar* const multipliers = SHARED(scalar);
  LOCAL scalar* const window = multipliers + below + 1;
  const i32 pitch = above + below;
  const i32 along = GROUP_SIZE == 1 ? 1 : lanes;
  const i32 own_row = 1 + THREAD_ID % along;
  const i32 own_col = 1 + THREAD_ID / along;
  i32 first_zero = *info;
  transfer_window(true, rows, cols, below, above, a, down, across, window);
  BARRIER();

  i32 k = 0;
  do {
    const i32 offset = above + k * (pitch + 1);
    LOCAL scalar* const corner = window + offset;
    const i32 height = smaller(below, rows - 1 - k);
    const i32 width = smaller(above, cols - 1 - k);
    const i32 chosen = find_pivot(corner, height);
    const scalar pivot = corner[chosen];
    const scalar inverse = safe_inverse(pivot);
    if (first_zero == 0 && is_zero(pivot)) first_zero = first + k + 1;
    if (THREAD_ID == 0) pivots[first + k] = first + k + chosen + 1;
    for (i32 i = THREAD_ID; i <= height; i += GROUP_SIZE) {
      multipliers[i] = i == 0 ? pivot : multiplier(corner[i == chosen ? 0 : i], pivot, inverse);
    }
    for (i32 j = 1 + THREAD_ID; j <= (chosen == 0 ? 0 : width); j += GROUP_SIZE) {
      const i32 top = j * pitch;
      const scalar kept = corner[top];
      corner[top] = corner[top + chosen];
      corner[top + chosen] = kept;
    }
    BARRIER();

    for (i32 i = THREAD_ID; i <= height; i += GROUP_SIZE) corner[i] = multipliers[i];
    for (i32 j = own_col; j <= width; j += GROUP_SIZE / along) {
      const i32 top = j * pitch;
      const scalar weight = -corner[top];
      for (i32 i = own_row; i <= (is_zero(weight) ? 0 : height); i += along) {
        corner[top + i] = mul_add(multipliers[i], weight, corner[top + i]);
      }
    }
    BARRIER();
  } while (++k < count);

  transfer_window(false, rows, cols, below, above, a, down, across, window);
  if (THREAD_ID == 0) *info = first_zero;
}

// In these two, `column` has the elements of a factor's column from the diagonal on, and those of x that go with them
// are `way` apart.
FUNCTION void subtract_multiple(i32 length, LOCAL const scalar* column, LOCAL scalar* x, i32 way) {
  const scalar weight = -x[0];
  for (i32 first = 1; first <= length; first += held) {
    scalar sums[held];
    UNROLL
    for (i32 t = 0; t < held; ++t) {
      const i32 place = smaller(first + t, length) * way;
      sums[t] = mul_add(column[smaller(first + t, length)], weight, x[place]);
    }
    UNROLL
    for (i32 t = 0; t < held; ++t) {
      const i32 place = smaller(first + t, length) * way;
      x[place] = sums[t];
    }
  }
}

FUNCTION scalar subtract_known(i32 length, LOCAL const scalar* column, LOCAL const scalar* x, i32 way) {
  scalar sum = x[0];
  for (i32 t = length; t > 0; --t) {
    const i32 place = t * way;
    sum = mul_add(column[t], -x[place], sum);
  }
  return sum;
}

// Solves with columns of L and their interchanges if `way` is 1, or of U if it is -1; or with their transposes. The
// factor has `reach` diagonals beside the main one, and a sign of -1 conjugates it. A group has `sides` columns of B,
// and a thread one of those. Shared memory holds the factor's columns, the rows of B that they touch, and the pivots.
KERNEL(sweep_window, VALUE(i64, n) VALUE(i64, first) VALUE(i32, count) VALUE(i32, way) VALUE(i32, reach)
                     VALUE(i32, transposed) VALUE(real, sign) IN(scalar, a) VALUE(i64, down) VALUE(i64, across)
                     IN(i32, pivots) VALUE(i64, cols) VALUE(i32, sides) OUT(scalar, b) VALUE(i64, b_down)
                     VALUE(i64, b_across)) {
  const i64 top = way > 0 ? first : larger(first - reach, (i64)0);
  const i32 rows = (i32)(smaller(first + count + (way > 0 ? reach : 0), n) - top);
  const i32 own_sides = (i32)smaller(cols - GROUP_ID * sides, (i64)sides);
  const i32 pitch = rows | 1;
  const i32 factor_size = count * (reach + 1);
  const i32 window_size = own_sides * pitch;
  LOCAL scalar* const factor = SHARED(scalar);
  LOCAL scalar* const window = factor + factor_size;
  LOCAL i32* const partners = (LOCAL i32*)(window + window_size);
  GLOBAL scalar* const corner = b + top * b_down + GROUP_ID * sides * b_across;

  for (i32 item = THREAD_ID; item < factor_size; item += GROUP_SIZE) {
    const i32 distance = way * (item % (reach + 1));
    const i64 j = first + item / (reach + 1);
    const scalar value = j + distance >= 0 && j + distance < n ? a[(j + distance) * down + j * across] : ZERO;
    factor[item] = SCALAR(real_part(value), sign * imag_part(value));
  }
  for (i32 item = THREAD_ID; item < window_size; item += GROUP_SIZE) {
    if (item % pitch < rows) window[item] = corner[item % pitch * b_down + item / pitch * b_across];
  }
  for (i32 c = THREAD_ID; c < count; c += GROUP_SIZE) {
    const i64 distance = (i64)pivots[first + c] - 1 - first - c;
    partners[c] = distance > 0 && distance <= reach && first + c + distance < n ? (i32)distance : 0;
  }
  BARRIER();

  for (i32 side = THREAD_ID; side < own_sides; side += GROUP_SIZE) {
    for (i32 step = 0; step < count; ++step) {
      const i32 c = (way > 0) == (transposed == 0) ? step : count - 1 - step;
      const i32 row = (i32)(first - top) + c;
      const i32 length = smaller(reach, way > 0 ? rows - 1 - row : row);
      const i32 in_factor = c * (reach + 1);
      const i32 in_window = row + side * pitch;
      LOCAL const scalar* const column = factor + in_factor;
      LOCAL scalar* const x = window + in_window;
      const scalar value = transposed != 0 ? subtract_known(length, column, x, way) : x[0];
      if (way > 0) {
        x[0] = x[partners[c]];
        x[partners[c]] = value;
      } else {
        x[0] = divide(value, column[0]);
      }
      if (transposed == 0) subtract_multiple(length, column, x, way);
    }
  }
  BARRIER();

  for (i32 item = THREAD_ID; item < window_size; item += GROUP_SIZE) {
    if (item % pitch < rows) corner[item % pitch * b_down + item / pitch * b_across] = window[item];
  }
}
