// Level-2 BLAS. blas2.h defines each routine. A coefficient is a number or a Scalar.
#pragma once

#include <gabbro/blas2.h>

#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::blas {

template <WritableVector Y>
void gemv(const Queue& queue, Op op, Coefficient<detail::ValueOf<Y>> alpha, MatrixView<const detail::ValueOf<Y>> a,
          VectorView<const detail::ValueOf<Y>> x, Coefficient<detail::ValueOf<Y>> beta, Y&& y) {
  const VectorView<detail::ValueOf<Y>> output = y;
  detail::check(gabbro_gemv(queue.handle(), static_cast<gabbro_op>(op), alpha.c_view(), a.c_view(), x.c_view(),
                            beta.c_view(), output.c_view()));
}

template <WritableVector Y>
void symv(const Queue& queue, Triangle triangle, Coefficient<detail::ValueOf<Y>> alpha,
          MatrixView<const detail::ValueOf<Y>> a, VectorView<const detail::ValueOf<Y>> x,
          Coefficient<detail::ValueOf<Y>> beta, Y&& y) {
  const VectorView<detail::ValueOf<Y>> output = y;
  detail::check(gabbro_symv(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), a.c_view(),
                            x.c_view(), beta.c_view(), output.c_view()));
}

template <WritableVector Y>
void hemv(const Queue& queue, Triangle triangle, Coefficient<detail::ValueOf<Y>> alpha,
          MatrixView<const detail::ValueOf<Y>> a, VectorView<const detail::ValueOf<Y>> x,
          Coefficient<detail::ValueOf<Y>> beta, Y&& y) {
  const VectorView<detail::ValueOf<Y>> output = y;
  detail::check(gabbro_hemv(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), a.c_view(),
                            x.c_view(), beta.c_view(), output.c_view()));
}

template <WritableVector X>
void trmv(const Queue& queue, Triangle triangle, Op op, Diagonal diagonal, MatrixView<const detail::ValueOf<X>> a,
          X&& x) {
  const VectorView<detail::ValueOf<X>> output = x;
  detail::check(gabbro_trmv(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                            static_cast<gabbro_diagonal>(diagonal), a.c_view(), output.c_view()));
}

template <WritableVector X>
void trsv(const Queue& queue, Triangle triangle, Op op, Diagonal diagonal, MatrixView<const detail::ValueOf<X>> a,
          X&& x) {
  const VectorView<detail::ValueOf<X>> output = x;
  detail::check(gabbro_trsv(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                            static_cast<gabbro_diagonal>(diagonal), a.c_view(), output.c_view()));
}

template <WritableMatrix A>
void ger(const Queue& queue, Coefficient<detail::ValueOf<A>> alpha, VectorView<const detail::ValueOf<A>> x,
         VectorView<const detail::ValueOf<A>> y, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(gabbro_ger(queue.handle(), alpha.c_view(), x.c_view(), y.c_view(), output.c_view()));
}

template <WritableMatrix A>
void geru(const Queue& queue, Coefficient<detail::ValueOf<A>> alpha, VectorView<const detail::ValueOf<A>> x,
          VectorView<const detail::ValueOf<A>> y, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(gabbro_geru(queue.handle(), alpha.c_view(), x.c_view(), y.c_view(), output.c_view()));
}

template <WritableMatrix A>
void syr(const Queue& queue, Triangle triangle, Coefficient<detail::ValueOf<A>> alpha,
         VectorView<const detail::ValueOf<A>> x, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(
      gabbro_syr(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), x.c_view(), output.c_view()));
}

template <WritableMatrix A>
void her(const Queue& queue, Triangle triangle, Coefficient<Real<detail::ValueOf<A>>> alpha,
         VectorView<const detail::ValueOf<A>> x, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(
      gabbro_her(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), x.c_view(), output.c_view()));
}

template <WritableMatrix A>
void syr2(const Queue& queue, Triangle triangle, Coefficient<detail::ValueOf<A>> alpha,
          VectorView<const detail::ValueOf<A>> x, VectorView<const detail::ValueOf<A>> y, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(gabbro_syr2(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), x.c_view(),
                            y.c_view(), output.c_view()));
}

template <WritableMatrix A>
void her2(const Queue& queue, Triangle triangle, Coefficient<detail::ValueOf<A>> alpha,
          VectorView<const detail::ValueOf<A>> x, VectorView<const detail::ValueOf<A>> y, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(gabbro_her2(queue.handle(), static_cast<gabbro_triangle>(triangle), alpha.c_view(), x.c_view(),
                            y.c_view(), output.c_view()));
}

}  // namespace gabbro::blas
