#include "solve/direct/refine.hpp"

#include <algorithm>
#include <cmath>

#include "core/copy.hpp"
#include "solve/direct/gmres.hpp"

namespace gabbro::impl::direct {
namespace {

using dense::columns_of;

// GMRES takes a column at a time. With more than these, factoring again is cheaper.
constexpr Index most_for_gmres = 8;

class Refinement {
 public:
  Refinement(Panel& panel, const Factors& factors, double aim, Journal& journal)
      : panel_(panel), queue_(panel.queue()), a_(panel.a()), factors_(factors), aim_(aim), journal_(journal) {
    best_.x = {queue_, a_.view().type, a_.view().cols, panel.width()};
    best_.x.zero(queue_);
    best_.measures = panel.measure_zero();
    best_.overflowed.resize(best_.measures.size());
    for (const Measure& zero : best_.measures) {
      active_.push_back(zero.residual > 0 && zero.r_norm > 0 && a_.finite() && factors.ok() && !journal.cancelled());
    }
  }

  Attempt run() && {
    const std::vector<bool> solved = active_;
    for (bool first = true; std::ranges::count(active_, true) > 0 && !journal_.cancelled(); first = false) {
      const AnyMatrix trial(queue_, best_.x.type, best_.x.rows, best_.x.cols);
      copy_elements(queue_, best_.x, trial);
      if (wants_gmres_) {
        best_.used_gmres = true;
        correct_by_gmres(trial);
      } else {
        correct(trial);
      }
      keep_better(trial, first);
    }
    if (!a_.square() && !factors_.singular()) tighten_backward_errors(solved);
    return std::move(best_);
  }

 private:
  // Adds 2^exponent(j) times the factors' solution for r to each chosen column.
  template <class Exponent>
  void add_solutions(const std::vector<bool>& chosen, const AnyView& to, const Exponent& exponent) const {
    std::vector<Weight> going_in(chosen.size(), {.factor = 0});
    std::vector<Weight> coming_out(chosen.size(), left_alone);
    for (Index j = 0; j < panel_.width(); ++j) {
      if (!chosen[j]) continue;
      const int size = std::ilogb(best_.measures[j].r_norm);
      going_in[j] = {.exponent = -size};
      coming_out[j] = {.exponent = size - 2 * a_.half() + exponent(j), .keep = true};
    }
    factors_.apply(a_.op(), panel_.r(), going_in, to, coming_out);
  }

  void correct(const AnyView& x) {
    add_solutions(active_, x, [&](Index j) { return -panel_.column(j).exponent; });
    for (Index j = 0; j < panel_.width(); ++j) panel_.column(j).solves += active_[j] ? 1 : 0;
  }

  // When one column gives up, all do: the matrix will be factored again.
  void correct_by_gmres(const AnyView& x) {
    for (Index j = 0; j < panel_.width() && !given_up_; ++j) {
      if (!active_[j]) continue;
      const Measure& now = best_.measures[j];
      Panel::Column& column = panel_.column(j);
      const double stable = a_.eps() * now.size;
      const double attainable = stable / (8 * std::sqrt(static_cast<double>(x.rows)));
      const double aim = std::max(std::min(column.goal, stable) / 2, attainable);
      const auto goes_on = [&](double fall) {
        ++column.solves;
        journal_.note(fall * now.residual);
        return !panel_.capped(j) && !journal_.cancelled();
      };
      const Correction found = gmres(queue_, a_, factors_, columns_of(panel_.r(), j, 1), now.r_norm,
                                     std::min(aim / now.r_norm, 0.25), gmres_budget(a_), goes_on);
      weigh_columns(queue_, found.d, {.exponent = -column.exponent, .keep = true}, columns_of(x, j, 1));
      given_up_ = !found.reached;
    }
  }

  [[nodiscard]] bool accurate(const Measure& m) const { return !a_.square() || m.backward_error <= aim_; }

  // The first solution is kept however poor it is: after pivot growth, one more step often mends it.
  void keep_better(const AnyView& trial, bool first) {
    const std::vector<Measure> measures = panel_.measure(trial, active_);
    const bool gmres_may_start =
        factors_.low() && !best_.used_gmres && std::ranges::count(active_, true) <= most_for_gmres;
    std::vector<Weight> choice(active_.size(), left_alone);
    double worst = 0;
    for (Index j = 0; j < panel_.width(); ++j) {
      if (!active_[j]) continue;
      Measure& now = best_.measures[j];
      const Measure& next = measures[j];
      const bool finite = std::isfinite(next.r_norm);
      const double gain = next.merit() / now.merit();
      const bool for_gmres = gmres_may_start && finite && gain > 0.1 && !accurate(next);
      const bool better = finite && (first || for_gmres || (gain < 1 && (next.converged || !now.converged)));
      if (better) {
        now = next;
        choice[j] = {};
      }
      if (first) {
        best_.overflowed[j] = !finite;
        if (next.backward_error > 1000 * stable_error(a_)) best_.began_unstable = true;
      }
      wants_gmres_ = wants_gmres_ || for_gmres;
      const bool promising = better && (first || for_gmres || gain <= 0.5);
      active_[j] = promising && !(now.converged && accurate(now)) && now.r_norm > 0 && !panel_.capped(j) && !given_up_;
      worst = std::max(worst, now.residual);
    }
    weigh_columns(queue_, trial, choice, best_.x);
    if (!best_.used_gmres) journal_.note(worst);
  }

  // For a small r, both the residual and the normal residual can overstate the backward error of least squares by far.
  // x is also exact for b less r's projection on A's range.
  void tighten_backward_errors(std::vector<bool> loose) {
    for (Index j = 0; j < panel_.width(); ++j) {
      loose[j] = loose[j] && best_.measures[j].backward_error > stable_error(a_);
    }
    if (std::ranges::count(loose, true) == 0) return;
    panel_.measure(best_.x, loose);
    const AnyMatrix d(queue_, best_.x.type, best_.x.rows, best_.x.cols);
    const AnyMatrix projection(queue_, d.type, a_.view().rows, d.cols);
    d.zero(queue_);
    add_solutions(loose, d, [](Index /*column*/) { return 0; });
    dense::add_product(queue_, 1, Op::none, a_.view(), d, 0, projection);
    const std::vector<double> lengths = column_norms(queue_, projection);
    for (Index j = 0; j < panel_.width(); ++j) {
      Measure& m = best_.measures[j];
      if (loose[j]) m.backward_error = std::min(m.backward_error, lengths[j] / m.size);
    }
  }

  Panel& panel_;
  Queue& queue_;
  const ScaledMatrix& a_;
  const Factors& factors_;
  double aim_;
  Journal& journal_;
  Attempt best_;
  std::vector<bool> active_;
  bool wants_gmres_ = false;
  bool given_up_ = false;
};

}  // namespace

void Journal::note(double residual) {
  if (position_ == std::ssize(history_)) history_.push_back(residual);
  history_[position_] = std::max(history_[position_], residual);
  cancelled_ = cancelled_ || (cancels_ && cancels_(position_, residual));
  ++position_;
}

double stable_error(const ScaledMatrix& a) {
  return std::sqrt(static_cast<double>(std::max({a.view().rows, a.view().cols, Index{16}}))) * a.eps();
}

Attempt refine(Panel& panel, const Factors& factors, double aim, Journal& journal) {
  return Refinement(panel, factors, aim, journal).run();
}

}  // namespace gabbro::impl::direct
