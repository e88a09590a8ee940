#include "blas/result.hpp"
#include "blas/scratch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(slices);

namespace {

template <class T>
struct SliceKernels {
  GABBRO_PORTABLE_KERNELS(slices, T, i32);
#include "blas/slices.cl"
};

}  // namespace

template <class T>
SlicedResult<T>::SlicedResult(Queue& queue, const ProductResult<T>& result, Index slices)
    : result_(result),
      partials_(slices > 1 ? scratch_if_available<T>(queue, result.c.rows() * result.c.cols() * slices) : Array<T>()),
      slices_(partials_.size() > 0 ? slices : 1) {}

template <class T>
ProductResult<T> SlicedResult<T>::target() const {
  if (slices_ == 1) return result_;
  return {constant<T>(1), constant<T>(0), {partials_.data(), result_.c.rows(), result_.c.cols()}, {result_.mode.part}};
}

template <class T>
void SlicedResult<T>::finish(Queue& queue) const {
  if (slices_ == 1) return;
  const Index group_size = queue.traits().group_size;
  const Index elements = result_.c.rows() * result_.c.cols();
  const Index most_strands = std::min<Index>(group_size, elements >= 4096 ? 8 : 64);
  typename SliceKernels<T>::add_slices kernel{.slices = static_cast<i32>(slices_),
                                              .strands = power_reaching(slices_ / 8, most_strands),
                                              .partials = partials_.data()};
  result_.give_to(kernel);
  const Index each = group_size == 1 ? Index{SliceKernels<T>::elements_for_lone_thread} : group_size / kernel.strands;
  launch(queue, {.groups = divide_up(elements, each), .shared_bytes = group_size * Index{sizeof(T)}}, kernel);
}

#define GABBRO_INSTANTIATE(T) template class SlicedResult<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
