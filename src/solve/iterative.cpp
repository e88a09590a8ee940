#include "solve/iterative.hpp"

#include "core/copy.hpp"
#include "dense/objects/any_matrix.hpp"
#include "solve/solver.hpp"

namespace gabbro::impl::solve {
namespace {

template <class T>
class Iterative final : public Engine {
 public:
  Iterative(Queue& queue, std::shared_ptr<const Operator<T>> a, const gabbro_solver_options& options)
      : queue_(queue), solver_(queue, std::move(a), options) {}

  void refresh() override { solver_.refresh(); }

  // The columns take turns, and their histories follow each other. A cancellation ends them all.
  Result solve(const Request& request) override {
    if (request.options.op != GABBRO_OP_NONE) fail(Status::unsupported, "TODO(auto): op");
    Result result;
    for (Index j = 0; j < request.b.cols; ++j) {
      const bool cancelled = j > 0 && result.columns.back().outcome == GABBRO_CANCELLED;
      const gabbro_report report = cancelled ? skip(request, j, result.columns.back()) : iterate(request, j);
      result.history.insert(result.history.end(), report.history + (j > 0 ? 1 : 0),
                            report.history + report.iterations + 1);
      result.columns.push_back(report);
    }
    return result;
  }

 private:
  gabbro_report skip(const Request& request, Index j, gabbro_report report) {
    const std::vector<T> zeros(static_cast<std::size_t>(request.x.rows));
    copy<T>(queue_, zeros, dense::typed<T>(request.x).col(j));
    report.iterations = 0;
    report.solve_seconds = 0;
    report.residual = std::numeric_limits<double>::quiet_NaN();
    return report;
  }

  gabbro_report iterate(const Request& request, Index j) {
    const gabbro_solve_options& options = request.options;
    const gabbro_vector_view& guess = options.guess;
    const Packed<T> b(queue_, dense::typed<const T>(request.b).col(j));
    const PackedOutput<T> x(queue_, dense::typed<T>(request.x).col(j));
    if (guess.type != 0 && (guess.data.handle != request.x.data.handle || guess.data.offset != request.x.data.offset)) {
      copy<T>(queue_, {Pointer<const T>(guess.data), guess.size, guess.stride}, VectorView<T>(x.data(), guess.size));
    }
    const gabbro_report report = solver_.solve({.b = b.data(),
                                                .x = x.data(),
                                                .x_is_guess = guess.type != 0,
                                                .tolerance = options.tolerance,
                                                .absolute_tolerance = options.absolute_tolerance,
                                                .max_iterations = options.max_iterations,
                                                .check_interval = options.check_interval,
                                                .last_iterate = options.last_iterate != 0,
                                                .cancels = request.cancels});
    x.write_back(queue_);
    queue_.finish();
    return report;
  }

  Queue& queue_;
  Solver<T> solver_;
};

}  // namespace

template <class T>
std::unique_ptr<Engine> iterative_engine(Queue& queue, std::shared_ptr<const Operator<T>> a,
                                         const gabbro_solver_options& options) {
  return std::make_unique<Iterative<T>>(queue, std::move(a), options);
}

#define INSTANTIATE(T)                                                                          \
  template std::unique_ptr<Engine> iterative_engine(Queue&, std::shared_ptr<const Operator<T>>, \
                                                    const gabbro_solver_options&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::solve
