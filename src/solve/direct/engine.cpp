#include "solve/direct/engine.hpp"

#include "dense/large/assisted.hpp"
#include "runtime/log.hpp"
#include "solve/conjugate.hpp"
#include "solve/direct/source.hpp"
#include "solve/report.hpp"
#include "solve/wording.hpp"

namespace gabbro::impl::direct {
namespace {

class DenseEngine final : public solve::Engine {
 public:
  DenseEngine(Queue& queue, std::unique_ptr<Source> source, const gabbro_solver_options& options, const char* reason)
      : queue_(queue), solver_(queue, std::move(source), options), reason_(reason) {}

  void refresh() override { solver_.refresh(); }

  solve::Result solve(const solve::Request& request) override {
    if (request.options.op != GABBRO_OP_ADJOINT) return run(request);
    return solve::solve_conjugated(queue_, request, [&](const solve::Request& conjugated) { return run(conjugated); });
  }

 private:
  // Any op but none counts as the transpose.
  solve::Result run(const solve::Request& request) {
    const gabbro_solve_options& options = request.options;
    Journal journal(request.cancels);
    const Limits limits{options.tolerance, options.absolute_tolerance, options.max_iterations};
    solve::Result result{.columns = solver_.solve(options.op != GABBRO_OP_NONE, request.b, request.x, limits, journal),
                         .history = journal.history()};
    if (result.columns.empty()) return result;
    const gabbro_report all = summary_of(result.columns);
    if (!result.history.empty()) result.history.back() = all.residual;
    result.attempts.push_back({.method = all.method,
                               .outcome = all.outcome,
                               .iterations = std::max<Index>(std::ssize(result.history) - 1, 0),
                               .residual = all.residual,
                               .setup_seconds = all.setup_seconds,
                               .solve_seconds = all.solve_seconds,
                               .reason = reason_});
    if (all.mixed == GABBRO_MIXED_FELL_BACK) log_choice("solve: single precision was not enough, so double took over");
    log_choice("dense solve by ", method_name(all.method), ": ", outcome_name(all.outcome), " after ",
               all.setup_seconds + all.solve_seconds, " s, with residual ", all.residual, ". ", reason_);
    return result;
  }

  Queue& queue_;
  Solver solver_;
  const char* reason_;
};

// The host keeps A and its factors, and checks the residual.
class OutOfCoreEngine final : public solve::Engine {
 public:
  OutOfCoreEngine(Queue& device, const AnyView& a, const gabbro_solver_options& options, const char* reason)
      : device_(device),
        host_(dense::large::make_assisted_queue(device)),
        engine_(*host_, dense_source(a), options, reason) {}

  void refresh() override { engine_.refresh(); }

  solve::Result solve(const solve::Request& request) override {
    const dense::large::Reached b(device_, *host_, request.b);
    const dense::large::Reached x(device_, *host_, request.x);
    b.read();
    solve::Request on_host{b.view(), x.view(), request.options, request.cancels};
    on_host.options.guess = {};
    solve::Result result = engine_.solve(on_host);
    x.write_back();
    result.remark = text("The matrix stayed on the host, and ", device_.traits().id, " factored it out of core.");
    return result;
  }

 private:
  Queue& device_;
  std::unique_ptr<Queue> host_;
  DenseEngine engine_;
};

}  // namespace

std::unique_ptr<solve::Engine> engine(Queue& queue, std::unique_ptr<Source> source,
                                      const gabbro_solver_options& options, const char* reason) {
  return std::make_unique<DenseEngine>(queue, std::move(source), options, reason);
}

std::unique_ptr<solve::Engine> engine(Queue& queue, const AnyView& a, const gabbro_solver_options& options,
                                      const char* reason) {
  if (options.method == GABBRO_METHOD_LDLT) return engine(queue, dense_source(a), options, reason);
  std::unique_ptr<solve::Engine> made;
  if (dense::large::try_in_core(queue, a, 2, [&] { made = engine(queue, dense_source(a), options, reason); }))
    return made;
  return std::make_unique<OutOfCoreEngine>(queue, a, options, reason);
}

}  // namespace gabbro::impl::direct
