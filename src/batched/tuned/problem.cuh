// How a tuned kernel gets at its problems and their matrices.
#pragma once

#include "batched/tuned/arguments.hpp"
#include "blas/tuned/strided.cuh"

namespace gabbro::impl::cuda {

#include "batched/batch.cl"

template <class T>
__device__ __forceinline__ Located locate(const RawBatch<T>& batch, i64 problem) {
  return locate(problem, batch.shape, batch.table, batch.rows, batch.cols, batch.leading);
}

template <class T>
__device__ __forceinline__ Strided<T> matrix_at(const RawBatch<T>& batch, const Located& at) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds addresses
  T* const first = batch.shape.by_pointer ? reinterpret_cast<T*>(at.start) : batch.data + at.start;
  return {first, static_cast<int>(at.row_stride), static_cast<int>(at.col_stride)};
}

// An operand of a problem whose faults have been dealt with.
template <class T>
struct Operand {
  Strided<T> matrix;
  int rows;
  int cols;
};

template <class T>
__device__ __forceinline__ Operand<T> operand(const Share& share, const RawBatch<T>& batch, i64 problem) {
  if (share.regular) {
    const BatchShape& shape = batch.shape;
    return {
        {batch.data + problem * shape.stride, static_cast<int>(shape.row_stride), static_cast<int>(shape.col_stride)},
        shape.rows,
        shape.cols};
  }
  const Located at = locate(batch, problem);
  return {matrix_at(batch, at), at.rows, at.cols};
}

__device__ __forceinline__ i64 problem_count(const Share& share) {
  return share.order != nullptr ? *share.last - *share.first : share.count;
}

__device__ __forceinline__ i64 problem_at(const Share& share, i64 place) {
  return share.order != nullptr ? share.order[*share.first + place] : place;
}

// Calls body(problem, part) with the whole group, for each active problem and each of its parts.
template <class Body>
__device__ __forceinline__ void for_each_by_group(const Share& share, int parts, const Body& body) {
  const i64 count = problem_count(share) * parts;
  for (i64 item = GROUP_ID; item < count; item += GROUP_COUNT) {
    const i64 place = parts == 1 ? item : item / parts;
    const i64 problem = problem_at(share, place);
    if (is_active(share.active, problem)) body(problem, static_cast<int>(item - place * parts));
    __syncthreads();
  }
}

// Calls body(problem, part, active) with each team of lanes. A warp stays together, so a team may have nothing to do:
// it then gets some other team's problem, which it must not touch.
template <int Team, class Body>
__device__ __forceinline__ void with_own_problem(const Share& share, int parts, const Body& body) {
  const i64 count = problem_count(share) * parts;
  const i64 own = GROUP_ID * (small_threads / Team) + threadIdx.x / Team;
  const int teams_before = uniform_warp_id() * (warp_size / Team);
  if (GROUP_ID * (small_threads / Team) + teams_before >= count) return;
  const i64 item = smaller(own, count - 1);
  const i64 place = parts == 1 ? item : item / parts;
  const i64 problem = problem_at(share, place);
  body(problem, static_cast<int>(item - place * parts), own < count && is_active(share.active, problem));
}

// This team's `lines` lines of shared memory, each with room for `Length` scalars.
template <class T, int Team, int Length>
__device__ __forceinline__ T* team_lines(int lines) {
  return reinterpret_cast<T*>(shared_memory()) + threadIdx.x / Team * lines * line_length<T>(Length);
}

// Groups that fit on a unit, if a lane has a row of this order in its registers.
template <class T>
constexpr int small_groups_per_unit(int order) {
  const int registers = order * static_cast<int>(sizeof(T)) / 4 + (sizeof(T) == 16 || order < 32 ? 40 : 32);
  const int fitting = 65536 / small_threads / registers;
  return fitting < 8 ? fitting : 8;
}

}  // namespace gabbro::impl::cuda

// A kernel for each of small_orders in each scalar type. `call` may use the largest order that it takes, N.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_SMALL_KERNEL(family, order, Arguments, ...)                                                \
  GABBRO_TUNED_KERNEL(family, up_to_##order, Arguments, small_threads, small_groups_per_unit<T>(order), { \
    constexpr int N = order;                                                                              \
    __VA_ARGS__;                                                                                          \
  })
#define GABBRO_SMALL_KERNELS(family, ...)      \
  GABBRO_SMALL_KERNEL(family, 2, __VA_ARGS__)  \
  GABBRO_SMALL_KERNEL(family, 4, __VA_ARGS__)  \
  GABBRO_SMALL_KERNEL(family, 8, __VA_ARGS__)  \
  GABBRO_SMALL_KERNEL(family, 12, __VA_ARGS__) \
  GABBRO_SMALL_KERNEL(family, 16, __VA_ARGS__) \
  GABBRO_SMALL_KERNEL(family, 24, __VA_ARGS__) \
  GABBRO_SMALL_KERNEL(family, 32, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
