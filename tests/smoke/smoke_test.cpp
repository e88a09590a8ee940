// Launches every portable kernel with several groups, on as little data as will do. A new kernel needs a call here.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iostream>
#include <set>

#include "smoke/across.hpp"
#include "smoke/batched_band.hpp"
#include "smoke/batched_dense.hpp"
#include "smoke/batched_eigen.hpp"
#include "smoke/batched_qr.hpp"
#include "smoke/batched_sparse.hpp"
#include "smoke/dense_factorizations.hpp"
#include "smoke/dense_qr.hpp"
#include "smoke/dense_solve.hpp"
#include "smoke/divide.hpp"
#include "smoke/expression.hpp"
#include "smoke/half.hpp"
#include "smoke/krylov.hpp"
#include "smoke/matrix_blas.hpp"
#include "smoke/multigrid.hpp"
#include "smoke/nonsymmetric.hpp"
#include "smoke/ordering.hpp"
#include "smoke/recorder.hpp"
#include "smoke/simple_preconditioners.hpp"
#include "smoke/sparse_toolbox.hpp"
#include "smoke/sparse_triangular.hpp"
#include "smoke/tridiagonalize.hpp"

namespace gabbro::test {
namespace {

// Those that never have more than one group, mostly because they finish the work of other kernels' groups.
const std::set<std::string> of_one_group{
    "estimate::first_probe",    "estimate::measure_probe",     "estimate::steepest_probe",
    "iamax::finish_iamax",      "sums::finish_asum",           "sums::finish_dot",
    "sums::finish_nrm2",        "norms::finish_squares",       "gmres::take_step",
    "gmres::find_weights",      "cholesky_leaf::factor_block", "determinant::finish_determinant",
    "determinant::count_signs", "band_blocks::record_pivots",  "narrow_band::eliminate_in_window",
    "cg::test_residual",        "recurrence::take_step",       "dense_schur::reflect_column"};

template <class T>
class Smoke {
 public:
  Smoke(Queue queue, bool wide_indices) : queue_(std::move(queue)), wide_indices_(wide_indices) {}

  void run() {
    vectors();
    copies();
    for (const Storage storage : {Storage::sliced, Storage::sliced_deltas, Storage::sliced_diagonals}) {
      multiplies(chain(storage));
    }
    solvers();
    long_rows();
    many_entries();
    smoke_sparse_toolbox(chain(Storage::csr));
    smoke_lockstep(chain(Storage::csr));
    smoke_matrix_blas<T>(queue_);
    smoke_batched_dense<T>(queue_);
    smoke_krylov<T>(queue_);
    smoke_batched_qr<T>(queue_);
    smoke_batched_eigen<T>(queue_);
    FactorizationSmoke<T>(queue_).run();
    smoke_nonsymmetric<T>(queue_);
    smoke_dense_qr<T>(queue_);
    smoke_dense_solve<T>(queue_);
    smoke_tridiagonalize<T>(queue_);
    smoke_divide<T>(queue_);
    smoke_batched_band<T>(queue_);
    smoke_equilibrate<T>(queue_);
    smoke_expression<T>(queue_);
    smoke_sparse_triangular<T>(queue_);
    smoke_simple_preconditioners(chain(Storage::csr));
    smoke_multigrid<T>(queue_);
    smoke_batched_sparse<T>(queue_, shared_bytes(queue_));
  }

 private:
  // No multiple of a group's size, so that the last group is ragged.
  static constexpr int n = 1101;

  [[nodiscard]] Vector<T> filled(Index size, int value) const { return {queue_, size, of(value)}; }
  static T of(int value) { return T(static_cast<Real<T>>(value)); }

  static void expect_all(const std::vector<T>& values, int expected) {
    EXPECT_TRUE(std::ranges::all_of(values, [&](T value) { return std::abs(value - of(expected)) < 1e-3; }));
  }

  void vectors() {
    Vector<T> x = filled(n, 1);
    Vector<T> y = filled(n, 2);
    blas::axpby(queue_, of(1), x, of(2), y);
    blas::swap(queue_, x, y);
    blas::rot(queue_, x, y, 0, of(1));
    expect_all(y.to_host(), -5);
    EXPECT_EQ(dot(x, y).value(), of(-5 * n));
    EXPECT_NEAR(norm2(x).value(), std::sqrt(n), 1e-3);
    auto sum = Scalar<Real<T>>::uninitialized(queue_);
    blas::asum(queue_, y, sum);
    EXPECT_EQ(sum.value(), 5 * n);
    Index largest = -1;
    blas::iamax(queue_, y, largest);
    EXPECT_EQ(largest, 0);
  }

  void copies() { expect_all(Matrix<T>(queue_, 45, 70, of(3)).to_host(Layout::row_major), 3); }

  // Tridiagonal and positive definite, with rows that sum to 4. The entries are out of order, and have duplicates.
  [[nodiscard]] SparseMatrix<T> chain(Storage storage) const {
    std::vector<Index> rows;
    std::vector<Index> columns;
    std::vector<T> values;
    for (Index i = n - 1; i >= 0; --i) {
      rows.push_back(i);
      columns.push_back(i);
      values.push_back(of(4));
      if (i == 0) break;
      rows.insert(rows.end(), {i, i, i - 1, i - 1});
      columns.insert(columns.end(), {i, i - 1, i, i - 1});
      values.insert(values.end(), {of(1), of(-1), of(-1), of(1)});
    }
    return SparseMatrix<T>::from_triplets(queue_, n, n, rows, columns, values,
                                          {.wide_indices = wide_indices_, .storage = storage});
  }

  void multiplies(const SparseMatrix<T>& a, Op op = Op::none) {
    Vector<T> y = filled(n, 0);
    multiply(a, filled(n, 1), y, op);
    expect_all(y.to_host(), 4);
  }

  void solvers() {
    const SparseMatrix<T> a = chain(Storage::csr);
    multiplies(a, Op::adjoint);
    std::vector<T> b(n, of(4));
    b[n / 2] = of(5);
    const Vector<T> guess = filled(n, 1);
    for (const Method method : {Method::automatic, Method::bicgstab, Method::gmres}) {
      EXPECT_TRUE(solve(a, b, {.method = method, .tolerance = 1e-3}, {.guess = guess.view()}).converged());
    }
    const Operator<T> matrix_free(queue_, n, n,
                                  [&](const Queue&, VectorView<const T> x, VectorView<T> y) { multiply(a, x, y); });
    EXPECT_TRUE(solve(matrix_free, b, {.method = Method::cg, .tolerance = 1e-3}).converged());
  }

  // Two full rows, each longer than a tile, with their columns in falling order.
  void long_rows() {
    constexpr int width = 2500;
    const std::vector<int> offsets{0, width, 2 * width};
    std::vector<int> columns;
    for (int k = 2 * width - 1; k >= 0; --k) columns.push_back(k % width);
    const auto a = SparseMatrix<T>::from_csr(queue_, 2, width, offsets, columns, std::vector<T>(columns.size(), of(1)),
                                             {.wide_indices = wide_indices_, .storage = Storage::csr});
    expect_all(residual(a, filled(width, 1), filled(2, 7)).to_host(), 7 - width);
    Vector<T> y = filled(2, 0);
    multiply(a, filled(width, 1), y);
    expect_all(y.to_host(), width);
  }

  // For the kernels that give each thread a whole tile, or a long run of entries.
  void many_entries() {
    constexpr int order = 95;
    std::vector<int> offsets{0};
    std::vector<int> columns;
    for (int k = 0; k < order * order; ++k) {
      columns.push_back(k % order);
      if (columns.back() == order - 1) offsets.push_back(k + 1);
    }
    const auto a =
        SparseMatrix<T>::from_csr(queue_, order, order, offsets, columns, std::vector<T>(columns.size(), of(1)),
                                  {.wide_indices = wide_indices_, .storage = Storage::csr});
    EXPECT_EQ(solve(a, filled(order, 0)).method, Method::cg);
    Vector<T> y = filled(order, 0);
    multiply(a, filled(order, 1), y);
    expect_all(y.to_host(), order);
  }

  Queue queue_;
  bool wide_indices_;
};

TEST(Smoke, LaunchesEveryPortableKernelWithSeveralGroups) {
  const Launches declared = portable_kernels();
  Launches launches = declared;
  const Queue queue = recording_queue(launches);
  std::cout << declared.size() << " kernels on " << queue.device().name << '\n';

  // The narrowest and the widest types.
  Smoke<float>(queue, false).run();
  if (queue.device().fp64) Smoke<std::complex<double>>(queue, true).run();
  smoke_half(queue);
  smoke_across_ranks<float>({queue, recording_queue(launches)});

  for (const auto& [kernel, groups] : launches) {
    EXPECT_TRUE(declared.contains(kernel)) << kernel << " ran, but was not found in the sources";
    if (of_one_group.contains(kernel)) {
      EXPECT_EQ(groups, 1) << kernel;
    } else {
      EXPECT_GT(groups, 1) << kernel;
    }
  }
}

}  // namespace
}  // namespace gabbro::test
