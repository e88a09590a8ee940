// The portable kernel language as OpenCL C 1.2. The back end defines GROUP_SIZE, IS_DOUBLE, IS_COMPLEX and WIDE_INDEX.
// An entry point takes the group's shared memory first, and each pointer as a buffer and an offset in bytes.
#include "runtime/kernel/parameters.h"

typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;

#if WIDE_INDEX
typedef long index_t;
#else
typedef int index_t;
#endif

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real_pair;
#define EPSILON DBL_EPSILON
#define LEAST_NORMAL DBL_MIN
#define LARGEST DBL_MAX
#define BY_PRECISION(in_single, in_double) (in_double)
#else
typedef float real;
typedef float2 real_pair;
#define EPSILON FLT_EPSILON
#define LEAST_NORMAL FLT_MIN
#define LARGEST FLT_MAX
#define BY_PRECISION(in_single, in_double) (in_single)
#endif

#define GLOBAL __global
#define LOCAL __local
#define FUNCTION static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#if IS_COMPLEX
typedef real_pair scalar;
#define SCALAR(re, im) ((scalar)((real)(re), (real)(im)))
FUNCTION real real_part(scalar a) { return a.x; }
FUNCTION real imag_part(scalar a) { return a.y; }
FUNCTION scalar mul(scalar a, scalar b) { return SCALAR(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
FUNCTION scalar mul_add(scalar a, scalar b, scalar c) {
  return SCALAR(a.x * b.x + (c.x - a.y * b.y), a.x * b.y + (c.y + a.y * b.x));
}
FUNCTION real abs_sum(scalar a) { return fabs(a.x) + fabs(a.y); }
FUNCTION real magnitude(scalar a) { return hypot(a.x, a.y); }
#else
typedef real scalar;
#define SCALAR(re, im) ((scalar)(re))
FUNCTION real real_part(scalar a) { return a; }
FUNCTION real imag_part(scalar a) { return 0; }
FUNCTION scalar mul(scalar a, scalar b) { return a * b; }
FUNCTION scalar mul_add(scalar a, scalar b, scalar c) { return a * b + c; }
FUNCTION real abs_sum(scalar a) { return fabs(a); }
FUNCTION real magnitude(scalar a) { return fabs(a); }
#endif

#define ZERO SCALAR(0, 0)
#define ONE SCALAR(1, 0)
#define smaller(a, b) ((b) < (a) ? (b) : (a))
#define larger(a, b) ((b) > (a) ? (b) : (a))

FUNCTION scalar conjugate(scalar a) { return SCALAR(real_part(a), -imag_part(a)); }
FUNCTION scalar conj_mul(scalar a, scalar b) { return mul(conjugate(a), b); }
FUNCTION real abs_squared(scalar a) { return real_part(conj_mul(a, a)); }
FUNCTION bool is_zero(scalar a) { return real_part(a) == 0 && imag_part(a) == 0; }
FUNCTION bool is_finite(scalar a) { return isfinite(real_part(a)) && isfinite(imag_part(a)); }

FUNCTION scalar divide(scalar a, scalar b) {
#if IS_COMPLEX
  const real scale = fmax(fabs(b.x), fabs(b.y));
  const scalar unit = b / scale;
  return conj_mul(unit, a) / abs_squared(unit) / scale;
#else
  return a / b;
#endif
}

typedef struct {
  LOCAL scalar* scratch;
  LOCAL char* shared;
} Group;

#define GROUP_ID ((i64)get_group_id(0))
#define GROUP_COUNT ((i64)get_num_groups(0))
#define THREAD_ID ((i32)get_local_id(0))
#ifdef POCL_DEVICE_ADDRESS_BITS
// PoCL 3.1 sends a whole group one way at a branch that directly follows a barrier, so something must stand between.
#define BARRIER()                                        \
  do {                                                   \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
    __asm__ volatile("");                                \
  } while (0)
#else
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
#define SHARED(type) ((LOCAL type*)group.shared)

#define FOR_EACH_IN_PART(i, n, part, parts) \
  for (i64 i = (part) * GROUP_SIZE + THREAD_ID; i < (n); i += (parts) * GROUP_SIZE)
#define FOR_EACH(i, n) FOR_EACH_IN_PART(i, n, GROUP_ID, GROUP_COUNT)

typedef scalar Sum;
#define EMPTY_SUM ZERO
#define ADD_TO(sum, term) ((sum) += (term))
#define THREAD_TOTAL(sum) (sum)

// Two steps: up to 16 threads add a strand each, and then every thread adds the strands.
#define SUM_STRANDS (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

FUNCTION void group_sums(Group group, scalar* values, int count) {
  LOCAL scalar* const strands = group.scratch + GROUP_SIZE;
  UNROLL
  for (int k = 0; k < count; ++k) {
    group.scratch[THREAD_ID] = values[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (THREAD_ID < SUM_STRANDS) {
      scalar strand = ZERO;
      for (int t = THREAD_ID; t < GROUP_SIZE; t += SUM_STRANDS) strand += group.scratch[t];
      strands[THREAD_ID] = strand;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scalar total = ZERO;
    for (int t = 0; t < SUM_STRANDS; ++t) total += strands[t];
    values[k] = total;
  }
}

FUNCTION void raise_flag(GLOBAL i32* flag) { *flag = 1; }

FUNCTION i32 count_bits(u32 bits) { return (i32)popcount(bits); }

FUNCTION i32 atomic_add_i32(GLOBAL i32* to, i32 value) { return atomic_add(to, value); }

#define VALUE_RECEIVE(type, name) KERNEL_COMMA const type name
#define POINTER_RECEIVE(type, name) KERNEL_COMMA GLOBAL char* name##_buffer KERNEL_COMMA const i64 name##_offset
#define POINTER_PASS(type, name) (GLOBAL type*)(name##_buffer + name##_offset)

// llvmpipe gives a thread 65,535 rounds for all of its loops together, and after that runs each loop once. So on that
// driver a kernel ends with a loop of three rounds, and raises alarm[0] if it gets fewer. alarm[1] is a zero that the
// compiler cannot see. A family whose kernels find this out themselves undefines CHECK_LOOPS and defines it as nothing.
#ifdef LOOPS_ARE_LIMITED
FUNCTION void check_loops(GLOBAL i32* alarm) {
  i32 rounds = 0;
  for (i32 left = 16 + alarm[1]; left > 2; left = left / 3 + 1) ++rounds;
  if (rounds != 3) raise_flag(alarm);
}
#define ALARM_RECEIVE , GLOBAL i32* loop_alarm
#define CHECK_LOOPS check_loops(loop_alarm)
#else
#define ALARM_RECEIVE
#define CHECK_LOOPS
#endif

#define KERNEL(name, list)                                                                   \
  FUNCTION void name##_body(const Group group KERNEL_WALK(KERNEL_DECLARE, list));            \
  __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name(                \
      LOCAL ulong2* shared_memory KERNEL_WALK(KERNEL_RECEIVE, list) ALARM_RECEIVE) {         \
    LOCAL scalar scratch[GROUP_SIZE + SUM_STRANDS];                                          \
    const Group group = {scratch, (LOCAL char*)shared_memory};                               \
    name##_body(group KERNEL_WALK(KERNEL_PASS, list));                                       \
    CHECK_LOOPS;                                                                             \
  }                                                                                          \
  FUNCTION void name##_body(const Group group KERNEL_WALK(KERNEL_DECLARE, list))
