// What the command line asks for.
#pragma once

#include <gabbro/host_solve.hpp>
#include <gabbro/sparse_eigen.hpp>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gabbro::cli {

// A file that a command writes.
struct Output {
  const char* flag;
  const char* key;  // In the JSON.
  std::string path;
  bool picture = false;
};

inline double default_tolerance(bool single_precision) { return single_precision ? 1e-5 : 1e-8; }

struct SolveCommand {
  std::string matrix;
  std::optional<std::string> rhs;  // A file, or "none" for b = A*1 whatever the matrix's file holds.
  std::optional<std::string> guess;
  std::optional<std::string> out;
  std::optional<std::string> plot;
  std::optional<std::string> options;
  // Each is a file or "none", and the first may be "constant". Without them a generated problem brings its own.
  std::optional<std::string> null_space;
  std::optional<std::string> left_null_space;
  std::optional<std::string> near_null_space;
  std::string device;  // Empty for the default.
  DevicePrecision precision = DevicePrecision::automatic;
  bool stay_on_device = false;
  Op op = Op::none;
  int threads = 0;
  SolverOptions solver;  // One of its tolerances is always set.

  [[nodiscard]] bool single_precision() const { return precision == DevicePrecision::single; }
  [[nodiscard]] std::vector<Output> outputs() const;
};

// gabbro eig, or gabbro svd.
struct SpectrumCommand {
  bool singular = false;
  std::string matrix;
  std::optional<std::string> out;
  std::optional<std::string> right;  // The eigenvectors, or V.
  std::optional<std::string> left;
  Index count = 0;  // 0 for all.
  Which which = Which::smallest;
  EigenMethod method = EigenMethod::automatic;
  Precond precond = Precond::automatic;
  double tolerance = 0;  // It is always set.
  Index max_iterations = 0;
  bool hermitian_part = false;
  bool values_only = false;
  bool single_precision = false;
  std::string device;
  int threads = 0;

  [[nodiscard]] std::vector<Output> outputs() const;
};

struct InspectCommand {
  std::string matrix;
  std::optional<std::string> plot;
  std::string device;
  int threads = 0;

  [[nodiscard]] std::vector<Output> outputs() const;
};

struct ConvertCommand {
  std::string in;
  std::string out;
  std::optional<std::string> rhs_out;
  bool sparse = false;  // At most one of the two.
  bool dense = false;
  int threads = 0;

  [[nodiscard]] std::vector<Output> outputs() const;
};

struct InfoCommand {};

struct DoctorCommand {
  int timeout_seconds = 120;  // For each step.
};

// --help or --version.
struct TextCommand {
  std::string text;
};

using Command = std::variant<SolveCommand, SpectrumCommand, InspectCommand, ConvertCommand, InfoCommand, DoctorCommand,
                             TextCommand>;

std::vector<Output> outputs_of(const Command& command);

// What --help says of the program, and which commands it has.
struct Program {
  std::string name = "gabbro";
  std::string summary =
      "Gabbro solves linear systems, least-squares problems and eigenproblems on CUDA, OpenCL and the CPU.";
  bool only_solve = false;
};

// It is known before parsing, so that a usage error can be JSON too.
bool asks_for_json(std::span<char* const> words);

// Bad usage is an Error with Status::invalid_argument.
Command parse_arguments(const Program& program, std::span<char* const> words);

}  // namespace gabbro::cli
