// Solves Poisson's equation on a cube with CG, and prints one line of figures for each preconditioner named.
//
//   mpirun -n 4 gabbro-mpi-measure SIDE [jacobi] [amg] [plain] [latency]
//
// `plain` has rank 0 take turns with the others: it runs the same solves on the whole matrix, with the plain solver and
// as a lone rank. `latency` times a reduction between the ranks. Each time is the least of several.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <gabbro/mpi.hpp>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace gabbro;

constexpr int repeats = 5;

// Rows of poisson7, with b = A 1.
struct Rows {
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  std::vector<double> values;
  std::vector<double> b;

  Rows(Index side, RowRange range) : b(range.count) {
    columns.reserve(7 * range.count);
    values.reserve(7 * range.count);
    for (Index row = range.first; row < range.first + range.count; ++row) {
      for (const Index step : {-side * side, -side, Index{-1}, Index{0}, Index{1}, side, side * side}) {
        const Index place = step == 0 ? 0 : row / std::abs(step) % side + (step < 0 ? -1 : 1);
        if (place < 0 || place >= side) continue;
        columns.push_back(row + step);
        values.push_back(step == 0 ? 6 : -1);
        b[row - range.first] += values.back();
      }
      offsets.push_back(std::ssize(values));
    }
  }
};

struct Problem {
  Operator<double> a;
  Vector<double> b;
};

Problem dealt(const Ranks& ranks, const Queue& queue, Index side) {
  const RowRange range = even_share(ranks, side * side * side);
  const Rows rows(side, range);
  return {DistributedMatrix<double>::from_csr(ranks, queue, range.count, rows.offsets, rows.columns, rows.values),
          {queue, rows.b}};
}

Problem whole(const Queue& queue, Index side) {
  const Index order = side * side * side;
  const Rows rows(side, {0, order});
  return {SparseMatrix<double>::from_csr(queue, order, order, rows.offsets, rows.columns, rows.values),
          {queue, rows.b}};
}

struct Timed {
  Timed(const Problem& problem, Precond precond)
      : b(problem.b), x(b), solver(problem.a, {.method = Method::cg, .precond = precond}) {}

  void run() {
    report = solver.solve(b, x);
    if (!report.converged()) throw SolveFailed(report);
    seconds = std::min(seconds, report.solve_seconds);
  }

  const Vector<double>& b;
  Vector<double> x;
  Solver<double> solver;
  Report report;
  double seconds = 1e9;
};

double most_on_any_rank(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

// A rank that waited within MPI would keep a processor busy.
void sleep_until_all_are_here() {
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  MPI_Barrier(MPI_COMM_WORLD);
}

void print_traffic(const Ranks& ranks, Timed& timed) {
  const auto counts_in = [&](Index iterations) {
    const auto now = [&] {
      const RanksCounters counters = ranks.counters();
      return std::vector<Index>{counters.reductions, counters.exchanges, counters.messages, counters.sent_bytes};
    };
    std::vector<Index> counts = now();
    static_cast<void>(timed.solver.solve(timed.b, timed.x, {.max_iterations = iterations, .last_iterate = true}));
    std::ranges::transform(now(), counts, counts.begin(), std::minus());
    return counts;
  };
  const std::vector<Index> two = counts_in(2);
  const std::vector<Index> three = counts_in(3);
  std::size_t k = 0;
  for (const char* const what : {"reductions", "exchanges", "messages", "bytes"}) {
    const double most = most_on_any_rank(static_cast<double>(three[k] - two[k]));
    if (ranks.rank() == 0) std::printf(" %s=%.0f", what, most);
    ++k;
  }
}

void measure(const Ranks& ranks, const Queue& queue, Index side, Precond precond, bool with_plain) {
  queue.trim_pool();
  const Problem problem = dealt(ranks, queue, side);
  Timed across(problem, precond);
  std::vector<Problem> alone;
  if (with_plain && ranks.rank() == 0) alone = {whole(queue, side), dealt(mpi::make_ranks(MPI_COMM_SELF), queue, side)};
  std::vector<Timed> rivals;
  rivals.reserve(alone.size());
  for (const Problem& other : alone) rivals.emplace_back(other, precond);
  for (int repeat = 0; repeat < (with_plain ? repeats : 1); ++repeat) {
    for (Timed& rival : rivals) rival.run();
    sleep_until_all_are_here();
    across.run();
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double pool = most_on_any_rank(static_cast<double>(queue.pool_usage().peak_bytes) / 0x1p20);
  const double resident = most_on_any_rank(static_cast<double>(usage.ru_maxrss) / 1024);  // NOLINT(*-union-access)
  const Report& report = across.report;
  if (ranks.rank() == 0) {
    std::printf("%s side=%d ranks=%d iterations=%d setup_ms=%.1f solve_ms=%.2f", std::string(name(precond)).c_str(),
                static_cast<int>(side), ranks.count(), static_cast<int>(report.iterations), 1e3 * report.setup_seconds,
                1e3 * across.seconds);
    if (with_plain) {
      std::printf(" plain_iterations=%d plain_setup_ms=%.1f plain_ms=%.2f one_rank_ms=%.2f",
                  static_cast<int>(rivals[0].report.iterations), 1e3 * rivals[0].report.setup_seconds,
                  1e3 * rivals[0].seconds, 1e3 * rivals[1].seconds);
    } else {
      std::printf(" pool_mib=%.0f resident_mib=%.0f", pool, resident);
    }
  }
  print_traffic(ranks, across);
  if (ranks.rank() == 0) std::printf("\n");
}

// A dot product of one element for each rank, less the same on a lone rank.
void measure_latency(const Ranks& ranks, const Queue& queue) {
  const auto microseconds = [&](const Ranks& among) {
    constexpr int calls = 500;
    const DistributedVector<double> x(among, Vector<double>(queue, 1, 1));
    double least = 1e9;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const double start = MPI_Wtime();
      for (int call = 0; call < calls; ++call) static_cast<void>(dot(x, x));
      least = std::min(least, 1e6 * (MPI_Wtime() - start) / calls);
    }
    return least;
  };
  const double across = microseconds(ranks);
  if (ranks.rank() == 0)
    std::printf("latency ranks=%d dot_us=%.1f lone_dot_us=%.1f\n", ranks.count(), across,
                microseconds(mpi::make_ranks(MPI_COMM_SELF)));
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    const Index side = argc > 1 ? std::stoi(argv[1]) : 96;
    const std::set<std::string> words(argv + 1, argv + argc);
    const Ranks ranks = mpi::make_ranks(MPI_COMM_WORLD);
    const Queue queue = ranks.make_queue();
    if (words.contains("jacobi")) measure(ranks, queue, side, Precond::jacobi, words.contains("plain"));
    if (words.contains("amg")) measure(ranks, queue, side, Precond::amg, words.contains("plain"));
    if (words.contains("latency")) measure_latency(ranks, queue);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
