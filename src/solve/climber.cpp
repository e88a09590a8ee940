#include "solve/climber.hpp"

#include "core/copy.hpp"
#include "core/partition.hpp"
#include "runtime/log.hpp"
#include "solve/direct/passes.hpp"
#include "solve/report.hpp"
#include "solve/wording.hpp"

namespace gabbro::impl::solve {
namespace {

// Another rung may do without what was lacking.
bool is_lack(const Error& error) {
  return error.status() == Status::out_of_memory || error.status() == Status::unsupported;
}

}  // namespace

Climber::Climber(Queue& queue, std::unique_ptr<Runner> runner) : queue_(queue), runner_(std::move(runner)) {
  get_ready();
}

void Climber::refresh() {
  version_.reset();
  chooser_.reset();
  runner_->discard();
}

std::optional<LuCost> Climber::analyse() const {
  try {
    return runner_->analyse();
  } catch (const Error& error) {
    if (!is_lack(error)) throw;
    return std::nullopt;
  }
}

void Climber::set_up(const Cancelled& cancelled) {
  readiness_.reset();
  obstacle_.clear();
  try {
    readiness_ = runner_->set_up(chooser_->rung(), cancelled);
  } catch (const Error& error) {
    if (problem().partition) throw;  // The other ranks may lack nothing, and would not move on.
    const bool first_of_its_kind =
        chooser_->rung().precond <= Precond::jacobi || problem().options.precond != GABBRO_PRECOND_AUTO;
    if (!is_lack(error) || !chooser_->has_choices() || (first_of_its_kind && !chooser_->rung().direct() && !version_))
      throw;
    runner_->discard();
    readiness_ = Readiness{GABBRO_ABANDONED};
    obstacle_ = error.what();
  }
}

void Climber::get_ready() {
  const auto start = Clock::now();
  const std::uint64_t version = runner_->version();
  const bool changed = version != version_;
  if (changed) {
    version_.reset();
    finite_ = runner_->load();
    const gabbro_solver_options& options = problem().options;
    const bool chooses = options.method == GABBRO_METHOD_AUTO || options.precond == GABBRO_PRECOND_AUTO;
    const Survey survey = chooses && finite_ && problem().shape.square() ? runner_->survey() : Survey{};
    if (!chooser_ || !chooser_->follow(survey))
      chooser_.emplace(problem().device, problem(), survey, [this] { return analyse(); });
  }
  const bool was_ready = readiness_ && readiness_->ok();
  set_up();
  version_ = version;
  if (changed || !was_ready) setup_seconds_ = seconds_since(start);
}

// A factorization gains nothing from an iterate, whose errors in a near null space it could not take out again.
Trial Climber::attempt_from_zero(Job job, double to_beat) {
  const dense::AnyView x = job.x;
  const dense::AnyMatrix other(queue_, x.type, x.rows, 1);
  job.x = other;
  job.x_is_guess = false;
  Trial trial = runner_->run(job, {});
  // Of two answers to a singular system that are as good, the later is the shorter.
  const double leeway = chooser_->singular() || trial.report.singular != 0 ? 1.001 : 1;
  // That outcome vouches for x's backward error, which in a shorter iterate of less residual may be far larger.
  const bool stable = trial.report.outcome == GABBRO_PRECISION_LIMIT && trial.report.singular == 0;
  if (trial.report.outcome == GABBRO_CONVERGED || stable || trial.report.residual <= leeway * to_beat) {
    copy_elements(queue_, other, x);
  } else {
    if (trial.report.outcome == GABBRO_PRECISION_LIMIT) trial.report.outcome = GABBRO_SINGULAR;
    trial.report.residual = to_beat;
    trial.report.normal_residual = trial.report.backward_error = std::numeric_limits<double>::quiet_NaN();
  }
  return trial;
}

Trial Climber::attempt(const Job& job, const Climb& so_far) {
  const auto start = Clock::now();
  const bool runs = finite_ && readiness_->ok();
  Trial trial;
  if (runs && chooser_->rung().direct() && !so_far.attempts.empty()) {
    trial = attempt_from_zero(job, so_far.report.residual);
  } else {
    Job allowed = job;
    if (!finite_) allowed.limits.max_iterations = 0;
    trial = runner_->run(allowed, runs ? chooser_->watch() : Watch{});
  }
  gabbro_report& report = trial.report;
  if (!readiness_->ok()) {
    const Rung& rung = chooser_->rung();
    report.method = static_cast<gabbro_method>(rung.dense() ? Method::lu : rung.method);
    report.precond = static_cast<gabbro_precond>(rung.precond);
  }
  if (!finite_) {
    report.outcome = GABBRO_NOT_FINITE;
    trial.settled = true;
  } else if (report.outcome == 0) {
    report.outcome = readiness_->outcome;
    report.row = readiness_->row;
  }
  report.iterations = std::ssize(trial.history) - 1;
  report.setup_seconds = setup_seconds_;
  report.solve_seconds = seconds_since(start);
  return trial;
}

Trial Climber::finish(Job job, HeadStart head_start) {
  std::vector<double>& history = head_start.history;
  const Index done = std::ssize(history) - 1;
  job.x_is_guess = true;
  job.limits.max_iterations = head_start.cancelled ? 0 : job.limits.max_iterations - done;
  if (job.cancels) {
    job.cancels = [done, cancels = job.cancels](Index iteration, double residual) {
      return cancels(done + iteration, residual);
    };
  }
  Trial trial = attempt(job, {});
  trial.history.insert(trial.history.begin(), history.begin(), history.end() - 1);
  trial.report.iterations += done;
  trial.report.solve_seconds += head_start.seconds;
  if (head_start.cancelled && !trial.settled) trial.report.outcome = GABBRO_CANCELLED;
  return trial;
}

bool Climber::suits_lockstep(const Job& job, Index columns) const {
  return finite_ && !job.adjoint && !job.last_iterate && (!chooser_->has_choices() || chooser_->proven() >= 0) &&
         runner_->lockstep_pays(columns);
}

std::vector<HeadStart> Climber::run_in_lockstep(Job job) {
  if (chooser_->has_choices())
    job.limits.max_iterations = std::min(job.limits.max_iterations, 2 * chooser_->proven() + 16);
  try {
    return runner_->run_in_lockstep(job);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
    return {};
  }
}

// A rung that could not be set up does not speak for the solve, if another has run.
void Climber::record(const Trial& trial, Climb& climb) const {
  const gabbro_report& report = trial.report;
  const bool first = climb.attempts.empty();
  climb.attempts.push_back({report.method, report.precond, report.outcome, report.iterations, report.residual,
                            report.setup_seconds, report.solve_seconds,
                            text(chooser_->reason(), obstacle_.empty() ? "" : text(" But ", obstacle_, "."))});
  if (logs(LogLevel::choices)) {
    log_choice("solve: attempt ", climb.attempts.size(), ", ", name_of(report.method, report.precond), ": ",
               outcome_name(report.outcome), " after ", report.iterations, " iterations and ",
               report.setup_seconds + report.solve_seconds, " s, with residual ", report.residual, ". ",
               climb.attempts.back().reason);
  }
  if (readiness_->ok() || first || report.outcome == GABBRO_CANCELLED) {
    climb.report = report;
    climb.settled = trial.settled;
    const bool by_set_up = !readiness_->ok() && !trial.settled && !chooser_->rung().direct() && obstacle_.empty();
    climb.message = by_set_up ? describe_failed_set_up(report.precond, report.outcome, report.row) : "";
  }
  if (!first && trial.history.size() == 1) climb.history.back() = report.residual;
  climb.history.insert(climb.history.end(), trial.history.begin() + (first ? 0 : 1), trial.history.end());
}

void Climber::conclude(Climb& climb) const {
  gabbro_report& report = climb.report;
  report.iterations = std::ssize(climb.history) - 1;
  report.attempts = std::ssize(climb.attempts);
  report.setup_seconds = report.solve_seconds = 0;
  for (const Attempt& made : climb.attempts) {
    report.setup_seconds += made.setup_seconds;
    report.solve_seconds += made.solve_seconds;
  }
  if (report.outcome == GABBRO_ABANDONED) report.outcome = GABBRO_STAGNATED;
  if (report.outcome != GABBRO_CONVERGED) climb.remark = chooser_->remark();
  if (chooser_->singular() || problem().null_spaces) report.singular = 1;

  // A Krylov method that was asked for tells its own story.
  const bool explained = problem().options.method == GABBRO_METHOD_AUTO || report.method == GABBRO_METHOD_SPARSE_LU;
  const bool stuck = report.outcome == GABBRO_STAGNATED || report.outcome == GABBRO_BREAKDOWN ||
                     report.outcome == GABBRO_PRECISION_LIMIT || report.outcome == GABBRO_NOT_POSITIVE_DEFINITE;
  if (report.singular != 0 && !problem().null_spaces && explained && stuck && climb.message.empty())
    report.outcome = GABBRO_SINGULAR;
}

Climb Climber::solve(Job job, bool cap_is_shared, Index columns, std::optional<HeadStart> head_start) {
  const Limits limits = job.limits;
  const auto b_norm = [&] {
    return whole_norm(problem().partition.get(), direct::column_norms(queue_, job.b).front());
  };
  const double by_absolute =
      limits.absolute_tolerance > 0 && chooser_->has_choices() ? limits.absolute_tolerance / b_norm() : 0;
  chooser_->begin(std::max(limits.tolerance, by_absolute), columns);

  Climb climb;
  const auto done = [&] { return std::max<Index>(std::ssize(climb.history) - 1, 0); };
  Cancelled cancelled;
  if (job.cancels) {
    job.cancels = [&, cancels = job.cancels](Index iteration, double residual) {
      return cancels(done() + iteration, residual);
    };
    cancelled = [&] { return job.cancels(0, climb.report.residual); };
  }
  while (true) {
    const Trial trial = head_start && climb.attempts.empty() ? finish(job, *head_start) : attempt(job, climb);
    record(trial, climb);
    const gabbro_outcome outcome = trial.report.outcome;
    if (outcome == GABBRO_CONVERGED) chooser_->succeeded(trial);
    if (cap_is_shared) job.limits.max_iterations = limits.max_iterations - done();
    if (outcome == GABBRO_CONVERGED || outcome == GABBRO_CANCELLED || trial.settled) break;
    if (job.limits.max_iterations <= 0) {
      if (outcome == GABBRO_ABANDONED) climb.report.outcome = GABBRO_NOT_CONVERGED;
      break;
    }

    const auto start = Clock::now();
    const auto at_floor = [&] {
      return trial.report.residual < 0.01 && trial.report.residual <= 4 * runner_->rounding_floor(job);
    };
    const Chooser::Move move = chooser_->move_on(trial, readiness_->ok(), at_floor);
    if (move == Chooser::Move::none) break;
    if (move == Chooser::Move::rebuild) runner_->discard();
    set_up(cancelled);
    setup_seconds_ = seconds_since(start);
    job.x_is_guess = true;
  }
  if (climb.attempts.size() == 1 && !obstacle_.empty() && !climb.settled) fail(Status::out_of_memory, obstacle_);
  conclude(climb);
  return climb;
}

}  // namespace gabbro::impl::solve
