// Several right-hand sides at once. CG or BiCGSTAB runs on a panel of columns in lock step, so that a product reads the
// matrix once for all of them; each column has its own scalars, and stops by itself. It only yields iterates: Rounds
// must then verify and finish each column, with its iterate for a guess.
#pragma once

#include <functional>
#include <gabbro/report.hpp>
#include <vector>

#include "sparse/matrix.hpp"

namespace gabbro::impl {

template <class T>
struct LockstepTask {
  Method method = Method::cg;            // Or bicgstab.
  MatrixView<const T> b;                 // On the device, with any strides and any number of columns.
  MatrixView<T> x;                       // Likewise, and apart from b.
  Pointer<const T> inverse_diagonal{};   // Jacobi, which is fused.
  const Operator<T>* precond = nullptr;  // Or any other, which is applied column by column.
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;  // For each column.
  Index check_interval = 0;  // 0 for the default.

  // Given a panel's iteration, which starts again with each panel, and the worst relative residual in it.
  std::function<bool(Index, double)> cancels{};
};

struct LockstepResult {
  // For each column: the relative residual at the start, and its estimate after each iteration. Never empty.
  std::vector<std::vector<double>> histories;
  bool cancelled = false;

  [[nodiscard]] Index iterations(Index column) const { return std::ssize(histories[column]) - 1; }
};

// Every column of x is set, even after a cancellation. It is finite, and zero where nothing was gained.
template <class T>
LockstepResult run_in_lockstep(Queue& queue, const SparseMatrix<T>& a, const LockstepTask<T>& task);

// How many panels the columns are dealt into.
Index lockstep_panels(const Queue& queue, Index order, Index columns);

struct LockstepSizes {
  Method method = Method::cg;
  Index order = 0;
  Index nnz = 0;
  Index columns = 0;
  Index scalar_bytes = 0;
  bool by_operator = false;                      // Whether there is a preconditioner other than Jacobi.
  gabbro_storage storage = GABBRO_STORAGE_AUTO;  // Of the matrix's plan.
};

// Whether lock step should beat solving the columns in turn. False for any method but CG and BiCGSTAB.
bool lockstep_pays(const Queue& queue, const LockstepSizes& sizes);

}  // namespace gabbro::impl
