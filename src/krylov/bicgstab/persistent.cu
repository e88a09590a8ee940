// BiCGSTAB in one kernel, with the textbook's recurrences. bicgstab.cl is its twin.
//
// Before each reduction that a product follows, a row publishes the two vectors of which that product's input is a
// combination. So the three reductions are the only barriers. Bound by their latency.
#include "krylov/persistent/grid.cuh"
#include "krylov/persistent/on_chip.cuh"
#include "runtime/kernel/cuda_prelude.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
struct Steps {
  GABBRO_KERNEL_TYPES(T, i32);
#include "krylov/bicgstab/steps.cl"
#include "krylov/progress.cl"
};

template <class T>
struct BicgstabRow {
  RowShare share;
  T inverse_diagonal;
  T shadow, r, d;
  T p;  // Between iterations it holds p - omega v.
  T v, t;
};

template <class T>
struct BicgstabWork {
  Pack<T, 2>* for_v;
  Pack<T, 2>* for_t;
  Pack<T, 2>* paused;

  __device__ __forceinline__ explicit BicgstabWork(const PersistentArguments<T>& a)
      : for_v(reinterpret_cast<Pack<T, 2>*>(a.work)), for_t(for_v + a.work_stride), paused(for_t + a.work_stride) {}
};

template <class T>
__device__ __forceinline__ BicgstabRow<T> load_row(const PersistentArguments<T>& a, const RowShare& share) {
  BicgstabRow<T> row{share, make<T>(1), {}, {}, {}, {}, {}, {}};
  if (!share.exists) return row;
  if (a.inverse_diagonal != nullptr) row.inverse_diagonal = a.inverse_diagonal[share.row];
  row.shadow = a.scale * a.residual[share.row];
  row.r = row.shadow;
  if (a.resuming) {
    const Pack<T, 2> paused = BicgstabWork<T>(a).paused[share.row];
    row.r = paused.at[0];
    row.p = paused.at[1];
    row.d = a.correction[share.row];
  }
  return row;
}

template <class T>
__device__ __forceinline__ void publish(Pack<T, 2>* to, const BicgstabRow<T>& row, T other) {
  to[row.share.row] = {{mul(row.inverse_diagonal, row.r), mul(row.inverse_diagonal, other)}};
}

// A row of A (first + factor second), from the pairs that were published.
template <int Depth, class T>
__device__ __forceinline__ T times_combination(const OnChipMatrix<T>& matrix, const RowShare& share,
                                               const Pack<T, 2>* pairs, T factor) {
  return matrix.template times<Depth>(
      share, [&](i32 column) { return pairs[column]; },
      [&](const Pack<T, 2>& pair) { return mul_add(factor, pair.at[1], pair.at[0]); });
}

template <int Rows, class T>
__device__ __forceinline__ void run_bicgstab(const PersistentArguments<T>& a) {
  using State = typename Steps<T>::State;
  static_assert(sizeof(State) <= persistent_state_bytes);
  constexpr int depth = fetch_depth<T, Rows>;
  const OnChipMatrix<T> matrix(a);
  const BicgstabWork<T> work(a);
  WholeGrid grid(a.barrier);
  State state = a.resuming ? *static_cast<State*>(a.state) : Steps<T>::initial_state(0);
  RoundProgress& progress = state.progress;

  BicgstabRow<T> rows[Rows];
  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    rows[k] = load_row(a, matrix.share(k));
    matrix.load(rows[k].share);
  }

  for (;; ++progress.iterations) {
    T of_r[2] = {};
    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      const BicgstabRow<T>& row = rows[k];
      if (!row.share.leads) continue;
      publish(work.for_v, row, row.p);
      of_r[0] += make<T>(abs_squared(row.r));
      of_r[1] += conj_mul(row.shadow, row.r);
    }
    grid.sum(of_r, a.partials);
    if (first_in_grid()) Steps<T>::log_residual(a.log, progress.iterations, real_part(of_r[0]));
    progress.stop = Steps<T>::stop_for(real_part(of_r[0]), a.target_squared);
    if (progress.stop != ROUND_RUNNING || progress.iterations == a.pause_at) break;
    state = Steps<T>::with_beta(state, of_r[1], real_part(of_r[0]));
    if (progress.stop != ROUND_RUNNING) break;

    T of_v[1] = {};
    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      BicgstabRow<T>& row = rows[k];
      row.p = mul_add(state.beta, row.p, row.r);
      row.v = times_combination<depth>(matrix, row.share, work.for_v, state.beta);
      if (!row.share.leads) continue;
      publish(work.for_t, row, row.v);
      of_v[0] += conj_mul(row.shadow, row.v);
    }
    grid.sum(of_v, a.partials);
    state = Steps<T>::with_alpha(state, of_v[0]);
    if (progress.stop != ROUND_RUNNING) break;

    T of_t[2] = {};
    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      BicgstabRow<T>& row = rows[k];
      row.r = mul_add(-state.alpha, row.v, row.r);
      row.t = times_combination<depth>(matrix, row.share, work.for_t, -state.alpha);
      if (!row.share.leads) continue;
      of_t[0] += conj_mul(row.r, row.t);
      of_t[1] += make<T>(abs_squared(row.t));
    }
    grid.sum(of_t, a.partials);
    state = Steps<T>::with_omega(state, of_t[0], real_part(of_t[1]));
    if (progress.stop != ROUND_RUNNING) break;

    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      BicgstabRow<T>& row = rows[k];
      row.d += mul(row.inverse_diagonal, mul_add(state.alpha, row.p, mul(state.omega, row.r)));
      row.r = mul_add(-state.omega, row.t, row.r);
      row.p = mul_add(-state.omega, row.v, row.p);
    }
  }

  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    const BicgstabRow<T>& row = rows[k];
    if (!row.share.leads) continue;
    work.paused[row.share.row] = {{row.r, row.p}};
    a.correction[row.share.row] = row.d;
  }
  if (first_in_grid()) {
    *static_cast<State*>(a.state) = state;
    *a.progress = progress;
  }
  grid.leave();
}

}  // namespace

GABBRO_TUNED_KERNEL(persistent_bicgstab, one_row, PersistentArguments, 512, 1, run_bicgstab<1>(arguments))
GABBRO_TUNED_KERNEL(persistent_bicgstab, two_rows, PersistentArguments, 1024, 1, run_bicgstab<2>(arguments))

}  // namespace gabbro::impl::cuda
