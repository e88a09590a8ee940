// Picks the kernel for a product.
#include "blas/cpu/cpu.hpp"
#include "blas/elements.hpp"
#include "blas/products.hpp"
#include "blas/tuned/tuned.hpp"
#include "blas/vendor/vendor.hpp"

namespace gabbro::impl {
namespace {

// Up to this many rows or columns of C, most of a tile would be empty.
constexpr Index most_for_thin = 12;

template <class T>
void multiply_along_longer_side(Queue& queue, const Input<T>& a, const Input<T>& b, const ProductResult<T>& result) {
  if (result.c.rows() >= result.c.cols()) return multiply_thin(queue, a, b, result);
  multiply_thin(queue, b.transposed(), a.transposed(), result.transposed());
}

}  // namespace

template <class T>
void gemm(Queue& queue, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Input<T>> b, Like<Factor<T>> beta,
          MatrixView<T> c, GemmMode mode) {
  const Index shorter_side = std::min(c.rows(), c.cols());
  if (shorter_side == 0) return;
  mode.real_diagonal = mode.real_diagonal && has_imaginary<T>;
  if (a.cols() == 0 || is_constant(alpha, 0)) return scale_part(queue, mode.part, beta, c, mode.real_diagonal);
  const ProductResult<T> result{alpha, beta, c, mode};

  // The first that takes it: a vendor's library, the kernel for vectors, a tuned kernel, the portable ones.
  if (vendor::gemm<T>(queue, alpha, a, b, beta, c, mode)) return;
  if (shorter_side <= thin_columns) return multiply_along_longer_side(queue, a, b, result);
  if (tuned::gemm<T>(queue, alpha, a, b, beta, c, mode)) return;
  if (cpu::gemm<T>(queue, alpha, a, b, beta, c, mode)) return;

  if (shorter_side > most_for_thin && multiply_tiled(queue, a, b, result)) return;
  multiply_along_longer_side(queue, a, b, result);
}

#define GABBRO_INSTANTIATE(T) \
  template void gemm<T>(Queue&, Factor<T>, Input<T>, Input<T>, Factor<T>, MatrixView<T>, GemmMode);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
