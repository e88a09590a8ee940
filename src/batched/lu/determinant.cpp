#include "batched/lu/lu.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_determinant);

namespace batched {
namespace {

template <class T>
struct DeterminantKernels {
  GABBRO_PORTABLE_KERNELS(batched_determinant, T, i32);
#include "batched/lu/determinant.cl"
};

}  // namespace

template <class T>
void determinant(Queue& queue, const Problems& problems, BatchView<const T> lu, BatchView<const i32> pivots,
                 VectorView<T> values, VectorView<RealOf<T>> logarithms) {
  if (problems.count == 0) return;
  launch_over(queue, problems.count,
              typename DeterminantKernels<T>::multiply_diagonal{.count = problems.count,
                                                                .pivoted = is_given(pivots) ? 1 : 0,
                                                                PASS_BATCH(lu, lu),
                                                                PASS_BATCH(pivots, pivots),
                                                                .values = values.data(),
                                                                .values_stride = values.stride(),
                                                                .logarithms = logarithms.data(),
                                                                .logarithms_stride = logarithms.stride(),
                                                                .active = problems.active,
                                                                .info = problems.info},
              16 * std::min<Index>(lu.rows(), 1024));
}

#define GABBRO_INSTANTIATE(T)                                                                                 \
  template void determinant(Queue&, const Problems&, BatchView<const T>, BatchView<const i32>, VectorView<T>, \
                            VectorView<RealOf<T>>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
