// Solves for one column: runs the chooser's rungs in turn, each from the best iterate so far.
#pragma once

#include "solve/choice/chooser.hpp"
#include "solve/engine.hpp"

namespace gabbro::impl::solve {

// A column's attempts as one.
struct Climb : Trial {
  std::vector<Attempt> attempts{};
  std::string message{};  // Where the outcome's usual sentence would mislead.
  std::string remark{};
};

class Climber {
 public:
  // It sets up the first rung. The queue outlives it.
  Climber(Queue& queue, std::unique_ptr<Runner> runner);

  [[nodiscard]] const Problem& problem() const { return runner_->problem(); }
  void refresh();

  // Follows an update of the operator or of a given preconditioner. It comes before each solve's first column.
  void get_ready();

  // With `cap_is_shared` the job's cap is for all attempts together, and else for each. `columns` counts this one and
  // those that will follow it. A head start's iterations count as the first attempt's.
  Climb solve(Job job, bool cap_is_shared, Index columns, std::optional<HeadStart> head_start);

  // Lock step leaves no rung, so it is only for one that has no rival or has converged before. It gives nothing if its
  // memory cannot be had.
  [[nodiscard]] bool suits_lockstep(const Job& job, Index columns) const;
  std::vector<HeadStart> run_in_lockstep(Job job);

 private:
  void set_up(const Cancelled& cancelled = {});
  [[nodiscard]] std::optional<LuCost> analyse() const;
  Trial attempt(const Job& job, const Climb& so_far);
  Trial attempt_from_zero(Job job, double to_beat);
  Trial finish(Job job, HeadStart head_start);
  void record(const Trial& trial, Climb& climb) const;
  void conclude(Climb& climb) const;

  Queue& queue_;
  std::unique_ptr<Runner> runner_;
  std::optional<std::uint64_t> version_;  // Of the values that the rest was set up for.
  bool finite_ = true;
  std::optional<Chooser> chooser_;
  std::optional<Readiness> readiness_;  // Of the present rung. A set-up that threw leaves none.
  std::string obstacle_;                // The error that kept a rung from being set up.
  double setup_seconds_ = 0;
};

}  // namespace gabbro::impl::solve
