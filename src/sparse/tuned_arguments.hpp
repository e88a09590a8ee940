// What the host and the tuned product kernels, for CUDA and for the CPU, agree on.
#pragma once

#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

// A Product with plain pointers.
template <class T>
struct RawProduct {
  alignas(sizeof(T)) T alpha;
  alignas(sizeof(T)) T beta;
  const T* alpha_on_device;
  const T* beta_on_device;
  const T* x;
  T* y;
  const T* w;
  T* w_dot_y;
  T* y_dot_y;
  const i32* stop;
  i32 conjugated;
};

template <class T>
struct SlicedArguments {
  RawProduct<T> product;
  const i32* slot_starts;
  const i32* pattern;
  const T* values;
  i32 rows;
};

template <class T, class I = i32>
struct TiledArguments {
  RawProduct<T> product;
  const i64* tile_rows;
  const I* offsets;
  const I* columns;
  const T* values;
  T* carries;
  i64 rows;
  i64 nnz;
  i64 tiles;
  i32 tile_items;
};

// A thread of the sliced CUDA kernel loads 16 bytes of values at a time.
template <class T>
inline constexpr int sliced_rows_per_thread = 16 / sizeof(T);

// A tile falls short of what its threads load by this many entries, so that their loads can be aligned.
inline constexpr int tiled_alignment = 32;
inline constexpr int tiled_threads = 256;
template <class T>
inline constexpr int tiled_items_per_thread = sizeof(T) == 16 ? 4 : 8;

}  // namespace gabbro::impl
