// Joins the parts of an expression into programs, and runs a part early when the whole would not fit one launch.
#pragma once

#include <memory>

#include "blas/expression/program.hpp"

namespace gabbro::impl::expression {

// The size of what stands for every element.
inline constexpr Index any_size = -1;

// A part of an expression, as the program that leaves its value in the accumulator.
struct Part {
  Program program;
  gabbro_type type{};
  Index size = any_size;
  std::vector<Allocation> temporaries{};  // Those that the program reads.

  static Part of(const Source& source);
  [[nodiscard]] bool is_operand() const { return program.size() == 1; }
  [[nodiscard]] const gabbro_vector_view& view() const { return program.front().source.view; }
};

// An operand whose elements are still to be written.
Part temporary(Queue& queue, gabbro_type type, Index size);

// The part's value, as an operand of this type.
Part computed(Queue& queue, const Part& part, gabbro_type type);

// `type` is that of the outcome.
Part apply(Queue& queue, Opcode opcode, gabbro_type type, Part a);
Part apply(Queue& queue, Opcode opcode, gabbro_type type, Part a, Part b);

}  // namespace gabbro::impl::expression
