// The tuning values of sparse triangular solves, and what the host and the tuned CUDA kernel agree on.
#pragma once

#include "runtime/cuda/letter.hpp"

namespace gabbro::impl {

struct SubstitutionTuning {
  // A level's rows get as many lanes each as leave a lane at most this many entries on average.
  static constexpr int entries_per_lane = 4;

  // CUDA.
  static constexpr int entries_held = 6;  // By a lane while it waits. A longer row takes several rounds.
  static constexpr int threads = 128;
  static constexpr int groups_per_unit = 6;  // At least, for types of up to 8 bytes. It sets the registers.
  static constexpr int gate_distance = 2;    // A warp polls only one unknown until the level this far back has come.
  static constexpr int gate_pause_nanoseconds = 0;
  static constexpr int levels_per_launch = 1 << 16;  // Well inside a desktop card's watchdog.

  // The CPU. The order of levels scatters the unknowns, which costs about what a second thread gains.
  static constexpr int work_per_thread = 4096;
  static constexpr int fewest_threads = 3;
};

// One warp's rows, all of one level.
struct alignas(16) WarpRows {
  i32 first;
  i32 count;
  i32 team_shift;  // A row has 2 to this power lanes.
  i32 gate;        // The place of an unknown in an earlier level, or -1.
};

struct LevelWarps {
  i32 first_place;
  i32 first_warp;
  i32 team_shift;
};

struct DealArguments {
  const LevelWarps* levels;  // With one more, for the end.
  const i32* order;
  i32* places;  // The inverse of the order.
  WarpRows* warps;
  i32 level_count;
};

// Rows and columns are numbered by their places in the order of levels.
template <class T>
struct SubstitutionArguments {
  const WarpRows* warps;
  const i32* order;
  const i32* offsets;
  const i32* columns;
  const T* values;
  const T* inverses;  // Null for a unit diagonal.
  const T* b;
  T* x;
  Letter<T>* letters;
  i32* tickets;
  const i32* stop;
  i32 warp_count;
  bool conjugated;
};

}  // namespace gabbro::impl
