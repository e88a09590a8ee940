// CG and BiCGSTAB for many sparse systems with one pattern.
#pragma once

#include <gabbro/report.hpp>

#include "batched/batch.hpp"
#include "krylov/batched/plan.h"
#include "sparse/assemble_input.hpp"

namespace gabbro::impl::batched {

// Problems::info takes the outcomes. The other arrays may be null.
template <class T>
struct SparseTask {
  BatchView<const T> values;
  BatchView<const T> b;
  BatchView<T> x;
  bool x_is_guess = false;
  Index max_iterations = 0;
  double tolerance = 0;
  double absolute_tolerance = 0;
  Pointer<const RealOf<T>> tolerances;
  Pointer<const RealOf<T>> absolute_tolerances;
  Pointer<i32> iterations;
  Pointer<RealOf<T>> residuals;
  Pointer<i32> rows;
};

// The analysis of a pattern, on the device. A solve changes nothing in it.
class SparseSolver {
 public:
  SparseSolver(Queue& queue, const GivenIndices& given, Method method, Precond precond, Index scalar_bytes);

  [[nodiscard]] Index order() const { return plan_.order; }
  [[nodiscard]] Index values_per_system() const { return plan_.given; }

  template <class T>
  void solve(Queue& queue, const Problems& problems, const SparseTask<T>& task) const;

 private:
  enum class Shared : unsigned char { all, vectors, none };

  // Of one launch.
  struct Shape {
    Index groups;
    Index turns;
    Index systems;
  };

  void place(const Queue& queue);
  [[nodiscard]] Shape shape_for(Queue& queue, const KernelId& kernel, Index count) const;

  template <class Kernel, class T>
  void solve_with(Queue& queue, const Problems& problems, const SparseTask<T>& task) const;

  Index scalar_bytes_;
  KrylovPlan plan_{};
  Shared shared_ = Shared::all;
  Index shared_bytes_ = 0;
  Array<RowSlots> rows_;
  Array<i32> columns_;
  Array<i32> starts_;
  Array<i32> sources_;
  Array<i32> slot_of_entry_;
  Array<i32> level_starts_;
  Array<EliminationStep> steps_;
  Array<EliminationTerm> terms_;
};

}  // namespace gabbro::impl::batched
