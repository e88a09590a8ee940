#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <gabbro/options.hpp>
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
  gabbro solve beam.mtx --precond amg --block-size 3 --near-null-space modes.mtx
  gabbro solve pressure.mtx --rhs div.mtx --null-space constant --options my.json
  gabbro solve kernel.mtx --rhs loads.mtx --method lu --mixed-precision
  gabbro solve design.mtx --rhs measured.mtx --out fit.mtx
  assemble | gabbro solve - --precision single

A rectangular matrix gets the least-squares solution of least norm.

Generated problems, on a grid of G x G x G points: poisson7:G, poisson27:G,
diffusion7:G, diffusion27:G, mesh27:G, neumann7:G, elasticity:G,
anisotropic7:G[:ratio], jumps7:G[:ratio] and convection7:G[:peclet];
and powerlaw:N with N rows.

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
  for (const std::string& name : names) list += (list.empty() || name.empty() ? "" : "|") + name;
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
  explicit Options(CLI::App& command, std::string group = "Options") : command_(&command), group_(std::move(group)) {}

  void flag(const std::string& flag, const std::string& help, bool& value) {
    command_->add_flag_callback(flag, [&value] { value = true; }, help)->disable_flag_override()->group(group_);
  }

  void op(const std::string& flag, const std::string& help, Op chosen, Op& value) {
    const auto take = [chosen, &value] {
      if (value != Op::none && value != chosen) refuse("give either --transpose or --adjoint, not both");
      value = chosen;
    };
    command_->add_flag_callback(flag, take, help)->disable_flag_override()->group(group_);
  }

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
    command_->add_option_function<std::string>(flag, checked, help)->type_name(kind)->group(group_);
  }

  CLI::App* command_;
  std::string group_;
};

void add_json_flag(CLI::App& command) {
  command.add_flag("--json")->description("Print one JSON object, also on failure")->disable_flag_override();
}

constexpr Index most_counted = 1'000'000'000'000'000;

void declare_method(Options options, SolverOptions& solver) {
  options.choice("--method", names_from(gabbro_method_name), "The iteration or factorization", solver.method);
  options.flag("--no-direct", "Keep auto to iterative methods", solver.forbid_direct);
  options.positive("--tol", "The bound on |b - A x| / |b|; by default 1e-8, or 1e-5 in single precision",
                   solver.tolerance);
  options.positive("--abs-tol", "A bound on |b - A x| that also suffices", solver.absolute_tolerance);
  options.count("--max-iters", most_counted, "The most iterations for each column of b", solver.max_iterations);
  options.count("--restart", most_counted, "The length of GMRES's cycle", solver.restart);
  options.count("--shadow-vectors", most_counted, "The s of IDR(s)", solver.shadow_vectors);
  options.positive("--rank-tol", "qr drops the singular values below this fraction of the largest",
                   solver.rank_threshold);
  options.flag("--mixed-precision", "Let lu or cholesky factor in low precision, and refine", solver.mixed_precision);
}

void declare_preconditioner(Options options, SolveCommand& solve) {
  // "custom" appears only in reports. A later kind would follow it, and so must keep its position.
  Names kinds = names_from(gabbro_precond_name);
  kinds.at(GABBRO_PRECOND_CUSTOM).clear();
  options.choice("--precond", kinds, "The preconditioner", solve.solver.precond);
  PrecondOptions& precond = solve.solver.precond_options;
  options.count("--block-size", most_counted, "block_jacobi: the order of a block. amg: the unknowns of a node",
                precond.block_size);
  options.text("--near-null-space", "FILE|none", "amg: columns that A nearly annihilates, such as rigid motions",
               solve.near_null_space);
  options.positive("--strength", "amg: the share of the strongest link from which one is strong", precond.strength);
  options.count("--coarse-size", most_counted, "amg: the largest grid that is inverted", precond.coarse_size);
  options.flag("--full-precision", "amg: never cycle in single precision", precond.full_precision);
  options.count("--degree", most_counted, "chebyshev, and amg's smoother: of the polynomial", precond.degree);
  options.positive("--relaxation", "gauss_seidel: below 2", precond.relaxation);
  options.count("--fill-level", most_counted, "ilu and ic: the level of fill; level 0 is ilu0 or ic0",
                precond.fill_level);
  options.positive("--drop-tol", "ilut: drops entries below this share of their row", precond.drop_tolerance);
  options.positive("--fill-factor", "ilut: the most entries, as a multiple of A's", precond.fill_factor);
  options.count("--sweeps", most_counted, "Apply triangular factors by Jacobi sweeps, not exactly", precond.sweeps);
}

CLI::App* declare_solve(CLI::App& app, SolveCommand& solve) {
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
  options.op("--transpose", "Solve A^T x = b", Op::transpose, solve.op);
  options.op("--adjoint", "Solve A^H x = b", Op::adjoint, solve.op);
  options.text("--null-space", "FILE|constant|none", "Columns that span A's null space", solve.null_space);
  options.text("--left-null-space", "FILE", "The same for A^H, where that differs", solve.left_null_space);
  options.text("--options", "FILE", "The method's and the preconditioner's options as JSON; flags win", solve.options);
  options.text("--device", "D", "auto, cpu, cuda[:N] or opencl[:N]; by default GABBRO_DEVICE, or auto", solve.device);
  options.choice("--precision", {"double", "refined", "single"},
                 "refined is single on the device and double on the host. The default is double, or refined on a "
                 "device without it",
                 solve.precision);
  options.flag("--stay-on-device", "Fail where refinement on the host stalls, and do not solve there",
               solve.stay_on_device);
  options.count("--threads", most_threads, "CPU threads; by default GABBRO_THREADS, or all", solve.threads);
  add_json_flag(*command);
  declare_method(Options(*command, "The method"), solve.solver);
  declare_preconditioner(Options(*command, "The preconditioner"), solve);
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
  if (solve.solver.tolerance == 0 && solve.solver.absolute_tolerance == 0) {
    solve.solver.tolerance = solve.single_precision() ? 1e-5 : 1e-8;
  }
  if (solve.left_null_space && solve.null_space.value_or("none") == "none") {
    refuse("--left-null-space needs --null-space as well");
  }
  const std::initializer_list<std::optional<std::string>> inputs{
      solve.matrix, solve.rhs, solve.guess, solve.null_space, solve.left_null_space, solve.near_null_space};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) refuse("standard input ('-') can be only one of the inputs");
  if (solve.out == "-") refuse("--out needs a file's name; for standard output use /dev/stdout");
  return solve;
}

// The flags of a solve change `solver`.
Command parse_over(std::span<char* const> words, const SolverOptions& solver) {
  CLI::App app("Gabbro solves linear systems and least-squares problems on CUDA, OpenCL and the CPU.", "gabbro");
  app.footer(main_examples);
  app.allow_windows_style_options(false);  // There CLI11 would take the path /data/a.mtx for an option.
  app.set_version_flag("--version", std::string("gabbro ") + version(), "Print the version and exit");
  app.require_subcommand(0, 1);
  add_json_flag(app);
  SolveCommand solve;
  solve.solver = solver;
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

}  // namespace

bool asks_for_json(std::span<char* const> words) {
  for (const std::string_view word : words) {
    if (word == "--") break;
    if (word == "--json" || word.starts_with("--json=")) return true;
  }
  return false;
}

Command parse_arguments(std::span<char* const> words) {
  Command command = parse_over(words, {});
  const auto* solve = std::get_if<SolveCommand>(&command);
  if (solve == nullptr || !solve->options) return command;
  return parse_over(words, read_solver_options(*solve->options));
}

}  // namespace gabbro::cli
