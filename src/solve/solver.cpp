#include "solve/solver.hpp"

#include <algorithm>
#include <array>

#include "runtime/error.hpp"
#include "solve/limits.hpp"
#include "solve/report.hpp"

namespace gabbro::impl {
namespace {

// By gabbro_method.
template <class T>
constexpr std::array<decltype(&make_cg<T>), 4> method_makers{nullptr, make_cg<T>, make_bicgstab<T>, make_gmres<T>};

// GMRES keeps its restart + 1 vectors, each padded by less than 64 elements, in one buffer.
template <class T>
Index longest_cycle(const DeviceTraits& device, Index n) {
  return device.max_alloc_bytes / Index{sizeof(T)} / (n + 64) - 1;
}

template <class T>
gabbro_solver_options with_defaults(gabbro_solver_options options, const DeviceTraits& device, Index n) {
  const Index usual_restart = std::clamp<Index>(longest_cycle<T>(device, n), 1, 30);
  inherit_limits(options, default_limits(is_double<T>, n));
  // A Krylov space has at most n dimensions.
  options.restart = std::min(options.restart == 0 ? usual_restart : options.restart, std::max<Index>(n, 1));
  constexpr Index longest_restart = 1 << 15;
  require(options.restart <= longest_restart, "restart is ", options.restart, "; the most is ", longest_restart);
  return options;
}

}  // namespace

template <class T>
Solver<T>::Solver(Queue& queue, std::shared_ptr<const Operator<T>> a, const gabbro_solver_options& options)
    : queue_(queue),
      a_(std::move(a)),
      options_(with_defaults<T>(options, queue.traits(), a_->rows())),
      rounds_(queue, *a_) {
  require(options.precond != GABBRO_PRECOND_JACOBI || a_->has_diagonal(),
          "jacobi needs the diagonal, which this matrix-free operator was not given");
  set_up();
}

template <class T>
void Solver<T>::set_up() {
  const auto start = Clock::now();
  const auto wanted_method = static_cast<Method>(options_.method);
  const auto wanted_precond = static_cast<Precond>(options_.precond);
  const std::uint64_t version = a_->version();
  a_->prepare(queue_);
  finite_ = a_->all_finite(queue_);
  if (a_->has_diagonal() && (wanted_precond != Precond::none || wanted_method == Method::automatic)) {
    jacobi_.refresh(queue_, *a_);
  }

  const Precond usable = a_->has_diagonal() && !jacobi_.singular_row() ? Precond::jacobi : Precond::none;
  const Precond precond = wanted_precond == Precond::automatic ? usable : wanted_precond;
  if (precond != precond_) fastest_ = nullptr;
  precond_ = precond;

  const auto may_be_definite = [&] { return (!a_->has_diagonal() || jacobi_.has_one_sign()) && a_->hermitian(queue_); };
  Method method = wanted_method;
  if (method == Method::automatic) method = may_be_definite() ? Method::cg : Method::gmres;
  use(method);
  version_ = version;
  setup_seconds_ = seconds_since(start);
}

template <class T>
void Solver<T>::use(Method method) {
  if (method == method_ && fastest_) return;
  if (const Index most = longest_cycle<T>(queue_.traits(), order());
      method == Method::gmres && options_.restart > most) {
    fail(Status::out_of_memory, "GMRES with restart ", options_.restart, " needs a larger buffer than the ",
         queue_.traits().max_alloc_bytes, " bytes that ", queue_.device().label(), " allows. Use ",
         most > 0 ? text("a restart of at most ", most, ", ") : "", "bicgstab or another device");
  }
  // Until the new workspace is there, a failure must leave the solver to be set up again.
  const auto version = std::exchange(version_, std::nullopt);
  fastest_ = nullptr;
  loop_ = nullptr;
  method_ = method;
  fastest_ = make_method(true);
  version_ = version;
}

template <class T>
std::unique_ptr<Krylov<T>> Solver<T>::make_method(bool may_persist) const {
  return method_makers<T>.at(static_cast<std::size_t>(method_))({.queue = queue_,
                                                                 .a = *a_,
                                                                 .restart = options_.restart,
                                                                 .preconditioned = precond_ == Precond::jacobi,
                                                                 .may_persist = may_persist});
}

template <class T>
Krylov<T>& Solver<T>::loop_of_launches() {
  if (!loop_) loop_ = make_method(false);
  return *loop_;
}

template <class T>
Outcome Solver<T>::run_method(Index check_interval) {
  const auto inverse_diagonal = precond_ == Precond::jacobi ? jacobi_.inverse_diagonal() : Pointer<const T>();
  if (check_interval > 0 && check_interval < fastest_->least_advance()) {
    return rounds_.run(loop_of_launches(), inverse_diagonal);
  }
  const Outcome outcome = rounds_.run(*fastest_, inverse_diagonal);
  // The persistent CG has its curvature from a recurrence, whose sign can be rounding's. The loop's is measured.
  const bool unproven = outcome == Outcome::not_positive_definite && fastest_->persistent();
  return unproven ? rounds_.run(loop_of_launches(), inverse_diagonal) : outcome;
}

template <class T>
Outcome Solver<T>::run(Task<T> task) {
  const Index check_interval = task.check_interval;
  const std::optional<Outcome> settled = rounds_.begin(std::move(task));
  if (!finite_) return Outcome::not_finite;
  if (settled) return *settled;
  if (precond_ == Precond::jacobi && jacobi_.singular_row()) return Outcome::zero_diagonal;
  const Outcome outcome = run_method(check_interval);
  if (outcome != Outcome::not_positive_definite || options_.method != GABBRO_METHOD_AUTO) return outcome;
  use(Method::gmres);
  return run_method(check_interval);
}

template <class T>
gabbro_report Solver<T>::solve(Task<T> task) {
  if (version_ != a_->version()) set_up();
  inherit_limits(task, options_);

  const auto start = Clock::now();
  const Outcome outcome = run(std::move(task));
  rounds_.end();
  gabbro_report report = blank_report();
  report.outcome = static_cast<gabbro_outcome>(outcome);
  report.method = static_cast<gabbro_method>(method_);
  report.precond = static_cast<gabbro_precond>(precond_);
  report.iterations = rounds_.iterations();
  report.residual = rounds_.residual();
  report.setup_seconds = setup_seconds_;
  report.solve_seconds = seconds_since(start);
  if (outcome == Outcome::zero_diagonal) report.row = jacobi_.singular_row().value_or(-1);
  report.history = rounds_.history().data();
  return report;
}

#define INSTANTIATE(T) template class Solver<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
