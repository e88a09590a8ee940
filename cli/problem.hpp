// The inputs of a solve, read and checked against each other.
#pragma once

#include <gabbro/io.hpp>
#include <optional>

#include "arguments.hpp"

namespace gabbro::cli {

struct Problem {
  Input matrix;
  std::optional<Input> rhs;
  std::optional<Input> guess;
  Index columns = 1;  // Of b and x. A file with one row stands for a column.
  bool complex = false;
  bool direct = false;  // Whether the matrix will be factored.
};

// Finds what would keep the result from being written, before any work is done.
void check_output(const SolveCommand& command);

Problem read_problem(const SolveCommand& command);

}  // namespace gabbro::cli
