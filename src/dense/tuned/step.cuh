// What a step of LU and one of Cholesky share: the update by the earlier panel, on the tensor cores.
#pragma once

#include "blas/tuned/update.cuh"
#include "dense/tuned/arguments.hpp"

namespace gabbro::impl::cuda {

template <class T>
__device__ __forceinline__ Strided<T> matrix_of(const Step<T>& step) {
  return {step.a, step.row_stride, step.col_stride};
}

template <class T>
__device__ __forceinline__ TiledBlock<T> right_factor() {
  return {Tiles<T>(shared_memory()), step_width<T> / 8};
}

template <class T, class Shared>
__device__ __forceinline__ Shared& step_shared() {
  return *reinterpret_cast<Shared*>(shared_memory() + step_block_bytes<T>);
}

// A place in shared memory, which the compiler would otherwise work out afresh in each round of a loop.
template <class T>
__device__ __forceinline__ T* held_in_register(T* shared) {
#ifdef GABBRO_EMULATED
  return shared;
#else
  return static_cast<T*>(__cvta_shared_to_generic(opaque(static_cast<u32>(__cvta_generic_to_shared(shared)))));
#endif
}

// A row of the matrix that takes part in an update: its left factor's row, the row that holds its elements, and how
// many of them there are.
struct UpdatedRow {
  int row;
  int source;
  int length;
};

// The warp loads 16 rows from column `left` on, and updates them. A lane has row_of(0) and row_of(1).
template <class T, class RowOf>
__device__ __forceinline__ void update_band(Band<T>& band, const Step<T>& step, int left, const RowOf& row_of) {
  const Strided<T> a = matrix_of(step);
  const int pair = opaque(lane_id()) % 4 * 2;
  GABBRO_UNROLL
  for (int r = 0; r < 2; ++r) {
    const UpdatedRow own = row_of(r);
    band.load(r, a.from(own.source, left + pair), own.length - pair);
  }
  if (step.previous == step.first) return;
  band.subtract(a.from(row_of(0).row, step.previous + pair), a.from(row_of(1).row, step.previous + pair),
                right_factor<T>(), 0, step_width<T>);
}

// The group brings its rows of the panel, updated, into `staging`, by columns. row_at(k) is the kth of them.
template <class T, class RowAt>
__device__ __forceinline__ void stage_panel(const Step<T>& step, T* staging, const RowAt& row_at) {
  for_own_cells(step.group_rows / 16, 1, [&](int down, int /*across*/) {
    const int top = 16 * down + lane_id() / 4;
    const int pitch = staging_pitch(step.group_rows);
    Band<T> band(step_width<T>);
    update_band(band, step, step.first, [&](int r) { return row_at(top + 8 * r); });
    T* const own = staging + lane_id() % 4 * 2 * pitch + top;
    GABBRO_UNROLL
    for (int r = 0; r < 2; ++r) band.for_each(r, [&](int j, T value) { own[j * pitch + 8 * r] = value; });
  });
}

template <class T, int N>
__device__ __forceinline__ void take_staged_row(T (&row)[N], const Step<T>& step, const T* staging) {
  GABBRO_UNROLL
  for (int j = 0; j < N; ++j) row[j] = staging[j * staging_pitch(step.group_rows) + THREAD_ID];
}

// The groups that have no part in the panel update the block's later columns. Each takes some rows of a span. The
// right factor is U, or with Hermitian the adjoint of the left one, and then only the lower triangle is updated.
template <bool Hermitian, class T>
__device__ __forceinline__ void update_rest_of_block(const Step<T>& step) {
  const Strided<T> a = matrix_of(step);
  const TiledBlock<T> u = right_factor<T>();
  const int start = step.first + step.width;
  const int groups = static_cast<int>(gridDim.x) - step.panel_groups;
  const int spans = pieces(step.block_end - start, step_span<T>);
  const int parts = larger(1, groups / larger(spans, 1));
  GABBRO_ROLLED
  for (int task = static_cast<int>(blockIdx.x) - step.panel_groups; task < spans * parts; task += groups) {
    const int left = start + task % spans * step_span<T>;
    const int columns = smaller(step_span<T>, step.block_end - left);
    const int top = Hermitian ? left : step.first;
    const int bands = pieces(step.rows - top, 16);
    const int each = pieces(bands, parts);
    const int before = task / spans * each;
    __syncthreads();
    if constexpr (Hermitian) {
      copy_in<T>(
          columns, step_width<T>, [&](int j) { return a.from(left + j, step.previous); },
          [](int /*j*/) { return step_width<T>; },
          [&](int j, int k, TileScalar<T> value) { u.set(k, j, conjugate(value)); });
    } else {
      copy_in<T>(
          step_width<T>, columns, [&](int k) { return a.from(step.previous + k, left); },
          [&](int /*k*/) { return columns; }, [&](int k, int j, TileScalar<T> value) { u.set(k, j, value); });
    }
    __syncthreads();
    for_own_cells(smaller(each, bands - before), 1, [&](int down, int /*across*/) {
      const auto row_of = [&](int r) {
        const int i = top + 16 * (before + down) + opaque(lane_id()) / 4 + 8 * r;
        const int row = smaller(i, step.rows - 1);
        const int length = Hermitian ? smaller(columns, i - left + 1) : columns;
        return UpdatedRow{row, row, i > row ? 0 : length};
      };
      Band<T> band(columns);
      update_band(band, step, left, row_of);
      GABBRO_UNROLL
      for (int r = 0; r < 2; ++r) {
        const int pair = opaque(lane_id()) % 4 * 2;
        band.template store<false>(r, a.from(row_of(r).row, left + pair), row_of(r).length - pair);
      }
    });
  }
}

}  // namespace gabbro::impl::cuda
