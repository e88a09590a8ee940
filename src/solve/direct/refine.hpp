// Solving with factors, and refining for as long as that helps.
#pragma once

#include <functional>

#include "solve/direct/panel.hpp"

namespace gabbro::impl::direct {

// The history of a solve, and its monitor. An entry is the worst residual of any column after that step.
class Journal {
 public:
  explicit Journal(std::function<bool(Index, double)> cancels) : cancels_(std::move(cancels)) {}

  void begin_panel() { position_ = 0; }
  void note(double residual);

  [[nodiscard]] bool cancelled() const { return cancelled_; }
  [[nodiscard]] const std::vector<double>& history() const { return history_; }

 private:
  std::function<bool(Index, double)> cancels_;
  std::vector<double> history_;
  Index position_ = 0;
  bool cancelled_ = false;
};

// The backward error that a stable method leaves.
double stable_error(const ScaledMatrix& a);

struct Attempt {
  AnyMatrix x;  // Finite. A column that could not be solved is zero.
  std::vector<Measure> measures;
  std::vector<bool> overflowed;
  bool began_unstable = false;  // The factors' own solution was far from backward stable.
  bool used_gmres = false;
};

// A square system is refined until its backward error is down to `aim`, or stops falling.
Attempt refine(Panel& panel, const Factors& factors, double aim, Journal& journal);

}  // namespace gabbro::impl::direct
