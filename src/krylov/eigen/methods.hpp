// The iterations. A run seeks pairs that are orthogonal to the locked ones, and belong in the answer beside them or in
// their place. search.hpp judges what it brings.
#pragma once

#include "krylov/eigen/problem.hpp"

namespace gabbro::impl::eigen {

// LOBPCG's guard vectors by default.
inline Index usual_guards(Index count) { return std::max<Index>(3, count / 4); }

// How far a run has come.
struct Standing {
  Index wanted = 0;            // The leading Ritz values that belong in the answer. With none, the first is watched.
  std::vector<double> limits;  // The residual at which each is done.
  double residual = 0;         // The largest of those that are wanted or watched.
  double excess = 0;           // Their largest residual over its limit.
};

// At most `most` are wanted. No limit is below what `rounding` allows.
Standing standing_of(const Problem& problem, const Pairs& locked, std::span<const double> values,
                     std::span<const double> residuals, Index most, double rounding);

struct Run {
  Pairs pairs;
  // GABBRO_CONVERGED by its own measure, GABBRO_STAGNATED, GABBRO_NOT_POSITIVE_DEFINITE, or the interruption.
  gabbro_outcome outcome;
};

struct Preconditioning {
  Precondition apply{};
  bool needs_definite = false;  // A negative Ritz value ends the run.
  bool past_rounding = false;   // A is badly scaled, so residuals may fall far below eps |A|.
};

// `start` has at most as many columns as there are pairs to be found, and the rest are random.
Run lobpcg(Problem& problem, const Pairs& locked, const AnyView& start, const Preconditioning& m);
Run lanczos(Problem& problem, const Pairs& locked, const AnyView& start);

// Whether conjugate gradients meet a direction whose Rayleigh quotient is below the level, and that is orthogonal to
// the known vectors. M must be definite.
bool finds_value_below(Problem& problem, double level, const AnyView& known, const Precondition& m);

}  // namespace gabbro::impl::eigen
