// How the reduction to tridiagonal form cuts up its work, for each kind of device. tuned/arguments.hpp has the sizes
// that CUDA's kernels are compiled for.
#pragma once

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

struct ReductionBlocking {
  Index deferred_columns;  // Are reduced to the band before the rest of the matrix is updated.
  Index applied_columns;   // Of the first stage's reflectors, which are applied together.
  Index one_group_order;   // One group chases the bulges of a band of up to this order, in few launches.
};

inline constexpr ReductionBlocking gpu_reduction_blocking{256, 512, 64};
inline constexpr ReductionBlocking cpu_reduction_blocking{64, 128, 512};

// CUDA's passes share only Z's columns out. So the portable kernel, which shares the rows out too, takes a Z of
// up to this many columns and at least this many rows.
inline constexpr Index few_columns_for_passes = 128;
inline constexpr Index many_rows_for_passes = 4096;

inline const ReductionBlocking& reduction_blocking(const Queue& queue) {
  return queue.traits().backend == Backend::cpu ? cpu_reduction_blocking : gpu_reduction_blocking;
}

}  // namespace gabbro::impl::dense
