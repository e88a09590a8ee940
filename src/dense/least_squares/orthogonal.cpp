// Least squares by orthogonal transformations, for a tall M that is A or its transpose.
//
// M = Q R. If R is regular, that solves it. Else R P = Z S with column pivoting, and the rows of S that are too short
// are dropped. The rest is wide, so its transpose is the next M, and its factorization completes the decomposition.
// Pivoting that one too, as in Stewart's QLP, finds the small singular values that matrices like Kahan's hide from the
// first.
#include <limits>

#include "core/copy.hpp"
#include "dense/least_squares/paths.hpp"
#include "dense/least_squares/triangle.hpp"
#include "dense/qr/qr.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {
namespace {

constexpr int most_pivotings = 2;

template <class T>
MatrixView<T> top(MatrixView<T> a, Index rows) {
  return a.block(0, 0, rows, a.cols());
}

template <class T>
void copy_upper(Queue& queue, MatrixView<T> from, MatrixView<T> to) {
  copy_part(queue, Part::upper, from, to);
  clear_triangle(queue, Triangle::lower, to);
}

// Y = conj(Q) (Y's first rows, and zeros)
template <class T>
void expand(Queue& queue, MatrixView<T> reflectors, Pointer<T> tau, Index known_rows, MatrixView<T> y) {
  clear(queue, y.block(known_rows, 0, reflectors.rows() - known_rows, y.cols()));
  apply_q(queue, Side::right, Op::adjoint, reflectors, tau, top(y, reflectors.rows()).transposed());
}

template <class T>
class Decomposition {
 public:
  Decomposition(Queue& queue, double threshold, bool always_pivots)
      : queue_(queue), threshold_(threshold), always_pivots_(always_pivots) {}

  // Overwrites the right-hand sides in Y's first rows with the solutions for M, or for its transpose. M is destroyed.
  void solve(MatrixView<T> m, bool transposed, MatrixView<T> y) {  // NOLINT(misc-no-recursion): most_pivotings deep
    const Index order = m.cols();
    const Array<T> tau(queue_, order);
    const Workspace<T> triangle(queue_, order, order);
    const MatrixView<T> r = triangle.view();
    geqrf(queue_, m, tau.data());
    copy_upper(queue_, top(m, order), r);
    const TriangleSizes sizes = examine_triangle<T>(queue_, r);
    if (pivotings_ == 0) norm_ = sizes.norm;

    if (!transposed) apply_q(queue_, Side::left, Op::adjoint, m, tau.data(), top(y, m.rows()));
    const bool regular = sizes.all_singular_values_exceed(threshold_ * norm_);
    if (pivotings_ == most_pivotings || (regular && (pivotings_ > 0 || !always_pivots_))) {
      solve_from_left(queue_, transposed ? upper(r).transposed() : upper(r), top(y, order));
      report_.rank = order;
      report_.rcond = 1 / (norm_ * sizes.inverse_norm);
    } else {
      solve_pivoted(r, transposed, top(y, order));
    }
    if (transposed) expand(queue_, m, tau.data(), order, y);
  }

  [[nodiscard]] const gabbro_lstsq_report& report() const { return report_; }

 private:
  void solve_pivoted(MatrixView<T> r, bool transposed, MatrixView<T> y) {  // NOLINT(misc-no-recursion)
    ++pivotings_;
    report_.path = GABBRO_LSTSQ_PIVOTED;
    const Index order = r.cols();
    const Array<T> tau(queue_, order);
    const Array<i32> places(queue_, order);
    const Workspace<T> next(queue_, order, order);
    geqp3(queue_, r, places.data(), tau.data());
    copy_upper(queue_, r, next.view().transposed());

    // The lengths of S's rows follow the singular values more closely than its diagonal does.
    Lengths rows = Columnwise<T>::lengths(queue_, next.view());
    while (!rows.empty() && rows.back() <= threshold_ * norm_) rows.pop_back();
    const Index rank = std::ssize(rows);
    if (rank == 0) return clear(queue_, y);

    const MatrixView<T> kept = next.view().block(0, 0, order, rank);
    if (transposed) {
      Columnwise<T>::permute_rows(queue_, Op::transpose, places.data(), y);
      solve(kept, false, y);
      expand(queue_, r, tau.data(), rank, y);
    } else {
      apply_q(queue_, Side::left, Op::adjoint, r.block(0, 0, order, rank), tau.data(), y);
      solve(kept, true, y);
      Columnwise<T>::permute_rows(queue_, Op::none, places.data(), y);
    }
  }

  Queue& queue_;
  double threshold_;
  bool always_pivots_;
  int pivotings_ = 0;
  double norm_ = 0;
  gabbro_lstsq_report report_ = report_of(GABBRO_CONVERGED, GABBRO_LSTSQ_HOUSEHOLDER);
};

// The exponent that brings a length near 1, or 0 if it is safe as it is.
template <class T>
i32 shift_for(double length) {
  return is_safe_length<T>(length) || std::isnan(length) ? 0 : -std::ilogb(length);
}

}  // namespace

template <class T>
gabbro_lstsq_report solve_orthogonally(Queue& queue, const LeastSquaresProblem<T>& problem, bool always_pivots) {
  const auto& [a, b, x, threshold] = problem;
  const bool wide = a.rows() < a.cols();
  const MatrixView<const T> tall = wide ? a.transposed() : a;
  const Workspace<T> m(queue, tall.rows(), tall.cols());
  const Workspace<T> y(queue, tall.rows(), b.cols());
  const MatrixView<T> sides = top(y.view(), b.rows());
  const MatrixView<T> solutions = top(y.view(), x.rows());
  copy_part(queue, Part::all, tall, m.view());
  copy(queue, b, sides);

  const std::vector<Lengths> lengths = Columnwise<T>::measure(queue, {{m.view()}, {sides}});
  if (!all_finite(lengths[0])) {
    const T nan = make<T>(std::numeric_limits<RealOf<T>>::quiet_NaN());
    set_part(queue, Part::all, nan, nan, x);
    return report_of(GABBRO_NOT_FINITE, GABBRO_LSTSQ_HOUSEHOLDER);
  }
  const i32 shift_of_a = shift_for<T>(std::ranges::max(lengths[0]));
  std::vector<i32> shifts(lengths[1].size());
  std::ranges::transform(lengths[1], shifts.begin(), shift_for<T>);
  Columnwise<T>::shift_columns(queue, std::vector<i32>(lengths[0].size(), shift_of_a), m.view());
  Columnwise<T>::shift_columns(queue, shifts, sides);

  Decomposition<T> decomposition(queue, threshold, always_pivots);
  decomposition.solve(m.view(), wide, y.view());

  for (i32& shift : shifts) shift = shift_of_a - shift;
  Columnwise<T>::shift_columns(queue, shifts, solutions);
  copy(queue, solutions, x);
  gabbro_lstsq_report report = decomposition.report();
  if (!all_finite(lengths[1]) || !all_finite(Columnwise<T>::lengths(queue, solutions))) {
    report.outcome = GABBRO_NOT_FINITE;
  }
  return report;
}

#define GABBRO_INSTANTIATE(T) \
  template gabbro_lstsq_report solve_orthogonally(Queue&, const LeastSquaresProblem<T>&, bool);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
