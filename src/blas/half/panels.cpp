// A block of C stays in single precision while all of its terms are added, so each element is rounded once.
#include <algorithm>

#include "blas/half/half.hpp"
#include "blas/level3.hpp"

namespace gabbro::impl::half {
namespace {

// An element that is widened takes part in up to this many products, beside which the widening hardly counts.
constexpr Index panel_side = 2048;

gabbro_matrix_view block(const gabbro_matrix_view& a, Index top, Index left, Index rows, Index cols) {
  const Index offset = (top * a.row_stride + left * a.col_stride) * bytes_of_real(a.type);
  return {a.type, (Pointer<char>(a.data) + offset).address(), rows, cols, a.row_stride, a.col_stride};
}

MatrixView<float> floats(const Widened& widened) {
  const gabbro_matrix_view& a = widened.matrix();
  return {Pointer<float>(a.data), a.rows, a.cols, a.row_stride, a.col_stride};
}

}  // namespace

void multiply_panels(Queue& queue, Factor<float> alpha, const gabbro_matrix_view& a, const gabbro_matrix_view& b,
                     Factor<float> beta, const gabbro_matrix_view& c) {
  const Index terms = is_constant(alpha, 0) ? 0 : a.cols;
  for (Index left = 0; left < c.cols; left += panel_side) {
    const Index cols = std::min(panel_side, c.cols - left);
    for (Index top = 0; top < c.rows; top += panel_side) {
      const Index rows = std::min(panel_side, c.rows - top);
      const Index most_terms = panel_side * panel_side / std::max(rows, cols);
      const Widened sums(queue, block(c, top, left, rows, cols), !is_constant(beta, 0));
      for (Index first = 0; first == 0 || first < terms; first += most_terms) {
        const Index depth = std::min(most_terms, terms - first);
        const Widened of_a(queue, block(a, top, first, rows, depth));
        const Widened of_b(queue, block(b, first, left, depth, cols));
        gemm(queue, alpha, floats(of_a), floats(of_b), first == 0 ? beta : constant<float>(1), floats(sums));
      }
      sums.write_back(queue);
    }
  }
}

}  // namespace gabbro::impl::half
