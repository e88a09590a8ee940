// What LDL^T's factors are for. An upper factor is used just as a lower one, but its rows were exchanged last to first.
#include "blas/elements.hpp"
#include "blas/interchange.hpp"
#include "dense/ldlt/ldlt.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(ldlt_solves);

namespace dense {
namespace {

template <class T>
struct LdltSolveKernels {
  GABBRO_PORTABLE_KERNELS(ldlt_solves, T, i32);
#include "dense/ldlt/solves.cl"
};

template <class T>
void divide_by_d(Queue& queue, const Ldlt<const T>& ldlt, bool conjugated, MatrixView<T> b) {
  const BlockDiagonal<T> d = ldlt.d();
  const RealOf<T> stored = conjugated ? -1 : 1;
  const RealOf<T> other = ldlt.hermitian ? -stored : stored;
  const bool stored_below = ldlt.triangle == Triangle::lower;
  launch_over(queue, b.rows() * b.cols(),
              typename LdltSolveKernels<T>::divide_by_blocks{.n = b.rows(),
                                                             .cols = b.cols(),
                                                             .diagonal = d.diagonal.data(),
                                                             .stride = d.diagonal.stride(),
                                                             .couplings = d.couplings,
                                                             .diagonal_sign = stored,
                                                             .below_sign = stored_below ? stored : other,
                                                             .above_sign = stored_below ? other : stored,
                                                             .b = b.data(),
                                                             .down = b.row_stride(),
                                                             .across = b.col_stride()});
}

// `partners` is workspace of A's order.
template <class T>
void solve(Queue& queue, Op op, const Ldlt<const T>& ldlt, Pointer<i32> partners, MatrixView<T> b) {
  const Index n = b.rows();
  if (n == 0 || b.cols() == 0) return;
  // op(A) is either A or its conjugate.
  const bool conjugated = op == (ldlt.hermitian ? Op::transpose : Op::adjoint);
  const bool downwards = ldlt.triangle == Triangle::lower;
  const Triangular<T> l{{ldlt.a, conjugated}, ldlt.triangle, Diagonal::unit};

  launch_over(queue, n, typename LdltSolveKernels<T>::drop_signs{.n = n, .pivots = ldlt.pivots, .partners = partners});
  interchange_rows(queue, b, partners, 0, n, downwards ? Direction::forwards : Direction::backwards);
  solve_from_left(queue, l, b);
  divide_by_d(queue, ldlt, conjugated, b);
  solve_from_left(queue, ldlt.hermitian ? l.adjoint() : l.transposed(), b);
  interchange_rows(queue, b, partners, 0, n, downwards ? Direction::backwards : Direction::forwards);
}

}  // namespace

template <class T>
void ldlt_solve(Queue& queue, Op op, const Like<Ldlt<const T>>& ldlt, MatrixView<T> b) {
  const Array<i32> partners(queue, b.rows());
  solve(queue, op, ldlt, partners.data(), b);
}

template <class T>
void ldlt_invert(Queue& queue, const Like<Ldlt<const T>>& ldlt, MatrixView<T> inverse) {
  const Array<i32> partners(queue, inverse.rows());
  set_part(queue, Part::all, make<T>(0), make<T>(1), inverse);
  solve(queue, Op::none, ldlt, partners.data(), inverse);
}

#define GABBRO_INSTANTIATE(T)                                                   \
  template void ldlt_solve<T>(Queue&, Op, const Ldlt<const T>&, MatrixView<T>); \
  template void ldlt_invert<T>(Queue&, const Ldlt<const T>&, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
