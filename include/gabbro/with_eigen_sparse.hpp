// Copies between Eigen's sparse matrices and ours. Optional: it needs Eigen 3.3 or later on the include path.
#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <gabbro/sparse.hpp>
#include <limits>
#include <string>

namespace gabbro {

// From a matrix or an expression in either order, compressed or not. An update takes its values row by row.
template <class Derived>
[[nodiscard]] auto from_eigen(const Queue& queue, const Eigen::SparseMatrixBase<Derived>& sparse) {
  using T = typename Derived::Scalar;
  Eigen::SparseMatrix<T, Eigen::RowMajor, Index> csr = sparse.derived();
  csr.makeCompressed();
  return SparseMatrix<T>::from_csr(
      queue, csr.rows(), csr.cols(), VectorView(Pointer(csr.outerIndexPtr()), csr.rows() + 1),
      VectorView(Pointer(csr.innerIndexPtr()), csr.nonZeros()), VectorView(Pointer(csr.valuePtr()), csr.nonZeros()));
}

// Stored by rows. It converts to Eigen's default order on assignment.
template <class StorageIndex = int, class T>
[[nodiscard]] Eigen::SparseMatrix<T, Eigen::RowMajor, StorageIndex> to_eigen(const SparseMatrix<T>& a) {
  const Index largest = (std::max)({a.rows(), a.cols(), a.nnz()});
  // NOLINTNEXTLINE(readability-redundant-parentheses): windows.h may define max
  if (largest > (std::numeric_limits<StorageIndex>::max)()) {
    throw Error(Status::invalid_argument,
                "to_eigen: the index type cannot hold " + std::to_string(largest) + "; use to_eigen<gabbro::Index>");
  }
  const HostCsr<T> csr = a.to_host();
  Eigen::SparseMatrix<T, Eigen::RowMajor, StorageIndex> host(csr.rows, csr.cols);
  host.resizeNonZeros(a.nnz());
  const auto narrow = [](Index index) { return static_cast<StorageIndex>(index); };
  std::ranges::transform(csr.row_offsets, host.outerIndexPtr(), narrow);
  std::ranges::transform(csr.col_indices, host.innerIndexPtr(), narrow);
  std::ranges::copy(csr.values, host.valuePtr());
  return host;
}

}  // namespace gabbro
