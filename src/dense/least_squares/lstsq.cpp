// Picks the path of a least-squares solve.
#include "dense/least_squares/columns.hpp"
#include "dense/least_squares/paths.hpp"

namespace gabbro::impl::dense {
namespace {

// The Gram matrix has half the work of a QR factorization, but each right-hand side takes more.
gabbro_lstsq_path fastest_path(Index rows, Index cols, Index sides) {
  return rows >= 2 * cols && sides <= std::max<Index>(cols, 16) ? GABBRO_LSTSQ_SEMINORMAL : GABBRO_LSTSQ_HOUSEHOLDER;
}

}  // namespace

template <class T>
gabbro_lstsq_report lstsq(Queue& queue, Like<MatrixView<const T>> a, Like<MatrixView<const T>> b, MatrixView<T> x,
                          const gabbro_lstsq_options& options) {
  if (a.rows() == 0 || a.cols() == 0) {
    clear(queue, x);
    const bool finite = all_finite(Columnwise<T>::lengths(queue, b));
    return report_of(finite ? GABBRO_CONVERGED : GABBRO_NOT_FINITE, GABBRO_LSTSQ_HOUSEHOLDER);
  }
  const RankRule rule = RankRule::of(options.rank_threshold, std::max(a.rows(), a.cols()), epsilon_of<T>);
  const LeastSquaresProblem<T> problem{a, b, x, rule};
  const gabbro_lstsq_path path =
      options.first_path == GABBRO_LSTSQ_AUTO ? fastest_path(a.rows(), a.cols(), b.cols()) : options.first_path;
  if (path == GABBRO_LSTSQ_SEMINORMAL && a.rows() >= a.cols()) {
    if (const auto report = solve_seminormal(queue, problem)) return *report;
  }
  return solve_orthogonally(queue, problem, path == GABBRO_LSTSQ_PIVOTED);
}

#define GABBRO_INSTANTIATE(T)                                                                            \
  template gabbro_lstsq_report lstsq<T>(Queue&, MatrixView<const T>, MatrixView<const T>, MatrixView<T>, \
                                        const gabbro_lstsq_options&);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
