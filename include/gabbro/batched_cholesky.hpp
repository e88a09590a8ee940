// Cholesky factorizations of batches. batched_cholesky.h defines each routine.
#pragma once

#include <gabbro/batched_cholesky.h>

#include <gabbro/batch_view.hpp>
#include <gabbro/queue.hpp>

namespace gabbro::batched {

template <WritableBatch A>
void potrf(const Queue& queue, Triangle triangle, A&& a, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<A>> matrices = a;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_potrf(queue.handle(), static_cast<gabbro_triangle>(triangle), &matrices.c_view(),
                                     info.c_view(), &c_options));
}

template <WritableBatch B>
void potrs(const Queue& queue, Triangle triangle, BatchView<const detail::ValueOf<B>> factor, B&& b, Info info,
           const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_potrs(queue.handle(), static_cast<gabbro_triangle>(triangle), &factor.c_view(),
                                     &sides.c_view(), info.c_view(), &c_options));
}

template <WritableBatch A>
void posv(const Queue& queue, Triangle triangle, A&& a, BatchView<detail::ValueOf<A>> b, Info info,
          const Options& options = {}) {
  const BatchView<detail::ValueOf<A>> matrices = a;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_posv(queue.handle(), static_cast<gabbro_triangle>(triangle), &matrices.c_view(),
                                    &b.c_view(), info.c_view(), &c_options));
}

}  // namespace gabbro::batched
