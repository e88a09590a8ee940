// gabbro solve.
#pragma once

#include <gabbro/device.hpp>
#include <gabbro/inspect.hpp>
#include <gabbro/report.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace gabbro::cli {

// Where b came from.
enum class Sides { ones, named, in_matrix_file };

struct SolveResult {
  DeviceInfo device;
  int ranks = 1;  // The device is the first one's.
  std::string matrix;
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  bool complex = false;
  Sides sides = Sides::ones;
  // Where each came from; empty if there is none.
  std::string null_space;
  std::string near_null_space;
  std::string note;  // The queue's.
  std::string warning;
  // One for each column of b, and at least one. The residual of a column that was never begun is NaN.
  std::vector<Report> columns;
  std::vector<Attempt> attempts;
  std::vector<double> history;  // As a Report has it, with one column after the other.
};

// Also writes --out and --plot, whether or not the solve converged.
SolveResult run_solve(const SolveCommand& command);

// What a solve with no options would begin with.
SolverChoice foresee_solver(const Input& matrix, const Queue& queue, int threads);

}  // namespace gabbro::cli
