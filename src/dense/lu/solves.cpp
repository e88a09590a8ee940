// What LU's factors are for. P A = L U.
#include "blas/interchange.hpp"
#include "dense/lu/lu.hpp"
#include "dense/triangular_inverse.hpp"

namespace gabbro::impl::dense {

template <class T>
void getrs(Queue& queue, Op op, Like<MatrixView<const T>> lu, Pointer<const i32> pivots, MatrixView<T> b) {
  const Triangular<T> l = lower(lu, Diagonal::unit).with(op);
  const Triangular<T> u = upper(lu).with(op);
  if (op == Op::none) {
    interchange_rows(queue, b, pivots, 0, lu.rows());
    solve_from_left(queue, l, b);
    solve_from_left(queue, u, b);
  } else {
    solve_from_left(queue, u, b);
    solve_from_left(queue, l, b);
    interchange_rows(queue, b, pivots, 0, lu.rows(), Direction::backwards);
  }
}

template <class T>
void getri(Queue& queue, Like<MatrixView<const T>> lu, Pointer<const i32> pivots, MatrixView<T> inverse) {
  invert_triangle(queue, upper(lu), inverse);
  solve_from_right(queue, lower(lu, Diagonal::unit), inverse);
  interchange_rows(queue, inverse.transposed(), pivots, 0, lu.rows(), Direction::backwards);
}

#define GABBRO_INSTANTIATE(T)                                                                 \
  template void getrs<T>(Queue&, Op, MatrixView<const T>, Pointer<const i32>, MatrixView<T>); \
  template void getri<T>(Queue&, MatrixView<const T>, Pointer<const i32>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
