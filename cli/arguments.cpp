#include "arguments.hpp"

#include <algorithm>
#include <gabbro/options.hpp>
#include <string_view>
#include <vector>

#include "flags.hpp"

namespace gabbro::cli {
namespace {

constexpr const char* main_examples = R"(Examples:
  gabbro info
  gabbro doctor
  gabbro solve poisson7:64
  gabbro solve stiffness.mtx --rhs load.mtx --out x.mtx
  gabbro eig poisson7:64 --count 10
  gabbro svd design.mtx --out values.mtx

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

constexpr const char* eig_examples = R"(Examples:
  gabbro eig covariance.mtx --out values.mtx --vectors vectors.mtx
  gabbro eig poisson7:64 --count 10 --json
  gabbro eig stiffness.mtx --count 4 --which largest

Any square matrix will do. With --count a large sparse one stays sparse, and must be
symmetric or Hermitian. The values ascend, complex ones by their real parts.
)";

constexpr const char* svd_examples = R"(Examples:
  gabbro svd design.mtx --out values.mtx --left-vectors u.mtx --right-vectors v.mtx
  gabbro svd ratings.mtx.gz --count 20 --json

A = U S V^H, and the values descend. With --count a large sparse matrix stays sparse.
)";

constexpr const char* spectrum_exits = R"(
Exit codes: 0 the values pass their check, 1 a numerical failure, 2 bad usage or
bad input, 3 the device, the memory or an output file failed.)";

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

// "custom" appears only in reports. A later kind would follow it, and so must keep its position.
Names precond_names() {
  Names kinds = names_from(gabbro_precond_name);
  kinds.at(GABBRO_PRECOND_CUSTOM).clear();
  return kinds;
}

void declare_preconditioner(Options options, SolveCommand& solve) {
  options.choice("--precond", precond_names(), "The preconditioner", solve.solver.precond);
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

// A command with the matrix, and the options that say where it runs.
template <class Request>
CLI::App* declare_on_matrix(CLI::App& app, const char* name, const char* summary, Request& request) {
  constexpr Index most_threads = 1024;
  CLI::App* command = app.add_subcommand(name, summary);
  command->add_option("MATRIX", request.matrix, "A matrix file, - for standard input, or a generated problem")
      ->required()
      ->type_name("");
  Options options(*command);
  options.text("--device", "D", "auto, cpu, cuda[:N] or opencl[:N]; by default GABBRO_DEVICE, or auto", request.device);
  options.count("--threads", most_threads, "CPU threads; by default GABBRO_THREADS, or all", request.threads);
  add_json_flag(*command);
  return command;
}

CLI::App* declare_solve(CLI::App& app, SolveCommand& solve) {
  CLI::App* command = declare_on_matrix(app, "solve", "Solve A x = b, and check the true residual", solve);
  command->footer(solve_examples);
  Options options(*command);
  options.text("--rhs", "FILE", "b, with one column or several; by default b = A*1", solve.rhs);
  options.text("--out", "FILE", "Where x goes: .mtx or .mtx.gz", solve.out);
  options.text("--guess", "FILE", "The starting x; by default zero", solve.guess);
  options.op("--transpose", "Solve A^T x = b", Op::transpose, solve.op);
  options.op("--adjoint", "Solve A^H x = b", Op::adjoint, solve.op);
  options.text("--null-space", "FILE|constant|none", "Columns that span A's null space", solve.null_space);
  options.text("--left-null-space", "FILE", "The same for A^H, where that differs", solve.left_null_space);
  options.text("--options", "FILE", "The method's and the preconditioner's options as JSON; flags win", solve.options);
  options.choice("--precision", {"double", "refined", "single"},
                 "refined is single on the device and double on the host. The default is double, or refined on a "
                 "device without it",
                 solve.precision);
  options.flag("--stay-on-device", "Fail where refinement on the host stalls, and do not solve there",
               solve.stay_on_device);
  declare_method(Options(*command, "The method"), solve.solver);
  declare_preconditioner(Options(*command, "The preconditioner"), solve);
  return command;
}

CLI::App* declare_spectrum(CLI::App& app, SpectrumCommand& request) {
  const bool svd = request.singular;
  CLI::App* command =
      declare_on_matrix(app, svd ? "svd" : "eig",
                        svd ? "Find singular values, and check them" : "Find eigenvalues, and check them", request);
  command->footer(std::string(svd ? svd_examples : eig_examples) + spectrum_exits);
  Options options(*command);
  options.count("--count", most_counted, svd ? "Only so many of the largest values" : "Only so many values",
                request.count);
  options.text("--out", "FILE", "Where the values go: .mtx or .mtx.gz", request.out);
  Names methods = names_from(gabbro_eigen_method_name);
  if (svd) {
    methods.at(GABBRO_EIGEN_METHOD_LOBPCG).clear();
    options.text("--left-vectors", "FILE", "Where U goes, with a column for each value", request.left);
    options.text("--right-vectors", "FILE", "The same for V", request.right);
  } else {
    options.text("--vectors", "FILE", "Where the vectors go, a column for each value", request.right);
    options.choice("--which", {"smallest", "largest"}, "The end that --count takes, by sign; by default smallest",
                   request.which);
    options.flag("--hermitian-part", "Take (A + A^H) / 2 in place of A", request.hermitian_part);
  }
  options.flag("--values-only", "Spare a dense routine the vectors, which leaves the values unchecked",
               request.values_only);
  options.choice("--precision", {"double", "single"}, "That of the device's work; the check is in double",
                 request.single_precision);
  options.choice("--method", methods, "auto iterates for a large sparse matrix with --count", request.method);
  Options iteration(*command, "The iteration");
  iteration.positive("--tol", "The bound on a residual over its value; by default 1e-8, or 1e-5 in single precision",
                     request.tolerance);
  iteration.count("--max-iters", most_counted, "The most steps or restarts", request.max_iterations);
  if (!svd) iteration.choice("--precond", precond_names(), "lobpcg's preconditioner", request.precond);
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

void refuse_dashes(const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    if (output.path != "-") continue;
    refuse(std::string(output.flag) + " needs a file's name; for standard output use /dev/stdout");
  }
}

SpectrumCommand completed(SpectrumCommand request) {
  if (request.tolerance == 0) request.tolerance = request.single_precision ? 1e-5 : 1e-8;
  const bool iterates = request.method != EigenMethod::automatic && request.method != EigenMethod::dense;
  if (iterates && request.count == 0) refuse(std::string("--method ") + name(request.method) + " needs --count");
  if (request.values_only && (request.left || request.right)) refuse("--values-only leaves no vectors to write");
  refuse_dashes(request.outputs());
  return request;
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
  refuse_dashes(solve.outputs());
  return solve;
}

// The flags of a solve change `solver`.
Command parse_over(std::span<char* const> words, const SolverOptions& solver) {
  CLI::App app("Gabbro solves linear systems, least-squares problems and eigenproblems on CUDA, OpenCL and the CPU.",
               "gabbro");
  app.footer(main_examples);
  app.allow_windows_style_options(false);  // There CLI11 would take the path /data/a.mtx for an option.
  app.set_version_flag("--version", std::string("gabbro ") + version(), "Print the version and exit");
  app.require_subcommand(0, 1);
  add_json_flag(app);
  SolveCommand solve;
  solve.solver = solver;
  const CLI::App* solve_command = declare_solve(app, solve);
  SpectrumCommand eig;
  const CLI::App* eig_command = declare_spectrum(app, eig);
  SpectrumCommand svd;
  svd.singular = true;
  const CLI::App* svd_command = declare_spectrum(app, svd);
  CLI::App* info_command = app.add_subcommand("info", "List the devices, and say why a back end has none");
  info_command->footer("Example:\n  gabbro info --json");
  add_json_flag(*info_command);
  DoctorCommand doctor;
  const CLI::App* doctor_command = declare_doctor(app, doctor);

  const std::string commands = "the commands are solve, eig, svd, info and doctor. See 'gabbro --help'";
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
  if (eig_command->parsed()) return completed(eig);
  if (svd_command->parsed()) return completed(svd);
  if (doctor_command->parsed()) return doctor;
  if (!info_command->parsed()) refuse("no command was given; " + commands);
  return InfoCommand{};
}

}  // namespace

std::vector<Output> SolveCommand::outputs() const {
  if (!out) return {};
  return {{"--out", "out", *out}};
}

std::vector<Output> SpectrumCommand::outputs() const {
  std::vector<Output> all;
  if (out) all.push_back({"--out", "out", *out});
  if (left) all.push_back({"--left-vectors", "left_vectors", *left});
  if (right)
    all.push_back(singular ? Output{"--right-vectors", "right_vectors", *right}
                           : Output{"--vectors", "vectors", *right});
  return all;
}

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
