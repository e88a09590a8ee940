// Norms of dense matrices. norm.h defines each.
#pragma once

#include <gabbro/norm.h>

#include <gabbro/matrix.hpp>
#include <gabbro/modes.hpp>
#include <gabbro/scalar.hpp>

namespace gabbro {

enum class Norm : gabbro_norm {
  one = GABBRO_NORM_ONE,
  infinity = GABBRO_NORM_INFINITY,
  frobenius = GABBRO_NORM_FROBENIUS,
  largest = GABBRO_NORM_LARGEST,
};

// A result goes to a Scalar without a wait, or to a variable of the host's with one.
namespace blas {

template <ReadableMatrix A>
void lange(const Queue& queue, Norm norm, const A& a, ScalarView<Real<detail::ValueOf<A>>> result) {
  const MatrixView<const detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_lange(queue.handle(), static_cast<gabbro_norm>(norm), matrix.c_view(), result.c_view()));
}

template <ReadableMatrix A>
void lansy(const Queue& queue, Norm norm, Triangle triangle, const A& a, ScalarView<Real<detail::ValueOf<A>>> result) {
  const MatrixView<const detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_lansy(queue.handle(), static_cast<gabbro_norm>(norm), static_cast<gabbro_triangle>(triangle),
                             matrix.c_view(), result.c_view()));
}

template <ReadableMatrix A>
void lanhe(const Queue& queue, Norm norm, Triangle triangle, const A& a, ScalarView<Real<detail::ValueOf<A>>> result) {
  const MatrixView<const detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_lanhe(queue.handle(), static_cast<gabbro_norm>(norm), static_cast<gabbro_triangle>(triangle),
                             matrix.c_view(), result.c_view()));
}

template <ReadableMatrix A>
void lantr(const Queue& queue, Norm norm, Triangle triangle, Diagonal diagonal, const A& a,
           ScalarView<Real<detail::ValueOf<A>>> result) {
  const MatrixView<const detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_lantr(queue.handle(), static_cast<gabbro_norm>(norm), static_cast<gabbro_triangle>(triangle),
                             static_cast<gabbro_diagonal>(diagonal), matrix.c_view(), result.c_view()));
}

}  // namespace blas

// On the queue of A. It does not wait.
template <class T>
[[nodiscard]] Scalar<Real<T>> matrix_norm(const Matrix<T>& a, Norm norm) {
  auto result = Scalar<Real<T>>::uninitialized(a.queue());
  blas::lange(a.queue(), norm, a, result);
  return result;
}

}  // namespace gabbro
