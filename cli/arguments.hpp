// What the command line asks for.
#pragma once

#include <gabbro/solve.hpp>
#include <optional>
#include <span>
#include <string>
#include <variant>

namespace gabbro::cli {

struct SolveCommand {
  std::string matrix;
  std::optional<std::string> rhs;
  std::optional<std::string> guess;
  std::optional<std::string> out;
  std::string device;  // Empty for the default.
  bool single_precision = false;
  int threads = 0;
  SolverOptions solver;  // Its tolerance is always set.
};

struct InfoCommand {};

struct DoctorCommand {
  int timeout_seconds = 120;  // For each step.
};

// --help or --version.
struct TextCommand {
  std::string text;
};

using Command = std::variant<SolveCommand, InfoCommand, DoctorCommand, TextCommand>;

// It is known before parsing, so that a usage error can be JSON too.
bool asks_for_json(std::span<char* const> words);

// Bad usage is an Error with Status::invalid_argument.
Command parse_arguments(std::span<char* const> words);

}  // namespace gabbro::cli
