#include "arguments.hpp"

#include <algorithm>
#include <gabbro/options.hpp>
#include <string_view>
#include <vector>

#include "examples.hpp"
#include "flags.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

const std::string formats = ".mtx, .csv or .tsv, each also with .gz; .npy or .npz";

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

void add_matrix(CLI::App& command, const char* name, std::string& value) {
  command.add_option(name, value, "A matrix file, - for standard input, or a generated problem")
      ->required()
      ->type_name("");
}

void add_threads(CLI::App& command, int& threads) {
  constexpr Index most_threads = 1024;
  Options(command).count("--threads", most_threads, "CPU threads; by default GABBRO_THREADS, or all", threads);
}

// A command with the matrix, and the options that say where it runs.
template <class Request>
CLI::App* declare_on_matrix(CLI::App& app, const char* name, const char* summary, Request& request) {
  CLI::App* command = app.add_subcommand(name, summary);
  add_matrix(*command, "MATRIX", request.matrix);
  Options(*command).text("--device", "D", "auto, cpu, cuda[:N] or opencl[:N]; by default GABBRO_DEVICE, or auto",
                         request.device);
  add_threads(*command, request.threads);
  add_json_flag(*command);
  return command;
}

CLI::App* declare_solve(CLI::App& app, SolveCommand& solve) {
  CLI::App* command = declare_on_matrix(app, "solve", "Solve A x = b, and check the true residual", solve);
  command->footer(solve_examples);
  Options options(*command);
  options.text("--rhs", "FILE|none", "b, with one column or several; by default that in MATRIX's file, or else A*1",
               solve.rhs);
  options.text("--out", "FILE", "Where x goes: " + formats, solve.out);
  options.text("--plot", "FILE.svg", "Where a picture of the convergence goes", solve.plot);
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
  options.text("--out", "FILE", "Where the values go: " + formats, request.out);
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

CLI::App* declare_inspect(CLI::App& app, InspectCommand& inspect) {
  CLI::App* command = declare_on_matrix(app, "inspect", "Describe a matrix, draw it, and name its solver", inspect);
  command->footer(inspect_examples);
  Options(*command).text("--plot", "FILE.svg", "Where a picture of the entries goes", inspect.plot);
  return command;
}

CLI::App* declare_convert(CLI::App& app, ConvertCommand& convert) {
  CLI::App* command = app.add_subcommand("convert", "Write a matrix in another format");
  command->footer(convert_examples);
  add_matrix(*command, "IN", convert.in);
  command->add_option("OUT", convert.out, "The new file: " + formats)->required()->type_name("");
  Options options(*command);
  options.text("--rhs-out", "FILE", "Where the right-hand sides go that IN holds", convert.rhs_out);
  options.flag("--sparse", "List only the nonzeros of a dense IN", convert.sparse);
  options.flag("--dense", "List every element of a sparse IN", convert.dense);
  add_threads(*command, convert.threads);
  add_json_flag(*command);
  return command;
}

CLI::App* declare_info(CLI::App& app) {
  CLI::App* command = app.add_subcommand("info", "List the devices, and say why a back end has none");
  command->footer("Examples:\n  gabbro info\n  gabbro info --json");
  add_json_flag(*command);
  return command;
}

CLI::App* declare_doctor(CLI::App& app, DoctorCommand& doctor) {
  constexpr Index seconds_in_a_day = 86'400;
  CLI::App* command = app.add_subcommand("doctor", "Check each device with a small solve, and say how to mend faults");
  command->footer(
      "Examples:\n  gabbro doctor\n  gabbro doctor --timeout 600 --json\n\n"
      "Exit codes: 0 every usable device works, 3 one does not.");
  Options(*command).count("--timeout", seconds_in_a_day, "Seconds to wait for each driver or device; by default 120",
                          doctor.timeout_seconds);
  add_json_flag(*command);
  return command;
}

SpectrumCommand completed(SpectrumCommand request) {
  if (request.tolerance == 0) request.tolerance = default_tolerance(request.single_precision);
  const bool iterates = request.method != EigenMethod::automatic && request.method != EigenMethod::dense;
  if (iterates && request.count == 0) refuse(std::string("--method ") + name(request.method) + " needs --count");
  if (request.values_only && (request.left || request.right)) refuse("--values-only leaves no vectors to write");
  return request;
}

SolveCommand completed(SolveCommand solve) {
  if (solve.solver.tolerance == 0 && solve.solver.absolute_tolerance == 0) {
    solve.solver.tolerance = default_tolerance(solve.single_precision());
  }
  if (solve.left_null_space && solve.null_space.value_or("none") == "none") {
    refuse("--left-null-space needs --null-space as well");
  }
  const std::initializer_list<std::optional<std::string>> inputs{
      solve.matrix, solve.rhs, solve.guess, solve.null_space, solve.left_null_space, solve.near_null_space};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) refuse("standard input ('-') can be only one of the inputs");
  return solve;
}

ConvertCommand completed(ConvertCommand convert) {
  if (convert.sparse && convert.dense) refuse("give either --sparse or --dense, not both");
  return convert;
}

Names flags_of(const CLI::App& command) {
  Names flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  return flags;
}

// `unknown` is empty if no word at all was given.
[[noreturn]] void refuse_command(const CLI::App& app, const std::string& unknown) {
  Names commands;
  std::string list;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back(command->get_name());
    list += (list.empty() ? "" : ", ") + command->get_name();
  }
  const std::string fault = unknown.empty() ? "no command was given" : "'" + unknown + "' is not a command";
  const std::string flag = nearest(unknown, flags_of(app));
  refuse(with_suggestion(fault + "; the commands are " + list + ". See '" + app.get_name() + " --help'",
                         flag.empty() ? nearest(unknown, commands) : flag));
}

[[noreturn]] void refuse_usage(const CLI::App& app, const CLI::ParseError& error) {
  if (!app.remaining().empty()) refuse_command(app, app.remaining().front());
  if (app.get_subcommands().empty()) refuse("bad usage: " + std::string(error.what()));
  const CLI::App& command = *app.get_subcommands().front();
  const std::string help = ". See '" + app.get_name() + ' ' + command.get_name() + " --help'";
  for (const std::string& word : command.remaining()) {
    if (!word.starts_with('-') || word.find_first_not_of('-') == std::string::npos) continue;
    const std::string flag = word.substr(0, word.find('='));
    refuse(with_suggestion(text(command.get_name(), " has no option '", flag, '\'', help),
                           nearest(flag, flags_of(command))));
  }
  refuse("bad usage: " + std::string(error.what()) + help);
}

// The examples are written for gabbro.
void rename_examples(CLI::App& command, const std::string& program) {
  std::string footer = command.get_footer();
  for (std::size_t at = footer.find("gabbro "); at != std::string::npos;
       at = footer.find("gabbro ", at + program.size())) {
    footer.replace(at, std::string_view("gabbro").size(), program);
  }
  command.footer(footer);
}

// The flags of a solve change `solver`.
Command parse_over(const Program& program, std::span<char* const> words, const SolverOptions& solver) {
  CLI::App app(program.summary, program.name);
  app.allow_windows_style_options(false);  // There CLI11 would take the path /data/a.mtx for an option.
  app.set_version_flag("--version", program.name + ' ' + version(), "Print the version and exit");
  app.require_subcommand(0, 1);
  add_json_flag(app);

  std::optional<Command> parsed;
  SolveCommand solve;
  solve.solver = solver;
  SpectrumCommand eig;
  SpectrumCommand svd;
  svd.singular = true;
  InspectCommand inspect;
  ConvertCommand convert;
  DoctorCommand doctor;
  rename_examples(*declare_solve(app, solve)->callback([&] { parsed = completed(solve); }), program.name);
  if (!program.only_solve) {
    declare_spectrum(app, eig)->callback([&] { parsed = completed(eig); });
    declare_spectrum(app, svd)->callback([&] { parsed = completed(svd); });
    declare_inspect(app, inspect)->callback([&] { parsed = inspect; });
    declare_convert(app, convert)->callback([&] { parsed = completed(convert); });
    declare_info(app)->callback([&] { parsed = InfoCommand{}; });
    declare_doctor(app, doctor)->callback([&] { parsed = doctor; });
    app.footer(main_examples);
  }
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForHelp&) {
    if (!app.remaining().empty()) refuse_command(app, app.remaining().front());
    return TextCommand{app.help()};
  } catch (const CLI::CallForVersion& request) {
    return TextCommand{std::string(request.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    refuse_usage(app, error);
  }
  if (!parsed) refuse_command(app, "");
  for (const Output& output : outputs_of(*parsed)) {
    if (output.path == "-") refuse(text(output.flag, " needs a file's name; for standard output use /dev/stdout"));
  }
  return *parsed;
}

}  // namespace

bool asks_for_json(std::span<char* const> words) {
  for (const std::string_view word : words) {
    if (word == "--") break;
    if (word == "--json" || word.starts_with("--json=")) return true;
  }
  return false;
}

Command parse_arguments(const Program& program, std::span<char* const> words) {
  Command command = parse_over(program, words, {});
  const auto* solve = std::get_if<SolveCommand>(&command);
  if (solve == nullptr || !solve->options) return command;
  return parse_over(program, words, read_solver_options(*solve->options));
}

}  // namespace gabbro::cli
