// A step of Cholesky's factorization. Every group of the panel factors the diagonal block for itself, in its first
// warp, and solves for its own rows, one a thread. So no group waits for another, and the chain of square roots
// bounds the step.
#include "batched/tuned/cholesky.cuh"
#include "dense/tuned/step.cuh"
#include "runtime/cuda/roles.cuh"

namespace gabbro::impl::cuda {
namespace {

// The row of the matrix that is the group's kth, or one beyond the matrix.
template <class T>
__device__ __forceinline__ int row_at(const Step<T>& step, int k) {
  if (k < warp_size) return k < step.width ? step.first + k : step.rows;
  return step.first + step.width + static_cast<int>(blockIdx.x) * (step.group_rows - warp_size) + k - warp_size;
}

template <class T>
__device__ __forceinline__ void factor_panel(const CholeskyStepArguments<T>& x) {
  constexpr int width = step_width<T>;
  constexpr int stride = 8;  // The other warps follow the first by so many columns.
  const Step<T>& step = x.step;
  const Strided<T> a = matrix_of(step);
  auto& shared = step_shared<T, CholeskyStepShared<T>>();
  T* const staging = reinterpret_cast<T*>(&shared + 1);
  const auto length_of = [&](int i) { return i < step.rows ? smaller(i - step.first + 1, step.width) : 0; };

  if (step.previous < step.first) {
    copy_in<T>(
        width, width, [&](int j) { return a.from(step.first + j, step.previous); },
        [&](int j) { return j < step.width ? width : 0; },
        [&](int j, int k, TileScalar<T> value) { right_factor<T>().set(k, j, conjugate(value)); });
    __syncthreads();
  }
  stage_panel(step, staging, [&](int k) {
    const int row = smaller(row_at(step, k), step.rows - 1);
    return UpdatedRow{row, row, length_of(row_at(step, k))};
  });
  __syncthreads();
  if (THREAD_ID >= step.group_rows) return;

  T row[width];
  take_staged_row(row, step, staging);
  const int own = row_at(step, THREAD_ID);
  if (uniform_warp_id() > 0) {
    GABBRO_UNROLL
    for (int k = 0; k < width; ++k) {
      if (k >= step.width) break;
      if (k % stride == 0) sync_roles();
      cholesky_step(row, k, shared.columns[k], shared.roots[k]);
    }
    store_row(a.from(own, step.first), row, length_of(own));
    return;
  }

  // The last group to have read the diagonal block may overwrite it.
  const u32 readers = lane_id() == 0 ? atomicInc(x.readers, step.panel_groups - 1) : 0;
  int failed = 0;
  GABBRO_UNROLL
  for (int k = 0; k < width; ++k) {
    if (k >= step.width) break;
    const RealOf<T> root = lead_cholesky_step(row, k, lane_id(), shared.columns[k], failed);
    if (lane_id() == 0) shared.roots[k] = root;
    if (k % stride == stride - 1 || k + 1 == step.width) sync_roles();
  }
  if (shuffle(readers, 0) + 1 != static_cast<u32>(step.panel_groups)) return;
  store_row(a.from(own, step.first), row, length_of(own));
  if (lane_id() == 0 && failed != 0 && *step.info == 0) *step.info = step.first + failed;
}

template <class T>
__device__ __forceinline__ void take_step(const CholeskyStepArguments<T>& x) {
  if (static_cast<int>(blockIdx.x) < x.step.panel_groups) {
    factor_panel(x);
  } else {
    update_rest_of_block<true>(x.step);
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_cholesky_step, step, CholeskyStepArguments, cholesky_step_threads, 2, take_step(arguments))

}  // namespace gabbro::impl::cuda
