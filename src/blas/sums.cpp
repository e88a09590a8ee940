#include <array>
#include <vector>

#include "blas/batch.hpp"
#include "blas/level1.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sums);

namespace {

template <class T>
struct SumKernels {
  GABBRO_PORTABLE_KERNELS(sums, T, i32);
#include "blas/sums.cl"
};

// OpenCL lets single precision flush denormals and round a square root loosely.
template <class T>
bool rounds_like_host(const Queue& queue) {
  return is_double<T> || queue.traits().backend != Backend::opencl;
}

// Runs a kernel that leaves `sums` partials per group, and then Finish: for a result on the host, there, which saves
// a launch.
template <class T, class Finish, class Kernel, class Result>
void reduce(Queue& queue, Kernel kernel, Index sums, Pointer<Result> result) {
  using Strands = std::array<T, std::size_t{SumKernels<T>::most_sums} * SumKernels<T>::strand_count>;
  if (kernel.n == 0 && result.on_host()) {
    *result.raw() = Result{};
    return;
  }
  if (kernel.n == 0) return queue.zero(result, 1);

  const Index groups = groups_for_batches<SumKernels<T>, Kernel>(queue, kernel.n);
  const Array<T> partials(queue, sums * groups);
  kernel.partials = partials.data();
  launch(queue, {.groups = groups}, kernel);

  const auto finish_on_device = [&](Pointer<Result> to) {
    launch(queue, {.shared_bytes = sizeof(Strands)},
           Finish{.partials = partials.data(), .count = groups, .result = to});
  };
  if (!result.on_host()) {
    finish_on_device(result);
  } else if (rounds_like_host<T>(queue)) {
    std::vector<T> on_host(static_cast<std::size_t>(partials.size()));
    queue.download(partials.data(), on_host.data(), partials.size());
    Strands strands{};
    const Finish finish{.partials = Pointer<const T>(on_host.data()), .count = groups, .result = result};
    finish.run({.id = 0, .count = 1, .shared = reinterpret_cast<char*>(strands.data())});
  } else {
    const Array<Result> total(queue, 1);
    finish_on_device(total.data());
    *result.raw() = queue.read(total.data());
  }
}

template <class T>
void add_products(Queue& queue, bool conjugated, VectorView<const T> x, VectorView<const T> y, Pointer<T> result) {
  const typename SumKernels<T>::dot_partials kernel{.n = x.size(),
                                                    .conjugated = conjugated ? 1 : 0,
                                                    .x = x.data(),
                                                    .x_stride = x.stride(),
                                                    .y = y.data(),
                                                    .y_stride = y.stride()};
  reduce<T, typename SumKernels<T>::finish_dot>(queue, kernel, 1, result);
}

}  // namespace

template <class T>
void dot(Queue& queue, VectorView<const T> x, VectorView<const T> y, Pointer<T> result) {
  add_products(queue, true, x, y, result);
}

template <class T>
void dotu(Queue& queue, VectorView<const T> x, VectorView<const T> y, Pointer<T> result) {
  add_products(queue, false, x, y, result);
}

template <class T>
void nrm2(Queue& queue, VectorView<const T> x, Pointer<RealOf<T>> result) {
  const typename SumKernels<T>::nrm2_partials kernel{.n = x.size(), .x = x.data(), .stride = x.stride()};
  reduce<T, typename SumKernels<T>::finish_nrm2>(queue, kernel, SumKernels<T>::most_sums, result);
}

template <class T>
void asum(Queue& queue, VectorView<const T> x, Pointer<RealOf<T>> result) {
  const typename SumKernels<T>::asum_partials kernel{.n = x.size(), .x = x.data(), .stride = x.stride()};
  reduce<T, typename SumKernels<T>::finish_asum>(queue, kernel, 1, result);
}

#define GABBRO_INSTANTIATE(T)                                                       \
  template void dot(Queue&, VectorView<const T>, VectorView<const T>, Pointer<T>);  \
  template void dotu(Queue&, VectorView<const T>, VectorView<const T>, Pointer<T>); \
  template void nrm2(Queue&, VectorView<const T>, Pointer<RealOf<T>>);              \
  template void asum(Queue&, VectorView<const T>, Pointer<RealOf<T>>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
