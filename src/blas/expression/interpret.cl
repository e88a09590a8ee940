// Runs a short program on every element, reading each operand once and writing the result once. Memory bounds it.
//
// A thread takes a run of elements in each round, so that a step is decoded once for all of them. Its accumulators are
// registers. Whatever a step picks by number lies in shared memory: the program, the scalars, and the thread's own
// slots, which hold its runs of the vectors and the values that it keeps. Only the first `team` threads work, where
// there is no room for all.
#include "blas/expression/step.h"
#include "blas/expression/functions.cl"

enum { run_size = (GROUP_SIZE == 1 ? (i32)cpu_run_bytes : (i32)thread_run_bytes) / (i32)sizeof(scalar) };

// A GPU also computes on what lies beyond the end, so that its loops have a fixed length.
#define FOR_RUN(k, count) UNROLL for (i32 k = 0; k < (GROUP_SIZE == 1 ? (count) : (i32)run_size); ++k)

// The elements first, first + team, and so on, of which `count` exist.
typedef struct {
  i64 first;
  i32 team;
  i32 count;
} Run;

// A vector of a complex program may be real. Its stride counts its own elements.
FUNCTION scalar element_of(GLOBAL const real* x, bool is_real, i64 at) {
  return is_real ? SCALAR(x[at], 0) : ((GLOBAL const scalar*)x)[at];
}

FUNCTION void fetch_run(const Run* run, GLOBAL const real* x, i64 stride, bool is_real, scalar* values) {
  i64 at = run->first * stride;
  FOR_RUN(k, run->count) {
    values[k] = k < run->count ? element_of(x, is_real, at) : ZERO;
    at += run->team * stride;
  }
}

FUNCTION void keep_run(i32 count, const scalar* values, LOCAL scalar* slot) {
  FOR_RUN(k, count) slot[k] = values[k];
}

FUNCTION void copy_block(const Run* run, GLOBAL const real* x, i64 stride, bool is_real, LOCAL scalar* slot) {
  if (stride == 1 && !is_real) {
    FOR_RUN(k, run->count) slot[k] = element_of(x, false, run->first + k);
  } else {
    FOR_RUN(k, run->count) slot[k] = element_of(x, is_real, (run->first + k) * stride);
  }
}

// The first `count` of four vectors. All of their loads are in flight before the first is used.
FUNCTION void fill_slots(const Run* run, i32 count, i32 reals, GLOBAL const real* w, i64 w_stride, GLOBAL const real* x,
                         i64 x_stride, GLOBAL const real* y, i64 y_stride, GLOBAL const real* z, i64 z_stride,
                         LOCAL scalar* slots) {
  const i32 mask = IS_COMPLEX ? reals : 0;
  LOCAL scalar* const second = slots + run_size;
  LOCAL scalar* const third = second + run_size;
  LOCAL scalar* const fourth = third + run_size;
  if (GROUP_SIZE == 1) {
    copy_block(run, w, w_stride, (mask & 1) != 0, slots);
    if (count > 1) copy_block(run, x, x_stride, (mask & 2) != 0, second);
    if (count > 2) copy_block(run, y, y_stride, (mask & 4) != 0, third);
    if (count > 3) copy_block(run, z, z_stride, (mask & 8) != 0, fourth);
    return;
  }
  scalar ws[run_size];
  fetch_run(run, w, w_stride, (mask & 1) != 0, ws);
  if (count > 1) {
    scalar xs[run_size];
    fetch_run(run, x, x_stride, (mask & 2) != 0, xs);
    if (count > 2) {
      scalar ys[run_size];
      fetch_run(run, y, y_stride, (mask & 4) != 0, ys);
      if (count > 3) {
        scalar zs[run_size];
        fetch_run(run, z, z_stride, (mask & 8) != 0, zs);
        keep_run(run->count, zs, fourth);
      }
      keep_run(run->count, ys, third);
    }
    keep_run(run->count, xs, second);
  }
  keep_run(run->count, ws, slots);
}

FUNCTION void store_run(const Run* run, const scalar* a, GLOBAL real* y, i64 stride, bool is_real) {
  i64 at = run->first * stride;
  if (GROUP_SIZE == 1 && stride == 1 && !is_real) {
    FOR_RUN(k, run->count) ((GLOBAL scalar*)y)[at + k] = a[k];
    return;
  }
  FOR_RUN(k, run->count) {
    if (k < run->count && is_real) y[at] = real_part(a[k]);
    if (k < run->count && !is_real) ((GLOBAL scalar*)y)[at] = a[k];
    at += run->team * stride;
  }
}

// A rolled loop cannot index registers, so it goes through a spare slot.
FUNCTION void step_singly(i32 step, i32 count, scalar* a, LOCAL const scalar* b, LOCAL scalar* spare) {
  const bool binary = (step & step_opcode_mask) < op_negate;
  const bool swapped = (step & step_is_swapped) != 0;
  keep_run(count, a, spare);
  for (i32 k = 0; k < count; ++k) {
    const scalar own = spare[k];
    const scalar other = binary ? b[k] : own;
    spare[k] = step_function(step, swapped ? other : own, swapped ? own : other);
  }
  FOR_RUN(k, count) a[k] = spare[k];
}

FUNCTION void step_at_once(i32 step, i32 count, scalar* a, LOCAL scalar* b) {
  const i32 kind = step & (step_opcode_mask | step_is_swapped);
  if (kind == op_load) {
    FOR_RUN(k, count) a[k] = b[k];
  } else if (kind == op_multiply) {
    FOR_RUN(k, count) a[k] = mul(a[k], b[k]);
  } else if (kind == op_add) {
    FOR_RUN(k, count) a[k] += b[k];
  } else if (kind == op_keep) {
    keep_run(count, a, b);
  } else if (kind == op_subtract) {
    FOR_RUN(k, count) a[k] -= b[k];
  } else if (kind == (i32)op_subtract + step_is_swapped) {
    FOR_RUN(k, count) a[k] = b[k] - a[k];
  } else if (kind == op_negate) {
    FOR_RUN(k, count) a[k] = -a[k];
  } else if (!IS_COMPLEX) {
    if (kind == op_divide) {
      FOR_RUN(k, count) a[k] = divide(a[k], b[k]);
    } else if (kind == (i32)op_divide + step_is_swapped) {
      FOR_RUN(k, count) a[k] = divide(b[k], a[k]);
    } else if (kind == op_abs) {
      FOR_RUN(k, count) a[k] = SCALAR(fabs(real_part(a[k])), 0);
    } else {
      FOR_RUN(k, count) a[k] = SCALAR(sqrt(real_part(a[k])), 0);
    }
  }
}

// A scalar is repeated to the length of a run, so that a step reads it as it reads a slot.
FUNCTION void spread_scalar(i32 length, scalar value, GLOBAL const real* on_device, bool is_real, LOCAL scalar* to) {
  for (i32 k = THREAD_ID; k < length; k += GROUP_SIZE) to[k] = on_device ? element_of(on_device, is_real, 0) : value;
}

// Word, vector and scalar j of the program.
#define PROGRAM_PART(j) VALUE(u64, word##j) IN(real, x##j) VALUE(i64, stride##j) VALUE(scalar, c##j) IN(real, c_at##j)
#define SET_UP_PART(j)                                                                                        \
  if (THREAD_ID == 0) words[j] = word##j;                                                                     \
  if (scalars > (j))                                                                                          \
  spread_scalar(length, c##j, c_at##j, IS_COMPLEX && ((real_scalars >> (j)) & 1) != 0, spread + (i64)(j) * run_size)

// `room` is a thread's share of shared memory: an odd number of elements, so that no two threads meet in a bank. Its last
// slot is the spare one.
KERNEL(interpret, VALUE(i64, n) VALUE(i64, rounds) VALUE(i32, team) VALUE(i32, room) VALUE(i32, steps)
                  VALUE(i32, vectors) VALUE(i32, scalars) VALUE(i32, real_vectors) VALUE(i32, real_scalars)
                  VALUE(i32, real_result) OUT(real, y) VALUE(i64, y_stride)
                  PROGRAM_PART(0) PROGRAM_PART(1) PROGRAM_PART(2) PROGRAM_PART(3)
                  PROGRAM_PART(4) PROGRAM_PART(5) PROGRAM_PART(6) PROGRAM_PART(7)) {
  LOCAL u64* const words = SHARED(u64);
  LOCAL scalar* const spread = (LOCAL scalar*)(words + program_words);
  const i32 length = GROUP_SIZE == 1 && n < run_size ? (i32)n : (i32)run_size;
  SET_UP_PART(0);
  SET_UP_PART(1);
  SET_UP_PART(2);
  SET_UP_PART(3);
  SET_UP_PART(4);
  SET_UP_PART(5);
  SET_UP_PART(6);
  SET_UP_PART(7);
  BARRIER();

  const i32 own = scalars * run_size + THREAD_ID * room;
  for (i64 round = 0; round < rounds; ++round) {
    const i64 tile = GROUP_SIZE == 1 ? GROUP_ID * rounds + round : round * GROUP_COUNT + GROUP_ID;
    Run run;
    run.first = tile * team * run_size + THREAD_ID;
    run.team = GROUP_SIZE == 1 ? 1 : team;
    if (run.first >= n || THREAD_ID >= team) break;
    const i64 left = n - run.first;
    run.count = left >= (i64)team * run_size ? (i32)run_size : ((i32)left + team - 1) / team;

    LOCAL scalar* const slots = spread + own;
    if (vectors > 0) fill_slots(&run, vectors, real_vectors, x0, stride0, x1, stride1, x2, stride2, x3, stride3, slots);
    if (vectors > 4) {
      fill_slots(&run, vectors - 4, real_vectors >> 4, x4, stride4, x5, stride5, x6, stride6, x7, stride7,
                 slots + (i64)4 * run_size);
    }

    scalar a[run_size];
    FOR_RUN(k, run.count) a[k] = ZERO;
    for (u32 next = 0; next < (u32)steps; ++next) {
      const i32 step = (u16)(words[next / steps_per_word] >> (next % steps_per_word * step_bits));
      const i32 place = ((step & step_has_scalar) != 0 ? 0 : own) + (step >> step_operand_shift) * run_size;
      if ((step & step_is_singly) != 0) {
        step_singly(step, run.count, a, spread + place, slots + (room - 1 - run_size));
      } else {
        step_at_once(step, run.count, a, spread + place);
      }
    }
    store_run(&run, a, y, y_stride, IS_COMPLEX && real_result != 0);
  }
}
