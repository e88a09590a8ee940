#include "solve.hpp"

#include <algorithm>
#include <gabbro/sparse_arithmetic.hpp>
#include <utility>

#include "inputs.hpp"
#include "interrupt.hpp"
#include "problem.hpp"
#include "progress.hpp"
#include "solve_steps.hpp"

namespace gabbro::cli {
namespace {

// op(A) 1, each element rounded once however much its row cancels.
template <class T>
std::vector<T> row_sums(SparseMatrix<T> a, Op op) {
  if (op != Op::none) a = op == Op::adjoint ? adjoint(a) : transpose(a);
  std::vector<T> b = residual(a, Vector<T>(a.queue(), a.cols(), T(-1)), Vector<T>(a.queue(), a.rows())).to_host();
  check_row_sums(b, 0);
  return b;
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
        spaces_(problem, home),
        options_(spaces_.with_modes(command.solver)),
        has_guess_(problem.guess) {
    if (problem.dense) {
      dense_ = problem.matrix.to_matrix<T>(home_of_dense<T>(problem.matrix, home));
    } else {
      sparse_ = problem.matrix.to_sparse<T>(home);
    }
  }

  void take_sides(const Problem& problem, const Queue& home, const Queue& cpu) {
    const Input& a = problem.matrix;
    const Index b_rows = command_.op == Op::none ? a.rows() : a.cols();
    const Index x_rows = command_.op == Op::none ? a.cols() : a.rows();
    if (problem.rhs) {
      b_ = columns_from<T>(*problem.rhs, b_rows, a, home);
    } else {
      const std::vector<T> sums = row_sums(sparse_ ? *sparse_ : a.to_sparse<T>(cpu), command_.op);
      rows_sum_to_zero_ = a.rows() > 0 && a.cols() > 0 && std::ranges::count(sums, T{}) == b_rows;
      b_.emplace(home, MatrixView(Pointer(sums.data()), b_rows, 1));
    }
    x_ = has_guess_ ? columns_from<T>(*problem.guess, x_rows, a, home) : Matrix<T>(home, x_rows, problem.columns);
  }

  [[nodiscard]] bool rows_sum_to_zero() const { return rows_sum_to_zero_; }
  [[nodiscard]] const Matrix<T>& x() const { return *x_; }

  [[nodiscard]] SolverChoice choice() const {
    return dense_ ? choose_solver(home_, dense(), options_)
                  : choose_solver(spaces_.around(Operator<T>(*sparse_)), options_);
  }

  void solve_in_place(SolveResult& result) {
    Activity activity("Solving");
    Solver<T> solver =
        dense_ ? Solver<T>(home_, dense(), options_) : Solver<T>(spaces_.around(Operator<T>(*sparse_)), options_);
    run(solver, activity, result);
  }

  void solve_from_host(const Queue& device, SolveResult& result) {
    Activity activity("Solving");
    HostSolver<T> solver(device, dense_ ? HostOperator<T>(dense_->view()) : spaces_.around(arrays()), options_,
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
    } else {
      solve_each_column(solver, *b_, *x_, options, has_guess_, interrupted, result);
    }
  }

  const SolveCommand& command_;
  Queue home_;
  Spaces<T> spaces_;
  SolverOptions options_;
  bool has_guess_;
  bool rows_sum_to_zero_ = false;
  std::optional<Matrix<T>> dense_;
  std::optional<SparseMatrix<T>> sparse_;
  std::optional<Matrix<T>> b_;
  std::optional<Matrix<T>> x_;
};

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

  conclude(command, system.rows_sum_to_zero(), result);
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
  std::optional<Problem> problem = read_problem(command, read_matrix_of(command));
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
