// Copies between Eigen's dense types and ours. Optional: it needs Eigen 3.3 or later on the include path.
#pragma once

#include <Eigen/Core>
#include <gabbro/matrix.hpp>
#include <gabbro/vector.hpp>
#include <type_traits>

namespace gabbro {

// The memory of a Matrix, an Array, a Map or a block of one, on the host and without a copy: a VectorView if its type
// is a vector's, else a MatrixView.
template <class Dense>
  requires((int{std::remove_cvref_t<Dense>::Flags} & Eigen::DirectAccessBit) != 0)
[[nodiscard]] auto view_of_eigen(Dense&& dense) {
  using T = std::remove_pointer_t<decltype(dense.data())>;
  const Pointer<T> data(dense.data());
  if constexpr (std::remove_cvref_t<Dense>::IsVectorAtCompileTime != 0) {
    return VectorView<T>(data, dense.size(), dense.cols() == 1 ? dense.rowStride() : dense.colStride());
  } else {
    return MatrixView<T>(data, dense.rows(), dense.cols(), dense.rowStride(), dense.colStride());
  }
}

// A Vector or a Matrix, likewise, with a copy of the elements. An expression of Eigen's is evaluated first.
template <class Derived>
[[nodiscard]] auto from_eigen(const Queue& queue, const Eigen::DenseBase<Derived>& dense) {
  using T = typename Derived::Scalar;
  using Owner = std::conditional_t<Derived::IsVectorAtCompileTime != 0, Vector<T>, Matrix<T>>;
  if constexpr ((int{Derived::Flags} & Eigen::DirectAccessBit) != 0) {
    return Owner(queue, view_of_eigen(dense.derived()));
  } else {
    return Owner(queue, view_of_eigen(dense.eval()));
  }
}

template <class T>
[[nodiscard]] Eigen::Matrix<T, Eigen::Dynamic, 1> to_eigen(const Vector<T>& x) {
  Eigen::Matrix<T, Eigen::Dynamic, 1> host(x.size());
  copy(x.queue(), x, view_of_eigen(host));
  return host;
}

template <class T>
[[nodiscard]] Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> to_eigen(const Matrix<T>& a) {
  Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> host(a.rows(), a.cols());
  copy(a.queue(), a, view_of_eigen(host));
  return host;
}

}  // namespace gabbro
