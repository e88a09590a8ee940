#include "solve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "console.hpp"
#include "problem.hpp"
#include "refine.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

// By columns.
template <class T>
std::vector<T> elements(const Input& input, const Queue& cpu) {
  return input.to_matrix<T>(cpu).to_host();
}

// A 1, each element rounded once however much its row cancels. It is refused if R cannot hold it.
template <class R, class T>
std::vector<T> row_sums(const SparseMatrix<T>& a) {
  std::vector<T> b = residual(a, Vector<T>(a.queue(), a.cols(), T(-1)), Vector<T>(a.queue(), a.rows())).to_host();
  const auto fits = [](T sum) {
    return std::abs(std::real(sum)) <= std::numeric_limits<R>::max() &&
           std::abs(std::imag(sum)) <= std::numeric_limits<R>::max();
  };
  if (const auto row = std::ranges::find_if_not(b, fits); row != b.end()) {
    throw Error(Status::bad_input,
                text("b = A*1 overflows in row ", row - b.begin() + 1, "; scale the matrix, or give --rhs"));
  }
  return b;
}

// The system on its device. b and x stay on the host.
template <class T>
class System {
 public:
  System(const SolveCommand& command, const Problem& problem, const Queue& queue, Queue cpu)
      : cpu_(std::move(cpu)),
        queue_(queue),
        rows_(problem.matrix.rows()),
        cols_(problem.matrix.cols()),
        columns_(problem.columns),
        direct_(problem.direct),
        has_guess_(problem.guess && !direct_),
        options_(command.solver) {
    if (direct_ && problem.matrix.dense()) {
      dense_ = problem.matrix.to_matrix<T>(queue);
    } else {
      sparse_ = problem.matrix.to_sparse<T>(queue);
    }
    if constexpr (single) exact_ = problem.matrix.to_sparse<Wide<T>>(cpu_, {.storage = Storage::csr});
    if (problem.rhs) {
      b_ = elements<T>(*problem.rhs, cpu_);
      if constexpr (single) exact_b_ = elements<Wide<T>>(*problem.rhs, cpu_);
    } else if constexpr (single) {
      exact_b_ = row_sums<float>(*exact_);
      for (const Wide<T> sum : exact_b_) b_.push_back(static_cast<T>(sum));
    } else {
      b_ = row_sums<double>(sparse_ ? *sparse_ : problem.matrix.to_sparse<T>(cpu_, {.storage = Storage::csr}));
    }
    x_ = has_guess_ ? elements<T>(*problem.guess, cpu_) : std::vector<T>(static_cast<std::size_t>(cols_ * columns_));
  }

  [[nodiscard]] bool b_is_zero() const {
    const auto zero = [](auto value) { return value == decltype(value){}; };
    return std::ranges::all_of(b_, zero) && std::ranges::all_of(exact_b_, zero);
  }

  std::vector<Report> solve() {
    Solver<T> solver = dense_ ? Solver<T>(*dense_, options_) : Solver<T>(*sparse_, options_);
    defer_interrupt();
    ProgressLine progress;
    if (direct_) return solve_together(solver);
    std::vector<Report> reports;
    reports.reserve(static_cast<std::size_t>(columns_));
    for (Index j = 0; j < columns_; ++j) {
      reports.push_back(j > 0 && interrupted() ? not_begun(reports.front()) : solve_column(solver, j, progress));
    }
    return reports;
  }

  void write(const std::string& path, int threads) const {
    gabbro::write(cpu_, path, MatrixView<const T>(Pointer<const T>(x_.data()), cols_, columns_), {.threads = threads});
  }

 private:
  static constexpr bool single = !std::is_same_v<T, Wide<T>>;

  template <class U>
  std::span<U> column(std::vector<U>& all, Index j) const {
    const std::size_t rows = all.size() / static_cast<std::size_t>(columns_);
    return std::span(all).subspan(static_cast<std::size_t>(j) * rows, rows);
  }

  std::vector<Report> solve_together(Solver<T>& solver) {
    SolveOptions<T> watch;
    watch.monitor = [](const Progress& /*now*/) { return interrupted() ? Verdict::cancel : Verdict::proceed; };
    static_cast<void>(solver.solve(MatrixView<const T>(Pointer<const T>(b_.data()), rows_, columns_),
                                   MatrixView<T>(Pointer<T>(x_.data()), cols_, columns_), watch));
    std::vector<Report> reports;
    reports.reserve(static_cast<std::size_t>(columns_));
    for (Index j = 0; j < columns_; ++j) reports.push_back(solver.column(j));
    if constexpr (single) {
      Refiner<T> refiner(*exact_, solver, options_, true);
      for (Index j = 0; j < columns_; ++j) refiner.settle(column(exact_b_, j), column(x_, j), reports[j], watch);
    }
    return reports;
  }

  Report solve_column(Solver<T>& solver, Index j, ProgressLine& progress) {
    SolveOptions<T> watch;
    watch.monitor = [&](const Progress& now) {
      if (progress.due()) {
        progress.show(text(columns_ > 1 ? text("column ", j + 1, " of ", columns_, ", ") : "", "iteration ",
                           now.iteration, ", residual ", std::scientific, now.residual));
      }
      return interrupted() ? Verdict::cancel : Verdict::proceed;
    };
    Vector<T> x(queue_, column(x_, j));
    SolveOptions<T> options = watch;
    if (has_guess_) options.guess = x.view();
    Report report = solver.solve(Vector<T>(queue_, column(b_, j)), x, options);
    copy(queue_, x, column(x_, j));
    report.history = std::vector<double>();
    if (report.outcome == Outcome::zero_diagonal) {
      report.message =
          text("The diagonal entry of row ", report.row + 1, " is zero, absent or too small to invert, so ", "the ",
               name(report.precond), " preconditioner cannot be built. Try --precond none.");
    }
    if constexpr (single) {
      Refiner<T>(*exact_, solver, options_, false).settle(column(exact_b_, j), column(x_, j), report, watch);
    }
    return report;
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

  Queue cpu_;
  Queue queue_;
  Index rows_;
  Index cols_;
  Index columns_;
  bool direct_;
  bool has_guess_;
  SolverOptions options_;
  std::optional<Matrix<T>> dense_;
  std::optional<SparseMatrix<T>> sparse_;
  std::vector<T> b_;
  std::vector<T> x_;
  // In single precision, the data as it was read.
  std::optional<SparseMatrix<Wide<T>>> exact_;
  std::vector<Wide<T>> exact_b_;
};

std::string singular_words(const SolveResult& result, const Report& report) {
  return text("The matrix ", result.rows == result.cols ? "is singular" : "is rank-deficient",
              " to working precision (", report.rank >= 0 ? text("rank ", report.rank, ", ") : "",
              "condition estimate ", report.condition, "), so other x may fit as well.");
}

template <class T>
SolveResult solve_in(const SolveCommand& command, std::optional<Problem>& problem, const Queue& queue) {
  SolveResult result;
  result.device = queue.device();
  result.note = queue.note();
  result.matrix = problem->matrix.name();
  result.rows = problem->matrix.rows();
  result.cols = problem->matrix.cols();
  result.direct = problem->direct;
  result.nnz = problem->matrix.nnz();
  result.complex = is_complex<T>;
  const bool on_cpu = result.device.backend == Backend::cpu;
  System<T> system(command, *problem, queue, on_cpu ? queue : Queue("cpu", {.threads = command.threads}));
  problem.reset();  // The plan and the workspace can use its memory.

  result.columns = system.solve();
  if (!command.rhs && result.rows > 0 && result.cols > 0 && system.b_is_zero()) {
    result.warning = text("Every row sums to zero, so ", result.rows == result.cols ? "the matrix is singular, " : "",
                          "b = A*1 is zero, and so is x. Give --rhs.");
  } else if (const auto found = std::ranges::find_if(result.columns, &Report::singular);
             found != result.columns.end()) {
    result.warning = singular_words(result, *found);
  }
  if (command.out) system.write(*command.out, command.threads);
  return result;
}

// Before the files are read, and in the command line's words.
void check_precision(const SolveCommand& command, const DeviceInfo& device) {
  if (device.fp64 || command.single_precision) return;
  std::string able;
  for (const DeviceInfo& other : devices()) {
    if (other.fp64 && other.unusable.empty()) able += (able.empty() ? "" : ", ") + other.id;
  }
  throw Error(Status::unsupported,
              text(device.id, " (", device.name,
                   ") has no double precision. Use --precision single, or --device with one of: ", able));
}

}  // namespace

SolveResult run_solve(const SolveCommand& command) {
  check_output(command);
  const Queue queue(command.device, {.single_precision = command.single_precision, .threads = command.threads});
  check_precision(command, queue.device());
  std::optional<Problem> problem = read_problem(command);
  const auto in = [&]<class R>(R /*precision*/) {
    return problem->complex ? solve_in<std::complex<R>>(command, problem, queue) : solve_in<R>(command, problem, queue);
  };
  return command.single_precision ? in(float{}) : in(double{});
}

}  // namespace gabbro::cli
