#include "solve.hpp"

#include <algorithm>
#include <cmath>
#include <gabbro/near_null_space.hpp>
#include <gabbro/sparse_arithmetic.hpp>
#include <utility>

#include "inputs.hpp"
#include "interrupt.hpp"
#include "outputs.hpp"
#include "plot_convergence.hpp"
#include "problem.hpp"
#include "progress.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

// op(A) 1, each element rounded once however much its row cancels.
template <class T>
std::vector<T> row_sums(SparseMatrix<T> a, Op op) {
  if (op != Op::none) a = op == Op::adjoint ? adjoint(a) : transpose(a);
  std::vector<T> b = residual(a, Vector<T>(a.queue(), a.cols(), T(-1)), Vector<T>(a.queue(), a.rows())).to_host();
  const auto finite = [](T sum) { return std::isfinite(std::real(sum)) && std::isfinite(std::imag(sum)); };
  if (const auto row = std::ranges::find_if_not(b, finite); row != b.end()) {
    throw Error(Status::bad_input,
                text("b = A*1 overflows in row ", row - b.begin() + 1, "; scale the matrix, or give --rhs"));
  }
  return b;
}

// A file with one row stands for a column.
template <class T>
Matrix<T> columns_from(const Input& input, Index rows, const Queue& queue) {
  Matrix<T> matrix = input.to_matrix<T>(queue);
  if (matrix.rows() == rows) return matrix;
  return {queue, matrix.view().transposed()};
}

// A dense matrix that comes near the device's size stays on the host, where the solver may factor it out of core.
template <class T>
Queue home_of_dense(const Input& a, const Queue& queue) {
  const DeviceInfo device = queue.device();
  const Index bytes = a.rows() * a.cols() * Index{sizeof(T)};
  const bool fits = bytes <= std::min(device.memory_bytes / 3, device.max_alloc_bytes / 2);
  return fits || device.backend == Backend::cpu ? queue : Queue("cpu");
}

// The system on its device, or on the CPU if the device is to work in single precision.
template <class T>
class System {
 public:
  System(const SolveCommand& command, const Problem& problem, const Queue& home)
      : command_(command),
        home_(home),
        options_(command.solver),
        has_guess_(problem.guess),
        has_null_space_(problem.has_null_space()) {
    if (problem.dense) {
      dense_ = problem.matrix.to_matrix<T>(home_of_dense<T>(problem.matrix, home));
    } else {
      sparse_ = problem.matrix.to_sparse<T>(home);
    }
    take_spaces(problem, home);
  }

  void take_sides(const Problem& problem, const Queue& home, const Queue& cpu) {
    const Input& a = problem.matrix;
    const Index b_rows = command_.op == Op::none ? a.rows() : a.cols();
    const Index x_rows = command_.op == Op::none ? a.cols() : a.rows();
    if (problem.rhs) {
      b_ = columns_from<T>(*problem.rhs, b_rows, home);
    } else {
      const std::vector<T> sums = row_sums(sparse_ ? *sparse_ : a.to_sparse<T>(cpu), command_.op);
      rows_sum_to_zero_ = a.rows() > 0 && a.cols() > 0 && std::ranges::count(sums, T{}) == b_rows;
      b_.emplace(home, MatrixView(Pointer(sums.data()), b_rows, 1));
    }
    x_ = has_guess_ ? columns_from<T>(*problem.guess, x_rows, home) : Matrix<T>(home, x_rows, problem.columns);
  }

  [[nodiscard]] bool rows_sum_to_zero() const { return rows_sum_to_zero_; }
  [[nodiscard]] const Matrix<T>& x() const { return *x_; }

  [[nodiscard]] SolverChoice choice() const {
    return dense_ ? choose_solver(home_, dense(), options_)
                  : choose_solver(with_spaces(Operator<T>(*sparse_)), options_);
  }

  void solve_in_place(SolveResult& result) {
    Activity activity("Solving");
    Solver<T> solver =
        dense_ ? Solver<T>(home_, dense(), options_) : Solver<T>(with_spaces(Operator<T>(*sparse_)), options_);
    run(solver, activity, result);
  }

  void solve_from_host(const Queue& device, SolveResult& result) {
    Activity activity("Solving");
    HostSolver<T> solver(device, dense_ ? HostOperator<T>(dense_->view()) : with_spaces(arrays()), options_,
                         {.device_precision = command_.precision,
                          .threads = command_.threads,
                          .stay_on_device = command_.stay_on_device});
    dense_.reset();
    sparse_.reset();
    run(solver, activity, result);
  }

 private:
  // As the home queue can take it.
  [[nodiscard]] MatrixView<const T> dense() const {
    const MatrixView<const T> a = dense_->view();
    if (dense_->queue().handle() == home_.handle()) return a;
    return {Pointer<const T>(a.data().raw()), a.rows(), a.cols(), a.row_stride(), a.col_stride()};
  }

  void take_spaces(const Problem& problem, const Queue& home) {
    const Index order = problem.matrix.cols();
    if (problem.null_space) right_ = columns_from<T>(*problem.null_space, order, home);
    if (problem.left_null_space) left_ = columns_from<T>(*problem.left_null_space, problem.matrix.rows(), home);
    if (left_ && !right_) right_.emplace(home, order, 1, T{1});
    if (problem.near_null_space) modes_ = columns_from<T>(*problem.near_null_space, order, home);
    PrecondOptions& precond = options_.precond_options;
    if (problem.own_modes) {
      NearNullSpace<T> own = near_null_space<T>(home, problem.matrix);
      modes_ = std::move(own.basis);
      if (precond.block_size == 0) precond.block_size = own.block_size;
    }
    if (modes_) precond.near_null_space = *modes_;
  }

  template <class AnyOperator>
  [[nodiscard]] AnyOperator with_spaces(const AnyOperator& a) const {
    if (left_) return a.with_null_space(*right_, *left_);
    if (right_) return a.with_null_space(*right_);
    return has_null_space_ ? a.with_constant_null_space() : a;
  }

  [[nodiscard]] HostOperator<T> arrays() const {
    const SparseMatrix<T>& a = *sparse_;
    const auto with = [&]<class I>(I /*index*/) {
      return HostOperator<T>(a.rows(), a.cols(), a.template row_offsets<I>(), a.template col_indices<I>(), a.values());
    };
    return a.wide_indices() ? with(std::int64_t{}) : with(std::int32_t{});
  }

  template <class AnySolver>
  void run(AnySolver& solver, Activity& activity, SolveResult& result) {
    SolveOptions<T> options{.monitor = activity.monitor(options_.tolerance), .op = command_.op};
    const Index columns = b_->cols();
    if (columns > 1 && !has_guess_) {
      Report all = solver.solve(b_->view(), x_->view(), options);
      result.attempts = std::move(all.attempts);
      result.history = std::move(all.history);
      for (Index j = 0; j < columns; ++j) result.columns.push_back(solver.column(j));
      return;
    }
    for (Index j = 0; j < columns; ++j) {
      if (has_guess_) options.guess = x_->col(j);
      const bool skipped = j > 0 && interrupted();
      Report report = skipped ? not_begun(result.columns.front()) : solver.solve(b_->col(j), x_->col(j), options);
      result.attempts.insert(result.attempts.end(), report.attempts.begin(), report.attempts.end());
      const Index repeated = result.history.empty() || report.history.empty() ? 0 : 1;
      result.history.insert(result.history.end(), report.history.begin() + repeated, report.history.end());
      report.history = std::vector<double>();
      result.columns.push_back(std::move(report));
    }
  }

  static Report not_begun(const Report& first) {
    Report report;
    report.outcome = Outcome::cancelled;
    report.method = first.method;
    report.precond = first.precond;
    report.residual = std::nan("");
    report.message = "The solve was cancelled before this column.";
    return report;
  }

  const SolveCommand& command_;
  Queue home_;
  SolverOptions options_;
  bool has_guess_;
  bool has_null_space_;
  bool rows_sum_to_zero_ = false;
  std::optional<Matrix<T>> dense_;
  std::optional<SparseMatrix<T>> sparse_;
  std::optional<Matrix<T>> b_;
  std::optional<Matrix<T>> x_;
  std::optional<Matrix<T>> right_;
  std::optional<Matrix<T>> left_;
  std::optional<Matrix<T>> modes_;
};

std::string singular_words(const SolveResult& result, const Report& report) {
  const std::string figures = text(" (", report.rank >= 0 ? text("rank ", report.rank, ", ") : "",
                                   "condition estimate ", report.condition, ")");
  return text("The matrix ", result.rows == result.cols ? "is singular" : "is rank-deficient", " to working precision",
              std::isnan(report.condition) ? "" : figures, ", so other x may fit as well.");
}

SolveResult described(const SolveCommand& command, const Problem& problem, const Queue& queue) {
  SolveResult result;
  result.device = queue.device();
  result.note = queue.note();
  result.matrix = problem.matrix.name();
  result.rows = problem.matrix.rows();
  result.cols = problem.matrix.cols();
  result.nnz = problem.matrix.nnz();
  result.complex = problem.complex;
  result.sides = problem.sides;
  result.warning = problem.warning;
  if (problem.has_null_space()) result.null_space = command.null_space.value_or("constant, as the problem has it");
  if (problem.near_null_space) result.near_null_space = *command.near_null_space;
  if (problem.own_modes) result.near_null_space = "the problem's own rigid motions";
  return result;
}

// In the command line's words.
void reword(const SolveCommand& command, SolveResult& result) {
  if (result.note.find("no double precision") != std::string::npos) {
    result.note += "\n--precision refined gives an answer in double precision on a device that has none.";
  }
  for (Attempt& attempt : result.attempts) count_from_1(attempt.reason);
  for (Report& column : result.columns) {
    count_from_1(column.message);
    const bool rounding = column.outcome == Outcome::stagnated || column.outcome == Outcome::precision_limit;
    if (command.single_precision() && rounding) column.message += " --precision double may get closer.";
  }
}

// NumPy expects one column as an array with one index.
template <class T>
void write_solution(const SolveCommand& command, const Matrix<T>& x) {
  const Activity activity(writing(*command.out));
  const WriteOptions options{.threads = command.threads};
  x.cols() == 1 ? write(x.queue(), *command.out, x.view().col(0), options) : write(*command.out, x, options);
}

template <class T>
SolveResult solve_in(const SolveCommand& command, std::optional<Problem>& problem, const Queue& queue) {
  SolveResult result = described(command, *problem, queue);
  const Queue cpu = result.device.backend == Backend::cpu ? queue : Queue("cpu", {.threads = command.threads});
  const bool from_host = command.precision != DevicePrecision::automatic || !result.device.fp64;
  const Queue& home = from_host ? cpu : queue;
  std::optional<Activity> loading(std::in_place, "Loading");
  System<T> system(command, *problem, home);
  system.take_sides(*problem, home, cpu);
  loading.reset();
  problem.reset();  // The plan and the workspace can use its memory.
  if (from_host) {
    system.solve_from_host(queue, result);
  } else {
    system.solve_in_place(result);
  }

  reword(command, result);
  if (system.rows_sum_to_zero()) {
    add_line(result.warning, text("Every ", command.op == Op::none ? "row" : "column", " sums to zero, so ",
                                  result.rows == result.cols ? "the matrix is singular, " : "",
                                  "b = A*1 is zero, and so is x. Give --rhs."));
  } else if (const auto found = std::ranges::find_if(result.columns, &Report::singular);
             found != result.columns.end() && result.null_space.empty()) {
    add_line(result.warning, singular_words(result, *found));
  }
  if (command.plot) write_picture(*command.plot, convergence_picture(command, result));
  if (command.out) write_solution(command, system.x());
  return result;
}

// The host's refinement hands a device without double precision the same matrix in single.
template <class T, class Single>
SolverChoice foresee_in(const SolveCommand& command, const Problem& problem, const Queue& queue) {
  if (queue.device().fp64) return System<T>(command, problem, queue).choice();
  return System<Single>(command, problem, queue).choice();
}

}  // namespace

SolveResult run_solve(const SolveCommand& command) {
  check_output(command);
  const bool needs_no_fp64 = command.precision != DevicePrecision::automatic;
  const Queue queue = open_queue(command.device, {.single_precision = needs_no_fp64, .threads = command.threads});
  std::optional<Problem> problem = read_problem(command);
  return problem->complex ? solve_in<std::complex<double>>(command, problem, queue)
                          : solve_in<double>(command, problem, queue);
}

SolverChoice foresee_solver(const Input& matrix, const Queue& queue, int threads) {
  SolveCommand command;
  command.rhs = "none";
  command.threads = threads;
  command.solver.tolerance = default_tolerance(false);
  const Problem problem = read_problem(command, matrix);
  return problem.complex ? foresee_in<std::complex<double>, std::complex<float>>(command, problem, queue)
                         : foresee_in<double, float>(command, problem, queue);
}

}  // namespace gabbro::cli
