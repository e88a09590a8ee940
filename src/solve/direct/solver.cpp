#include "solve/direct/solver.hpp"

#include <algorithm>

#include "core/copy.hpp"
#include "dense/large/assisted.hpp"
#include "dense/least_squares/rank.hpp"
#include "solve/report.hpp"

namespace gabbro::impl::direct {
namespace {

// Whether a column's answer from all of A beats the truncated one. A huge x lowers the residual by fitting the rounding
// errors in A's columns, but by no more than they come to.
bool beats_truncated(Panel& panel, Index j, const Attempt& whole, const Measure& truncated) {
  const Measure& m = whole.measures[j];
  if (panel.meets_goal(j, truncated)) return false;
  if (panel.meets_goal(j, m)) return true;
  const double gain = 0.99 * truncated.residual - m.residual;
  return !panel.a().square() && gain > 0 && gain > 8 * panel.a().eps() * panel.size_of_terms(j, whole.x);
}

}  // namespace

Solver::Solver(Queue& queue, std::unique_ptr<Source> source, const gabbro_solver_options& options)
    : queue_(queue), source_(std::move(source)), options_(options) {
  set_up();
  inherit_limits(options_, default_limits(!dense::is_single(a_.view().type), a_.view().rows));
}

void Solver::set_up() {
  const auto start = Clock::now();
  const std::uint64_t version = source_->version();
  version_.reset();
  structure_.reset();
  primary_ = nullptr;
  rescue_ = nullptr;
  a_ = ScaledMatrix(source_->load(queue_));
  tried_low_ = options_.mixed_precision != 0 && a_.square() && options_.method != GABBRO_METHOD_QR &&
               options_.method != GABBRO_METHOD_LDLT;
  if (tried_low_) primary_ = factor_square(true);
  if (!tried_low_ || !primary_->vouch(a_)) factor_in_full();
  version_ = version;
  setup_seconds_ = seconds_since(start);
}

void Solver::factor_in_full() {
  // Until the new factors are there, a failure must leave the solver to be set up again.
  const auto version = std::exchange(version_, std::nullopt);
  primary_ = nullptr;
  primary_ = a_.square() && options_.method != GABBRO_METHOD_QR ? factor_square(false) : factor_any_rank();
  version_ = version;
}

std::unique_ptr<Factors> Solver::factor(gabbro_factor_kind kind, bool low) {
  gabbro_factor_options options{};
  options.rank_threshold = options_.rank_threshold;
  if (kind == GABBRO_FACTOR_LDLT && dense::has_two_parts(a_.view().type)) {
    options.symmetric = structure().symmetric && !structure().hermitian ? 1 : 0;
  }
  return std::make_unique<Factors>(queue_, a_, kind, options, low);
}

std::unique_ptr<Factors> Solver::factor_square(bool low) {
  if (options_.method == GABBRO_METHOD_LDLT) return factor(GABBRO_FACTOR_LDLT);
  if (options_.method == GABBRO_METHOD_CHOLESKY) return factor(GABBRO_FACTOR_CHOLESKY, low);
  if (options_.method == GABBRO_METHOD_AUTO && structure().hermitian && structure().positive_diagonal) {
    if (auto cholesky = factor(GABBRO_FACTOR_CHOLESKY, low); cholesky->ok()) return cholesky;
  }
  return factor(GABBRO_FACTOR_LU, low);
}

std::unique_ptr<Factors> Solver::factor_plainly() {
  return factor(a_.view().rows >= a_.view().cols ? GABBRO_FACTOR_QR : GABBRO_FACTOR_LQ);
}

// Column pivoting is slow, so it waits until the plain triangle's condition casts doubt on the rank.
std::unique_ptr<Factors> Solver::factor_any_rank() {
  // Out of core that kind itself begins with the plain factors.
  if (!a_.square() && dense::large::assistant_of(queue_) != nullptr) return factor(GABBRO_FACTOR_PIVOTED_QR);
  const AnyView& a = a_.view();
  const double threshold = dense::RankRule::of(options_.rank_threshold, std::max(a.rows, a.cols), a_.eps()).threshold;
  const double doubtful = a_.square() && options_.rank_threshold == 0 ? 8 * a_.eps() : 10 * threshold;
  auto plain = factor_plainly();
  if (!(plain->condition() * doubtful > 1)) return plain;
  plain = nullptr;
  return factor(GABBRO_FACTOR_PIVOTED_QR);
}

const Structure& Solver::structure() {
  if (!structure_) structure_ = structure_of(queue_, a_.view());
  return *structure_;
}

// It is asked only after a failure: refinement forgives the asymmetry that rounding leaves.
bool Solver::lacks_symmetry() {
  if (options_.method == GABBRO_METHOD_CHOLESKY) return !structure().hermitian;
  return options_.method == GABBRO_METHOD_LDLT && !structure().hermitian && !structure().symmetric;
}

bool Solver::needs_rescue(const Panel& panel, Index j, const Measure& m, bool misled) const {
  if (!a_.finite() || !(m.residual > 0)) return false;
  // A matrix that is only badly scaled is better solved without dropping columns.
  if (primary_->method() == GABBRO_METHOD_QR) {
    return primary_->truncated() && options_.rank_threshold == 0 && !panel.meets_goal(j, m);
  }
  if (options_.method != GABBRO_METHOD_AUTO) return false;
  // A device without room for a square matrix has none to cut its rank.
  if (primary_->singular() && dense::large::assistant_of(queue_) != nullptr) return misled;
  return misled || m.backward_error > stable_error(a_) || (primary_->singular() && !m.converged);
}

// Without the memory for a second factorization, the first one's answer stands.
bool Solver::prepare_rescue() {
  try {
    if (rescue_) return true;
    if (primary_->truncated()) {
      rescue_ = factor_plainly();
    } else {
      rescue_ = primary_->singular() ? factor(GABBRO_FACTOR_PIVOTED_QR) : factor_any_rank();
    }
    return true;
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
    return false;
  }
}

// It leaves X and the measures of whichever factors did better, column by column.
void Solver::rescue(Panel& panel, Journal& journal, Result& result) {
  Attempt& best = result.best;
  const Attempt second = refine(panel, *rescue_, aim(), journal);
  std::vector<Weight> choice(best.measures.size(), left_alone);
  for (Index j = 0; j < panel.width(); ++j) {
    bool wins = second.measures[j].residual < best.measures[j].residual;
    if (primary_->truncated()) {
      wins = beats_truncated(panel, j, second, best.measures[j]);
    } else if (rescue_->truncated() && !second.overflowed[j] && !journal.cancelled()) {
      wins = !beats_truncated(panel, j, best, second.measures[j]);
    }
    // A truncated rank is reported only with the x that it gave.
    result.witnesses[j] = wins || !(primary_->truncated() || rescue_->truncated()) ? rescue_.get() : primary_.get();
    if (!wins) continue;
    choice[j] = {};
    best.measures[j] = second.measures[j];
    best.overflowed[j] = false;
    result.methods[j] = GABBRO_METHOD_QR;
  }
  weigh_columns(queue_, second.x, choice, best.x);
}

Solver::Result Solver::solve_panel(Panel& panel, Journal& journal) {
  Result result{.best = refine(panel, *primary_, aim(), journal)};
  const auto any_column = [&](const auto& holds) {
    bool found = false;
    for (Index j = 0; j < panel.width(); ++j) found = found || (!panel.capped(j) && holds(j));
    return found && !journal.cancelled();
  };
  if (primary_->low() && any_column([&](Index j) { return result.best.measures[j].backward_error > 4 * a_.eps(); })) {
    factor_in_full();
    result.best = refine(panel, *primary_, aim(), journal);
  }
  result.methods.assign(result.best.measures.size(), primary_->method());
  // Pivot growth spoils the solves behind the condition estimate too.
  const bool misled = primary_->singular() && result.best.began_unstable && primary_->method() != GABBRO_METHOD_QR;
  result.witnesses.assign(result.best.measures.size(), misled ? nullptr : primary_.get());
  if (any_column([&](Index j) { return needs_rescue(panel, j, result.best.measures[j], misled); }) &&
      prepare_rescue()) {
    rescue(panel, journal, result);
  }
  return result;
}

gabbro_outcome Solver::failure(const Result& result, Index j, bool capped) {
  const bool stable = result.best.measures[j].backward_error <= stable_error(a_);
  if (!stable && lacks_symmetry()) return GABBRO_NOT_SYMMETRIC;
  const Factors* const witness = result.witnesses[j];
  if (witness != nullptr && !witness->ok()) return witness->info().outcome;
  if (witness != nullptr && witness->singular()) return GABBRO_SINGULAR;
  if (result.best.overflowed[j]) return GABBRO_NOT_FINITE;
  if (capped) return GABBRO_NOT_CONVERGED;
  return stable ? GABBRO_PRECISION_LIMIT : GABBRO_STAGNATED;
}

gabbro_report Solver::report_on(const Result& result, Panel& panel, Index j, bool cancelled) {
  const Measure& m = result.best.measures[j];
  gabbro_report report = blank_report();
  if (!a_.finite() || !panel.column(j).finite) {
    report.outcome = GABBRO_NOT_FINITE;
  } else if (m.converged || cancelled) {
    report.outcome = m.converged ? GABBRO_CONVERGED : GABBRO_CANCELLED;
  } else {
    report.outcome = failure(result, j, panel.capped(j));
  }
  report.method = result.methods[j];
  report.precond = GABBRO_PRECOND_NONE;
  report.iterations = std::max<Index>(panel.column(j).solves - 1, 0);
  report.residual = m.residual;
  report.setup_seconds = setup_seconds_;
  report.normal_residual = m.normal_residual;
  report.backward_error = m.backward_error;
  if (tried_low_) report.mixed = GABBRO_MIXED_FELL_BACK;
  if (primary_->low()) report.mixed = result.best.used_gmres ? GABBRO_MIXED_GMRES : GABBRO_MIXED_REFINED;
  if (const Factors* const witness = result.witnesses[j];
      witness != nullptr && report.outcome != GABBRO_NOT_SYMMETRIC) {
    report.row = report.outcome == witness->info().outcome ? witness->info().position : -1;
    report.condition = witness->condition();
    report.rank = witness->rank();
    report.singular = witness->singular() ? 1 : 0;
  }
  return report;
}

std::vector<gabbro_report> Solver::solve(bool transposed, const AnyView& b, const AnyView& x, Limits limits,
                                         Journal& journal) {
  if (version_ != source_->version()) set_up();
  inherit_limits(limits, options_);
  const auto start = Clock::now();
  // Refinement keeps about six copies of the columns at hand.
  const Index width = std::max<Index>((Index{1} << 24) / std::max({b.rows, x.rows, Index{1}}), 16);
  const ScaledMatrix a = transposed ? a_.transposed() : a_;
  std::vector<gabbro_report> reports;
  for (Index first = 0; first < b.cols; first += width) {
    const Index count = std::min(width, b.cols - first);
    Panel panel(queue_, a, dense::columns_of(b, first, count), limits);
    journal.begin_panel();
    const Result result = solve_panel(panel, journal);
    copy_elements(queue_, result.best.x, dense::columns_of(x, first, count));
    for (Index j = 0; j < count; ++j) reports.push_back(report_on(result, panel, j, journal.cancelled()));
  }
  queue_.finish();
  const double seconds = seconds_since(start);
  for (gabbro_report& report : reports) report.solve_seconds = seconds / static_cast<double>(b.cols);
  return reports;
}

}  // namespace gabbro::impl::direct
