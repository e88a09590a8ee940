// What the portable and the tuned product of 16-bit matrices share. It follows batched/batch.cl.
#include "core/half/bits.cl"

typedef struct {
  i32 fault;
  i32 rows;
  i32 cols;
  i32 terms;
} ProductSizes;

FUNCTION void fit_product(Located a, Located b, Located c, ProductSizes* sizes) {
  const i32 rows = smaller(a.rows, c.rows);
  const i32 cols = smaller(b.cols, c.cols);
  const i32 terms = smaller(a.cols, b.rows);
  sizes->fault = first_fault(first_fault(misfit(a, rows, terms), misfit(b, terms, cols)), misfit(c, rows, cols));
  sizes->rows = sizes->fault == 0 ? rows : 0;
  sizes->cols = cols;
  sizes->terms = terms;
}

// C holds floats if it is `wide`, and else the factors' type.
FUNCTION float read_result(GLOBAL const u16* c, i64 at, i32 wide, i32 bfloat) {
  return wide != 0 ? ((GLOBAL const float*)c)[at] : widened(c[at], bfloat);
}

FUNCTION void write_result(GLOBAL u16* c, i64 at, i32 wide, i32 bfloat, float value) {
  if (wide != 0) {
    ((GLOBAL float*)c)[at] = value;
  } else {
    c[at] = nearest(value, bfloat);
  }
}

FUNCTION GLOBAL u16* first_result(GLOBAL u16* data, i32 by_pointer, i64 start, i32 wide) {
  return by_pointer != 0 ? (GLOBAL u16*)(size_t)start : data + (wide != 0 ? 2 * start : start);
}
