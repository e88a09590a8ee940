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

// The system on its device. b and x stay on the host, and go there a column at a time.
template <class T>
class System {
 public:
  System(const SolveCommand& command, const Problem& problem, const Queue& queue, Queue cpu)
      : cpu_(std::move(cpu)),
        a_(problem.matrix.to_sparse<T>(queue)),
        columns_(problem.columns),
        has_guess_(problem.guess.has_value()),
        options_(command.solver) {
    if constexpr (single) exact_ = problem.matrix.to_sparse<Wide<T>>(cpu_, {.storage = Storage::csr});
    if (problem.rhs) {
      b_ = elements<T>(*problem.rhs, cpu_);
      if constexpr (single) exact_b_ = elements<Wide<T>>(*problem.rhs, cpu_);
    } else if constexpr (single) {
      exact_b_ = row_sums<float>(*exact_);
      for (const Wide<T> sum : exact_b_) b_.push_back(static_cast<T>(sum));
    } else {
      b_ = row_sums<double>(a_);
    }
    x_ = has_guess_ ? elements<T>(*problem.guess, cpu_) : std::vector<T>(b_.size());
  }

  [[nodiscard]] bool b_is_zero() const {
    const auto zero = [](auto value) { return value == decltype(value){}; };
    return std::ranges::all_of(b_, zero) && std::ranges::all_of(exact_b_, zero);
  }

  std::vector<Report> solve() {
    Solver<T> solver(a_, options_);
    defer_interrupt();
    ProgressLine progress;
    std::vector<Report> reports;
    reports.reserve(static_cast<std::size_t>(columns_));
    for (Index j = 0; j < columns_; ++j) {
      reports.push_back(j > 0 && interrupted() ? not_begun(reports.front()) : solve_column(solver, j, progress));
    }
    return reports;
  }

  void write(const std::string& path, int threads) const {
    gabbro::write(cpu_, path, MatrixView<const T>(Pointer<const T>(x_.data()), a_.rows(), columns_),
                  {.threads = threads});
  }

 private:
  static constexpr bool single = !std::is_same_v<T, Wide<T>>;

  template <class U>
  std::span<U> column(std::vector<U>& all, Index j) const {
    const auto rows = static_cast<std::size_t>(a_.rows());
    return std::span(all).subspan(static_cast<std::size_t>(j) * rows, rows);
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
    const Queue& queue = a_.queue();
    Vector<T> x(queue, column(x_, j));
    SolveOptions<T> options = watch;
    if (has_guess_) options.guess = x.view();
    Report report = solver.solve(Vector<T>(queue, column(b_, j)), x, options);
    copy(queue, x, column(x_, j));
    report.history = std::vector<double>();
    if (report.outcome == Outcome::zero_diagonal) {
      report.message =
          text("The diagonal entry of row ", report.row + 1, " is zero, absent or too small to invert, so ", "the ",
               name(report.precond), " preconditioner cannot be built. Try --precond none.");
    }
    if constexpr (single) {
      Refiner<T>(*exact_, queue, solver, options_).settle(column(exact_b_, j), column(x_, j), report, watch);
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
  SparseMatrix<T> a_;
  Index columns_;
  bool has_guess_;
  SolverOptions options_;
  std::vector<T> b_;
  std::vector<T> x_;
  // In single precision, the data as it was read.
  std::optional<SparseMatrix<Wide<T>>> exact_;
  std::vector<Wide<T>> exact_b_;
};

template <class T>
SolveResult solve_in(const SolveCommand& command, std::optional<Problem>& problem, const Queue& queue) {
  SolveResult result;
  result.device = queue.device();
  result.note = queue.note();
  result.matrix = problem->matrix.name();
  result.rows = problem->matrix.rows();
  result.nnz = problem->matrix.nnz();
  result.complex = is_complex<T>;
  const bool on_cpu = result.device.backend == Backend::cpu;
  System<T> system(command, *problem, queue, on_cpu ? queue : Queue("cpu", {.threads = command.threads}));
  problem.reset();  // The plan and the workspace can use its memory.

  if (!command.rhs && result.rows > 0 && system.b_is_zero()) {
    result.warning = "Every row sums to zero, so the matrix is singular, b = A*1 is zero, and so is x. Give --rhs.";
  }
  result.columns = system.solve();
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
