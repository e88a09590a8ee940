// The inputs of a solve, read and checked against each other.
#pragma once

#include <gabbro/io.hpp>
#include <optional>

#include "solve.hpp"

namespace gabbro::cli {

struct Problem {
  Input matrix;
  std::optional<Input> rhs{};
  Sides sides = Sides::ones;
  std::optional<Input> guess{};
  std::optional<Input> null_space{};
  std::optional<Input> left_null_space{};
  std::optional<Input> near_null_space{};
  bool constant_null_space = false;
  bool own_modes = false;  // The near null space is the generated problem's.
  Index columns = 1;       // Of b and x. A file with one row stands for a column.
  bool complex = false;
  bool dense = false;     // Whether the solver gets a dense matrix.
  std::string warning{};  // A line for each doubt about the files.

  [[nodiscard]] bool has_null_space() const { return constant_null_space || null_space; }
};

// Finds what would keep the result from being written, before any work is done.
void check_output(const SolveCommand& command);

// Which run of the rows is read.
struct Part {
  int index = 0;
  int count = 1;
};

Input read_matrix_of(const SolveCommand& command, Part part = {});

// With the other inputs that the command names.
Problem read_problem(const SolveCommand& command, const Input& matrix, Part part = {});

}  // namespace gabbro::cli
