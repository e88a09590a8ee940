// The steps of a program, as the host writes them and blas/expression/interpret.cl reads them.
#ifndef GABBRO_BLAS_EXPRESSION_STEP_H
#define GABBRO_BLAS_EXPRESSION_STEP_H

#ifdef __cplusplus
#include <cmath>

namespace gabbro::impl {

// NOLINTBEGIN(misc-unused-using-decls): the kernel uses them
using std::acos, std::asin, std::atan, std::atan2, std::cos, std::sin, std::tan;
using std::ceil, std::floor, std::exp, std::log, std::log10, std::pow;
using std::cosh, std::sinh, std::tanh;
// NOLINTEND(misc-unused-using-decls)
#endif

// Each changes the accumulator a, or for op_keep saves it. The first nine have an operand b.
enum Opcode {
  op_load,
  op_keep,
  op_add,
  op_subtract,
  op_multiply,
  op_divide,
  op_pow,
  op_minimum,
  op_maximum,
  op_negate,
  op_conj,
  op_real,
  op_imag,
  op_abs,
  op_sqrt,
  op_exp,
  op_log,
  op_log10,
  op_sin,
  op_cos,
  op_tan,
  op_sinh,
  op_cosh,
  op_tanh,
  op_asin,
  op_acos,
  op_atan,
  op_floor,
  op_ceil
};

// A step has 16 bits: an opcode, these flags, and the number of its operand.
enum StepLayout {
  step_opcode_mask = 63,
  step_is_real = 64,      // Its arguments are real, though the program may be complex.
  step_is_swapped = 128,  // b comes first.
  step_has_scalar = 256,  // b is one of the scalars, and not one of the thread's slots.
  step_is_singly = 512,   // Its code is too long to unroll, so it takes one element at a time.
  step_operand_shift = 12,
  step_bits = 16,
  steps_per_word = 4
};

enum ProgramLimits {
  program_words = 8,
  most_program_vectors = 8,
  most_program_scalars = 8,
  // What a thread takes in a round: enough to hide the latency of a GPU, and on the CPU a block that stays in L1.
  thread_run_bytes = 32,
  cpu_run_bytes = 1024
};

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif

#endif
