// Scaling R's columns does not change its range, so W is found from the scaled S. With column pivoting S P = Q T, and
// the rows of T that are too short are dropped. Pivoting the rest from the other side, as in Stewart's QLP, finds the
// small singular values that matrices like Kahan's hide from the first. Then Z U = R^H W, in R's own scale.
#include "dense/least_squares/truncation.hpp"

#include "blas/elements.hpp"
#include "core/copy.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense {
namespace {

// Overwrites S with its pivoted factors.
template <class T>
struct Pivoted {
  Array<T> tau;
  Array<i32> places;
  Workspace<T> rows;  // T^H
  Lengths lengths;    // They follow the singular values more closely than the diagonal does.

  Pivoted(Queue& queue, MatrixView<T> s)
      : tau(queue, s.rows()), places(queue, s.cols()), rows(queue, s.cols(), s.rows()) {
    geqp3(queue, s, places.data(), tau.data());
    set_part(queue, Part::all, T{}, T{}, rows.view());
    copy_part<T>(queue, Part::upper, {s, true}, rows.view().transposed());
    lengths = Columnwise<T>::lengths(queue, rows.view());
  }

  [[nodiscard]] MatrixView<T> rows_above(double cutoff) const {
    Index count = std::ssize(lengths);
    while (count > 0 && lengths[count - 1] <= cutoff) --count;
    return rows.view().block(0, 0, rows.view().rows(), count);
  }
};

template <class T>
Workspace<T> thin_q(Queue& queue, MatrixView<T> reflectors, Pointer<T> tau) {
  Workspace<T> q(queue, reflectors.rows(), reflectors.cols());
  if (reflectors.cols() > 0) form_q(queue, reflectors, tau, q.view());
  return q;
}

template <class T>
Workspace<T> range_of(Queue& queue, MatrixView<const T> r, const RankRule& rule) {
  const Workspace<T> s(queue, r.rows(), r.cols());
  copy(queue, r, s.view());
  Columnwise<T>::shift_columns(queue, rule.exponents(Columnwise<T>::lengths(queue, r)), s.view());
  const Pivoted<T> first(queue, s.view());
  const double cutoff = rule.threshold * std::ranges::max(first.lengths);
  const MatrixView<T> kept = first.rows_above(cutoff);
  Workspace<T> range = thin_q(queue, s.view().block(0, 0, r.rows(), kept.cols()), first.tau.data());
  if (kept.cols() == 0) return range;

  const Array<T> tau(queue, kept.cols());
  geqrf(queue, kept, tau.data());
  const Workspace<T> triangle = upper_of(queue, kept);
  if (examine_triangle<T>(queue, triangle.view()).all_singular_values_exceed(cutoff)) return range;
  const Pivoted<T> second(queue, triangle.view());
  const MatrixView<T> within = second.rows_above(cutoff);
  if (within.cols() == kept.cols() || within.cols() == 0) return range;

  Columnwise<T>::permute_rows(queue, Op::none, second.places.data(), within);
  const MatrixView<T> spanning = s.view().block(0, 0, r.rows(), within.cols());
  multiply(queue, range.view(), within, spanning);
  geqrf(queue, spanning, tau.data());
  return thin_q(queue, spanning, tau.data());
}

}  // namespace

template <class T>
Workspace<T> upper_of(Queue& queue, MatrixView<T> factors) {
  const Index order = std::min(factors.rows(), factors.cols());
  Workspace<T> r(queue, order, factors.cols());
  copy_part(queue, Part::upper, factors.block(0, 0, order, factors.cols()), r.view());
  clear_triangle(queue, Triangle::lower, r.view().block(0, 0, order, order));
  return r;
}

template <class T>
Truncation<T>::Truncation(Queue& queue, MatrixView<const T> r, const RankRule& rule)
    : queue_(queue), cols_(r.cols()), range_(range_of(queue, r, rule)) {
  if (rank() == 0 || regular()) return;
  // Any basis would do, and this one does not mix long rows into short ones.
  if (rank() == r.rows()) set_part(queue, Part::all, T{}, make<T>(1), range_.view());
  rest_ = {queue, cols_, rank()};
  tau_ = {queue, rank()};
  multiply(queue, adjoint(r), range_.view(), rest_.view());
  geqrf(queue, rest_.view(), tau_.data());
}

template <class T>
void Truncation<T>::solve(bool adjoint, MatrixView<T> y) const {
  if (rank() == 0) return set_part(queue_, Part::all, T{}, T{}, y);
  const Input<T> w = range_.view();
  const MatrixView<T> outer = y.block(0, 0, w.rows(), y.cols());
  const MatrixView<T> inner = y.block(0, 0, rank(), y.cols());
  const Workspace<T> c(queue_, rank(), y.cols());
  if (adjoint) {
    apply_q(queue_, Side::left, Op::adjoint, rest_.view(), tau_.data(), y);
    copy(queue_, inner, c.view());
    solve_from_left(queue_, upper(triangle()), c.view());
    multiply(queue_, w, c.view(), outer);
  } else {
    multiply(queue_, w.adjoint(), outer, c.view());
    solve_from_left(queue_, upper(triangle()).adjoint(), c.view());
    set_part(queue_, Part::all, T{}, T{}, y);
    copy(queue_, c.view(), inner);
    apply_q(queue_, Side::left, Op::none, rest_.view(), tau_.data(), y);
  }
}

#define GABBRO_INSTANTIATE(T)   \
  template class Truncation<T>; \
  template Workspace<T> upper_of(Queue&, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
