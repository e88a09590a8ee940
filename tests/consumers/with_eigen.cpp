// The optional headers for Eigen's types, on the default device.
#include <gtest/gtest.h>

#include <gabbro/with_eigen_dense.hpp>
#include <gabbro/with_eigen_sparse.hpp>

namespace gabbro::test {
namespace {

using Floats = std::vector<float>;

TEST(WithEigen, DenseTypesGoBothWaysInAnyLayout) {
  const Queue queue;
  Eigen::Matrix<float, 2, 3, Eigen::RowMajor> a;
  a << 1, 2, 3, 4, 5, 6;
  const Eigen::MatrixXf back = to_eigen(from_eigen(queue, a));
  EXPECT_EQ(Floats(back.data(), back.data() + back.size()), (Floats{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(from_eigen(queue, a.rightCols(2).transpose()).to_host(), (Floats{2, 3, 5, 6}));
  EXPECT_EQ(from_eigen(queue, a.col(1)).to_host(), (Floats{2, 5}));
  EXPECT_EQ(from_eigen(queue, back.row(1)).to_host(), (Floats{4, 5, 6}));
  EXPECT_EQ(from_eigen(queue, a.diagonal()).to_host(), (Floats{1, 5}));
  EXPECT_EQ(to_eigen(from_eigen(queue, 2 * a.col(2)))(1), 12);

  copy(queue, Vector<float>(queue, {7, 8}), view_of_eigen(a.col(0)));
  EXPECT_EQ(Floats(a.data(), a.data() + a.size()), (Floats{7, 2, 3, 8, 5, 6}));
}

TEST(WithEigen, SparseMatricesGoBothWays) {
  using T = std::complex<float>;
  const Queue queue;
  Eigen::SparseMatrix<T> a(3, 200);
  a.insert(2, 0) = T(1, 2);
  a.insert(0, 199) = 3;
  const SparseMatrix<T> ours = from_eigen(queue, a);
  EXPECT_EQ(ours.to_host().col_indices, (std::vector<Index>{199, 0}));
  const auto back = to_eigen(ours);
  EXPECT_EQ(back.nonZeros(), 2);
  EXPECT_EQ(back.coeff(2, 0), T(1, 2));
  EXPECT_EQ(back.coeff(0, 199), T(3));
  EXPECT_EQ(to_eigen(from_eigen(queue, Eigen::SparseMatrix<T>(2, 0))).rows(), 2);
  EXPECT_THROW(static_cast<void>(to_eigen<signed char>(ours)), Error);
}

}  // namespace
}  // namespace gabbro::test
