#include "krylov/eigen/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gabbro::impl::eigen {
namespace {

// A fresh start's Ritz vector holds at most this much of any eigenvector that belongs in the answer, before the answer
// counts as complete. Iterating only raises that share, so this is about the chance of a miss.
constexpr double overlooked_share = 1e-5;

// How often in a row pairs may fail on their true residuals.
constexpr int most_setbacks = 4;

// Sets the true residuals. It first refines the values by them, whose small sums are accurate.
void measure(Problem& problem, Pairs& pairs) {
  pairs.residuals.assign(pairs.values.size(), 0);
  for (Index side = 0; side < problem.sides(); ++side) {
    const AnyView other = pairs.sides.at(problem.other(side));
    const AnyMatrix r = problem.make(other.rows, other.cols);
    problem.apply(side, pairs.sides.at(side), r);
    problem.combine(-1, other, Small::diagonal(pairs.values), 1, r);
    if (side == 0) {
      Small changes = Small::diagonal(pairs.values);
      const Small along = problem.inner(other, r);
      for (Index j = 0; j < pairs.size(); ++j) {
        double& value = pairs.values[j];
        value += along(j, j).real();
        if (j > 0) value = std::max(value, pairs.values[j - 1]);
        if (problem.sides() == 2) value = std::min(value, 0.0);
        changes(j, j) -= value;
      }
      problem.combine(1, other, changes, 1, r);
    }
    const std::vector<double> lengths = problem.lengths(r);
    for (Index j = 0; j < pairs.size(); ++j) pairs.residuals[j] = std::max(pairs.residuals[j], lengths[j]);
  }
}

// The best pairs in a space whose basis is nearly orthonormal, from fresh products.
Pairs judge(Problem& problem, const Pairs& space) {
  const Host& host = problem.host();
  std::vector<Small> corrections;
  corrections.reserve(problem.sides());
  for (Index side = 0; side < problem.sides(); ++side) corrections.push_back(problem.correction(space.sides.at(side)));
  const AnyView left = space.sides.at(problem.other(0));
  AnyMatrix images = problem.make(left.rows, left.cols);
  problem.apply(0, space.sides[0], images);
  const Small h = host.product(problem.inner(left, images), corrections.front());
  images = {};
  const Ritz ritz = host.decompose(host.product(corrections.back(), h, Op::adjoint), problem.sides());
  problem.raise_norm(ritz);

  Pairs best = problem.make_pairs({ritz.values.begin(), ritz.values.begin() + problem.count()});
  for (Index side = 0; side < problem.sides(); ++side) {
    const Small weights = host.product(corrections[side], ritz.sides[side].columns(0, best.size()));
    problem.combine(1, space.sides.at(side), weights, 0, best.sides.at(side));
  }
  measure(problem, best);
  return best;
}

// Only the vectors.
Pairs joined(const Problem& problem, const Pairs& first, const Pairs& second) {
  Pairs both = problem.make_pairs(std::vector<double>(first.values.size() + second.values.size()));
  for (Index side = 0; side < problem.sides(); ++side) {
    problem.copy(first.sides.at(side), columns_of(both.sides.at(side), 0, first.size()));
    problem.copy(second.sides.at(side), columns_of(both.sides.at(side), first.size(), second.size()));
  }
  return both;
}

// Those that meet their bound, or those that do not.
Pairs sifted(const Problem& problem, const Pairs& pairs, bool passing) {
  std::vector<Index> places;
  std::vector<double> values;
  for (Index j = 0; j < pairs.size(); ++j) {
    if ((pairs.residuals[j] <= problem.bound(pairs.values[j])) != passing) continue;
    places.push_back(j);
    values.push_back(pairs.values[j]);
  }
  Pairs chosen = problem.make_pairs(values);
  for (Index side = 0; side < problem.sides(); ++side) {
    for (Index k = 0; k < chosen.size(); ++k)
      problem.copy(columns_of(pairs.sides.at(side), places[k], 1), columns_of(chosen.sides.at(side), k, 1));
  }
  return chosen;
}

AnyMatrix callers_start(const Problem& problem) {
  const AnyView& given = problem.options().start;
  AnyMatrix start = problem.make(problem.length(0), given.cols);
  problem.copy(given, start);
  problem.balance(start);
  return start;
}

}  // namespace

// Half of the bound leaves room for the final rotation's errors.
Standing standing_of(const Problem& problem, const Pairs& locked, std::span<const double> values,
                     std::span<const double> residuals, Index most, double rounding) {
  Standing standing;
  for (Index j = 0; j < std::ssize(values); ++j) {
    const double bound = std::max(problem.asked(values[j]), rounding);
    const Index ahead = std::ranges::upper_bound(locked.values, values[j] + bound) - locked.values.begin();
    const bool wanted = j == standing.wanted && j < most && j + ahead < problem.count();
    const bool watched = j == 0 && !wanted;
    standing.wanted += wanted ? 1 : 0;
    const double limit = std::max(bound / 2, watched ? overlooked_share * (values[j] - locked.values.back()) : 0);
    standing.limits.push_back(limit);
    if (!wanted && !watched) continue;
    standing.residual = std::max(standing.residual, residuals[j]);
    standing.excess = std::max(standing.excess, residuals[j] / std::max(limit, std::numeric_limits<double>::min()));
  }
  return standing;
}

// One vector's Krylov space holds a single copy of a repeated value, and the caller's vectors may lack an eigenvector
// altogether. Only a random block is sure to hold all that are wanted.
Run search(Problem& problem, gabbro_eigen_method method, const Preconditioning& m) {
  AnyMatrix start = callers_start(problem);
  const bool may_overlook = method == GABBRO_EIGEN_METHOD_LANCZOS || start.cols > 0;
  Pairs best;
  Pairs locked = problem.make_pairs({});
  for (int setbacks = 0;;) {
    // Lanczos's recurrence drifts over many restarts, and would drift again. LOBPCG mends that in a few steps.
    const bool by_blocks = method == GABBRO_EIGEN_METHOD_LOBPCG || (setbacks > 0 && problem.sides() == 1);
    const Run run = by_blocks ? lobpcg(problem, locked, start, m) : lanczos(problem, locked, start);
    if (run.pairs.size() == 0) return {std::move(best), run.outcome};
    best = {};
    best = judge(problem, joined(problem, locked, run.pairs));
    if (run.outcome != GABBRO_CONVERGED && run.outcome != GABBRO_STAGNATED) return {std::move(best), run.outcome};

    locked = sifted(problem, best, true);
    start = std::move(sifted(problem, best, false).sides[0]);
    if (start.cols == 0 && !may_overlook) return {std::move(best), GABBRO_CONVERGED};
    if (problem.interruption() != 0) return {std::move(best), problem.interruption()};
    setbacks = start.cols == 0 ? 0 : setbacks + 1;
    if (setbacks > (run.outcome == GABBRO_STAGNATED ? 0 : most_setbacks)) return {std::move(best), GABBRO_STAGNATED};
  }
}

Run search_whole_space(Problem& problem) {
  Pairs space = problem.make_pairs(std::vector<double>(static_cast<std::size_t>(problem.order())));
  const Index shorter = problem.length(0) == problem.order() ? 0 : 1;
  problem.set_identity(space.sides.at(shorter));
  if (problem.sides() == 2) {
    problem.apply(shorter, space.sides.at(shorter), space.sides.at(1 - shorter));
    problem.extend_from(space.sides.at(1 - shorter), 0);
  }
  Pairs best = judge(problem, space);
  const bool passes = sifted(problem, best, false).size() == 0;
  return {std::move(best), passes ? GABBRO_CONVERGED : GABBRO_STAGNATED};
}

}  // namespace gabbro::impl::eigen
