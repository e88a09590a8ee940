// The inputs of a solve, read and checked against each other.
#pragma once

#include <gabbro/io.hpp>
#include <optional>

#include "arguments.hpp"

namespace gabbro::cli {

struct Problem {
  Input matrix;
  std::optional<Input> rhs{};
  std::optional<Input> guess{};
  std::optional<Input> null_space{};
  std::optional<Input> left_null_space{};
  std::optional<Input> near_null_space{};
  bool constant_null_space = false;
  bool own_modes = false;  // The near null space is the generated problem's.
  Index columns = 1;       // Of b and x. A file with one row stands for a column.
  bool complex = false;
  bool dense = false;  // Whether the solver gets a dense matrix.

  [[nodiscard]] bool has_null_space() const { return constant_null_space || null_space; }
};

// Whether both names lead to one regular file; for same_place it need not exist yet.
bool same_file(const std::string& a, const std::string& b);
bool same_place(const std::string& a, const std::string& b);

// Finds what would keep the result from being written, before any work is done.
void check_output(const SolveCommand& command);

Problem read_problem(const SolveCommand& command);

}  // namespace gabbro::cli
