#include "problem.hpp"

#include <gabbro/near_null_space.hpp>
#include <numeric>

#include "inputs.hpp"
#include "outputs.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

std::string shape(const Input& input) { return text(input.name(), " is ", input.whole_rows(), " x ", input.cols()); }

// 0 if they have another length.
Index columns_of(const Input& vectors, Index length) {
  if (vectors.whole_rows() == length && vectors.cols() > 0) return vectors.cols();
  return vectors.whole_rows() == 1 && vectors.cols() == length ? 1 : 0;
}

Index columns_of(const Input& vectors, const char* role, Index length, const Input& matrix) {
  if (const Index columns = columns_of(vectors, length); columns > 0) return columns;
  throw Error(Status::bad_input, text("the ", role, " ", shape(vectors), ", but the matrix ", shape(matrix),
                                      "; it needs ", length, " rows and at least one column"));
}

bool is_dense(Method method) { return method >= Method::lu && method <= Method::qr; }

bool names_a_file(const std::optional<std::string>& word) { return word && word != "none"; }

// Any number of columns would do, so nothing later could show that the wrong reading of a table was taken.
Input read_columns(const std::string& name, const ReadOptions& options) {
  Input columns = read_input(name, options);
  if (!columns.warning().empty()) throw Error(Status::bad_input, "this file is ambiguous: " + columns.warning());
  return columns;
}

ReadOptions options_for(const SolveCommand& command, Part part) {
  return {.threads = command.threads,
          .finite_only = true,
          .part = part.index,
          .parts = part.count,
          .part_block = part.count > 1 ? std::max<Index>(command.solver.precond_options.block_size, 1) : 1};
}

gabbro_near_null_space_info own_modes_of(const Input& matrix) {
  auto own = detail::sized<gabbro_near_null_space_info>();
  detail::check(gabbro_input_describe_near_null_space(matrix.handle(), &own));
  return own;
}

void read_spaces(const SolveCommand& command, const ReadOptions& options, Problem& problem) {
  const Input& matrix = problem.matrix;
  const auto own = own_modes_of(matrix);
  problem.constant_null_space =
      command.null_space ? command.null_space == "constant" : own.exact != 0 && !is_dense(command.solver.method);
  problem.own_modes = !command.near_null_space && own.cols > 1;
  if (names_a_file(command.null_space) && !problem.constant_null_space) {
    columns_of(problem.null_space.emplace(read_columns(*command.null_space, options)), "null space", matrix.cols(),
               matrix);
  }
  if (command.left_null_space) {
    problem.left_null_space.emplace(read_columns(*command.left_null_space, options));
    columns_of(*problem.left_null_space, "left null space", matrix.whole_rows(), matrix);
  }
  if (names_a_file(command.near_null_space)) {
    problem.near_null_space.emplace(read_columns(*command.near_null_space, options));
    columns_of(*problem.near_null_space, "near null space", matrix.cols(), matrix);
  }
}

// It also refuses the options that do not suit the matrix.
bool stays_dense(const SolverOptions& options, const Problem& problem) {
  const Input& matrix = problem.matrix;
  const Method method = options.method;
  const bool square = matrix.whole_rows() == matrix.cols();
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

void read_sides(const SolveCommand& command, const ReadOptions& options, Index length, Problem& problem) {
  const Input& matrix = problem.matrix;
  if (names_a_file(command.rhs)) {
    problem.rhs = read_columns(*command.rhs, options);
    problem.sides = Sides::named;
  } else if (const std::optional<Input> own = matrix.right_hand_sides(); own && !command.rhs) {
    if (columns_of(*own, length) == 0) {
      add_line(problem.warning, text("The right-hand side in ", matrix.name(), " is not used: it is ",
                                     own->whole_rows(), " x ", own->cols(), ", but b has ", length, " rows."));
      return;
    }
    problem.rhs = own;
    problem.sides = Sides::in_matrix_file;
  }
  if (problem.rhs) problem.columns = columns_of(*problem.rhs, "right-hand side", length, matrix);
}

}  // namespace

void check_output(const SolveCommand& command) {
  check_outputs(command.outputs(), {command.matrix, command.rhs, command.options, command.null_space,
                                    command.left_null_space, command.near_null_space});
}

Input read_matrix_of(const SolveCommand& command, Part part) {
  return read_input(command.matrix, options_for(command, part));
}

Problem read_problem(const SolveCommand& command, const Input& matrix, Part part) {
  ReadOptions options = options_for(command, part);
  options.expect_vector = true;
  options.part_block = std::lcm(options.part_block, own_modes_of(matrix).block_size);
  Problem problem{.matrix = matrix};
  read_spaces(command, options, problem);
  problem.dense = stays_dense(command.solver, problem);
  const Index b_rows = command.op == Op::none ? matrix.whole_rows() : matrix.cols();
  const Index x_rows = command.op == Op::none ? matrix.cols() : matrix.whole_rows();
  read_sides(command, options, b_rows, problem);
  if (command.guess && columns_of(problem.guess.emplace(read_input(*command.guess, options)), "guess", x_rows,
                                  matrix) != problem.columns) {
    throw Error(Status::bad_input,
                text("the guess ", shape(*problem.guess), ", but x is ", x_rows, " x ", problem.columns));
  }
  for (const std::optional<Input>& input : {std::optional(matrix), problem.rhs, problem.guess, problem.null_space,
                                            problem.left_null_space, problem.near_null_space}) {
    problem.complex = problem.complex || (input && input->field() == Field::complex);
    if (input) add_line(problem.warning, input->warning());
  }
  return problem;
}

}  // namespace gabbro::cli
