// r = b - A x by compensated dot products (Ogita, Rump and Oishi 2005): as accurate as twice the precision would be.
// Near convergence the terms cancel, and a plain sum's rounding could pass a wrong answer or fail a right one.
// An x far out in a singular matrix's null space defeats even this, so a cautious result is never less than its doubt.

typedef struct {
  real sum;
  real error;
  real doubt;  // Times EPSILON, a bound on what adding up the errors has lost.
} Compensated;

typedef struct {
  Compensated re;
  Compensated im;
} Accumulator;

FUNCTION Compensated plus(Compensated total, real term, real term_error) {
  const real sum = total.sum + term;
  const real taken = sum - total.sum;
  const real new_error = ((total.sum - (sum - taken)) + (term - taken)) + term_error;
  const real error = total.error + new_error;
  const Compensated result = {sum, error, total.doubt + (fabs(new_error) + fabs(error))};
  return result;
}

// The product is an fma too, so that the compiler cannot fuse it into the addition.
FUNCTION Compensated plus_product(Compensated total, real a, real b) {
  const real product = fma(a, b, (real)0);
  // Near underflow the product's error is itself rounded.
  if (fabs(product) < LEAST_NORMAL / EPSILON && a != 0 && b != 0) total.doubt += LEAST_NORMAL;
  return plus(total, product, fma(a, b, -product));
}

// Moves the error into the sum. Without that the doubt would grow as the square of a row's length.
FUNCTION Compensated renormalized(Compensated total) {
  const Compensated bare = {total.sum, 0, total.doubt};
  return plus(bare, total.error, 0);
}

FUNCTION Accumulator starting_at(scalar value) {
  const Accumulator total = {{real_part(value), 0, 0}, {imag_part(value), 0, 0}};
  return total;
}

FUNCTION Accumulator minus_product(Accumulator total, scalar a, scalar x) {
  total.re = plus_product(total.re, -real_part(a), real_part(x));
  if (IS_COMPLEX) {
    total.re = plus_product(total.re, imag_part(a), imag_part(x));
    total.im = plus_product(total.im, -real_part(a), imag_part(x));
    total.im = plus_product(total.im, -imag_part(a), real_part(x));
  }
  return total;
}

// Subtracts the products of the entries first, first + step, and so on before end.
FUNCTION Accumulator minus_entries(Accumulator total, GLOBAL const index_t* columns, GLOBAL const scalar* values,
                                   GLOBAL const scalar* x, i64 first, i64 end, i64 step) {
  u32 count = 0;
  for (i64 k = first; k < end; k += step) {
    total = minus_product(total, values[k], x[columns[k]]);
    if (++count % 64 == 0) {
      total.re = renormalized(total.re);
      total.im = renormalized(total.im);
    }
  }
  return total;
}

FUNCTION Compensated merged(Compensated total, Compensated part) {
  total.doubt += part.doubt;
  return plus(total, part.sum, part.error);
}

FUNCTION real rounded_part(Compensated total, i32 cautious) {
  const real value = total.sum + total.error;
  return cautious && fabs(value) < EPSILON * total.doubt ? copysign(EPSILON * total.doubt, value) : value;
}

FUNCTION scalar rounded(Accumulator total, i32 cautious) {
  return SCALAR(rounded_part(total.re, cautious), rounded_part(total.im, cautious));
}

// A thread per row of at most `longest` entries.
KERNEL(short_rows, VALUE(i64, rows) VALUE(i64, longest) IN(index_t, offsets) IN(index_t, columns) IN(scalar, values)
                   IN(scalar, x) IN(scalar, b) VALUE(i32, cautious) OUT(scalar, r)) {
  FOR_EACH(row, rows) {
    const i64 begin = offsets[row];
    const i64 end = offsets[row + 1];
    if (end - begin <= longest) {
      r[row] = rounded(minus_entries(starting_at(b[row]), columns, values, x, begin, end, 1), cautious);
    }
  }
}

// A group per row that is longer than a tile (tiled.cl). The tile in which such a row ends finds it.
KERNEL(long_rows, VALUE(i64, tiles) VALUE(i64, longest) IN(i64, tile_rows) IN(index_t, offsets) IN(index_t, columns)
                  IN(scalar, values) IN(scalar, x) IN(scalar, b) VALUE(i32, cautious) OUT(scalar, r)) {
  LOCAL Accumulator* const parts = SHARED(Accumulator);
  for (i64 tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
    const i64 row = tile_rows[tile];
    const bool found = row < tile_rows[tile + 1] && offsets[row + 1] - offsets[row] > longest;
    if (found) {
      const i64 first = (i64)offsets[row] + THREAD_ID;
      parts[THREAD_ID] = minus_entries(starting_at(ZERO), columns, values, x, first, offsets[row + 1], GROUP_SIZE);
    }
    BARRIER();
    if (found && THREAD_ID == 0) {
      Accumulator total = starting_at(b[row]);
      for (i32 thread = 0; thread < GROUP_SIZE; ++thread) {
        total.re = merged(total.re, parts[thread].re);
        total.im = merged(total.im, parts[thread].im);
      }
      r[row] = rounded(total, cautious);
    }
    BARRIER();
  }
}
