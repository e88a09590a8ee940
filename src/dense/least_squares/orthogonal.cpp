// Least squares by orthogonal transformations: M = Q R for the tall M that is A or its adjoint. If R is not shown to be
// regular, it is truncated.
#include <limits>

#include "core/copy.hpp"
#include "dense/least_squares/paths.hpp"
#include "dense/least_squares/truncation.hpp"
#include "dense/qr/qr.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {
namespace {

template <class T>
MatrixView<T> top(MatrixView<T> a, Index rows) {
  return a.block(0, 0, rows, a.cols());
}

// Overwrites the right-hand sides in Y with the solutions for R, or for its adjoint. A null rule says that R is
// regular.
template <class T>
gabbro_lstsq_report solve_triangle(Queue& queue, MatrixView<T> r, const TriangleSizes& sizes, const RankRule* rule,
                                   bool adjoint, MatrixView<T> y) {
  const gabbro_lstsq_path path = rule != nullptr ? GABBRO_LSTSQ_PIVOTED : GABBRO_LSTSQ_HOUSEHOLDER;
  if (rule != nullptr) {
    if (const Truncation<T> cut(queue, r, *rule); !cut.regular()) {
      cut.solve(adjoint, y);
      if (cut.rank() == 0) return report_of(GABBRO_CONVERGED, path);
      const double inverse_norm = examine_triangle<T>(queue, upper_of(queue, cut.triangle()).view()).inverse_norm;
      return report_of(GABBRO_CONVERGED, path, cut.rank(), 1 / (sizes.norm * inverse_norm));
    }
  }
  solve_from_left(queue, adjoint ? upper(r).adjoint() : upper(r), y);
  return report_of(GABBRO_CONVERGED, path, r.cols(), 1 / (sizes.norm * sizes.inverse_norm));
}

// Whether a column of X is so small that underflow has cost it more than rounding would.
template <class T>
bool underflowed(double a, const Lengths& b, const Lengths& x) {
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (b[j] > 0 && x[j] + b[j] / a < std::numeric_limits<RealOf<T>>::min()) return true;
  }
  return false;
}

// The exponent that brings a length near 1, or 0 if it is safe as it is.
template <class T>
i32 shift_for(double length) {
  return is_safe_length<T>(length) || std::isnan(length) ? 0 : -std::ilogb(length);
}

}  // namespace

template <class T>
gabbro_lstsq_report solve_orthogonally(Queue& queue, const LeastSquaresProblem<T>& problem, bool always_pivots) {
  const auto& [a, b, x, rule] = problem;
  const bool wide = a.rows() < a.cols();
  const Input<T> tall = wide ? adjoint(a) : Input<T>(a);
  const Index order = tall.cols();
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

  const Array<T> tau(queue, order);
  geqrf(queue, m.view(), tau.data());
  const Workspace<T> r = upper_of(queue, m.view());
  const TriangleSizes sizes = examine_triangle<T>(queue, r.view());
  RankRule fitted = rule;
  if (!rule.proves_full_rank(sizes)) {
    fitted = RoundingProbe<T>(queue, tall, lengths[0], rule).fitted_rule(m.view(), tau.data(), r.view());
  }
  const bool pivots = always_pivots || !fitted.proves_full_rank(sizes);

  if (!wide) apply_q(queue, Side::left, Op::adjoint, m.view(), tau.data(), y.view());
  gabbro_lstsq_report report =
      solve_triangle(queue, r.view(), sizes, pivots ? &fitted : nullptr, wide, top(y.view(), order));
  if (wide) {
    clear(queue, y.view().block(order, 0, tall.rows() - order, b.cols()));
    apply_q(queue, Side::left, Op::none, m.view(), tau.data(), y.view());
  }

  for (i32& shift : shifts) shift = shift_of_a - shift;
  Columnwise<T>::shift_columns(queue, shifts, solutions);
  copy(queue, solutions, x);
  const Lengths of_x = Columnwise<T>::lengths(queue, solutions);
  if (underflowed<T>(std::ranges::max(lengths[0]), lengths[1], of_x)) report.outcome = GABBRO_STAGNATED;
  if (!all_finite(lengths[1]) || !all_finite(of_x)) report.outcome = GABBRO_NOT_FINITE;
  return report;
}

#define GABBRO_INSTANTIATE(T) \
  template gabbro_lstsq_report solve_orthogonally(Queue&, const LeastSquaresProblem<T>&, bool);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
