// The polar decomposition of any shape, from that of a square matrix.
#include <cmath>

#include "dense/svd/halley.hpp"
#include "dense/svd/squared.hpp"
#include "dense/svd/svd.hpp"

namespace gabbro::impl::dense {

template <class T>
gabbro_eigen_report polar(Queue& queue, Like<MatrixView<const T>> a, MatrixView<T> u, MatrixView<T> h) {
  const auto scaled = Scaled<T>::of(queue, a);
  if (!scaled) return ended_with(GABBRO_NOT_FINITE);
  if (scaled->is_zero) {
    set_part(queue, Part::all, T{}, make<T>(1), u);
    set_part(queue, Part::all, T{}, T{}, h);
    return ended_with(GABBRO_CONVERGED);
  }

  // A, or a wide one's adjoint, is W K.
  const Index order = std::min(a.rows(), a.cols());
  const bool needs_all_rows = u.cols() > 0 || scaled->is_wide();
  const Squared<T> squared(queue, scaled->tall_copy(queue));
  const Workspace<T> unitary(queue, needs_all_rows ? std::max(a.rows(), a.cols()) : order, order);
  const MatrixView<T> w = unitary.view();
  const MatrixView<T> k = squared.r();
  const gabbro_eigen_report report = polar_of_square(queue, k, w.block(0, 0, order, order));
  if (report.outcome != GABBRO_CONVERGED) return report;
  if (needs_all_rows) squared.expand(queue, w);
  if (u.cols() > 0) copy_part(queue, Part::all, scaled->is_wide() ? adjoint(w) : Input<T>(w), u);
  if (h.cols() == 0) return report;

  if (scaled->is_wide()) {
    // K W^H = W^H (W K W^H)
    const Workspace<T> product(queue, w.rows(), order);
    multiply(queue, w, k, product.view());
    multiply(queue, product.view(), adjoint(w), h, {.part = Part::lower});
    mirror(queue, true, Triangle::lower, h);
  }
  Scaled<T>::shift(queue, scaled->exponent, scaled->is_wide() ? h : k, h);
  if (std::isfinite(norm_on_host(queue, Norm::largest, h))) return report;
  return ended_with(GABBRO_NOT_FINITE, report.iterations);
}

#define GABBRO_INSTANTIATE(T) \
  template gabbro_eigen_report polar<T>(Queue&, MatrixView<const T>, MatrixView<T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
