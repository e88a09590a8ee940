// Level-3 BLAS. blas3.h defines each routine. A coefficient is a number or a Scalar.
#pragma once

#include <gabbro/blas3.h>

#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::blas {

template <WritableMatrix C>
void gemm(const Queue& queue, Op op_a, Op op_b, Coefficient<detail::ValueOf<C>> alpha,
          MatrixView<const detail::ValueOf<C>> a, MatrixView<const detail::ValueOf<C>> b,
          Coefficient<detail::ValueOf<C>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_gemm(queue.handle(), static_cast<gabbro_op>(op_a), static_cast<gabbro_op>(op_b), alpha.c_view(),
                            a.c_view(), b.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void symm(const Queue& queue, Side side, Triangle triangle, Coefficient<detail::ValueOf<C>> alpha,
          MatrixView<const detail::ValueOf<C>> a, MatrixView<const detail::ValueOf<C>> b,
          Coefficient<detail::ValueOf<C>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_symm(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_triangle>(triangle),
                            alpha.c_view(), a.c_view(), b.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void hemm(const Queue& queue, Side side, Triangle triangle, Coefficient<detail::ValueOf<C>> alpha,
          MatrixView<const detail::ValueOf<C>> a, MatrixView<const detail::ValueOf<C>> b,
          Coefficient<detail::ValueOf<C>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_hemm(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_triangle>(triangle),
                            alpha.c_view(), a.c_view(), b.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void syrk(const Queue& queue, Triangle triangle, Op op, Coefficient<detail::ValueOf<C>> alpha,
          MatrixView<const detail::ValueOf<C>> a, Coefficient<detail::ValueOf<C>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_syrk(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                            alpha.c_view(), a.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void herk(const Queue& queue, Triangle triangle, Op op, Coefficient<Real<detail::ValueOf<C>>> alpha,
          MatrixView<const detail::ValueOf<C>> a, Coefficient<Real<detail::ValueOf<C>>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_herk(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                            alpha.c_view(), a.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void syr2k(const Queue& queue, Triangle triangle, Op op, Coefficient<detail::ValueOf<C>> alpha,
           MatrixView<const detail::ValueOf<C>> a, MatrixView<const detail::ValueOf<C>> b,
           Coefficient<detail::ValueOf<C>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_syr2k(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                             alpha.c_view(), a.c_view(), b.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix C>
void her2k(const Queue& queue, Triangle triangle, Op op, Coefficient<detail::ValueOf<C>> alpha,
           MatrixView<const detail::ValueOf<C>> a, MatrixView<const detail::ValueOf<C>> b,
           Coefficient<Real<detail::ValueOf<C>>> beta, C&& c) {
  const MatrixView<detail::ValueOf<C>> output = c;
  detail::check(gabbro_her2k(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                             alpha.c_view(), a.c_view(), b.c_view(), beta.c_view(), output.c_view()));
}

template <WritableMatrix B>
void trmm(const Queue& queue, Side side, Triangle triangle, Op op, Diagonal diagonal,
          Coefficient<detail::ValueOf<B>> alpha, MatrixView<const detail::ValueOf<B>> a, B&& b) {
  const MatrixView<detail::ValueOf<B>> output = b;
  detail::check(gabbro_trmm(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_triangle>(triangle),
                            static_cast<gabbro_op>(op), static_cast<gabbro_diagonal>(diagonal), alpha.c_view(),
                            a.c_view(), output.c_view()));
}

template <WritableMatrix B>
void trsm(const Queue& queue, Side side, Triangle triangle, Op op, Diagonal diagonal,
          Coefficient<detail::ValueOf<B>> alpha, MatrixView<const detail::ValueOf<B>> a, B&& b) {
  const MatrixView<detail::ValueOf<B>> output = b;
  detail::check(gabbro_trsm(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_triangle>(triangle),
                            static_cast<gabbro_op>(op), static_cast<gabbro_diagonal>(diagonal), alpha.c_view(),
                            a.c_view(), output.c_view()));
}

}  // namespace gabbro::blas
