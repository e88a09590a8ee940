// LU with partial pivoting of one dense matrix, in place. dense_lu.h defines each routine.
#pragma once

#include <gabbro/dense_lu.h>

#include <cstdint>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::dense {

template <WritableMatrix A>
void getrf(const Queue& queue, A&& a, VectorView<std::int32_t> pivots, ScalarView<std::int32_t> info) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_getrf(queue.handle(), matrix.c_view(), pivots.c_view(), info.c_view()));
}

template <WritableMatrix B>
void getrs(const Queue& queue, Op op, MatrixView<const detail::ValueOf<B>> lu, VectorView<const std::int32_t> pivots,
           B&& b) {
  const MatrixView<detail::ValueOf<B>> sides = b;
  detail::check(gabbro_getrs(queue.handle(), static_cast<gabbro_op>(op), lu.c_view(), pivots.c_view(), sides.c_view()));
}

template <WritableMatrix Inverse>
void getri(const Queue& queue, MatrixView<const detail::ValueOf<Inverse>> lu, VectorView<const std::int32_t> pivots,
           Inverse&& inverse) {
  const MatrixView<detail::ValueOf<Inverse>> result = inverse;
  detail::check(gabbro_getri(queue.handle(), lu.c_view(), pivots.c_view(), result.c_view()));
}

template <ReadableMatrix Lu>
void getrf_log_determinant(const Queue& queue, const Lu& lu, VectorView<const std::int32_t> pivots,
                           ScalarView<detail::ValueOf<Lu>> sign, ScalarView<Real<detail::ValueOf<Lu>>> logarithm) {
  const MatrixView<const detail::ValueOf<Lu>> factors = lu;
  detail::check(gabbro_getrf_log_determinant(queue.handle(), factors.c_view(), pivots.c_view(), sign.c_view(),
                                             logarithm.c_view()));
}

}  // namespace gabbro::dense
