#include "solve/columns.hpp"

#include <algorithm>
#include <deque>

#include "core/copy.hpp"
#include "krylov/methods.hpp"
#include "solve/climber.hpp"
#include "solve/conjugate.hpp"
#include "solve/report.hpp"

namespace gabbro::impl::solve {
namespace {

using dense::AnyMatrix;
using dense::AnyView;
using dense::columns_of;

// Columns where kernels can take each as one run: the view itself if it allows, and else uninitialised room.
class Staged {
 public:
  Staged(Queue& queue, const AnyView& given, bool always) : given_(given) {
    const bool reachable = given.data.device != nullptr || queue.traits().backend == Backend::cpu;
    is_copy_ = always || !reachable || (given.rows > 1 && given.row_stride != 1);
    if (is_copy_) room_ = {queue, given.type, given.rows, given.cols};
  }

  [[nodiscard]] AnyView view() const {
    AnyView view = is_copy_ ? AnyView(room_) : given_;
    view.row_stride = 1;
    return view;
  }
  void read(Queue& queue) const {
    if (is_copy_) copy_elements(queue, given_, room_);
  }
  void write_back(Queue& queue) const {
    if (is_copy_) copy_elements(queue, room_, given_);
  }

 private:
  AnyView given_;
  bool is_copy_;
  AnyMatrix room_;
};

// Columns that one rung solves in a row count as one attempt.
void append(std::vector<Attempt>& attempts, const std::vector<Attempt>& more) {
  auto next = more.begin();
  if (!attempts.empty() && attempts.back().method == next->method && attempts.back().precond == next->precond) {
    Attempt& last = attempts.back();
    if (last.outcome == GABBRO_CONVERGED) last.outcome = next->outcome;
    last.iterations += next->iterations;
    last.residual = std::max(last.residual, next->residual);
    last.solve_seconds += next->solve_seconds;
    ++next;
  }
  attempts.insert(attempts.end(), next, more.end());
}

std::string remark_on(const Result& result, bool has_null_space) {
  const gabbro_report all = summary_of(result.columns);
  std::string words;
  if (result.attempts.size() > 1) words = text(" It made ", result.attempts.size(), " attempts.");
  if (has_null_space) {
    if (all.removed > 16 * std::numeric_limits<double>::epsilon())
      words += text(" A share of ", all.removed, " of b lay outside the matrix's range, and was removed.");
    if (all.outcome != GABBRO_CONVERGED && all.outcome != GABBRO_CANCELLED)
      words += " Check that the null space is the matrix's, and all of it.";
  } else if (all.singular != 0 && all.outcome == GABBRO_CONVERGED && !is_direct(all.method) &&
             all.method != GABBRO_METHOD_SPARSE_LU) {
    words += " The matrix is singular to working precision, so x is one solution of many.";
  }
  return words;
}

class ColumnEngine final : public Engine {
 public:
  ColumnEngine(Queue& queue, std::unique_ptr<Runner> runner) : queue_(queue), climber_(queue, std::move(runner)) {}

  void refresh() override { climber_.refresh(); }

  Result solve(const Request& request) override {
    climber_.get_ready();
    if (request.options.op != GABBRO_OP_TRANSPOSE) return run(request);
    return solve_conjugated(queue_, request, [&](const Request& conjugated) { return run(conjugated); });
  }

 private:
  [[nodiscard]] Job job_of(const Request& request) const {
    const Problem& problem = climber_.problem();
    Limits limits{request.options.tolerance, request.options.absolute_tolerance, request.options.max_iterations};
    inherit_limits(limits, problem.options);
    inherit_limits(limits, default_limits(!dense::is_single(problem.shape.type), problem.shape.rows));
    // A caller may give the largest number for no cap, and the cap is added to.
    limits.max_iterations = std::min(limits.max_iterations, std::numeric_limits<Index>::max() / 2);
    // A guess would add its share of the null space to the shortest solution.
    const bool reads_guess =
        problem.shape.square() || krylov_traits(static_cast<Method>(problem.options.method)) != nullptr;
    return {.b = {},
            .x = {},
            .x_is_guess = reads_guess && request.options.guess.type != 0,
            .adjoint = request.options.op != GABBRO_OP_NONE,
            .limits = limits,
            .check_interval = request.options.check_interval,
            .last_iterate = request.options.last_iterate != 0,
            .cancels = request.cancels};
  }

  // Of the columns from j on, as many as are worth staging at once; or of none.
  std::vector<HeadStart> head_starts(const Request& request, Index j) {
    constexpr Index widest = 64;
    const Index count = std::min(request.b.cols - j, widest);
    Job job = job_of(request);
    if (!climber_.suits_lockstep(job, count)) return {};
    const Staged b(queue_, columns_of(request.b, j, count), false);
    const Staged x(queue_, columns_of(request.x, j, count), false);
    job.b = b.view();
    job.x = x.view();
    b.read(queue_);
    std::vector<HeadStart> starts = climber_.run_in_lockstep(job);
    if (!starts.empty()) x.write_back(queue_);
    return starts;
  }

  Climb solve_column(const Request& request, Index j, std::optional<HeadStart> head_start) {
    Job job = job_of(request);
    const NullSpaces spaces = climber_.problem().null_spaces.of(job.adjoint);
    const Staged b(queue_, columns_of(request.b, j, 1), static_cast<bool>(spaces));
    const Staged x(queue_, columns_of(request.x, j, 1), false);
    job.b = b.view();
    job.x = x.view();
    b.read(queue_);
    if (head_start) x.read(queue_);
    const gabbro_vector_view& guess = request.options.guess;
    if (job.x_is_guess && (guess.data.handle != job.x.data.handle || guess.data.offset != job.x.data.offset)) {
      copy_elements(queue_, {guess.type, guess.data, guess.size, 1, guess.stride, 0}, job.x);
    }
    const double removed = spaces ? spaces.left->purge(queue_, job.b) : 0;
    if (spaces && job.x_is_guess) spaces.right->purge(queue_, job.x);

    const bool cap_is_shared = request.options.max_iterations > 0 || climber_.problem().options.max_iterations > 0;
    Climb climb = climber_.solve(job, cap_is_shared, request.b.cols - j, std::move(head_start));
    climb.report.removed = removed;
    x.write_back(queue_);
    return climb;
  }

  gabbro_report leave_out(const AnyView& x, gabbro_report cancelled) {
    const AnyMatrix zeros(queue_, x.type, x.rows, 1);
    zeros.zero(queue_);
    copy_elements(queue_, zeros, x);
    cancelled.outcome = GABBRO_CANCELLED;
    cancelled.iterations = 0;
    cancelled.solve_seconds = 0;
    cancelled.residual = std::numeric_limits<double>::quiet_NaN();
    return cancelled;
  }

  // Any op but none counts as the adjoint. The columns' histories follow each other, and a cancellation ends them all.
  Result run(const Request& request) {
    messages_.clear();
    Result result;
    std::string of_failure;
    std::vector<HeadStart> ahead;  // Of the next columns, in reverse.
    bool cancelled = false;
    for (Index j = 0; j < request.b.cols; ++j) {
      if (cancelled && ahead.empty()) {
        result.columns.push_back(leave_out(columns_of(request.x, j, 1), result.columns.back()));
        continue;
      }
      if (ahead.empty()) {
        ahead = head_starts(request, j);
        std::ranges::reverse(ahead);
      }
      std::optional<HeadStart> head_start;
      if (!ahead.empty()) {
        head_start = std::move(ahead.back());
        ahead.pop_back();
        head_start->cancelled = cancelled = cancelled || head_start->cancelled;
      }
      Climb climb = solve_column(request, j, std::move(head_start));
      cancelled = cancelled || climb.report.outcome == GABBRO_CANCELLED;
      if (!climb.message.empty()) climb.report.message = messages_.emplace_back(std::move(climb.message)).c_str();
      if (of_failure.empty() && !climb.remark.empty()) of_failure = " " + climb.remark;
      result.columns.push_back(climb.report);
      result.history.insert(result.history.end(), climb.history.begin() + (j > 0 ? 1 : 0), climb.history.end());
      append(result.attempts, climb.attempts);
    }
    queue_.finish();
    if (result.columns.empty()) return result;
    result.remark = (of_failure + remark_on(result, static_cast<bool>(climber_.problem().null_spaces))).erase(0, 1);
    return result;
  }

  Queue& queue_;
  Climber climber_;
  std::deque<std::string> messages_;  // Of the latest solve's reports.
};

}  // namespace

std::unique_ptr<Engine> column_engine(Queue& queue, std::unique_ptr<Runner> runner) {
  return std::make_unique<ColumnEngine>(queue, std::move(runner));
}

}  // namespace gabbro::impl::solve
