#include "problem.hpp"

#include <filesystem>

#include "text.hpp"

namespace gabbro::cli {
namespace {

bool same_file(const std::string& a, const std::string& b) {
  const auto path = [](const std::string& name) {
    return std::filesystem::path(std::u8string(name.begin(), name.end()));
  };
  std::error_code absent;
  return std::filesystem::is_regular_file(path(a), absent) && std::filesystem::equivalent(path(a), path(b), absent);
}

std::string shape(const Input& input) { return text(input.name(), " is ", input.rows(), " x ", input.cols()); }

Index columns_of(const Input& vectors, const char* role, Index length, const Input& matrix) {
  if (vectors.rows() == length && vectors.cols() > 0) return vectors.cols();
  if (vectors.rows() == 1 && vectors.cols() == length) return 1;
  throw Error(Status::bad_input, text("the ", role, " ", shape(vectors), ", but the matrix ", shape(matrix),
                                      "; it needs ", length, " rows and at least one column"));
}

// It also refuses the options that do not suit the matrix.
bool goes_direct(const SolverOptions& options, const Input& matrix) {
  const bool square = matrix.rows() == matrix.cols();
  const bool automatic = options.method == Method::automatic;
  if (!square && !automatic && options.method != Method::qr) {
    throw Error(Status::bad_input, text("the matrix ", shape(matrix), ", but ", name(options.method),
                                        " needs a square one; --method qr gives the least-squares solution"));
  }
  const bool chosen = automatic && square && matrix.dense() && options.precond <= Precond::none;
  if (options.mixed_precision && !chosen && options.method != Method::lu && options.method != Method::cholesky) {
    throw Error(Status::invalid_argument, "--mixed-precision needs a square matrix, and --method lu or cholesky");
  }
  return chosen || !square || options.method >= Method::lu;
}

}  // namespace

void check_output(const SolveCommand& command) {
  if (!command.out) return;
  check_writable(*command.out);
  if (same_file(*command.out, command.matrix) || (command.rhs && same_file(*command.out, *command.rhs))) {
    throw Error(Status::invalid_argument, text("--out ", *command.out, " would overwrite an input; name another file"));
  }
}

Problem read_problem(const SolveCommand& command) {
  const ReadOptions options{.threads = command.threads, .finite_only = true};
  Problem problem{.matrix = Input(command.matrix, options), .rhs = {}, .guess = {}};
  const Input& matrix = problem.matrix;
  problem.direct = goes_direct(command.solver, matrix);
  if (command.rhs) {
    problem.columns = columns_of(problem.rhs.emplace(*command.rhs, options), "right-hand side", matrix.rows(), matrix);
  }
  if (command.guess &&
      columns_of(problem.guess.emplace(*command.guess, options), "guess", matrix.cols(), matrix) != problem.columns) {
    throw Error(Status::bad_input,
                text("the guess ", shape(*problem.guess), ", but x is ", matrix.cols(), " x ", problem.columns));
  }
  const auto is_complex = [](const std::optional<Input>& input) { return input && input->field() == Field::complex; };
  problem.complex = is_complex(matrix) || is_complex(problem.rhs) || is_complex(problem.guess);
  return problem;
}

}  // namespace gabbro::cli
