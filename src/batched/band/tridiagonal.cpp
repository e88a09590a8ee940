#include <algorithm>

#include "batched/band/band.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_tridiagonal);

namespace batched {
namespace {

template <class T>
struct TridiagonalKernels {
  GABBRO_PORTABLE_KERNELS(batched_tridiagonal, T, i32);
#include "batched/band/tridiagonal.cl"
};

// Each row waits for a division.
Index cost_of(Index order) { return std::clamp<Index>(16 * order, 1, Index{1} << 20); }

}  // namespace

template <class T>
void gttrf(Queue& queue, const Problems& problems, Pivoting pivoting, const Tridiagonal<T>& a, BatchView<T> du2,
           BatchView<i32> pivots) {
  if (problems.count == 0) return;
  launch_over(queue, problems.count,
              typename TridiagonalKernels<T>::factor_tridiagonal{.count = problems.count,
                                                                 .pivoting = pivoting == Pivoting::partial ? 1 : 0,
                                                                 .keep_pivots = is_given(pivots) ? 1 : 0,
                                                                 PASS_BATCH(dl, a.dl),
                                                                 PASS_BATCH(d, a.d),
                                                                 PASS_BATCH(du, a.du),
                                                                 PASS_BATCH(du2, du2),
                                                                 PASS_BATCH(pivots, pivots),
                                                                 .info = problems.info,
                                                                 .active = problems.active},
              cost_of(a.d.rows()));
}

template <class T>
void gttrs(Queue& queue, const Problems& problems, Pivoting pivoting, Op op, const Tridiagonal<const T>& lu,
           BatchView<const T> du2, BatchView<const i32> pivots, BatchView<T> b) {
  if (problems.count == 0) return;
  const Index width = std::max<Index>(b.cols(), 1);
  launch_over(
      queue, problems.count * width,
      typename TridiagonalKernels<T>::solve_tridiagonal{.count = problems.count,
                                                        .width = width,
                                                        .pivoting = pivoting == Pivoting::partial ? 1 : 0,
                                                        .transposed = op != Op::none ? 1 : 0,
                                                        .sign = static_cast<RealOf<T>>(op == Op::adjoint ? -1 : 1),
                                                        PASS_BATCH(dl, lu.dl),
                                                        PASS_BATCH(d, lu.d),
                                                        PASS_BATCH(du, lu.du),
                                                        PASS_BATCH(du2, du2),
                                                        PASS_BATCH(pivots, pivots),
                                                        PASS_BATCH(b, b),
                                                        .info = problems.info,
                                                        .active = problems.active},
      cost_of(lu.d.rows()));
}

template <class T>
void gtsv(Queue& queue, const Problems& problems, Pivoting pivoting, const Tridiagonal<T>& a, BatchView<T> b) {
  if (problems.count == 0) return;
  launch_over(
      queue, problems.count,
      typename TridiagonalKernels<T>::factor_and_solve_tridiagonal{.count = problems.count,
                                                                   .pivoting = pivoting == Pivoting::partial ? 1 : 0,
                                                                   PASS_BATCH(dl, a.dl),
                                                                   PASS_BATCH(d, a.d),
                                                                   PASS_BATCH(du, a.du),
                                                                   PASS_BATCH(b, b),
                                                                   .info = problems.info,
                                                                   .active = problems.active},
      cost_of(a.d.rows()));
}

#define GABBRO_INSTANTIATE(T)                                                                                  \
  template void gttrf(Queue&, const Problems&, Pivoting, const Tridiagonal<T>&, BatchView<T>, BatchView<i32>); \
  template void gttrs(Queue&, const Problems&, Pivoting, Op, const Tridiagonal<const T>&, BatchView<const T>,  \
                      BatchView<const i32>, BatchView<T>);                                                     \
  template void gtsv(Queue&, const Problems&, Pivoting, const Tridiagonal<T>&, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
