// One cycle of GMRES in one kernel. gmres.cl is its twin.
//
// A group keeps its rows of the basis in shared memory, beside its own copy of the small problem. Bound by the latency
// of two barriers a step: one before the product, and one before the totals.
#include "krylov/persistent/grid.cuh"
#include "krylov/persistent/on_chip.cuh"
#include "runtime/kernel/cuda_prelude.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
struct Steps {
  GABBRO_KERNEL_TYPES(T, i32);
#include "krylov/progress.cl"

#include "krylov/gmres/projected.cl"
};

// This group's partial sums of <v, u> and <v, w>, a warp to each column v.
template <class T>
__device__ __forceinline__ void project(const T* basis, int rows, int j, int columns, T* partials) {
  const T* const u = basis + j * rows;
  const T* const w = basis + (columns - 1) * rows;
  for (int column = warp_id(); column < columns; column += GROUP_SIZE / warp_size) {
    T with_u{};
    T with_w{};
    for (int i = lane_id(); i < rows; i += warp_size) {
      with_u += conj_mul(basis[column * rows + i], u[i]);
      with_w += conj_mul(basis[column * rows + i], w[i]);
    }
    const Pack<T, 2> sums{{warp_sum(with_u), warp_sum(with_w)}};
    if (lane_id() == 0) reinterpret_cast<Pack<T, 2>*>(partials)[blockIdx.x * columns + column] = sums;
  }
}

template <class T>
__device__ __forceinline__ void run_cycle(const PersistentArguments<T>& a) {
  using S = Steps<T>;
  const OnChipMatrix<T> matrix(a);
  WholeGrid grid(a.barrier);
  const int rows = (GROUP_SIZE * a.layout.passes) >> a.layout.lane_bits;
  const int first_row = static_cast<int>(blockIdx.x) * rows;
  const int own_rows = smaller(rows, a.layout.rows - first_row);
  const int last_step = static_cast<int>(smaller<i64>(a.restart, a.pause_at));
  T* const strands = matrix.method_scalars();
  T* const basis = strands + GROUP_SIZE;
  const auto projected = S::projected_at(basis + (a.restart + 1) * rows, a.restart);
  const auto publish = [&](int i, T u) {
    a.work[first_row + i] = S::preconditioned(a.inverse_diagonal, first_row + i, u);
  };

  const RowShare first_share = matrix.share(0);
  for (int pass = 0; pass < a.layout.passes; ++pass) matrix.load(matrix.share(pass));
  for (int i = THREAD_ID; i < rows; i += GROUP_SIZE) {
    basis[i] = i < own_rows ? a.scale * a.residual[first_row + i] : T{};
    if (i < own_rows) publish(i, basis[i]);
    for (int column = 1; i >= own_rows && column <= a.restart; ++column) basis[column * rows + i] = T{};
  }

  typename S::Cycle cycle{};
  for (int j = 0; cycle.progress.stop == ROUND_RUNNING; ++j) {
    const bool last = j == last_step;
    grid.wait_for_all();
    for (int pass = 0; !last && pass < a.layout.passes; ++pass) {
      const RowShare share = pass == 0 ? first_share : matrix.share(pass);
      const T w = matrix.template times<8>(share, a.work);
      if (share.leads) basis[(j + 1) * rows + share.row - first_row] = w;
    }
    __syncthreads();
    const int columns = last ? j + 1 : j + 2;
    project(basis, rows, j, columns, a.partials);
    grid.wait_for_all();
    S::total_projections(a.partials, static_cast<i32>(gridDim.x), 2 * columns, strands, projected.totals);
    cycle = S::arnoldi_step({}, projected, cycle, j, last, a.target_squared);
    if (first_in_grid()) S::log_residual(a.log, cycle.progress.iterations, cycle.residual * cycle.residual);
    for (int i = THREAD_ID; cycle.progress.stop == ROUND_RUNNING && i < own_rows; i += GROUP_SIZE) {
      publish(i, S::orthogonalize_row(basis + i, rows, j, projected.totals, cycle));
    }
  }

  __syncthreads();
  const auto columns = static_cast<i32>(cycle.progress.iterations);
  S::solve_projected(projected, columns);
  for (int i = THREAD_ID; i < own_rows; i += GROUP_SIZE) {
    const T sum = S::combine_row(basis + i, rows, columns, projected.weights);
    a.correction[first_row + i] = S::preconditioned(a.inverse_diagonal, first_row + i, sum);
  }
  if (first_in_grid()) *a.progress = cycle.progress;
  grid.leave();
}

}  // namespace

GABBRO_TUNED_KERNEL(persistent_gmres, cycle, PersistentArguments, GROUP_SIZE, 1, run_cycle(arguments))

}  // namespace gabbro::impl::cuda
