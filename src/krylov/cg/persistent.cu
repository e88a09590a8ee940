// CG in one kernel, with one reduction an iteration (Chronopoulos and Gear 1989). cg.cl is its twin.
//
// With D the diagonal, or the identity, it keeps u = D^-1 r, w = D^-1 A u and s = D^-1 A p. Each row publishes those
// three before the reduction. After it, a row can work out the new u of each of its neighbours for itself, so the
// reduction is the only barrier, and its latency is the bound. With two rows a thread, that traffic through L2 would
// cost more than a barrier: there the rows publish only the new u, and wait for each other.
#include "krylov/persistent/grid.cuh"
#include "krylov/persistent/on_chip.cuh"
#include "runtime/kernel/cuda_prelude.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
struct Steps {
  GABBRO_KERNEL_TYPES(T, i32);
#include "krylov/cg/steps.cl"
#include "krylov/progress.cl"
};

template <class R>
struct CgScalars {
  R inverse_rho;  // Of the iteration before; 0 before the first.
  R curvature;
  RoundProgress progress;
};

template <class T>
struct CgRow {
  RowShare share;
  RealOf<T> diagonal;
  RealOf<T> inverse_diagonal;
  T u, w, s, p, d;
};

// Two of these alternate, because a group may publish while another is still reading.
template <class T>
struct Published {
  Pack<T, 2>* w_and_s;
  T* u;

  __device__ __forceinline__ Published(const PersistentArguments<T>& a, i64 iteration)
      : w_and_s(reinterpret_cast<Pack<T, 2>*>(a.work + (iteration & 1) * 3 * a.work_stride)),
        u(reinterpret_cast<T*>(w_and_s + a.work_stride)) {}
};

template <class T>
struct Neighbour {
  Pack<T, 2> w_and_s;
  T u;
};

// A paused kernel leaves p in r, and the rest where it was published.
template <class T>
__device__ __forceinline__ CgRow<T> load_row(const PersistentArguments<T>& a, const RowShare& share, i64 iteration) {
  CgRow<T> row{share, 1, 1, {}, {}, {}, {}, {}};
  if (!share.exists) return row;
  if (a.inverse_diagonal != nullptr) {
    row.inverse_diagonal = real_part(a.inverse_diagonal[share.row]);
    row.diagonal = 1 / row.inverse_diagonal;
  }
  if (a.resuming) {
    const Published<T> published(a, iteration);
    row.u = published.u[share.row];
    row.w = published.w_and_s[share.row].at[0];
    row.s = published.w_and_s[share.row].at[1];
    row.p = a.r[share.row];
    row.d = a.correction[share.row];
  } else {
    row.u = row.inverse_diagonal * (a.scale * a.residual[share.row]);
  }
  return row;
}

template <class T>
__device__ __forceinline__ void publish(const Published<T>& to, const CgRow<T>& row) {
  to.w_and_s[row.share.row] = {{row.w, row.s}};
  to.u[row.share.row] = row.u;
}

// w = D^-1 A u, through a barrier. It uses the half of the published vectors that `iteration` has.
template <int Rows, class T>
__device__ __forceinline__ void exchange_and_multiply(const PersistentArguments<T>& a, WholeGrid& grid,
                                                      CgRow<T> (&rows)[Rows], i64 iteration) {
  T* const u = Published<T>(a, iteration).u;
  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    if (rows[k].share.leads) u[rows[k].share.row] = rows[k].u;
  }
  grid.wait_for_all();
  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    rows[k].w =
        rows[k].inverse_diagonal * OnChipMatrix<T>(a).template times<2 * fetch_depth<T, Rows>>(rows[k].share, u);
  }
}

template <int Rows, class T>
__device__ __forceinline__ void run_cg(const PersistentArguments<T>& a) {
  using R = RealOf<T>;
  constexpr int depth = fetch_depth<T, Rows>;
  constexpr bool one_barrier = Rows == 1;
  const OnChipMatrix<T> matrix(a);
  WholeGrid grid(a.barrier);
  auto* const saved = static_cast<CgScalars<R>*>(a.state);
  CgScalars<R> state = a.resuming ? *saved : CgScalars<R>{};
  RoundProgress& progress = state.progress;

  CgRow<T> rows[Rows];
  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    rows[k] = load_row(a, matrix.share(k), progress.iterations);
    matrix.load(rows[k].share);
  }
  if (!a.resuming) exchange_and_multiply(a, grid, rows, 1);

  for (;; ++progress.iterations) {
    const Published<T> published(a, progress.iterations);
    R sums[3] = {};
    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      const CgRow<T>& row = rows[k];
      if (!row.share.leads) continue;
      if constexpr (one_barrier) publish(published, row);
      const T r = row.diagonal * row.u;
      sums[0] += abs_squared(r);
      sums[1] += real_part(conj_mul(r, row.u));
      sums[2] += real_part(conj_mul(r, row.w));
    }
    grid.sum(sums, a.partials);
    const R rho = sums[1];
    const R beta = rho * state.inverse_rho;
    const R curvature = sums[2] - beta * beta * state.curvature;
    const R alpha = rho / curvature;

    if (first_in_grid()) Steps<T>::log_residual(a.log, progress.iterations, sums[0]);
    progress.stop = Steps<T>::stop_for(sums[0], a.target_squared);
    if (progress.stop != ROUND_RUNNING || progress.iterations == a.pause_at) break;
    progress.stop = Steps<T>::stop_for_sign(rho, state.inverse_rho);
    if (progress.stop == ROUND_RUNNING) progress.stop = Steps<T>::stop_for_sign(curvature, state.curvature);
    if (progress.stop != ROUND_RUNNING) break;

    const auto fetch = [&](i32 column) { return Neighbour<T>{published.w_and_s[column], published.u[column]}; };
    const auto new_u = [&](const Neighbour<T>& n) { return n.u - alpha * (n.w_and_s.at[0] + beta * n.w_and_s.at[1]); };
    GABBRO_UNROLL
    for (int k = 0; k < Rows; ++k) {
      CgRow<T>& row = rows[k];
      row.s = row.w + beta * row.s;
      row.p = row.u + beta * row.p;
      row.d += alpha * row.p;
      row.u -= alpha * row.s;
      if (one_barrier) row.w = row.inverse_diagonal * matrix.template times<depth>(row.share, fetch, new_u);
    }
    if constexpr (!one_barrier) exchange_and_multiply(a, grid, rows, progress.iterations + 1);
    state.inverse_rho = 1 / rho;
    state.curvature = curvature;
  }

  GABBRO_UNROLL
  for (int k = 0; k < Rows; ++k) {
    const CgRow<T>& row = rows[k];
    if (!row.share.leads) continue;
    publish(Published<T>(a, progress.iterations), row);
    a.r[row.share.row] = row.p;
    a.correction[row.share.row] = row.d;
  }
  if (first_in_grid()) {
    *saved = state;
    *a.progress = progress;
  }
  grid.leave();
}

}  // namespace

GABBRO_TUNED_KERNEL(persistent_cg, one_row, PersistentArguments, 512, 1, run_cg<1>(arguments))
GABBRO_TUNED_KERNEL(persistent_cg, two_rows, PersistentArguments, 1024, 1, run_cg<2>(arguments))

}  // namespace gabbro::impl::cuda
