// Finds one problem's matrices, and checks what only the device can see. The including file includes shape.h.
//
//   const Located at_a = LOCATE(a, problem);
//   const Located at_b = LOCATE(b, problem);
//   const i32 n = smaller(smaller(at_a.rows, at_a.cols), at_b.rows);
//   const i32 fault = first_fault(misfit(at_a, n, n), misfit(at_b, n, at_b.cols));
//   if (fault == 0) ... FIRST_ELEMENT(scalar, a, at_a)[i * at_a.row_stride + j * at_a.col_stride] ...

typedef struct {
  i32 fault;
  i64 start;  // In elements from the batch's data, or an address.
  i64 row_stride;
  i64 col_stride;
  i32 rows;  // Both are 0 after a fault.
  i32 cols;
  bool own_rows;
  bool own_cols;
  bool is_null;
} Located;

FUNCTION Located locate(i64 problem, BatchShape shape, GLOBAL const i64* table, GLOBAL const i32* rows,
                        GLOBAL const i32* cols, GLOBAL const i32* leading) {
  Located place;
  place.start = table ? table[problem] : problem * shape.stride;
  place.row_stride = shape.row_stride;
  place.col_stride = shape.col_stride;
  place.rows = rows ? rows[problem] : shape.rows;
  place.cols = cols ? cols[problem] : shape.cols;
  place.own_rows = rows != 0;
  place.own_cols = cols != 0;
  place.is_null = shape.by_pointer && place.start == 0;
  place.fault = 0;
  if (leading) {
    const i32 length = leading[problem];
    const bool by_columns = shape.col_stride == 0;
    place.row_stride = by_columns ? 1 : length;
    place.col_stride = by_columns ? length : 1;
    if (length < (by_columns ? place.rows : place.cols)) place.fault = SHORT_LEADING;
  }
  if ((u32)place.rows > (u32)shape.rows || (u32)place.cols > (u32)shape.cols) place.fault = BAD_SIZE;
  if (place.fault != 0) place.rows = place.cols = 0;
  return place;
}

#define LOCATE(name, problem) locate(problem, name##_shape, name##_table, name##_rows, name##_cols, name##_leading)
#define FIRST_ELEMENT(type, name, place) \
  (name##_shape.by_pointer ? (GLOBAL type*)(size_t)(place).start : (name) + (place).start)

// Why an operand cannot serve as a matrix of this shape, or 0.
FUNCTION i32 misfit(Located place, i32 rows, i32 cols) {
  if (place.fault != 0) return place.fault;
  if (place.own_rows ? place.rows != rows : place.rows < rows) return MISMATCH;
  if (place.own_cols ? place.cols != cols : place.cols < cols) return MISMATCH;
  return place.is_null && rows > 0 && cols > 0 ? NULL_POINTER : 0;
}

// The same for pivots and the like, which may be longer than needed.
FUNCTION i32 lacks_room(Located place, i32 length) {
  if (place.fault != 0 || length == 0) return place.fault;
  if (place.rows < length || place.cols < 1) return MISMATCH;
  return place.is_null ? NULL_POINTER : 0;
}

// A bad size makes the other operands mismatch, so it is the one to name.
FUNCTION i32 first_fault(i32 first, i32 second) {
  return first == 0 || (first == MISMATCH && second != 0) ? second : first;
}

FUNCTION bool is_active(GLOBAL const i32* active, i64 problem) { return !active || active[problem] != 0; }
