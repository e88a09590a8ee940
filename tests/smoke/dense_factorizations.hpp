// Launches the kernels of the dense and band factorizations, with several groups where they can have them.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/dense_band.hpp>
#include <gabbro/dense_cholesky.hpp>
#include <gabbro/dense_ldlt.hpp>
#include <gabbro/dense_lu.hpp>
#include <gabbro/gabbro.hpp>
#include <vector>

#include "smoke/recorder.hpp"

namespace gabbro::test {

template <class T>
class FactorizationSmoke {
 public:
  explicit FactorizationSmoke(const Queue& queue) : queue_(queue), n_(2 * threads_in_group(queue) + 3) {}

  void run() {
    Matrix<T> tall(queue_, n_, 2, T(1));
    dense::getrf(queue_, tall, pivots_, info_);
    EXPECT_EQ(info_, 2);

    Matrix<T> ones(queue_, 3, 3, T(1));
    dense::potrf(queue_, Triangle::lower, ones, info_);
    EXPECT_EQ(info_, 2);

    ldlt();
    band(1, 1);
    band(1, n_ - 1);
  }

 private:
  // A pair of rows from the two ends, and the identity between them.
  [[nodiscard]] Matrix<T> exchange(Index partner) const {
    std::vector<T> a(n_ * n_);
    for (Index k = 1; k < n_; ++k) a[k * (n_ + 1)] = T(k == partner ? 0 : 1);
    a[partner] = a[partner * n_] = T(1);
    return {queue_, MatrixView<const T>(Pointer<const T>(a.data()), n_, n_)};
  }

  static void expect_ones(const Matrix<T>& x) {
    for (const T value : x.to_host()) EXPECT_EQ(value, T(1));
  }

  void ldlt() {
    Matrix<T> a = exchange(n_ - 1);
    Matrix<T> b(queue_, n_, 1, T(1));
    Vector<T> e(queue_, n_);
    dense::hetrf(queue_, Triangle::lower, a, e, pivots_, info_);
    dense::hetrs(queue_, Triangle::lower, Op::none, a, e, pivots_, b);
    expect_ones(b);
    T sign{};
    Real<T> logarithm{};
    dense::hetrf_log_determinant(queue_, Triangle::lower, a, e, sign, logarithm);
    EXPECT_EQ(sign, T(-1));
    std::vector<Index> counts(3);
    dense::hetrf_inertia(queue_, Triangle::lower, a, e, counts);
    EXPECT_EQ(counts[1], 1);
  }

  void band(Index lower, Index upper) {
    auto storage = Matrix<T>::uninitialized(queue_, 2 * lower + upper + 1, n_);
    const BandMatrixView a(storage, lower, upper);
    Matrix<T> b(queue_, n_, upper == 1 ? 17 : 1, T(1));
    dense::pack_band(queue_, exchange(1), a);
    dense::gbtrf(queue_, a, pivots_, info_);
    dense::gbtrs(queue_, Op::none, a, pivots_, b);
    expect_ones(b);
  }

  Queue queue_;
  Index n_;  // Just beyond what one group takes.
  Vector<std::int32_t> pivots_{queue_, n_};
  std::int32_t info_ = 0;
};

}  // namespace gabbro::test
