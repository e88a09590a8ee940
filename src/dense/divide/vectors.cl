// A level's work on the matrix Q of vectors. In each half's rows, the roots' columns become F U: F has the half's
// terms, which are the poles' columns that are not zero there, and U has those poles' rows of the secular vectors.
// F, U and the product have n rows, of which each half uses its own. Memory bounds all but the small products.

// A thread has one row, in a strip of columns.
enum { strip_width = 16, product_strip_width = 4 };
#define ROW_IN_STRIP(task, width)               \
  const i32 row = (i32)((task) % n);            \
  const i32 left = (i32)((task) / n) * (width); \
  const i32 part = HALF_OF(row);                \
  GLOBAL const i32* const own = counts + (i64)(part / 2) * counts_each

// Each merge's roots from `first_root` up to `end_root`, as far as it has them.
#define ROOTS VALUE(i32, first_root) VALUE(i32, end_root)
#define ROOTS_HERE (smaller(end_root, own[count_of_poles]) - first_root)
#define TERMS_HERE (own[count_of_upper_terms + part % 2])

KERNEL(rotate_columns, LEVEL REALS INTEGERS OUT(real, q) VALUE(i64, leading)) {
  FOR_EACH(row, n) {
    const i32 merge = HALF_OF((i32)row) / 2;
    const i32 first = START_OF_HALF(2 * merge);
    const i32 end = first + counts[(i64)merge * counts_each + count_of_rotations];
    for (i32 k = first; k < end; ++k) {
      GLOBAL real* const out = q + (row + INTEGER_LIST(rotated_out)[k] * leading);
      GLOBAL real* const in = q + (row + INTEGER_LIST(rotated_in)[k] * leading);
      const real cosine = REAL_LIST(cosines)[k];
      const real sine = REAL_LIST(sines)[k];
      const real x = *out;
      const real y = *in;
      *out = cosine * x - sine * y;
      *in = sine * x + cosine * y;
    }
  }
}

KERNEL(gather_terms, LEVEL INTEGERS VALUE(i64, tasks) IN(real, q) OUT(real, f) VALUE(i64, leading)) {
  FOR_EACH(task, tasks) {
    ROW_IN_STRIP(task, strip_width);
    GLOBAL const i32* const terms = INTEGER_LIST(terms) + START_OF_HALF(part);
    const i32 right = smaller(left + strip_width, TERMS_HERE);
    for (i32 k = left; k < right; ++k) f[row + k * leading] = q[row + INTEGER_LIST(columns)[terms[k]] * leading];
  }
}

KERNEL(form_secular_vectors, LEVEL REALS INTEGERS VALUE(i64, tasks) ROOTS OUT(real, u) VALUE(i64, leading)) {
  FOR_EACH(task, tasks) {
    ROW_IN_STRIP(task, strip_width);
    if (row - START_OF_HALF(part) < TERMS_HERE) {
      const real pole = REAL_LIST(poles)[INTEGER_LIST(terms)[row]];
      const real weight = REAL_LIST(weights)[INTEGER_LIST(terms)[row]];
      const i32 roots = START_OF_HALF(part / 2 * 2) + first_root;
      const i32 right = smaller(left + strip_width, ROOTS_HERE);
      for (i32 j = left; j < right; ++j) {
        const real distance = (pole - REAL_LIST(origins)[roots + j]) - REAL_LIST(offsets)[roots + j];
        u[row + j * leading] = weight / distance * REAL_LIST(scales)[roots + j];
      }
    }
  }
}

// For merges that are too many and too small for a product each.
KERNEL(multiply_small, LEVEL INTEGERS VALUE(i64, tasks) ROOTS IN(real, f) IN(real, u)
                       OUT(real, q) VALUE(i64, leading)) {
  FOR_EACH(task, tasks) {
    ROW_IN_STRIP(task, product_strip_width);
    const i32 width = ROOTS_HERE - left;
    const i32 terms = width > 0 ? TERMS_HERE : 0;
    const i64 corner = START_OF_HALF(part) + left * leading;
    real sums[product_strip_width] = {0, 0, 0, 0};
    for (i32 k = 0; k < terms; ++k) {
      const real term = f[row + k * leading];
      UNROLL
      for (i32 j = 0; j < product_strip_width; ++j) sums[j] += term * u[corner + k + smaller(j, width - 1) * leading];
    }
    const i32 roots = START_OF_HALF(part / 2 * 2) + first_root + left;
    UNROLL
    for (i32 j = 0; j < product_strip_width; ++j) {
      if (j < width) q[row + INTEGER_LIST(columns)[roots + j] * leading] = sums[j];
    }
  }
}

KERNEL(scatter_product, LEVEL INTEGERS VALUE(i64, tasks) ROOTS IN(real, product) OUT(real, q) VALUE(i64, leading)) {
  FOR_EACH(task, tasks) {
    ROW_IN_STRIP(task, strip_width);
    const i32 roots = START_OF_HALF(part / 2 * 2) + first_root;
    const i32 right = smaller(left + strip_width, ROOTS_HERE);
    for (i32 j = left; j < right; ++j) {
      q[row + INTEGER_LIST(columns)[roots + j] * leading] = product[row + j * leading];
    }
  }
}

// Z gets `count` of Q's columns, by ascending value from position `first`. Its strides count reals.
KERNEL(pick_columns, VALUE(i32, n) INTEGERS VALUE(i64, tasks) VALUE(i32, first) VALUE(i32, count)
                     IN(real, q) VALUE(i64, leading) OUT(real, z) VALUE(i64, down) VALUE(i64, across)
                     VALUE(i32, z_is_complex)) {
  FOR_EACH(task, tasks) {
    const i64 row = task % n;
    const i32 left = (i32)(task / n) * strip_width;
    const i32 right = smaller(left + strip_width, count);
    for (i32 j = left; j < right; ++j) {
      z[row * down + j * across] = q[row + INTEGER_LIST(order)[first + j] * leading];
      if (z_is_complex != 0) z[row * down + j * across + 1] = 0;
    }
  }
}
