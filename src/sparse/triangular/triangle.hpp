// One triangle of a square sparse matrix, with the plans for solving with it.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "core/operator.hpp"
#include "sparse/narrow.hpp"
#include "sparse/triangular/plan.hpp"

namespace gabbro::impl {

// Several queues may solve with it at once, but not during a refresh.
template <class T>
class SparseTriangle {
 public:
  // A plan with its copy of the values.
  struct Planned {
    SubstitutionPlan plan;
    Array<T> values;
    Array<T> inverses;  // Of the diagonal, at each place. Empty for a unit diagonal.

    [[nodiscard]] Index bytes() const { return plan.bytes() + values.bytes() + inverses.bytes(); }
  };

  // It borrows a's arrays. With 0 sweeps it solves exactly.
  SparseTriangle(const Queue& queue, const NarrowCsr<T>& a, Triangle triangle, Diagonal diagonal, Index sweeps);
  SparseTriangle(const SparseTriangle&) = delete;
  SparseTriangle& operator=(const SparseTriangle&) = delete;
  ~SparseTriangle();

  // Plans for op as a part of a set-up, from a's pattern. A refresh must follow.
  const SubstitutionPlan& plan(Queue& queue, SquarePattern& pattern, Op op);

  // Takes a's present values into each plan. It neither allocates nor waits.
  void refresh(Queue& queue) const;

  // If there is no plan for op yet, it makes one from a's present values, and waits.
  [[nodiscard]] const Planned& planned(Queue& queue, Op op) const;

  // The first row of a whose diagonal entry cannot be divided by, or -1. It waits.
  [[nodiscard]] Index zero_diagonal(Queue& queue) const;

  // Empty for a unit diagonal.
  [[nodiscard]] Array<T> diagonal_entries(Queue& queue) const;

  // x is b, or apart from it.
  void solve(Queue& queue, Op op, Pointer<const T> b, Pointer<T> x, StopFlag stop) const;

 private:
  [[nodiscard]] Planned make_plan(Queue& queue, SquarePattern& pattern, Op op) const;
  void fill(Queue& queue, const Planned& planned) const;

  Array<i32> offsets_;
  Array<i32> columns_;
  Pointer<const T> values_;
  Triangle triangle_;
  Diagonal diagonal_;
  Index sweeps_;
  std::shared_ptr<Stream> home_;
  mutable bool planned_elsewhere_ = false;
  mutable std::mutex planning_;
  mutable std::array<std::optional<Planned>, 2> plans_;  // As it is, and transposed.
};

// gathered[k] = values[sources[k]], or zero where the source is -1.
template <class T>
void gather_entries(Queue& queue, const Array<i32>& sources, Pointer<const T> values, Pointer<T> gathered);

// The first row whose entry at these positions is absent or has no finite inverse, or -1. It waits.
template <class T>
Index first_zero_diagonal(Queue& queue, const Array<i32>& diagonal, Pointer<const T> values);

}  // namespace gabbro::impl
