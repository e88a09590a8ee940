// The ways to solve a least-squares problem. A is not empty.
#pragma once

#include <optional>

#include "blas/elements.hpp"
#include "dense/least_squares/least_squares.hpp"
#include "dense/least_squares/rank.hpp"

namespace gabbro::impl::dense {

template <class T>
struct LeastSquaresProblem {
  MatrixView<const T> a;
  MatrixView<const T> b;
  MatrixView<T> x;
  RankRule rule;
};

inline gabbro_lstsq_report report_of(gabbro_outcome outcome, gabbro_lstsq_path path, Index rank = 0, double rcond = 0,
                                     Index refinements = 0) {
  return {sizeof(gabbro_lstsq_report), outcome, path, rank, rcond, refinements};
}

template <class T>
void clear(Queue& queue, MatrixView<T> a) {
  set_part(queue, Part::all, T{}, T{}, a);
}

// For a tall A. Gives nothing, and leaves anything in X, unless the rank is full and X as good as Householder's.
template <class T>
std::optional<gabbro_lstsq_report> solve_seminormal(Queue& queue, const LeastSquaresProblem<T>& problem);

// Householder's QR, and column pivoting if that does not show the rank to be full, or if it is asked for.
template <class T>
gabbro_lstsq_report solve_orthogonally(Queue& queue, const LeastSquaresProblem<T>& problem, bool always_pivots);

}  // namespace gabbro::impl::dense
