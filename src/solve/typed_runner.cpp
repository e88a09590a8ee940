#include "solve/typed_runner.hpp"

#include <array>

#include "krylov/lockstep/lockstep.hpp"
#include "precond/across/across.hpp"
#include "precond/kinds.hpp"
#include "solve/direct/engine.hpp"
#include "solve/direct/source.hpp"
#include "solve/report.hpp"
#include "solve/workspace.hpp"
#include "sparse/matrix.hpp"

namespace gabbro::impl::solve {
namespace {

Trial run_dense(Engine& engine, const Job& job) {
  gabbro_solve_options options{};
  options.tolerance = job.limits.tolerance;
  options.absolute_tolerance = job.limits.absolute_tolerance;
  options.max_iterations = std::max<Index>(job.limits.max_iterations, 1);
  options.op = job.adjoint ? GABBRO_OP_ADJOINT : GABBRO_OP_NONE;
  Result result = engine.solve({job.b, job.x, options, job.cancels});
  if (result.history.empty()) result.history.push_back(result.columns.front().residual);
  return {result.columns.front(), std::move(result.history)};
}

Stint stint_of(const Watch& watch) {
  if (watch.first_look == 0) return {};
  return {.next_look = [first = watch.first_look](Index done) { return done == 0 ? first : done + done / 2 + 1; }};
}

std::vector<HeadStart> head_starts_of(LockstepResult result, double seconds) {
  std::vector<HeadStart> starts;
  starts.reserve(result.histories.size());
  for (std::vector<double>& history : result.histories)
    starts.push_back({std::move(history), seconds / static_cast<double>(result.histories.size()), result.cancelled});
  return starts;
}

template <class T>
class TypedRunner final : public Runner {
 public:
  TypedRunner(Queue& queue, std::shared_ptr<const Operator<T>> a, const NullSpaces& spaces, Preconditioning<T> m,
              const gabbro_solver_options& options)
      : queue_(queue),
        a_(std::move(a)),
        sparse_(dynamic_cast<const SparseMatrix<T>*>(a_.get())),
        preconditioning_(std::move(m)),
        problem_(problem_of(queue.traits(), whole_shape_of(*a_), partition_of(*a_), spaces, options,
                            preconditioning_.owned.options)) {
    if (!preconditioning_.given) return;
    // Each rank's own may be of another kind.
    const bool ranks_own = problem_.partition && !partition_of(preconditioning_.given->source());
    problem_.options.precond = ranks_own ? GABBRO_PRECOND_CUSTOM : preconditioning_.given->info(queue).kind;
  }

  [[nodiscard]] const Problem& problem() const override { return problem_; }
  [[nodiscard]] std::uint64_t version() const override { return a_->version(); }

  bool load() override {
    a_->prepare(queue_);
    factored_ = false;
    a_norm_.reset();
    return a_->all_finite(queue_);
  }

  Survey survey() override { return survey_of(queue_, *a_); }

  LuCost analyse() override { return factors_for(!problem_.shape.square()).cost(); }

  Readiness set_up(const Rung& rung, const Cancelled& cancelled) override {
    ready_ = false;
    if (rung.method != rung_.method || rung.precond != rung_.precond || rung.only != rung_.only) leave_for(rung);
    Readiness readiness;
    if (rung.dense()) {
      if (!dense_) dense_ = direct::engine(queue_, direct::operator_source<T>(queue_, a_), problem_.options, "");
    } else {
      readiness = rung.direct() ? factor(cancelled) : precondition();
    }
    ready_ = readiness.ok();
    if (ready_ && !rung.dense() && !workspaces_[0] && !workspaces_[1]) workspace(false);
    return readiness;
  }

  void discard() override {
    ready_ = false;
    leave_for({});
    factors_ = nullptr;
    dense_ = nullptr;
  }

  Trial run(const Job& job, const Watch& watch) override {
    require(!job.adjoint || a_->has_adjoint(),
            "this solve needs the operator's adjoint. Give the operator an apply_adjoint");
    require(!job.adjoint || !m_ || m_->has_adjoint(),
            "this solve needs the preconditioner's adjoint. Give its operator an apply_adjoint");
    if (ready_ && rung_.dense()) return run_dense(*dense_, job);
    std::optional<Workspace<T>> bare;
    Workspace<T>& work = ready_ ? workspace(job.adjoint) : make_bare(bare, job.adjoint);
    Rounds<T>& rounds = work.rounds();
    // The first solve with factors is no step of refinement.
    const Index uncounted = ready_ && rung_.direct() ? 1 : 0;
    const std::optional<Outcome> settled = rounds.begin({.b = Pointer<const T>(job.b.data),
                                                         .x = Pointer<T>(job.x.data),
                                                         .x_is_guess = job.x_is_guess,
                                                         .tolerance = job.limits.tolerance,
                                                         .absolute_tolerance = job.limits.absolute_tolerance,
                                                         .max_iterations = job.limits.max_iterations + uncounted,
                                                         .check_interval = job.check_interval,
                                                         .last_iterate = job.last_iterate,
                                                         .cancels = job.cancels,
                                                         .gives_up = watch.gives_up,
                                                         .a_norm = problem_.shape.square() ? 0 : a_norm()});
    Trial trial{.report = blank_report(), .settled = settled.has_value()};
    const auto iterate = [&] {
      const Outcome end = rung_.direct() ? work.refine(least_squares_) : work.run(job.check_interval, stint_of(watch));
      return (end == Outcome::stagnated || end == Outcome::breakdown) && rounds.passable() ? Outcome::converged : end;
    };
    if (settled || ready_) trial.report.outcome = static_cast<gabbro_outcome>(settled ? *settled : iterate());
    rounds.end();
    trial.history.assign(rounds.history().begin() + std::min(uncounted, rounds.iterations()), rounds.history().end());
    trial.report.method = static_cast<gabbro_method>(rung_.method);
    trial.report.precond = static_cast<gabbro_precond>(rung_.precond);
    trial.report.residual = rounds.residual();
    trial.report.normal_residual = rounds.normal_residual();
    if (uncounted > 0) add_findings(job, trial.report);
    return trial;
  }

  [[nodiscard]] bool lockstep_pays(Index columns) const override {
    return columns > 1 && ready_ && sparse_ != nullptr && !problem_.null_spaces &&
           impl::lockstep_pays(queue_, {.method = rung_.method,
                                        .order = a_->rows(),
                                        .nnz = problem_.shape.nnz,
                                        .columns = columns,
                                        .scalar_bytes = sizeof(T),
                                        .by_operator = m_ && !m_->as_diagonal(),
                                        .storage = sparse_->plan(queue_, Op::none).storage});
  }

  std::vector<HeadStart> run_in_lockstep(const Job& job) override {
    const auto start = Clock::now();
    const Pointer<const T> inverse_diagonal = m_ ? m_->as_diagonal() : Pointer<const T>();
    LockstepResult result = impl::run_in_lockstep<T>(queue_, *sparse_,
                                                     {.method = rung_.method,
                                                      .b = dense::typed<const T>(job.b),
                                                      .x = dense::typed<T>(job.x),
                                                      .inverse_diagonal = inverse_diagonal,
                                                      .precond = inverse_diagonal ? nullptr : m_.get(),
                                                      .tolerance = job.limits.tolerance,
                                                      .absolute_tolerance = job.limits.absolute_tolerance,
                                                      .max_iterations = job.limits.max_iterations,
                                                      .check_interval = job.check_interval,
                                                      .cancels = job.cancels});
    return head_starts_of(std::move(result), seconds_since(start));
  }

  // Scaling x and b by a factor that is no power of two rounds them afresh, and scales all else exactly.
  double rounding_floor(const Job& job) override {
    const Adjoint<T> adjoint(queue_, *a_);
    const Operator<T>& a = job.adjoint ? adjoint : *a_;
    const Factor<T> c = constant<T>(0.7853981633974483);
    const VectorView<const T> x = dense::typed<const T>(job.x).col(0);
    const VectorView<const T> b = dense::typed<const T>(job.b).col(0);
    const Array<T> other_x(queue_, x.size());
    const Array<T> other_b(queue_, b.size());
    const Array<T> r(queue_, b.size());
    axpby<T>(queue_, c, x, {}, other_x.view());
    axpby<T>(queue_, c, b, {}, other_b.view());
    a.residual(queue_, other_x.data(), other_b.data(), r.data());
    a.residual(queue_, x.data(), b.data(), other_b.data());
    axpby<T>(queue_, {-c.value}, other_b.view(), constant<T>(1), r.view());
    return norm(r.view()) / norm(b);
  }

 private:
  double norm(VectorView<const T> x) {
    RealOf<T> result = 0;
    nrm2<T>(queue_, x, Pointer(&result));
    return whole_norm(problem_.partition.get(), result);
  }

  // Frobenius's, or 0 where it is not known.
  double a_norm() {
    if (sparse_ == nullptr) return 0;
    if (!a_norm_) a_norm_ = norm(std::visit([](const auto& csr) { return csr.values.view(); }, sparse_->csr()));
    return *a_norm_;
  }

  // An analysis is kept, since it may have been made for a later rung.
  void leave_for(const Rung& rung) {
    workspaces_ = {};
    by_factors_.reset();
    m_ = nullptr;
    if (rung.precond != rung_.precond) own_ = nullptr;
    if (!rung.dense()) dense_ = nullptr;
    rung_ = rung;
  }

  SparseLu<T>& factors_for(bool least_squares) {
    if (factors_ && least_squares == least_squares_) return *factors_;
    factors_ = nullptr;
    factored_ = false;
    factors_ =
        std::make_unique<SparseLu<T>>(queue_, sparse_->csr(), least_squares ? LuTask::least_squares : LuTask::inverse);
    least_squares_ = least_squares;
    return *factors_;
  }

  Readiness factor(const Cancelled& cancelled) {
    SparseLu<T>& factors = factors_for(!problem_.shape.square() || rung_.only == Only::if_singular);
    if (!factored_) factored_ = factors.factor(queue_, cancelled).outcome == GABBRO_CONVERGED;
    if (!by_factors_) by_factors_.emplace(queue_, *a_, factors);
    return {factors.findings().outcome};
  }

  Readiness precondition() {
    check_restart(queue_, problem_, rung_.method);
    if (rung_.precond == Precond::none) return {};
    const auto kind = static_cast<gabbro_precond>(rung_.precond);
    const bool is_new = !preconditioning_.given && !own_;
    if (is_new) own_ = std::make_unique<Tracked<T>>(queue_, a_, kind, preconditioning_.owned);
    // A rebuild must be able to free the old one first.
    const std::weak_ptr<const Preconditioner<T>> old = std::exchange(m_, nullptr);
    auto kept = std::exchange(workspaces_, {});
    m_ = (own_ ? *own_ : *preconditioning_.given).current(queue_);
    if (problem_.partition && !partition_of(*m_))
      m_ = on_each_rank(queue_, problem_.partition, m_, preconditioning_.given->info(queue_).kind);
    if (old.lock() == m_) workspaces_ = std::move(kept);
    if (!m_->ok()) return {m_->info().outcome, m_->info().row};
    if (!krylov_traits(rung_.method)->needs_hermitian || m_->as_diagonal() || m_->hermitian(queue_)) return {};
    require(problem_.options.method == GABBRO_METHOD_AUTO || problem_.options.precond == GABBRO_PRECOND_AUTO,
            name(rung_.method), " needs a Hermitian preconditioner, which ",
            kind == GABBRO_PRECOND_CUSTOM ? "this one is not known to be"
                                          : text(precond_name(kind), " is not for this matrix"),
            ". Use gmres or bicgstab, or for a Hermitian matrix ic0 or amg");
    return {GABBRO_NOT_SYMMETRIC};
  }

  Workspace<T>& workspace(bool adjoint) {
    std::unique_ptr<Workspace<T>>& made = workspaces_.at(adjoint ? 1 : 0);
    if (made) return *made;
    const Operator<T>* const m = by_factors_ ? &*by_factors_ : static_cast<const Operator<T>*>(m_.get());
    made = std::make_unique<Workspace<T>>(queue_, problem_, *a_, adjoint, rung_.method, m,
                                          m_ ? m_->as_diagonal() : Pointer<const T>());
    return *made;
  }

  Workspace<T>& make_bare(std::optional<Workspace<T>>& room, bool adjoint) {
    return room.emplace(queue_, problem_, *a_, adjoint, Method::automatic, nullptr, Pointer<const T>());
  }

  void add_findings(const Job& job, gabbro_report& report) {
    const double b_norm = norm(dense::typed<const T>(job.b).col(0));
    const double size = a_norm() * norm(dense::typed<const T>(job.x).col(0)) + b_norm;
    report.backward_error = std::fmin(backward_error_of(report.residual, b_norm, size), report.normal_residual);
    report.condition = factors_->findings().condition;
    report.singular = factors_->findings().singular ? 1 : 0;
    if (report.outcome == GABBRO_STAGNATED && report.backward_error <= 4 * epsilon_of<T>)
      report.outcome = GABBRO_PRECISION_LIMIT;
    if (report.outcome == GABBRO_STAGNATED && !std::isfinite(size)) report.outcome = GABBRO_NOT_FINITE;
  }

  Queue& queue_;
  std::shared_ptr<const Operator<T>> a_;
  const SparseMatrix<T>* sparse_;
  Preconditioning<T> preconditioning_;
  Problem problem_;
  std::optional<double> a_norm_;

  Rung rung_;
  bool ready_ = false;
  std::unique_ptr<Tracked<T>> own_;
  std::shared_ptr<const Preconditioner<T>> m_;
  std::unique_ptr<SparseLu<T>> factors_;
  bool least_squares_ = false;
  bool factored_ = false;  // For the present values.
  std::optional<ByFactors<T>> by_factors_;
  std::unique_ptr<Engine> dense_;
  std::array<std::unique_ptr<Workspace<T>>, 2> workspaces_;  // For A and for its adjoint, each made when first needed.
};

}  // namespace

template <class T>
std::unique_ptr<Runner> make_runner(Queue& queue, std::shared_ptr<const Operator<T>> a, const NullSpaces& spaces,
                                    Preconditioning<T> m, const gabbro_solver_options& options) {
  return std::make_unique<TypedRunner<T>>(queue, std::move(a), spaces, std::move(m), options);
}

#define INSTANTIATE(T)                                                                                        \
  template std::unique_ptr<Runner> make_runner(Queue&, std::shared_ptr<const Operator<T>>, const NullSpaces&, \
                                               Preconditioning<T>, const gabbro_solver_options&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::solve
