// A program for one accumulator: what one launch of the kernel computes.
#pragma once

#include <gabbro/view.h>

#include <complex>
#include <vector>

#include "blas/expression/step.h"
#include "runtime/queue.hpp"

namespace gabbro::impl::expression {

inline bool is_complex_type(gabbro_type type) { return type == GABBRO_COMPLEX_FLOAT || type == GABBRO_COMPLEX_DOUBLE; }
inline bool is_double_type(gabbro_type type) { return type == GABBRO_DOUBLE || type == GABBRO_COMPLEX_DOUBLE; }

inline gabbro_type scalar_type(bool in_double, bool complex) {
  if (complex) return in_double ? GABBRO_COMPLEX_DOUBLE : GABBRO_COMPLEX_FLOAT;
  return in_double ? GABBRO_DOUBLE : GABBRO_FLOAT;
}

struct Source {
  enum class Kind : unsigned char { none, vector, scalar, number, kept };

  Kind kind = Kind::none;
  gabbro_vector_view view{};  // Of a vector, or of a scalar on the device. A number has only its type here.
  std::complex<double> number{};
  int level = 0;  // Which of the kept values.
};

struct Step {
  Opcode opcode = op_load;
  Source source{};
  bool real = false;  // Its arguments are.
  bool swapped = false;
};

using Program = std::vector<Step>;

// Whether one launch on this device has room for it.
bool fits(const Queue& queue, const Program& program, gabbro_type result);

// Each vector is the result itself or apart from it. A scalar lies within the result only if that has one element.
void interpret(Queue& queue, const Program& program, const gabbro_vector_view& result);

}  // namespace gabbro::impl::expression
