// The cases that solve with multigrid, or with whatever the automatic choice picks.
#include <array>
#include <gabbro/solve.hpp>
#include <limits>
#include <numeric>
#include <span>
#include <stdexcept>

#include "cases.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

// For the figures beside a case's own time, of which there are many.
constexpr double side_budget = 0.25;

// A hand-picked method is stopped once it has taken this many times as long as the best before it.
constexpr double hopeless = 2;

// A warm-up with multigrid that gets this far has failed, and would only hold the device.
constexpr Index most_multigrid_iterations = 1000;

struct Pick {
  Method method;
  Precond precond;
};

// Multigrid goes first, as the likeliest to set a short limit.
constexpr std::array picks_if_definite{Pick{Method::cg, Precond::amg},          Pick{Method::cg, Precond::none},
                                       Pick{Method::cg, Precond::jacobi},       Pick{Method::cg, Precond::chebyshev},
                                       Pick{Method::cg, Precond::gauss_seidel}, Pick{Method::cg, Precond::spai},
                                       Pick{Method::cg, Precond::ic0}};
constexpr std::array picks_if_general{Pick{Method::bicgstab, Precond::amg}, Pick{Method::gmres, Precond::amg},
                                      Pick{Method::bicgstab, Precond::jacobi}, Pick{Method::bicgstab, Precond::ilu0}};

// A cap would change what the automatic choice does, and a monitor does not.
template <class T>
SolveOptions<T> stopped_after(Index iterations) {
  return {
      .monitor = [=](const Progress& now) { return now.iteration > iterations ? Verdict::cancel : Verdict::proceed; }};
}

// A problem with its vectors and its modes on the device, as a user has them before the clock starts.
template <class T>
class System {
 public:
  System(const Problem<T>& problem, Record& record)
      : problem_(problem),
        queue_(problem.planned().matrix.queue()),
        host_b_(right_hand_side(problem)),
        b_(queue_, host_b_),
        x_(queue_, b_.size()),
        modes_(queue_, MatrixView(Pointer(problem.modes().basis.data()), b_.size(), problem.modes().cols)) {
    record["rows"] = b_.size();
    record["nnz"] = problem.reference().matrix().nnz;
  }

  [[nodiscard]] Operator<T> operator_of(const SparseMatrix<T>& a) const {
    return problem_.modes().constant_null_space ? Operator<T>(a).with_constant_null_space() : Operator<T>(a);
  }

  [[nodiscard]] SolverOptions options(Method method, Precond precond) const {
    SolverOptions options{.method = method, .precond = precond};
    if (modes_.cols() > 0 && (precond == Precond::amg || precond == Precond::automatic)) {
      options.precond_options = {.block_size = problem_.modes().block_size, .near_null_space = modes_};
    }
    return options;
  }

  double solve_seconds(Solver<T>& solver, const SolveOptions<T>& options = {}) {
    queue_.finish();
    return wall_seconds([&] {
      report_ = solver.solve(b_, x_, options);
      queue_.finish();
    });
  }

  // From CSR on the device, so that the product's plan counts as well.
  double total_seconds(const SolverOptions& options, const SolveOptions<T>& this_solve = {}) {
    const SparseMatrix<T> fresh = problem_.planned().unplanned_copy();
    std::optional<Solver<T>> solver;
    start_ = std::chrono::steady_clock::now();
    const double setup = wall_seconds([&] {
      solver.emplace(operator_of(fresh), options);
      queue_.finish();
    });
    return setup + solve_seconds(*solver, this_solve);
  }

  // Of the latest total_seconds, while it runs.
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  [[nodiscard]] const Report& report() const { return report_; }

  // Of the latest solve. It throws unless that is right.
  [[nodiscard]] double checked_residual() const {
    if (!report_.converged()) throw std::runtime_error(report_.message);
    const double residual = problem_.reference().residual(host_b_, x_.to_host());
    if (!residual_met(residual)) throw std::runtime_error("it reports success, but the residual is too large");
    return residual;
  }

  // Records the latest solve, and throws unless it is right.
  void judge(double seconds, Record& record) const {
    record["time"] = seconds * milliseconds;
    record["iterations"] = report_.iterations;
    record["error"] = checked_residual();
  }

 private:
  // Where the constants are the null space, their share is taken out, so that the whole residual can be checked.
  static std::vector<T> right_hand_side(const Problem<T>& problem) {
    const HostMatrix<T>& a = problem.reference().matrix();
    if (a.rows != a.cols) throw std::runtime_error("the matrix is not square");
    std::vector<T> b = problem.right_hand_side({});
    if (!problem.modes().constant_null_space) return b;
    const T mean = std::accumulate(b.begin(), b.end(), T{}) / static_cast<double>(b.size());
    for (T& value : b) value -= mean;
    return b;
  }

  const Problem<T>& problem_;
  Queue queue_;
  std::vector<T> host_b_;
  Vector<T> b_;
  Vector<T> x_;
  Matrix<T> modes_;
  Report report_;
  std::chrono::steady_clock::time_point start_;
};

// The preconditioner alone, on a matrix that has its plan.
template <class T>
void measure_hierarchy(const PlannedMatrix<T>& planned, System<T>& system, Record& record) {
  const Queue& queue = planned.matrix.queue();
  SparseMatrix<T> a = planned.unplanned_copy();
  a.plan();
  const Operator<T> op = system.operator_of(a);
  const PrecondOptions options = system.options(Method::cg, Precond::amg).precond_options;
  std::optional<Preconditioner<T>> m;
  const auto milliseconds_of = [&](auto prepare, auto work) {
    const auto sample = [&] {
      prepare();
      queue.finish();
      return wall_seconds([&] {
        work();
        queue.finish();
      });
    };
    sample();
    return median_seconds(side_budget, sample) * milliseconds;
  };
  record["setup_time"] = milliseconds_of([&] { m.reset(); }, [&] { m.emplace(op, Precond::amg, options); });
  record["refresh_time"] = milliseconds_of([&] { a.update(planned.matrix.values()); }, [&] { m->update(); });
  const PreconditionerInfo info = m->info();
  record["levels"] = info.levels;
  record["precond_nnz"] = info.nnz;
  record["single_precision"] = info.single_precision;

  Solver<T> solver(op, {.method = Method::cg, .preconditioner = *m});
  system.solve_seconds(solver, stopped_after<T>(most_multigrid_iterations));
  record["refreshed_iterations"] = system.report().iterations;
  record["refreshed_error"] = system.checked_residual();
}

template <class T>
void measure_solve_alone(const Problem<T>& problem, Record& record) {
  const PlannedMatrix<T>& planned = problem.planned();
  const Queue& queue = planned.matrix.queue();
  queue.trim_pool();
  const Index before = queue.pool_usage().used_bytes;
  System<T> system(problem, record);
  const Index planning_peak = planned.peak_bytes + queue.pool_usage().used_bytes - before;
  {
    Solver<T> solver(system.operator_of(planned.matrix), system.options(Method::cg, Precond::amg));
    const double first = system.solve_seconds(solver, stopped_after<T>(most_multigrid_iterations));
    if (!system.report().converged()) system.judge(first, record);
    record["csr_memory_ratio"] = static_cast<double>(std::max(queue.pool_usage().peak_bytes, planning_peak)) /
                                 static_cast<double>(problem.reference().matrix().bytes());
    system.judge(median_seconds(our_budget, [&] { return system.solve_seconds(solver); }), record);
  }
  measure_hierarchy(planned, system, record);
}

template <class T>
void measure_total(System<T>& system, const SolverOptions& options, Record& record) {
  const Index most = options.precond == Precond::amg ? most_multigrid_iterations : iteration_cap;
  double seconds = system.total_seconds(options, stopped_after<T>(most));
  if (system.report().converged()) seconds = median_seconds(our_budget, [&] { return system.total_seconds(options); });
  const Report& report = system.report();
  record["method"] = name(report.method);
  record["precond"] = name(report.precond);
  record["attempts"] = report.attempts.size();
  system.judge(seconds, record);
}

// The record has the automatic choice's time, which limits the first pick, though less tightly.
template <class T>
std::vector<PeerRun> hand_picked(System<T>& system, std::span<const Pick> picks, const Record& record) {
  std::vector<PeerRun> runs;
  double best = hopeless * record["time"].get<double>() / milliseconds;
  const auto in_time = [&](const Progress& /*now*/) {
    return system.elapsed() > hopeless * best ? Verdict::cancel : Verdict::proceed;
  };
  for (const Pick pick : picks) {
    runs.push_back(attempt(std::string(name(pick.method)) + "+" + name(pick.precond), [&](PeerRun& run) {
      const SolverOptions options = system.options(pick.method, pick.precond);
      system.total_seconds(options, {.max_iterations = 2});
      system.total_seconds(options, {.monitor = in_time});
      if (system.report().outcome == Outcome::cancelled) throw std::runtime_error("stopped as too slow");
      run.error = system.checked_residual();
      run.iterations = system.report().iterations;
      run.seconds = median_seconds(side_budget, [&] { return system.total_seconds(options); });
      best = std::min(best, run.seconds);
    }));
  }
  return runs;
}

template <class Body>
void with_system(Run& run, const std::string& argument, Record& record, Body body) {
  std::visit(
      [&]<class T>(const Problem<T>& problem) {
        System<T> system(problem, record);
        body(system);
      },
      run.problem(argument));
}

}  // namespace

void measure_amg_solve(Run& run, const std::string& argument, Record& record) {
  std::visit([&](const auto& problem) { measure_solve_alone(problem, record); }, run.problem(argument));
}

void measure_amg_total(Run& run, const std::string& argument, Record& record) {
  with_system(run, argument, record,
              [&](auto& system) { measure_total(system, system.options(Method::cg, Precond::amg), record); });
}

void measure_auto(Run& run, const std::string& argument, Record& record) {
  with_system(run, argument, record, [&](auto& system) {
    measure_total(system, system.options(Method::automatic, Precond::automatic), record);
    if (run.with_peers()) add_peers(record, hand_picked(system, picks_if_definite, record), milliseconds);
  });
}

void measure_no_direct(Run& run, const std::string& argument, Record& record) {
  with_system(run, argument, record, [&](auto& system) {
    SolverOptions options = system.options(Method::automatic, Precond::automatic);
    options.forbid_direct = true;
    measure_total(system, options, record);
    if (run.with_peers()) add_peers(record, hand_picked(system, picks_if_general, record), milliseconds);
  });
}

}  // namespace gabbro::bench
