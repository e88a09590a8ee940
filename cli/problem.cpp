#include "problem.hpp"

#include <filesystem>
#include <gabbro/near_null_space.hpp>

#include "text.hpp"

namespace gabbro::cli {
namespace {

std::filesystem::path path(const std::string& name) { return std::u8string(name.begin(), name.end()); }

std::string shape(const Input& input) { return text(input.name(), " is ", input.rows(), " x ", input.cols()); }

Index columns_of(const Input& vectors, const char* role, Index length, const Input& matrix) {
  if (vectors.rows() == length && vectors.cols() > 0) return vectors.cols();
  if (vectors.rows() == 1 && vectors.cols() == length) return 1;
  throw Error(Status::bad_input, text("the ", role, " ", shape(vectors), ", but the matrix ", shape(matrix),
                                      "; it needs ", length, " rows and at least one column"));
}

bool is_dense(Method method) { return method >= Method::lu && method <= Method::qr; }

bool names_a_file(const std::optional<std::string>& word) { return word && word != "none"; }

void read_spaces(const SolveCommand& command, const ReadOptions& options, Problem& problem) {
  const Input& matrix = problem.matrix;
  auto own = detail::sized<gabbro_near_null_space_info>();
  detail::check(gabbro_input_describe_near_null_space(matrix.handle(), &own));
  problem.constant_null_space =
      command.null_space ? command.null_space == "constant" : own.exact != 0 && !is_dense(command.solver.method);
  problem.own_modes = !command.near_null_space && own.cols > 1;
  if (names_a_file(command.null_space) && !problem.constant_null_space) {
    columns_of(problem.null_space.emplace(*command.null_space, options), "null space", matrix.cols(), matrix);
  }
  if (command.left_null_space) {
    problem.left_null_space.emplace(*command.left_null_space, options);
    columns_of(*problem.left_null_space, "left null space", matrix.rows(), matrix);
  }
  if (names_a_file(command.near_null_space)) {
    problem.near_null_space.emplace(*command.near_null_space, options);
    columns_of(*problem.near_null_space, "near null space", matrix.cols(), matrix);
  }
}

// It also refuses the options that do not suit the matrix.
bool stays_dense(const SolverOptions& options, const Problem& problem) {
  const Input& matrix = problem.matrix;
  const Method method = options.method;
  const bool square = matrix.rows() == matrix.cols();
  const bool any_shape = method == Method::automatic || method == Method::qr || method == Method::lsqr ||
                         method == Method::lsmr || method == Method::sparse_lu;
  if (!square && !any_shape) {
    throw Error(Status::bad_input, text("the matrix ", shape(matrix), ", but ", name(method),
                                        " needs a square one; --method qr or lsmr gives the least-squares solution"));
  }
  const bool may_be_dense = matrix.dense() && !problem.has_null_space();
  const bool chosen =
      may_be_dense && method == Method::automatic && !options.forbid_direct && options.precond <= Precond::none;
  if (options.mixed_precision && !(chosen && square) && method != Method::lu && method != Method::cholesky) {
    throw Error(Status::invalid_argument, "--mixed-precision needs a square matrix, and --method lu or cholesky");
  }
  return chosen || (may_be_dense && is_dense(method));
}

}  // namespace

bool same_file(const std::string& a, const std::string& b) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path(a), absent) && std::filesystem::equivalent(path(a), path(b), absent);
}

bool same_place(const std::string& a, const std::string& b) {
  std::error_code failure;
  const auto place = [&](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path(name), failure), failure);
  };
  if (std::filesystem::exists(path(a), failure)) return same_file(a, b);
  const std::filesystem::path first = place(a);
  return !first.empty() && first == place(b);
}

void check_output(const SolveCommand& command) {
  if (!command.out) return;
  check_writable(*command.out);
  const std::initializer_list<std::optional<std::string>> inputs{command.matrix,          command.rhs,
                                                                 command.options,         command.null_space,
                                                                 command.left_null_space, command.near_null_space};
  for (const std::optional<std::string>& input : inputs) {
    if (!input || !same_file(*command.out, *input)) continue;
    throw Error(Status::invalid_argument, text("--out ", *command.out, " would overwrite an input; name another file"));
  }
}

Problem read_problem(const SolveCommand& command) {
  const ReadOptions options{.threads = command.threads, .finite_only = true};
  Problem problem{.matrix = Input(command.matrix, options)};
  const Input& matrix = problem.matrix;
  read_spaces(command, options, problem);
  problem.dense = stays_dense(command.solver, problem);
  const Index b_rows = command.op == Op::none ? matrix.rows() : matrix.cols();
  const Index x_rows = command.op == Op::none ? matrix.cols() : matrix.rows();
  if (command.rhs) {
    problem.columns = columns_of(problem.rhs.emplace(*command.rhs, options), "right-hand side", b_rows, matrix);
  }
  if (command.guess &&
      columns_of(problem.guess.emplace(*command.guess, options), "guess", x_rows, matrix) != problem.columns) {
    throw Error(Status::bad_input,
                text("the guess ", shape(*problem.guess), ", but x is ", x_rows, " x ", problem.columns));
  }
  for (const std::optional<Input>& input : {std::optional(matrix), problem.rhs, problem.guess, problem.null_space,
                                            problem.left_null_space, problem.near_null_space}) {
    problem.complex = problem.complex || (input && input->field() == Field::complex);
  }
  return problem;
}

}  // namespace gabbro::cli
