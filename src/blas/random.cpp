#include "blas/random.hpp"

#include "blas/region.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(random_fill);

namespace {

template <class T>
struct RandomKernels {
  GABBRO_PORTABLE_KERNELS(random_fill, T, i32);
#include "blas/random.cl"
};

static_assert(RandomKernels<float>::uniform_from_zero == static_cast<int>(Distribution::uniform) &&
              RandomKernels<float>::uniform_around_zero == static_cast<int>(Distribution::uniform_signed));

}  // namespace

template <class T>
void fill_random(Queue& queue, Distribution distribution, u64 seed, MatrixView<T> a) {
  const bool is_transposed = !by_columns(a);
  if (is_transposed) a = a.transposed();
  const typename RandomKernels<T>::random_elements kernel{.distribution = static_cast<i32>(distribution),
                                                          .seed = seed,
                                                          .is_transposed = is_transposed ? 1 : 0,
                                                          .a = a.data(),
                                                          .down = a.row_stride(),
                                                          .across = a.col_stride()};
  launch_on_tiles(queue, kernel, Region::of(a));
}

#define GABBRO_INSTANTIATE(T) template void fill_random<T>(Queue&, Distribution, u64, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
