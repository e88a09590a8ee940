// The first stage: a QR factorization of each panel below the band, applied from both sides.
#include "blas/elements.hpp"
#include "dense/qr/block_reflector.hpp"
#include "dense/qr/leaf.hpp"
#include "dense/tridiagonalize/blocking.hpp"
#include "dense/tridiagonalize/stages.hpp"

namespace gabbro::impl::dense {
namespace {

static_assert(chase_width <= qr_leaf_width);

// At least one panel.
Index in_whole_panels(Index columns) { return std::max(chase_width, columns / chase_width * chase_width); }

// With Q = I - V T V^H, P = V T^H and W = A V - P (V^H A V) / 2,   Q^H A Q = A - P W^H - W P^H.
// Those updates wait until they make a wide product: the true matrix is A - L R^H, with L = (P W ...) and
// R = (W P ...). Both of A's triangles are kept, so that A V is one product.
template <class T>
class BandReducer {
 public:
  BandReducer(Queue& queue, MatrixView<T> a, Index deferred_columns)
      : queue_(queue),
        a_(a),
        leaf_(queue, a.rows() - chase_width),
        left_(queue, a.rows(), 2 * deferred_columns),
        right_(queue, a.rows(), 2 * deferred_columns),
        v_(queue, a.rows() - chase_width, chase_width),
        small_(queue, 2 * deferred_columns, chase_width) {}

  void run(Pointer<T> tau) {
    mirror(queue_, true, Triangle::lower, a_);
    for (Index first = 0; first + chase_width < a_.rows(); first += chase_width) {
      const Index below = first + chase_width;
      reduce_panel(first, tau + first);
      if (waiting_ == left_.view().cols() || below + chase_width >= a_.rows()) update_from(below);
    }
  }

 private:
  [[nodiscard]] MatrixView<T> waiting(const Workspace<T>& factor, Index first_row) const {
    return factor.view().block(first_row, 0, a_.rows() - first_row, waiting_);
  }

  void reduce_panel(Index first, Pointer<T> tau) {
    const Index below = first + chase_width;
    const Index rows = a_.rows() - below;
    const Index width = std::min(rows, chase_width);
    if (waiting_ > 0) {
      subtract_product(queue_, waiting(left_, first), adjoint(right_.view().block(first, 0, chase_width, waiting_)),
                       a_.block(first, first, rows + chase_width, chase_width));
    }
    const MatrixView<T> v = v_.view().block(0, 0, rows, width);
    const MatrixView<T> p = left_.view().block(below, waiting_, rows, width);
    const MatrixView<T> w = left_.view().block(below, waiting_ + width, rows, width);
    const MatrixView<T> t = small_.view().block(0, 0, width, width);
    leaf_(a_.block(below, first, rows, width), tau, v, t);
    multiply(queue_, v, adjoint(t), p);
    if (width < chase_width) subtract_through(p, v, a_.block(below, first + width, rows, chase_width - width));

    multiply(queue_, split(a_, below).a22, v, w);
    if (waiting_ > 0) subtract_through(waiting(left_, below), waiting(right_, below), v, 1, w);
    subtract_through(p, v, w, 0.5, w);
    copy_part<T>(queue_, Part::all, w, right_.view().block(below, waiting_, rows, width));
    copy_part<T>(queue_, Part::all, p, right_.view().block(below, waiting_ + width, rows, width));
    waiting_ += 2 * width;
  }

  // C -= weight X (Y^H B)
  void subtract_through(MatrixView<T> x, MatrixView<T> y, MatrixView<T> b, double weight, MatrixView<T> c) const {
    const MatrixView<T> inner = small_.view().block(0, 0, y.cols(), b.cols());
    multiply(queue_, adjoint(y), b, inner);
    gemm(queue_, constant<T>(-weight), x, inner, constant<T>(1), c);
  }
  void subtract_through(MatrixView<T> x, MatrixView<T> y, MatrixView<T> c) const { subtract_through(x, y, c, 1, c); }

  void update_from(Index first) {
    const MatrixView<T> rest = split(a_, first).a22;
    subtract_product(queue_, waiting(left_, first), adjoint(waiting(right_, first)), rest, {.part = Part::lower});
    if (rest.rows() > chase_width) mirror(queue_, true, Triangle::lower, rest);
    waiting_ = 0;
  }

  Queue& queue_;
  MatrixView<T> a_;
  QrLeaf<T> leaf_;
  Workspace<T> left_;
  Workspace<T> right_;
  Workspace<T> v_;
  Workspace<T> small_;
  Index waiting_ = 0;  // Columns of L and R.
};

}  // namespace

// Here and below, a block's share of the order keeps the workspace to a fraction of the matrix.
template <class T>
void reduce_to_band(Queue& queue, MatrixView<T> a, Pointer<T> tau) {
  if (a.rows() <= chase_width) return;
  const Index deferred = in_whole_panels(std::min(reduction_blocking(queue).deferred_columns, a.rows() / 32));
  BandReducer<T>(queue, a, deferred).run(tau);
}

template <class T>
void apply_panels(Queue& queue, MatrixView<const T> a, Pointer<const T> tau, MatrixView<T> z) {
  const Index count = a.rows() - chase_width;
  if (count <= 0) return;
  const Index worthwhile = std::max(z.cols(), qr_blocking(queue).width_for_vectors);
  const Index width =
      std::min(count, in_whole_panels(std::min({reduction_blocking(queue).applied_columns, a.rows() / 4, worthwhile})));
  const Reflectors<T> reflectors{a.block(chase_width, 0, count, count), tau};
  const BlockReflector<T> block(queue, count, width, z.cols());
  for (Index first = (count - 1) / width * width; first >= 0; first -= width) {
    block.apply(reflectors.block(first, std::min(width, count - first)), false,
                z.block(chase_width + first, 0, count - first, z.cols()));
  }
}

#define GABBRO_INSTANTIATE(T)                                      \
  template void reduce_to_band(Queue&, MatrixView<T>, Pointer<T>); \
  template void apply_panels(Queue&, MatrixView<const T>, Pointer<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
