// Runs a Krylov method in rounds (method.hpp), and judges each by the true residual.
#pragma once

#include <functional>
#include <gabbro/report.hpp>
#include <optional>
#include <vector>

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
};

// One solve. It keeps the best iterate that has been checked, so another method can take over from a failed one.
template <class T>
class Rounds {
 public:
  Rounds(Queue& queue, const Operator<T>& a);

  // Checks the starting point. Returns the outcome, if that settles it.
  std::optional<Outcome> begin(Task<T> task);

  Outcome run(Krylov<T>& method, Pointer<const T> inverse_diagonal);

  // Leaves the best iterate in x.
  void end();

  [[nodiscard]] Index iterations() const { return std::ssize(history_) - 1; }
  [[nodiscard]] double residual() const { return relative(best_norm_); }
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
    double norm = 0;
  };

  struct Ending {
    i32 stop = ROUND_RUNNING;
    Index iterations = 0;
    bool cancelled = false;
  };

  [[nodiscard]] double relative(double norm) const { return b_norm_ == 0 ? 0 : norm / b_norm_; }
  [[nodiscard]] Index chunk_of_launches(const Round<T>& round, Index done) const;
  [[nodiscard]] Index chunk(const Krylov<T>& method, const Round<T>& round, Index done) const;
  double norm(Pointer<const T> vector);
  [[nodiscard]] Pointer<const T> best() const { return best_is_zero_ ? Pointer<const T>() : task_.x; }
  double second_opinion(Pointer<const T> iterate);
  Start start_at(Pointer<const T> iterate);
  Ending iterate(Krylov<T>& method, const Round<T>& round);
  void go_back_to_least(Krylov<T>& method, Round<T> round, const Start& start, Index done);
  Start try_correction(Pointer<const T> from, RealOf<T> scale);

  Queue& queue_;
  const Operator<T>& a_;
  Index n_;
  Array<T> r_;
  Array<T> correction_;
  Array<T> detour_;  // An iterate that is worse than x, but that a method goes on from. Made when first needed.
  Array<Record> record_;
  Task<T> task_;
  double b_norm_ = 0;
  double best_norm_ = 0;
  double goal_ = 0;
  bool best_is_zero_ = true;
  std::optional<Start> first_start_;
  std::vector<double> history_;
};

}  // namespace gabbro::impl
