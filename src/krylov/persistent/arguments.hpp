// What the host and the persistent kernels agree on.
#pragma once

#include "krylov/progress.h"
#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

// A warp totals the groups' partial sums in five loads.
inline constexpr int most_persistent_groups = 160;

// Shared memory is this much room for reductions, the method's own scalars, the matrix's values and then its columns.
inline constexpr int persistent_scratch_bytes = 2048;

// The room for the scalars that a paused kernel keeps.
inline constexpr int persistent_state_bytes = 128;

// How a matrix is dealt to the threads. Each row goes to 2^lane_bits neighbouring lanes, and each thread has `passes`
// rows. The rows that one warp has in one pass are a strip, padded to its longest; a level is one entry for each lane.
struct OnChipLayout {
  const i32* strip_starts;  // In levels, for every strip of every group, and the end.
  i32 rows;
  i32 lane_bits;
  i32 passes;
  i32 most_levels;     // Of any group.
  i32 method_scalars;  // In shared memory.
};

template <class T>
struct PersistentArguments {
  OnChipLayout layout;
  const i32* offsets;
  const i32* columns;
  const T* values;

  const T* residual;
  T* r;
  T* correction;
  const T* inverse_diagonal;
  RoundProgress* progress;
  RealOf<T>* log;

  T* work;
  T* partials;
  u32* barrier;  // The count of arrivals, and what it was when the last launch ended.
  void* state;
  i64 work_stride;
  i64 pause_at;  // An iteration of the round.
  RealOf<T> scale;
  RealOf<T> target_squared;
  i32 resuming;
  i32 restart;
};

}  // namespace gabbro::impl
