// The sparse LU as a preconditioner, for refinement or GMRES to finish. Unlike the others, it waits when it is applied.
#pragma once

#include "precond/preconditioner.hpp"
#include "sparse/lu/sparse_lu.hpp"

namespace gabbro::impl {

template <class T>
class SparseInverse final : public Preconditioner<T> {
 public:
  // Only analyses, so that the caller can weigh lu().cost(). The matrix is square, and outlives the result.
  SparseInverse(Queue& queue, const AnyCsr<T>& a, LuTask task = LuTask::inverse)
      : Preconditioner<T>(queue, std::visit([](const auto& csr) { return csr.rows; }, a)), lu_(queue, a, task) {}

  [[nodiscard]] const SparseLu<T>& lu() const { return lu_; }

  const LuFindings& factor(Queue& queue, const Cancelled& cancelled) {
    this->conclude(0);
    const LuFindings& findings = lu_.factor(queue, cancelled);
    this->info_.nnz = findings.entries;
    this->conclude(findings.outcome);
    return findings;
  }

  void refresh(Queue& queue) override { factor(queue, {}); }

  void apply(Queue& queue, Pointer<const T> r, Pointer<T> z, StopFlag stop) const override {
    if (!stop || queue.read(stop) == 0) lu_.solve(queue, Op::none, r, z);
  }
  void apply_adjoint(Queue& queue, Pointer<const T> r, Pointer<T> z, StopFlag stop) const override {
    if (!stop || queue.read(stop) == 0) lu_.solve(queue, Op::adjoint, r, z);
  }

 private:
  SparseLu<T> lu_;
};

}  // namespace gabbro::impl
