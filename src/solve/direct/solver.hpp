// The direct methods: chooses a factorization, and turns to a sturdier one where its solutions do not pass.
#pragma once

#include <optional>

#include "solve/direct/refine.hpp"

namespace gabbro::impl::direct {

// Where the solver gets its matrix.
class Source {
 public:
  virtual ~Source() = default;
  [[nodiscard]] virtual std::uint64_t version() const = 0;

  // On the queue's device. The view lasts until the next call.
  virtual AnyView load(Queue& queue) = 0;
};

class Solver {
 public:
  // The options are checked, and suit the shape. The queue outlives the solver.
  Solver(Queue& queue, std::unique_ptr<Source> source, const gabbro_solver_options& options);

  void refresh() { version_.reset(); }

  // A report on each column, with no message and no history. Where the limits are zero, the solver's hold.
  std::vector<gabbro_report> solve(bool transposed, const AnyView& b, const AnyView& x, Limits limits,
                                   Journal& journal);

 private:
  struct Result {
    Attempt best;
    std::vector<gabbro_method> methods{};
    std::vector<const Factors*> witnesses{};  // Those that are believed about the condition and the rank, if any.
  };

  void set_up();
  void factor_in_full();
  [[nodiscard]] std::unique_ptr<Factors> factor(gabbro_factor_kind kind, bool low = false);
  [[nodiscard]] std::unique_ptr<Factors> factor_square(bool low);
  [[nodiscard]] std::unique_ptr<Factors> factor_plainly();
  [[nodiscard]] std::unique_ptr<Factors> factor_any_rank();
  const Structure& structure();
  [[nodiscard]] bool lacks_symmetry();
  [[nodiscard]] bool needs_rescue(const Panel& panel, Index j, const Measure& m, bool misled) const;
  // Mixed precision promises the same backward error whichever factors serve in the end.
  [[nodiscard]] double aim() const { return tried_low_ ? a_.eps() : stable_error(a_); }
  bool prepare_rescue();
  void rescue(Panel& panel, Journal& journal, Result& result);
  Result solve_panel(Panel& panel, Journal& journal);
  gabbro_outcome failure(const Result& result, Index j, bool capped);
  gabbro_report report_on(const Result& result, Panel& panel, Index j, bool cancelled);

  Queue& queue_;
  std::unique_ptr<Source> source_;
  gabbro_solver_options options_;

  std::optional<std::uint64_t> version_;  // Of the values that the rest was set up for.
  ScaledMatrix a_;
  std::optional<Structure> structure_;
  std::unique_ptr<Factors> primary_;
  std::unique_ptr<Factors> rescue_;  // Made when first needed.
  bool tried_low_ = false;
  double setup_seconds_ = 0;
};

}  // namespace gabbro::impl::direct
