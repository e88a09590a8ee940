#include "blas/batch.hpp"
#include "blas/level1.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(iamax);

namespace {

template <class T>
struct IamaxKernels {
  GABBRO_PORTABLE_KERNELS(iamax, T, i32);
#include "blas/iamax.cl"
};

}  // namespace

template <class T>
void iamax(Queue& queue, VectorView<const T> x, Pointer<i64> result) {
  using Search = typename IamaxKernels<T>::iamax_partials;
  using Finish = typename IamaxKernels<T>::finish_iamax;
  const Index groups = groups_for_batches<IamaxKernels<T>, Search>(queue, x.size());
  const Index shared_bytes = queue.traits().group_size * Index{sizeof(i64)};
  const Array<i64> partials(queue, groups + 1);
  const Pointer<i64> on_device = result.on_host() ? partials.data() + groups : result;
  // An empty view may name any memory, or none.
  const Pointer<const T> data = x.size() > 0 ? x.data() : Pointer<const T>();

  launch(queue, {.groups = groups, .shared_bytes = shared_bytes},
         Search{.n = x.size(), .x = data, .stride = x.stride(), .partials = partials.data()});
  launch(queue, {.shared_bytes = shared_bytes},
         Finish{.x = data, .stride = x.stride(), .partials = partials.data(), .count = groups, .result = on_device});
  if (result.on_host()) *result.raw() = queue.read(on_device);
}

#define GABBRO_INSTANTIATE(T) template void iamax(Queue&, VectorView<const T>, Pointer<i64>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
