// Routines that move or set the elements of a dense matrix. elementwise.h defines each.
#pragma once

#include <gabbro/elementwise.h>

#include <cstdint>
#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro {

enum class Distribution : gabbro_distribution {
  uniform = GABBRO_DISTRIBUTION_UNIFORM,
  uniform_signed = GABBRO_DISTRIBUTION_UNIFORM_SIGNED,
  normal = GABBRO_DISTRIBUTION_NORMAL,
};

namespace blas {

template <WritableMatrix B>
void transpose(const Queue& queue, Op op, MatrixView<const detail::ValueOf<B>> a, B&& b) {
  const MatrixView<detail::ValueOf<B>> output = b;
  detail::check(gabbro_transpose(queue.handle(), static_cast<gabbro_op>(op), a.c_view(), output.c_view()));
}

template <WritableMatrix B>
void copy_triangle(const Queue& queue, Triangle triangle, MatrixView<const detail::ValueOf<B>> a, B&& b) {
  const MatrixView<detail::ValueOf<B>> output = b;
  detail::check(
      gabbro_copy_triangle(queue.handle(), static_cast<gabbro_triangle>(triangle), a.c_view(), output.c_view()));
}

template <WritableMatrix A>
void laswp(const Queue& queue, Op op, A&& a, VectorView<const std::int32_t> pivots) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(gabbro_laswp(queue.handle(), static_cast<gabbro_op>(op), output.c_view(), pivots.c_view()));
}

template <WritableMatrix A>
void fill_random(const Queue& queue, Distribution distribution, std::uint64_t seed, A&& a) {
  const MatrixView<detail::ValueOf<A>> output = a;
  detail::check(
      gabbro_fill_random(queue.handle(), static_cast<gabbro_distribution>(distribution), seed, output.c_view()));
}

// As a matrix of one column.
template <WritableVector X>
void fill_random(const Queue& queue, Distribution distribution, std::uint64_t seed, X&& x) {
  using T = detail::ValueOf<X>;
  const VectorView<T> output = x;
  fill_random(queue, distribution, seed, MatrixView<T>(output.data(), output.size(), 1, output.stride(), 0));
}

}  // namespace blas
}  // namespace gabbro
