// The doctor's job for a device: assemble and solve a system whose answer the host knows.
#include <chrono>
#include <cmath>

#include "doctor/doctor.hpp"
#include "runtime/choice.hpp"
#include "runtime/error.hpp"
#include "solve/columns.hpp"
#include "solve/typed_runner.hpp"
#include "sparse/assemble.hpp"
#include "sparse/matrix.hpp"

namespace gabbro::impl {
namespace {

// The five-point Laplacian plus the identity: its eigenvalues lie between 1 and 9. Every number in the system is a
// small integer, and so is exact. It is large enough for several groups.
constexpr i32 side = 64;
constexpr i32 order = side * side;
constexpr double condition = 9;

int known_answer(i32 i) { return 1 + i % 7; }

template <class T>
struct System {
  std::vector<i32> rows;
  std::vector<i32> columns;
  std::vector<T> values;
  std::vector<T> b = std::vector<T>(order);

  void add(i32 row, i32 column, int value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(static_cast<T>(value));
    b[static_cast<std::size_t>(row)] += static_cast<T>(value * known_answer(column));
  }
};

// The entries are out of order, so that the device has to sort them.
template <class T>
System<T> make_system() {
  System<T> system;
  const auto couple = [&](i32 i, i32 j) {
    system.add(i, j, -1);
    system.add(j, i, -1);
  };
  for (i32 i = 0; i < order; ++i) {
    system.add(i, i, 5);
    if (i % side > 0) couple(i, i - 1);
    if (i >= side) couple(i, i - side);
  }
  return system;
}

template <class T>
double relative_error(const std::vector<T>& x) {
  double error = 0;
  double size = 0;
  for (i32 i = 0; i < order; ++i) {
    const double known = known_answer(i);
    error += std::pow(x[static_cast<std::size_t>(i)] - known, 2);
    size += known * known;
  }
  return std::sqrt(error / size);
}

// Returns what was done; a wrong answer is an Error.
template <class T>
std::string solve_on(Queue& queue) {
  constexpr double tolerance = is_double<T> ? 1e-10 : 1e-5;
  const System<T> system = make_system<T>();
  const Entries<T> entries{.rows = order,
                           .cols = order,
                           .row_data = VectorView<const i32>(system.rows),
                           .columns = VectorView<const i32>(system.columns),
                           .values = system.values};
  const auto a = std::make_shared<SparseMatrix<T>>(queue, assemble_triplets(queue, entries), Storage::automatic);
  const Array<T> b(queue, order);
  const Array<T> x(queue, order);
  queue.upload<T>(system.b.data(), b.data(), order);

  // With the preconditioner named, no factorization on the host can cover up for the device.
  gabbro_solver_options options{};
  options.precond = GABBRO_PRECOND_JACOBI;
  options.tolerance = tolerance;
  options.max_iterations = 200;
  const auto engine = solve::column_engine(queue, solve::make_runner<T>(queue, a, {}, {}, options));
  const solve::Request request{as_column(b.view()).c_view(), as_column(x.view()).c_view(), {}};
  const gabbro_report report = engine->solve(request).columns.front();
  std::vector<T> answer(order);
  queue.download(x.data(), answer.data(), order);

  const double error = relative_error(answer);
  const bool right = report.outcome == GABBRO_CONVERGED && error <= condition * tolerance;
  if (!right) {
    fail(Status::device_failure, queue.device().label(),
         " computes wrongly: a solve that must succeed left an error of ", error, ", and reported a residual of ",
         report.residual,
         ". Do not use this device until an update of its driver, or GABBRO_KERNELS=portable, mends that");
  }
  return text("solved ", order, " equations in ", is_double<T> ? "double" : "single", " precision: ", report.iterations,
              " iterations, error ", error);
}

}  // namespace

Finding check_device(const Device& device) {
  const DeviceTraits& traits = device.traits();
  Finding finding{.topic = Topic::check, .health = Health::failed, .subject = traits.id, .detail = "no right answer"};
  const auto start = std::chrono::steady_clock::now();
  try {
    AdoptedStream opened = open_stream({.device = traits.id}).opened;
    Queue queue(opened.device, std::move(opened.stream));
    finding.detail = traits.fp64 ? solve_on<double>(queue) : solve_on<float>(queue);
    finding.health = Health::ok;
  } catch (const Error& error) {
    finding.advice = error.what();
  } catch (const std::exception& error) {
    // Such as from a length that the device computed.
    finding.advice = text(device.label(), ": the check ended with \"", error.what(),
                          "\". Free some of the host's memory, or update the device's driver");
  }
  finding.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return finding;
}

}  // namespace gabbro::impl
