// What the kernels that solve with triangular factors share.
#pragma once

#include "batched/tuned/pivot.cuh"
#include "batched/tuned/problem.cuh"

namespace gabbro::impl::cuda {

template <class T>
struct System {
  Strided<const T> a;
  Strided<const i32> pivots;
  Strided<T> b;
  T alpha;
  int n;  // 0 after a fault.
  int columns;
  int fault = 0;

  __device__ __forceinline__ System(const SolveArguments<T>& x, i64 problem)
      : alpha(x.alpha_on_device != nullptr ? *x.alpha_on_device : x.alpha) {
    const Operand<const T> of_a = operand(x.share, x.a, problem);
    const Operand<T> of_b = operand(x.share, x.b, problem);
    a = of_a.matrix;
    b = of_b.matrix;
    pivots = operand(x.share, x.pivots, problem).matrix;
    n = smaller(smaller(of_a.rows, of_a.cols), of_b.rows);
    columns = of_b.cols;
    if (x.share.regular) return;
    fault = first_fault(misfit(locate(x.a, problem), n, n), misfit(locate(x.b, problem), n, columns));
    if (has_pivots(x.sweeps)) fault = first_fault(fault, lacks_room(locate(x.pivots, problem), n));
    if (fault != 0) n = 0;
  }

  static __device__ __forceinline__ bool has_pivots(const Sweeps& sweeps) {
    return sweeps.pivots_first || sweeps.pivots_last;
  }

  // 1 where it is not stored, or beyond the matrix.
  [[nodiscard]] __device__ __forceinline__ T diagonal(const Sweeps& sweeps, int i) const {
    const bool stored = (sweeps.forward && !sweeps.forward_unit) || (sweeps.backward && !sweeps.backward_unit);
    const T value = stored && i < n ? a(i, i) : make<T>(1);
    return sweeps.cholesky ? make<T>(real_part(value)) : value;
  }

  // From 0.
  [[nodiscard]] __device__ __forceinline__ int pivot(const Sweeps& sweeps, int i) const {
    return has_pivots(sweeps) && i < n ? larger(pivots(i, 0), 0) - 1 : i;
  }

  // The worst of the rows' flaws is the largest: a bad pivot, and then the first bad diagonal element. None is 0.
  [[nodiscard]] __device__ __forceinline__ u32 flaw(const Sweeps& sweeps, int i, T diagonal, int pivot) const {
    if (i >= n || !sweeps.forward || !sweeps.backward) return 0;
    if (pivot < i || pivot >= n) return ~0U;
    const bool usable = sweeps.cholesky ? real_part(diagonal) > 0 : !is_zero(diagonal);
    return usable ? 0 : ~static_cast<u32>(i + 1);
  }

  [[nodiscard]] __device__ __forceinline__ int info(u32 worst_flaw) const {
    if (worst_flaw == 0) return fault;
    return worst_flaw == ~0U ? BAD_PIVOT : static_cast<int>(~worst_flaw);
  }

  // A conjugated system is solved as the plain one, between two conjugations of B.
  [[nodiscard]] __device__ __forceinline__ T prepared(const Sweeps& sweeps, T value) const {
    const bool scaled = !is_zero(alpha - make<T>(1));
    return conjugate_if(sweeps.conjugated, scaled ? mul(alpha, value) : value);
  }
  [[nodiscard]] __device__ __forceinline__ T finished(const Sweeps& sweeps, T value) const {
    return is_zero(alpha) ? T{} : conjugate_if(sweeps.conjugated, value);
  }
};

}  // namespace gabbro::impl::cuda
