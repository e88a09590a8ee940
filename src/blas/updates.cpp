#include "blas/batch.hpp"
#include "blas/level1.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(updates);

namespace {

template <class T>
struct UpdateKernels {
  GABBRO_PORTABLE_KERNELS(updates, T, i32);
#include "blas/updates.cl"
};

template <class T, class Kernel>
void update(Queue& queue, const Kernel& kernel) {
  if (kernel.n > 0) launch(queue, {.groups = groups_for_batches<UpdateKernels<T>, Kernel>(queue, kernel.n)}, kernel);
}

}  // namespace

template <class T>
void axpby(Queue& queue, Factor<T> alpha, VectorView<const T> x, Factor<T> beta, VectorView<T> y) {
  update<T>(queue, typename UpdateKernels<T>::axpby{.n = y.size(),
                                                    .alpha_value = alpha.value,
                                                    .alpha_on_device = alpha.on_device,
                                                    .x = x.data(),
                                                    .x_stride = x.stride(),
                                                    .beta_value = beta.value,
                                                    .beta_on_device = beta.on_device,
                                                    .y = y.data(),
                                                    .y_stride = y.stride()});
}

template <class T>
void swap_elements(Queue& queue, VectorView<T> x, VectorView<T> y) {
  update<T>(queue, typename UpdateKernels<T>::swap{
                       .n = x.size(), .x = x.data(), .x_stride = x.stride(), .y = y.data(), .y_stride = y.stride()});
}

template <class T>
void rot(Queue& queue, VectorView<T> x, VectorView<T> y, Factor<RealOf<T>> c, Factor<T> s) {
  update<T>(queue, typename UpdateKernels<T>::rot{.n = x.size(),
                                                  .x = x.data(),
                                                  .x_stride = x.stride(),
                                                  .y = y.data(),
                                                  .y_stride = y.stride(),
                                                  .c_value = c.value,
                                                  .c_on_device = c.on_device,
                                                  .s_value = s.value,
                                                  .s_on_device = s.on_device});
}

#define GABBRO_INSTANTIATE(T)                                                            \
  template void axpby(Queue&, Factor<T>, VectorView<const T>, Factor<T>, VectorView<T>); \
  template void swap_elements(Queue&, VectorView<T>, VectorView<T>);                     \
  template void rot(Queue&, VectorView<T>, VectorView<T>, Factor<RealOf<T>>, Factor<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
