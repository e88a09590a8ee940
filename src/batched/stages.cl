// What routines of several stages need around the basic ones.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/flaws.cl"

// The bits of `operands`.
enum { has_other = 1, has_pivots = 2, has_b = 4, holds_factors = 8 };

// Checks all operands of a square problem at once, a thread for each. One that fails gets its info, and is not passed.
KERNEL(screen, VALUE(i64, count) VALUE(i32, operands) BATCH_IN(scalar, a) BATCH_IN(scalar, other) BATCH_IN(i32, pivots)
                   BATCH_IN(scalar, b) IN(i32, active) OUT(i32, info) OUT(i32, passed) OUT(i32, orders)) {
  // Only their shapes matter.
  (void)other;
  (void)b;
  FOR_EACH(problem, count) {
    const Located at_a = LOCATE(a, problem);
    const Located at_other = LOCATE(other, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    i32 n = smaller(at_a.rows, at_a.cols);
    if (operands & has_other) n = smaller(n, smaller(at_other.rows, at_other.cols));
    if (operands & has_b) n = smaller(n, at_b.rows);
    i32 status = misfit(at_a, n, n);
    if (operands & has_other) status = first_fault(status, misfit(at_other, n, n));
    if (operands & has_b) status = first_fault(status, misfit(at_b, n, at_b.cols));
    if (operands & has_pivots) status = first_fault(status, lacks_room(at_pivots, n));
    const bool mine = is_active(active, problem);
    if (mine && status == 0 && (operands & holds_factors)) {
      status = first_flaw(0, 1, n, FIRST_ELEMENT(const scalar, a, at_a), at_a.row_stride + at_a.col_stride, false,
                          (operands & has_pivots) != 0, FIRST_ELEMENT(const i32, pivots, at_pivots), at_pivots.row_stride);
    }
    if (mine && status != 0) info[problem] = status;
    passed[problem] = mine && status == 0 ? 1 : 0;
    orders[problem] = status == 0 ? n : 0;
  }
}

// What `fill_squares` makes.
enum { makes_copy, makes_identity, makes_shifted };

// For problems that have passed the screen. Each has 2^slot_bits threads, in 2^row_bits rows. Memory bounds it.
KERNEL(fill_squares, VALUE(i64, count) VALUE(i32, slot_bits) VALUE(i32, row_bits) VALUE(i32, what) IN(scalar, gamma)
                         VALUE(i64, gamma_stride) BATCH_IN(scalar, from) BATCH_OUT(scalar, to) IN(i32, active)) {
  const i32 along = GROUP_SIZE == 1 ? 1 : 1 << row_bits;
  const i32 across = 1 << (slot_bits - row_bits);
  FOR_EACH(item, count << slot_bits) {
    const i64 problem = item >> slot_bits;
    if (!is_active(active, problem)) continue;
    const i32 slot = (i32)(item - (problem << slot_bits));
    const Located at_from = LOCATE(from, problem);
    const Located at_to = LOCATE(to, problem);
    GLOBAL const scalar* const source = FIRST_ELEMENT(const scalar, from, at_from);
    GLOBAL scalar* const target = FIRST_ELEMENT(scalar, to, at_to);
    const scalar weight = what == makes_shifted ? -gamma[problem * gamma_stride] : ZERO;
    for (i32 j = slot >> row_bits; j < at_to.cols; j += across) {
      for (i32 i = slot & (along - 1); i < at_to.rows; i += along) {
        scalar value = i == j ? ONE : ZERO;
        if (what != makes_identity) {
          const scalar entry = source[i * at_from.row_stride + j * at_from.col_stride];
          value = what == makes_copy ? entry : mul_add(weight, entry, value);
        }
        target[i * at_to.row_stride + j * at_to.col_stride] = value;
      }
    }
  }
}
