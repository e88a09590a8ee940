// BLAS on batches. batched_blas.h defines each routine. A coefficient is a number or a Scalar.
#pragma once

#include <gabbro/batched_blas.h>

#include <gabbro/batch_view.hpp>
#include <gabbro/queue.hpp>

namespace gabbro::batched {

template <ReadableBatch A>
void gemv(const Queue& queue, Op op, Coefficient<detail::ValueOf<A>> alpha, const A& a,
          const Vectors<const detail::ValueOf<A>>& x, Coefficient<detail::ValueOf<A>> beta,
          const Vectors<detail::ValueOf<A>>& y, Info info = {}, const Options& options = {}) {
  const BatchView<const detail::ValueOf<A>> matrices = a;
  const auto from = x.for_problems(matrices.count());
  const auto to = y.for_problems(matrices.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_gemv(queue.handle(), static_cast<gabbro_op>(op), alpha.c_view(), &matrices.c_view(),
                                    &from.c_view(), beta.c_view(), &to.c_view(), info.c_view(), &c_options));
}

template <WritableBatch C>
void gemm(const Queue& queue, Op op_a, Op op_b, Coefficient<detail::ValueOf<C>> alpha,
          BatchView<const detail::ValueOf<C>> a, BatchView<const detail::ValueOf<C>> b,
          Coefficient<detail::ValueOf<C>> beta, C&& c, Info info = {}, const Options& options = {}) {
  const BatchView<detail::ValueOf<C>> result = c;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_gemm(queue.handle(), static_cast<gabbro_op>(op_a), static_cast<gabbro_op>(op_b),
                                    alpha.c_view(), &a.c_view(), &b.c_view(), beta.c_view(), &result.c_view(),
                                    info.c_view(), &c_options));
}

template <WritableBatch C>
void syrk(const Queue& queue, Triangle triangle, Op op, Coefficient<detail::ValueOf<C>> alpha,
          BatchView<const detail::ValueOf<C>> a, Coefficient<detail::ValueOf<C>> beta, C&& c, Info info = {},
          const Options& options = {}) {
  const BatchView<detail::ValueOf<C>> result = c;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_syrk(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                                    alpha.c_view(), &a.c_view(), beta.c_view(), &result.c_view(), info.c_view(),
                                    &c_options));
}

template <WritableBatch C>
void herk(const Queue& queue, Triangle triangle, Op op, Coefficient<Real<detail::ValueOf<C>>> alpha,
          BatchView<const detail::ValueOf<C>> a, Coefficient<Real<detail::ValueOf<C>>> beta, C&& c, Info info = {},
          const Options& options = {}) {
  const BatchView<detail::ValueOf<C>> result = c;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_herk(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                                    alpha.c_view(), &a.c_view(), beta.c_view(), &result.c_view(), info.c_view(),
                                    &c_options));
}

template <WritableBatch B>
void trsm(const Queue& queue, Side side, Triangle triangle, Op op, Diagonal diagonal,
          Coefficient<detail::ValueOf<B>> alpha, BatchView<const detail::ValueOf<B>> a, B&& b, Info info = {},
          const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_trsm(queue.handle(), static_cast<gabbro_side>(side),
                                    static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                                    static_cast<gabbro_diagonal>(diagonal), alpha.c_view(), &a.c_view(),
                                    &sides.c_view(), info.c_view(), &c_options));
}

}  // namespace gabbro::batched
