// Factorizations of one Hermitian or symmetric matrix, in place. dense_ldlt.h defines each routine.
#pragma once

#include <gabbro/dense_ldlt.h>

#include <cstdint>
#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::dense {

template <WritableMatrix A>
void hetrf(const Queue& queue, Triangle triangle, A&& a, VectorView<detail::ValueOf<A>> e,
           VectorView<std::int32_t> pivots, ScalarView<std::int32_t> info) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_hetrf(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(), e.c_view(),
                             pivots.c_view(), info.c_view()));
}

template <WritableMatrix A>
void sytrf(const Queue& queue, Triangle triangle, A&& a, VectorView<detail::ValueOf<A>> e,
           VectorView<std::int32_t> pivots, ScalarView<std::int32_t> info) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_sytrf(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(), e.c_view(),
                             pivots.c_view(), info.c_view()));
}

template <WritableMatrix B>
void hetrs(const Queue& queue, Triangle triangle, Op op, MatrixView<const detail::ValueOf<B>> factors,
           VectorView<const detail::ValueOf<B>> e, VectorView<const std::int32_t> pivots, B&& b) {
  const MatrixView<detail::ValueOf<B>> sides = b;
  detail::check(gabbro_hetrs(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                             factors.c_view(), e.c_view(), pivots.c_view(), sides.c_view()));
}

template <WritableMatrix B>
void sytrs(const Queue& queue, Triangle triangle, Op op, MatrixView<const detail::ValueOf<B>> factors,
           VectorView<const detail::ValueOf<B>> e, VectorView<const std::int32_t> pivots, B&& b) {
  const MatrixView<detail::ValueOf<B>> sides = b;
  detail::check(gabbro_sytrs(queue.handle(), static_cast<gabbro_triangle>(triangle), static_cast<gabbro_op>(op),
                             factors.c_view(), e.c_view(), pivots.c_view(), sides.c_view()));
}

template <WritableMatrix Inverse>
void hetri(const Queue& queue, Triangle triangle, MatrixView<const detail::ValueOf<Inverse>> factors,
           VectorView<const detail::ValueOf<Inverse>> e, VectorView<const std::int32_t> pivots, Inverse&& inverse) {
  const MatrixView<detail::ValueOf<Inverse>> result = inverse;
  detail::check(gabbro_hetri(queue.handle(), static_cast<gabbro_triangle>(triangle), factors.c_view(), e.c_view(),
                             pivots.c_view(), result.c_view()));
}

template <WritableMatrix Inverse>
void sytri(const Queue& queue, Triangle triangle, MatrixView<const detail::ValueOf<Inverse>> factors,
           VectorView<const detail::ValueOf<Inverse>> e, VectorView<const std::int32_t> pivots, Inverse&& inverse) {
  const MatrixView<detail::ValueOf<Inverse>> result = inverse;
  detail::check(gabbro_sytri(queue.handle(), static_cast<gabbro_triangle>(triangle), factors.c_view(), e.c_view(),
                             pivots.c_view(), result.c_view()));
}

template <ReadableMatrix Factors>
void hetrf_log_determinant(const Queue& queue, Triangle triangle, const Factors& factors,
                           VectorView<const detail::ValueOf<Factors>> e, ScalarView<detail::ValueOf<Factors>> sign,
                           ScalarView<Real<detail::ValueOf<Factors>>> logarithm) {
  const MatrixView<const detail::ValueOf<Factors>> matrix = factors;
  detail::check(gabbro_hetrf_log_determinant(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(),
                                             e.c_view(), sign.c_view(), logarithm.c_view()));
}

template <ReadableMatrix Factors>
void sytrf_log_determinant(const Queue& queue, Triangle triangle, const Factors& factors,
                           VectorView<const detail::ValueOf<Factors>> e, ScalarView<detail::ValueOf<Factors>> sign,
                           ScalarView<Real<detail::ValueOf<Factors>>> logarithm) {
  const MatrixView<const detail::ValueOf<Factors>> matrix = factors;
  detail::check(gabbro_sytrf_log_determinant(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(),
                                             e.c_view(), sign.c_view(), logarithm.c_view()));
}

template <ReadableMatrix Factors>
void hetrf_inertia(const Queue& queue, Triangle triangle, const Factors& factors,
                   VectorView<const detail::ValueOf<Factors>> e, VectorView<Index> counts) {
  const MatrixView<const detail::ValueOf<Factors>> matrix = factors;
  detail::check(gabbro_hetrf_inertia(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(),
                                     e.c_view(), counts.c_view()));
}

}  // namespace gabbro::dense
