// Cholesky's factorization of one dense matrix, in place. dense_cholesky.h defines each routine.
#pragma once

#include <gabbro/dense_cholesky.h>

#include <cstdint>
#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::dense {

template <WritableMatrix A>
void potrf(const Queue& queue, Triangle triangle, A&& a, ScalarView<std::int32_t> info) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_potrf(queue.handle(), static_cast<gabbro_triangle>(triangle), matrix.c_view(), info.c_view()));
}

template <WritableMatrix B>
void potrs(const Queue& queue, Triangle triangle, MatrixView<const detail::ValueOf<B>> factor, B&& b) {
  const MatrixView<detail::ValueOf<B>> sides = b;
  detail::check(gabbro_potrs(queue.handle(), static_cast<gabbro_triangle>(triangle), factor.c_view(), sides.c_view()));
}

template <WritableMatrix Inverse>
void potri(const Queue& queue, Triangle triangle, MatrixView<const detail::ValueOf<Inverse>> factor,
           Inverse&& inverse) {
  const MatrixView<detail::ValueOf<Inverse>> result = inverse;
  detail::check(gabbro_potri(queue.handle(), static_cast<gabbro_triangle>(triangle), factor.c_view(), result.c_view()));
}

template <ReadableMatrix Factor>
void potrf_log_determinant(const Queue& queue, const Factor& factor,
                           ScalarView<Real<detail::ValueOf<Factor>>> logarithm) {
  const MatrixView<const detail::ValueOf<Factor>> triangle = factor;
  detail::check(gabbro_potrf_log_determinant(queue.handle(), triangle.c_view(), logarithm.c_view()));
}

}  // namespace gabbro::dense
