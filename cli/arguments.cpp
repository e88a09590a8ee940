#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace gabbro::cli {
namespace {

constexpr const char* main_examples = R"(Examples:
  gabbro info
  gabbro doctor
  gabbro solve poisson7:64
  gabbro solve stiffness.mtx --rhs load.mtx --out x.mtx

'gabbro solve --help' lists that command's options.)";

constexpr const char* solve_examples = R"(Examples:
  gabbro solve stiffness.mtx --rhs load.mtx --out x.mtx
  gabbro solve poisson7:64 --device cpu --threads 4 --json
  gabbro solve flow.mtx.gz --method gmres --restart 100 --tol 1e-10
  gabbro solve kernel.mtx --rhs loads.mtx --method lu --mixed-precision
  gabbro solve design.mtx --rhs measured.mtx --out fit.mtx
  assemble | gabbro solve - --precision single

A rectangular matrix gets the least-squares solution of least norm.

Generated problems: poisson7:G, poisson27:G, diffusion7:G, diffusion27:G,
mesh27:G, anisotropic7:G[:ratio], jumps7:G[:ratio], neumann7:G,
convection7:G[:peclet] and elasticity:G on a grid of G x G x G points;
powerlaw:N with N rows.

Exit codes: 0 the tolerance is met, 1 it is not, 2 bad usage or bad input,
3 the device, the memory or the output file failed.)";

[[noreturn]] void refuse(const std::string& message) { throw Error(Status::invalid_argument, message); }

using Names = std::vector<std::string>;

// The library numbers its choices from 0 without gaps.
Names names_from(const char* (*name_of)(std::int32_t)) {
  Names names;
  while (const char* name = name_of(static_cast<std::int32_t>(names.size()))) names.emplace_back(name);
  return names;
}

std::string joined(const Names& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : "|") + name;
  return list;
}

// NaN unless all of the word is a number.
double number(const std::string& word) {
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  return *end != '\0' ? std::nan("") : value;
}

// Declares a command's options. Each takes one word, which is checked here so that all messages read alike.
class Options {
 public:
  explicit Options(CLI::App& command) : command_(&command) {}

  template <class Text>
  void text(const std::string& flag, const std::string& kind, const std::string& help, Text& value) {
    add(flag, kind, help, [&value](const std::string& word) { value = word; });
  }

  // The value becomes the position of the name.
  template <class Choice>
  void choice(const std::string& flag, const Names& names, const std::string& help, Choice& value) {
    add(flag, joined(names), help, [flag, names, &value](const std::string& word) {
      const auto found = std::ranges::find(names, word);
      if (found == names.end()) refuse(flag + " '" + word + "' is unknown; use one of " + joined(names));
      value = static_cast<Choice>(found - names.begin());
    });
  }

  template <class Count>
  void count(const std::string& flag, Index most, const std::string& help, Count& value) {
    add(flag, "N", help, [flag, most, &value](const std::string& word) {
      const double given = number(word);
      if (given != std::floor(given) || given < 1 || given > static_cast<double>(most)) {
        refuse(flag + " '" + word + "' is not a whole number from 1 to " + std::to_string(most));
      }
      value = static_cast<Count>(given);
    });
  }

  void positive(const std::string& flag, const std::string& help, double& value) {
    add(flag, "X", help, [flag, &value](const std::string& word) {
      value = number(word);
      if (!std::isfinite(value) || value <= 0) refuse(flag + " '" + word + "' is not a positive number such as 1e-8");
    });
  }

 private:
  void add(const std::string& flag, const std::string& kind, const std::string& help,
           const std::function<void(const std::string&)>& take) {
    const auto checked = [flag, take](const std::string& word) {
      if (word.empty() || word.starts_with("--")) refuse(flag + " needs a value");
      take(word);
    };
    command_->add_option_function<std::string>(flag, checked, help)->type_name(kind);
  }

  CLI::App* command_;
};

void add_json_flag(CLI::App& command) {
  command.add_flag("--json")->description("Print one JSON object, also on failure")->disable_flag_override();
}

CLI::App* declare_solve(CLI::App& app, SolveCommand& solve) {
  constexpr Index most_iterations = 1'000'000'000'000'000;
  constexpr Index most_threads = 1024;
  CLI::App* command = app.add_subcommand("solve", "Solve A x = b, and check the true residual");
  command->footer(solve_examples);
  command->add_option("MATRIX", solve.matrix, "A Matrix Market file, - for standard input, or a generated problem")
      ->required()
      ->type_name("");
  Options options(*command);
  options.text("--rhs", "FILE", "b, with one column or several; by default b = A*1", solve.rhs);
  options.text("--out", "FILE", "Where x goes: .mtx or .mtx.gz", solve.out);
  options.text("--guess", "FILE", "The starting x; by default zero", solve.guess);
  options.text("--device", "D", "auto, cpu, cuda[:N] or opencl[:N]; by default GABBRO_DEVICE, or auto", solve.device);
  options.choice("--precision", {"double", "single"}, "By default double", solve.single_precision);
  options.choice("--method", names_from(gabbro_method_name), "The iteration or factorization", solve.solver.method);
  options.choice("--precond", names_from(gabbro_precond_name), "The preconditioner", solve.solver.precond);
  options.positive("--tol", "The bound on |b - A x| / |b|; by default 1e-8, or 1e-5 in single precision",
                   solve.solver.tolerance);
  options.count("--max-iters", most_iterations, "The most iterations for each column of b",
                solve.solver.max_iterations);
  options.count("--restart", most_iterations, "The length of GMRES's cycle", solve.solver.restart);
  options.positive("--rank-tol", "qr drops the singular values below this fraction of the largest",
                   solve.solver.rank_threshold);
  command
      ->add_flag("--mixed-precision", solve.solver.mixed_precision,
                 "Let lu or cholesky factor in low precision, and refine")
      ->disable_flag_override();
  options.count("--threads", most_threads, "CPU threads; by default GABBRO_THREADS, or all", solve.threads);
  add_json_flag(*command);
  return command;
}

CLI::App* declare_doctor(CLI::App& app, DoctorCommand& doctor) {
  constexpr Index seconds_in_a_day = 86'400;
  CLI::App* command = app.add_subcommand("doctor", "Check each device with a small solve, and say how to mend faults");
  command->footer("Example:\n  gabbro doctor --json\n\nExit codes: 0 every usable device works, 3 one does not.");
  Options(*command).count("--timeout", seconds_in_a_day, "Seconds to wait for each driver or device; by default 120",
                          doctor.timeout_seconds);
  add_json_flag(*command);
  return command;
}

SolveCommand completed(SolveCommand solve) {
  if (solve.solver.tolerance == 0) solve.solver.tolerance = solve.single_precision ? 1e-5 : 1e-8;
  const std::initializer_list<std::optional<std::string>> inputs{solve.matrix, solve.rhs, solve.guess};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) refuse("standard input ('-') can be only one of the inputs");
  if (solve.out == "-") refuse("--out needs a file's name; for standard output use /dev/stdout");
  return solve;
}

}  // namespace

bool asks_for_json(std::span<char* const> words) {
  for (const std::string_view word : words) {
    if (word == "--") break;
    if (word == "--json" || word.starts_with("--json=")) return true;
  }
  return false;
}

Command parse_arguments(std::span<char* const> words) {
  CLI::App app("Gabbro solves linear systems and least-squares problems on CUDA, OpenCL and the CPU.", "gabbro");
  app.footer(main_examples);
  app.allow_windows_style_options(false);  // There CLI11 would take the path /data/a.mtx for an option.
  app.set_version_flag("--version", std::string("gabbro ") + version(), "Print the version and exit");
  app.require_subcommand(0, 1);
  add_json_flag(app);
  SolveCommand solve;
  const CLI::App* solve_command = declare_solve(app, solve);
  CLI::App* info_command = app.add_subcommand("info", "List the devices, and say why a back end has none");
  info_command->footer("Example:\n  gabbro info --json");
  add_json_flag(*info_command);
  DoctorCommand doctor;
  const CLI::App* doctor_command = declare_doctor(app, doctor);

  const std::string commands = "the commands are solve, info and doctor. See 'gabbro --help'";
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForHelp&) {
    return TextCommand{app.help()};
  } catch (const CLI::CallForVersion& request) {
    return TextCommand{std::string(request.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      refuse("bad usage: " + std::string(error.what()) + ". See 'gabbro " + app.get_subcommands().front()->get_name() +
             " --help'");
    }
    const auto unknown = app.remaining();
    refuse((unknown.empty() ? error.what() : "'" + unknown.front() + "' is not a command") + "; " + commands);
  }
  if (solve_command->parsed()) return completed(solve);
  if (doctor_command->parsed()) return doctor;
  if (!info_command->parsed()) refuse("no command was given; " + commands);
  return InfoCommand{};
}

}  // namespace gabbro::cli
