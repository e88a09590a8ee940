// LU factorizations of batches. batched_lu.h defines each routine. Without pivoting, pivots may be {}.
#pragma once

#include <gabbro/batched_lu.h>

#include <cstdint>
#include <gabbro/batch_view.hpp>
#include <gabbro/queue.hpp>

namespace gabbro::batched {

template <WritableBatch A>
void getrf(const Queue& queue, A&& a, const Vectors<std::int32_t>& pivots, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<A>> matrices = a;
  const auto swaps = pivots.for_problems(matrices.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_getrf(queue.handle(), &matrices.c_view(), &swaps.c_view(), info.c_view(), &c_options));
}

template <WritableBatch Lu>
void getrf_shifted(const Queue& queue, VectorView<const detail::ValueOf<Lu>> gamma,
                   BatchView<const detail::ValueOf<Lu>> j, Lu&& lu, const Vectors<std::int32_t>& pivots, Info info,
                   const Options& options = {}) {
  const BatchView<detail::ValueOf<Lu>> factors = lu;
  const auto swaps = pivots.for_problems(j.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_getrf_shifted(queue.handle(), gamma.c_view(), &j.c_view(), &factors.c_view(),
                                             &swaps.c_view(), info.c_view(), &c_options));
}

template <WritableBatch B>
void getrs(const Queue& queue, Op op, BatchView<const detail::ValueOf<B>> lu, const Vectors<const std::int32_t>& pivots,
           B&& b, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto swaps = pivots.for_problems(lu.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_getrs(queue.handle(), static_cast<gabbro_op>(op), &lu.c_view(), &swaps.c_view(),
                                     &sides.c_view(), info.c_view(), &c_options));
}

template <WritableBatch A>
void gesv(const Queue& queue, A&& a, const Vectors<std::int32_t>& pivots, BatchView<detail::ValueOf<A>> b, Info info,
          const Options& options = {}) {
  const BatchView<detail::ValueOf<A>> matrices = a;
  const auto swaps = pivots.for_problems(matrices.count());
  const auto c_options = detail::c_options(options);
  detail::check(
      gabbro_batched_gesv(queue.handle(), &matrices.c_view(), &swaps.c_view(), &b.c_view(), info.c_view(), &c_options));
}

template <WritableBatch B>
void solve(const Queue& queue, BatchView<const detail::ValueOf<B>> a, B&& b, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<B>> sides = b;
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_solve(queue.handle(), &a.c_view(), &sides.c_view(), info.c_view(), &c_options));
}

template <WritableBatch Inverse>
void getri(const Queue& queue, BatchView<const detail::ValueOf<Inverse>> lu, const Vectors<const std::int32_t>& pivots,
           Inverse&& inverse, Info info, const Options& options = {}) {
  const BatchView<detail::ValueOf<Inverse>> inverses = inverse;
  const auto swaps = pivots.for_problems(lu.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_getri(queue.handle(), &lu.c_view(), &swaps.c_view(), &inverses.c_view(), info.c_view(),
                                     &c_options));
}

template <ReadableBatch Lu>
void determinant(const Queue& queue, const Lu& lu, const Vectors<const std::int32_t>& pivots,
                 VectorView<detail::ValueOf<Lu>> result, Info info, const Options& options = {}) {
  const BatchView<const detail::ValueOf<Lu>> factors = lu;
  const auto swaps = pivots.for_problems(factors.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_determinant(queue.handle(), &factors.c_view(), &swaps.c_view(), result.c_view(),
                                           info.c_view(), &c_options));
}

template <ReadableBatch Lu>
void log_determinant(const Queue& queue, const Lu& lu, const Vectors<const std::int32_t>& pivots,
                     VectorView<detail::ValueOf<Lu>> sign, VectorView<Real<detail::ValueOf<Lu>>> logarithm, Info info,
                     const Options& options = {}) {
  const BatchView<const detail::ValueOf<Lu>> factors = lu;
  const auto swaps = pivots.for_problems(factors.count());
  const auto c_options = detail::c_options(options);
  detail::check(gabbro_batched_log_determinant(queue.handle(), &factors.c_view(), &swaps.c_view(), sign.c_view(),
                                               logarithm.c_view(), info.c_view(), &c_options));
}

}  // namespace gabbro::batched
