#include "solve/direct/engine.hpp"

#include "solve/report.hpp"

namespace gabbro::impl::direct {
namespace {

class DenseEngine final : public solve::Engine {
 public:
  DenseEngine(Queue& queue, std::unique_ptr<Source> source, const gabbro_solver_options& options)
      : solver_(queue, std::move(source), options), named_(options.method != GABBRO_METHOD_AUTO) {}

  void refresh() override { solver_.refresh(); }

  solve::Result solve(const solve::Request& request) override {
    const gabbro_solve_options& options = request.options;
    if (options.op != GABBRO_OP_NONE) fail(Status::unsupported, "TODO(auto): op");
    Journal journal(request.cancels);
    const Limits limits{options.tolerance, options.absolute_tolerance, options.max_iterations};
    solve::Result result{.columns = solver_.solve(request.b, request.x, limits, journal), .history = journal.history()};
    if (result.columns.empty()) return result;
    const gabbro_report all = summary_of(result.columns);
    if (!result.history.empty()) result.history.back() = all.residual;
    result.attempts.push_back({.method = all.method,
                               .outcome = all.outcome,
                               .iterations = std::max<Index>(std::ssize(result.history) - 1, 0),
                               .residual = all.residual,
                               .setup_seconds = all.setup_seconds,
                               .solve_seconds = all.solve_seconds,
                               .reason = named_ ? "It was asked for." : "The matrix is dense."});
    return result;
  }

 private:
  Solver solver_;
  bool named_;
};

}  // namespace

std::unique_ptr<solve::Engine> engine(Queue& queue, std::unique_ptr<Source> source,
                                      const gabbro_solver_options& options) {
  return std::make_unique<DenseEngine>(queue, std::move(source), options);
}

}  // namespace gabbro::impl::direct
