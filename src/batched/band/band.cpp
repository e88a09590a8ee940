#include "batched/band/band.hpp"

#include "batched/band/band_shape.h"
#include "batched/columns.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_band);

namespace batched {
namespace {

template <class T>
struct BandKernels {
  GABBRO_PORTABLE_KERNELS(batched_band, T, i32);
#include "batched/band/band.cl"
};

template <class Kernel>
Kernel with_band(Kernel kernel, const gabbro_band_view& band) {
  kernel.shape = {.rectangular = static_cast<i16>(band.rectangular),
                  .rows = static_cast<i32>(band.rows),
                  .lower = static_cast<i32>(band.lower),
                  .upper = static_cast<i32>(band.upper)};
  kernel.each_lower = Pointer<const i32>(band.each_lower);
  kernel.each_upper = Pointer<const i32>(band.each_upper);
  kernel.each_rows = Pointer<const i32>(band.each_rows);
  return kernel;
}

}  // namespace

template <class T>
void gbtrf(Queue& queue, const Problems& problems, Pivoting pivoting, const BandView<T>& a, BatchView<i32> pivots,
           BatchView<const T> b) {
  if (problems.count == 0) return;
  const BatchView<T> storage = a.storage();
  const typename BandKernels<T>::factor_band kernel{.count = problems.count,
                                                    .pivoting = pivoting == Pivoting::partial ? 1 : 0,
                                                    .keep_pivots = is_given(pivots) ? 1 : 0,
                                                    .for_solve = is_given(b) ? 1 : 0,
                                                    PASS_BATCH(a, storage),
                                                    PASS_BATCH(pivots, pivots),
                                                    PASS_BATCH(b, b),
                                                    .info = problems.info,
                                                    .active = problems.active};
  launch_columns<T>(queue, {std::min(a.lower() + 1, a.rows()), std::min(a.lower() + a.upper(), a.cols()), a.cols()},
                    with_band(kernel, a.c_view()));
}

template <class T>
void gbtrs(Queue& queue, const Problems& problems, Pivoting pivoting, Op op, const BandView<const T>& lu,
           BatchView<const i32> pivots, BatchView<T> b) {
  if (problems.count == 0) return;
  const BatchView<const T> storage = lu.storage();
  const typename BandKernels<T>::solve_band kernel{.count = problems.count,
                                                   .pivoting = pivoting == Pivoting::partial ? 1 : 0,
                                                   .has_pivots = is_given(pivots) ? 1 : 0,
                                                   .transposed = op != Op::none ? 1 : 0,
                                                   .sign = static_cast<RealOf<T>>(op == Op::adjoint ? -1 : 1),
                                                   PASS_BATCH(a, storage),
                                                   PASS_BATCH(pivots, pivots),
                                                   PASS_BATCH(b, b),
                                                   .info = problems.info,
                                                   .active = problems.active};
  launch_columns<T>(queue, {std::min(lu.lower() + lu.upper() + 1, lu.cols()), b.cols(), lu.cols()},
                    with_band(kernel, lu.c_view()));
}

#define GABBRO_INSTANTIATE(T)                                                                                     \
  template void gbtrf(Queue&, const Problems&, Pivoting, const BandView<T>&, BatchView<i32>, BatchView<const T>); \
  template void gbtrs(Queue&, const Problems&, Pivoting, Op, const BandView<const T>&, BatchView<const i32>,      \
                      BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
