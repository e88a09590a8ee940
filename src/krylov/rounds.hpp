// Runs a Krylov method in rounds (method.hpp), and judges each by the true residual.
#pragma once

#include <functional>
#include <gabbro/report.hpp>
#include <optional>
#include <span>
#include <vector>

#include "krylov/judge.hpp"
#include "krylov/method.hpp"

namespace gabbro::impl {

template <class T>
struct Task {
  Pointer<const T> b;
  Pointer<T> x;
  bool x_is_guess = false;
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  Index check_interval = 0;  // 0 for the default.
  bool last_iterate = false;
  std::function<bool(Index, double)> cancels{};  // Given the iteration and its relative residual.
  // Asked at each look, with the history of the present run from its start. True ends the run as `abandoned`.
  std::function<bool(std::span<const double>)> gives_up{};
  double a_norm = 0;  // A rectangular A's Frobenius norm. With 0, an underestimate is used.
};

// What holds for one run only. Its iterations count from the run's start.
struct Stint {
  Index max_iterations = 0;  // After so many the run is `abandoned`. 0 for no limit but the task's.
  // Given a count, a larger one. The host then looks at next_look(0), next_look of that, and so on, and asks gives_up
  // only there, so that the answer does not depend on how the device's work is chunked.
  std::function<Index(Index)> next_look{};
};

// One solve. It keeps the best iterate that has been checked, so another method can take over from a failed one.
template <class T>
class Rounds {
 public:
  // A may have any shape. With a partition every decision follows from numbers that are the same on all ranks, given
  // that the task's are.
  Rounds(Queue& queue, const Operator<T>& a, const Partition* partition = nullptr);

  // Checks the starting point. Returns the outcome, if that settles it.
  std::optional<Outcome> begin(Task<T> task);

  // Goes on from the best iterate.
  Outcome run(Krylov<T>& method, Pointer<const T> inverse_diagonal, const Stint& stint = {});

  // Leaves the best iterate in x.
  void end();

  [[nodiscard]] Index iterations() const { return std::ssize(history_) - 1; }
  [[nodiscard]] double residual() const { return judge_.relative(best_.norm); }
  [[nodiscard]] double normal_residual() const { return best_.normal; }  // NaN for a square A.
  [[nodiscard]] bool passable() const { return judge_.passable(best_); }
  [[nodiscard]] const std::vector<double>& history() const { return history_; }

 private:
  struct Record {
    RoundProgress progress;
    RealOf<T> log[LOG_LENGTH];
  };

  // Where a round starts. The zero iterate is null and has b for its residual, which spares a small solve three
  // launches.
  struct Start {
    Pointer<const T> iterate;
    Pointer<const T> residual;
    Measures measures;
  };

  struct Ending {
    i32 stop = ROUND_RUNNING;
    Index iterations = 0;
    bool cancelled = false;
    bool abandoned = false;
  };

  // The present run, in the solve's count of iterations.
  struct Run {
    const Stint& stint;
    Index first = 0;
    Index last = 0;
    Index next_look = 0;
  };

  [[nodiscard]] Index chunk(const Krylov<T>& method, const Round<T>& round, const Run& run, Index done) const;
  [[nodiscard]] Pointer<const T> best() const { return best_is_zero_ ? Pointer<const T>() : task_.x; }
  // A rank without rows must tell an iterate from none, as the others do.
  [[nodiscard]] Index room_for_x() const { return across_ranks_ ? std::max<Index>(n_, 1) : n_; }
  Start start_at(Pointer<const T> iterate);
  [[nodiscard]] Round<T> round_from(const Start& start, double aim, Index max_iterations) const;
  bool gives_up(Run& run) const;
  Ending iterate(Krylov<T>& method, const Round<T>& round, Run& run);
  void go_back_to_least(Krylov<T>& method, Round<T> round, const Start& start, Index done);
  Start try_correction(Pointer<const T> from, RealOf<T> scale);

  Queue& queue_;
  const Operator<T>& a_;
  Index n_;  // The length of x.
  bool across_ranks_;
  Judge<T> judge_;
  Array<T> r_;
  Array<T> correction_;
  Array<T> detour_;  // An iterate that is worse than x, but that a method goes on from. Made when first needed.
  Array<Record> record_;
  Task<T> task_;
  Measures best_;
  bool best_is_zero_ = true;
  std::optional<Start> first_start_;
  std::vector<double> history_;
};

}  // namespace gabbro::impl
