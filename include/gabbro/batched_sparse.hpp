// CG and BiCGSTAB for many sparse systems with one pattern. batched_sparse.h describes each option and result.
#pragma once

#include <gabbro/batched_sparse.h>

#include <cstdint>
#include <gabbro/batch_view.hpp>
#include <gabbro/handle.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/report.hpp>
#include <gabbro/vector.hpp>
#include <type_traits>

namespace gabbro::batched {

struct SparseSolverOptions {
  Method method = Method::automatic;
  Precond precond = Precond::automatic;
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  int index_base = 0;
};

template <class T>
struct SparseSolveOptions {
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  HeldView<Real<T>> tolerances{};
  HeldView<Real<T>> absolute_tolerances{};
  HeldView<std::int32_t> active{};
  bool x_is_guess = false;
};

// A value for each system, on the device. All but the outcomes may be left out.
template <class T>
struct SparseResults {
  VectorView<std::int32_t> outcomes{};  // Each is an Outcome, unless it is negative.
  VectorView<std::int32_t> iterations{};
  VectorView<Real<T>> residuals{};
  VectorView<std::int32_t> rows{};
};

// Analyses a CSR pattern once, and solves batches on its queue. Copies share the analysis.
template <class T>
class SparseSolver {
 public:
  template <ReadableVector Offsets, ReadableVector Cols>
  SparseSolver(const Queue& queue, Index order, const Offsets& row_offsets, const Cols& col_indices,
               const SparseSolverOptions& options = {}) {
    static_assert(std::is_signed_v<detail::ValueOf<Offsets>> && std::is_signed_v<detail::ValueOf<Cols>>,
                  "indices are signed, of 32 or 64 bits: use int or gabbro::Index, not size_t");
    auto c_options = detail::sized<gabbro_batched_sparse_solver_options>();
    c_options.method = static_cast<gabbro_method>(options.method);
    c_options.precond = static_cast<gabbro_precond>(options.precond);
    c_options.tolerance = options.tolerance;
    c_options.absolute_tolerance = options.absolute_tolerance;
    c_options.max_iterations = options.max_iterations;
    c_options.index_base = options.index_base;
    detail::check(gabbro_batched_sparse_solver_create(
        queue.handle(), type_tag<T>, order, VectorView<const detail::ValueOf<Offsets>>(row_offsets).c_view(),
        VectorView<const detail::ValueOf<Cols>>(col_indices).c_view(), &c_options, handle_.out()));
  }

  // A long vector is dealt out to as many systems as there are outcomes.
  void solve(const Vectors<const T>& values, const Vectors<const T>& b, const Vectors<T>& x,
             const SparseResults<T>& results, const SparseSolveOptions<T>& options = {}) const {
    auto c_results = detail::sized<gabbro_batched_sparse_results>();
    c_results.outcomes = results.outcomes.c_view();
    c_results.iterations = results.iterations.c_view();
    c_results.residuals = results.residuals.c_view();
    c_results.rows = results.rows.c_view();
    auto c_options = detail::sized<gabbro_batched_sparse_solve_options>();
    c_options.tolerance = options.tolerance;
    c_options.absolute_tolerance = options.absolute_tolerance;
    c_options.max_iterations = options.max_iterations;
    c_options.tolerances = options.tolerances.c_view();
    c_options.absolute_tolerances = options.absolute_tolerances.c_view();
    c_options.active = options.active.c_view();
    c_options.x_is_guess = options.x_is_guess ? 1 : 0;
    const Index count = results.outcomes.size();
    if (count == 0 && x.for_problems(1).rows() > 0) {
      throw Error(Status::invalid_argument,
                  "batched::SparseSolver::solve: results.outcomes is missing; give an int32 for each system");
    }
    detail::check(gabbro_batched_sparse_solver_solve(handle_.get(), &values.for_problems(count).c_view(),
                                                     &b.for_problems(count).c_view(), &x.for_problems(count).c_view(),
                                                     &c_results, &c_options));
  }

 private:
  detail::Handle<gabbro_batched_sparse_solver, gabbro_batched_sparse_solver_retain,
                 gabbro_batched_sparse_solver_release>
      handle_;
};

}  // namespace gabbro::batched
