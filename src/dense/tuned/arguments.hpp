// What the host and the tuned CUDA kernels for large factorizations agree on.
#pragma once

#include "dense/tuned/reflectors.hpp"
#include "runtime/cuda/geometry.hpp"
#include "runtime/cuda/letter.hpp"

namespace gabbro::impl {

// LU and Cholesky go in steps, a launch for each. The first groups of a step update a panel with the one before it, and
// factor it in registers. Meanwhile the others update the rest of their block of columns with that earlier panel.
template <class T>
inline constexpr int step_width = has_imaginary<T> ? 16 : 32;

template <class T>
struct Step {
  T* a;
  i32 row_stride;
  i32 col_stride;
  i32 rows;
  i32 cols;
  i32 first;     // The panel's first row and column.
  i32 width;     // 0 for a step that only finishes with the earlier panel.
  i32 previous;  // The earlier panel's first; `first` if there is none.
  i32 block_end;
  i32 panel_groups;
  i32 group_rows;  // That each of those groups holds, a multiple of 32.
  i32* info;       // Starts at 0.
};

// Shared memory has a block of the update's right factor, the kernel's own struct, and a group's rows of the panel.
template <class T>
inline constexpr int step_span = has_imaginary<T> ? 16 : 64;
template <class T>
inline constexpr int step_block_bytes = step_width<T> * step_span<T> * (has_imaginary<T> ? 16 : 8);

GABBRO_INLINE constexpr int staging_pitch(int rows) { return rows + 2; }

inline constexpr int lu_step_threads = 512;
inline constexpr int most_panel_groups = 96;

// What a panel did to the rows: where each of its top ones came from, and where each that was there went.
struct Moves {
  i32 sources[cuda::warp_size];
  i32 destinations[cuda::warp_size];
};

template <class T>
struct TwoValues {
  T at[2];
};

// A warp's best row for the pivot: its elements of this column and of the next. The latter still lacks the multiple
// of the latest pivot's row.
template <class T>
struct alignas(16) LuOffer {
  T value;
  T next;
  T multiplier;
  i32 position;
  i32 eligible;
};

template <class T>
struct alignas(16) LuPivot {
  T inverse;  // Of the pivot times `scale`.
  T next;
  RealOf<T> scale;
  i32 position;
};

// It starts as zero. All that comes in twos serves alternate columns, or panels.
template <class T>
struct LuBoard {
  Letter<TwoValues<T>> candidates[2 * most_panel_groups];
  Letter<T> rows[2][most_panel_groups][step_width<T>];
  Moves moves[2];
  u32 arrivals;
};

template <class T>
struct alignas(16) LuStepShared {
  T triangle[step_width<T>][step_width<T>];  // The earlier panel's top, by columns.
  T pivot_row[step_width<T>];
  T offered_row[step_width<T>];
  LuOffer<T> offers[lu_step_threads / cuda::warp_size];
  LuPivot<T> pivot;
  i32 sources[lu_step_threads];
};

template <class T>
struct LuStepArguments {
  Step<T> step;
  i32* pivots;
  LuBoard<T>* board;
  u32 arrivals;  // What the board's count comes to in this step.
  i32 leftmost;  // The interchanges are made from this column on.
};

inline constexpr int lu_permute_threads = 1024;

// The pivots from `first` up to `end` come in blocks. Each run of columns gets those from one block on, the first run
// all of them.
template <class T>
struct LuPermuteArguments {
  T* a;  // By columns.
  i32 leading;
  i32 rows;
  i32 cols;
  i32 run_width;
  const i32* pivots;
  i32 first;
  i32 end;
  i32 block_width;  // A multiple of 16.
  i32* sources;     // For each row and block.
  i32 shared_rows;
  i32 overflow_rows;
  T* overflow;
};

inline constexpr int cholesky_step_threads = 256;

template <class T>
struct alignas(16) CholeskyStepShared {
  T columns[step_width<T>][step_width<T>];
  RealOf<T> roots[step_width<T>];
};

template <class T>
struct CholeskyStepArguments {
  Step<T> step;
  u32* readers;  // Starts at 0, and comes back to it.
};

// In QR's panel a lane has a column. Each warp but the last has some rows, and the last the top 32.
inline constexpr int qr_panel_warps = 16;
template <class T>
inline constexpr int qr_warp_rows = sizeof(T) == 16 ? 16 : 32;

template <class T>
struct alignas(16) QrPanelShared {
  static constexpr int n = cuda::warp_size;
  struct alignas(16) OfWarp {  // One follows for each warp that has rows.
    T column[qr_warp_rows<T>];
    T offered[n];
    T gathered[n];
    T staging[n][qr_warp_rows<T> + 1];
  };
  T top[n][n + 1];
  T t[n][n + 1];
  T top_sums[n];
  T products[n];
};

template <class T>
struct QrPanelArguments {
  T* a;
  i64 row_stride;
  i64 col_stride;
  i32 rows;
  i32 cols;
  PanelReflectors<T> out;
  Letter<T>* letters;  // 2 x 32 for each group.
  u32 stamp;           // The launch uses cols + 1 stamps from this one on.
};

}  // namespace gabbro::impl
