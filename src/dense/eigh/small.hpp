// A small matrix on the CPU is decomposed as a batch of one. That single kernel takes less time than LAPACK does.
#pragma once

#include <gabbro/batched_eigen.h>
#include <gabbro/outcome.h>

#include "batched/eigen/eigen.hpp"

namespace gabbro::impl::dense {

template <class T>
bool is_small(const Queue& queue, MatrixView<T> a) {
  constexpr Index most_elements = has_imaginary<std::remove_const_t<T>> ? 28 * 28 : 40 * 40;
  const auto [shorter, longer] = std::minmax({a.rows(), a.cols()});
  return queue.tuned_for(Backend::cpu) && shorter > 0 && longer <= most_elements / shorter;
}

// A matrix without columns is left out.
template <class T>
BatchView<T> batch_of_one(MatrixView<T> a) {
  return a.cols() > 0 ? BatchView<T>(a, 1, 0) : BatchView<T>();
}

inline gabbro_outcome outcome_of_info(i32 info) {
  if (info == 0) return GABBRO_CONVERGED;
  return info == GABBRO_INFO_NOT_FINITE ? GABBRO_NOT_FINITE : GABBRO_NOT_CONVERGED;
}

template <class T>
gabbro_outcome small_eigh(Queue& queue, Triangle stored, MatrixView<const T> a, Pointer<RealOf<T>> values,
                          MatrixView<T> vectors) {
  i32 info = 0;
  batched::eigh<T>(queue, {1, Pointer(&info)}, stored, batch_of_one(a), {values, 1, a.rows(), 1},
                   batch_of_one(vectors));
  return outcome_of_info(info);
}

template <class T>
gabbro_outcome small_svd(Queue& queue, MatrixView<const T> a, Pointer<RealOf<T>> values, MatrixView<T> u,
                         MatrixView<T> v) {
  i32 info = 0;
  batched::svd<T>(queue, {1, Pointer(&info)}, batch_of_one(a), {values, 1, std::min(a.rows(), a.cols()), 1},
                  batch_of_one(u), batch_of_one(v));
  return outcome_of_info(info);
}

}  // namespace gabbro::impl::dense
