// What the host and the kernels for panels that are too tall for the registers agree on.
#pragma once

#include "dense/tuned/reflectors.hpp"
#include "runtime/cuda/geometry.hpp"
#include "runtime/cuda/letter.hpp"

namespace gabbro::impl {

inline constexpr int tall_threads = 512;
inline constexpr int tall_warps = tall_threads / cuda::warp_size;
inline constexpr int tall_lu_width = cuda::warp_size;
template <class T>
inline constexpr int tall_qr_width = sizeof(T) == 16 ? 8 : 16;

// Shared memory has the kernel's own struct, of at most this size, and then the rows that the group holds, by columns.
inline constexpr int tall_shared_bytes = 12 << 10;

template <class T>
struct TallPanel {
  T* a;
  i64 row_stride;
  i64 col_stride;
  i32 rows;
  i32 cols;
  i32 group_rows;      // At least `cols`.
  i32 held_rows;       // A group's first ones. It is odd, which keeps a row's elements on different banks.
  i32 lanes_across;    // Neighbouring threads that copy one row: a power of two.
  u32 stamp;           // The launch uses cols + 1 stamps from this one on.
  Letter<T>* letters;  // For alternate stamps: a line of 32 from each group, and one for the diagonal's row.
};

template <class T>
struct TallLuArguments {
  TallPanel<T> panel;
  i32 origin;
  i32* pivots;
  i32* info;
};

template <class T>
struct TallQrArguments {
  TallPanel<T> panel;
  PanelReflectors<T> out;
};

}  // namespace gabbro::impl
