// Recursive Cholesky. Nearly all of the work lands in products and triangular solves.
#include "blas/vendor/vendor.hpp"
#include "dense/cholesky/cholesky.hpp"
#include "dense/cpu/lapack.hpp"
#include "dense/staging.hpp"
#include "dense/tuned/tuned.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(cholesky_leaf);

namespace dense {
namespace {

template <class T>
struct LeafKernels {
  GABBRO_PORTABLE_KERNELS(cholesky_leaf, T, i32);
#include "dense/cholesky/leaf.cl"
};

// A starts at element `origin` of the whole matrix's diagonal.
template <class T>
void factor(Queue& queue, MatrixView<T> a, Index origin, Pointer<i32> info, Arithmetic arithmetic) {
  const Index leaf = square_tile_order<T>(staging_bytes(queue), 64);
  if (a.rows() <= leaf) {
    return launch(queue, {.shared_bytes = square_tile_bytes<T>(a.rows())},
                  typename LeafKernels<T>::factor_block{.n = static_cast<i32>(a.rows()),
                                                        .a = a.data(),
                                                        .down = a.row_stride(),
                                                        .across = a.col_stride(),
                                                        .origin = static_cast<i32>(origin),
                                                        .info = info});
  }
  const auto [a11, a12, a21, a22] = split(a, (a.rows() + leaf - 1) / leaf / 2 * leaf);
  factor(queue, a11, origin, info, arithmetic);
  solve_from_right(queue, lower(a11).adjoint(), a21, arithmetic);
  subtract_product(queue, a21, adjoint(a21), a22, {Part::lower, true, arithmetic});
  factor(queue, a22, origin + a11.rows(), info, arithmetic);
}

}  // namespace

template <class T>
void potrf_lower(Queue& queue, MatrixView<T> a, Pointer<i32> info, Arithmetic arithmetic) {
  if (potrf_by_lapack(queue, a, info)) return;
  vendor::prepare<T>(queue, a.rows() / 2, a.rows() / 2, a.rows());
  if (tuned::potrf_lower(queue, a, info, arithmetic)) return;
  queue.zero(info, 1);
  if (a.rows() > 0) factor(queue, a, 0, info, arithmetic);
}

#define GABBRO_INSTANTIATE(T) template void potrf_lower(Queue&, MatrixView<T>, Pointer<i32>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
