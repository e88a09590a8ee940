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
