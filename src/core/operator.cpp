#include "core/operator.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(any_operator);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(any_operator, T, i32);
#include "core/operator.cl"
};

}  // namespace

template <class T>
Index leave_product_dots(Queue& queue, Index n, Pointer<const T> y, const ProductDots<T>& dots, StopFlag stop) {
  return launch_over(queue, n,
                     typename Kernels<T>::product_dots{
                         .n = n, .w = dots.w, .y = y, .w_dot_y = dots.w_dot_y, .y_dot_y = dots.y_dot_y, .stop = stop});
}

template <class T>
Index Operator<T>::apply_and_dot(Queue& queue, Pointer<const T> x, Pointer<T> y, const ProductDots<T>& dots,
                                 StopFlag stop) const {
  apply(queue, x, y, stop);
  return leave_product_dots<T>(queue, rows(), y, dots, stop);
}

template <class T>
void Operator<T>::residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  apply(queue, x, r, {});
  launch_over(queue, rows(), typename Kernels<T>::subtract_from{.n = rows(), .b = b, .r = r});
}

template <class T>
void Operator<T>::apply_adjoint(Queue& /*queue*/, Pointer<const T> /*x*/, Pointer<T> /*y*/, StopFlag /*stop*/) const {
  fail(Status::invalid_argument, "this needs the operator's adjoint, for which it was given no function");
}

template <class T>
void Operator<T>::adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const {
  apply_adjoint(queue, x, r, {});
  launch_over(queue, cols(), typename Kernels<T>::subtract_from{.n = cols(), .b = b, .r = r});
}

#define INSTANTIATE(T)        \
  template class Operator<T>; \
  template Index leave_product_dots(Queue&, Index, Pointer<const T>, const ProductDots<T>&, StopFlag);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
