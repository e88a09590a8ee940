// Solves with a triangle of a sparse matrix. sparse_triangular.h describes each call.
#pragma once

#include <gabbro/sparse_triangular.h>

#include <gabbro/modes.hpp>
#include <gabbro/report.hpp>
#include <gabbro/sparse.hpp>

namespace gabbro {

struct TriangularOptions {
  Diagonal diagonal = Diagonal::stored;
  Index sweeps = 0;
};

struct TriangularInfo {
  Outcome outcome;
  Index row;
  Index nnz;
  Index levels;
  Index bytes;

  [[nodiscard]] bool ok() const { return outcome == Outcome::converged; }
};

// A shared handle, which keeps its matrix alive.
template <class T>
class TriangularSolver {
 public:
  using value_type = T;

  TriangularSolver(const SparseMatrix<T>& a, Triangle triangle, const TriangularOptions& options = {})
      : queue_(a.queue()) {
    auto c_options = detail::sized<gabbro_triangular_options>();
    c_options.diagonal = static_cast<gabbro_diagonal>(options.diagonal);
    c_options.sweeps = options.sweeps;
    detail::check(gabbro_triangular_solver_create(queue_.handle(), a.handle(), static_cast<gabbro_triangle>(triangle),
                                                  &c_options, handle_.out()));
  }

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] gabbro_triangular_solver* handle() const { return handle_.get(); }

  // op(T) x = b
  void solve(VectorView<const T> b, VectorView<T> x, Op op = Op::none) const { solve(queue_, b, x, op); }
  void solve(const Queue& queue, VectorView<const T> b, VectorView<T> x, Op op = Op::none) const {
    detail::check(
        gabbro_triangular_solver_solve(queue.handle(), static_cast<gabbro_op>(op), handle(), b.c_view(), x.c_view()));
  }

  TriangularInfo info(Op op = Op::none) const {  // NOLINT(modernize-use-nodiscard): also called only to plan
    auto info = detail::sized<gabbro_triangular_info>();
    detail::check(gabbro_triangular_solver_describe(queue_.handle(), static_cast<gabbro_op>(op), handle(), &info));
    return {static_cast<Outcome>(info.outcome), info.row, info.nnz, info.levels, info.bytes};
  }

 private:
  Queue queue_;
  detail::Handle<gabbro_triangular_solver, gabbro_triangular_solver_retain, gabbro_triangular_solver_release> handle_;
};

}  // namespace gabbro
