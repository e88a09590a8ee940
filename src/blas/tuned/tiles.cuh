// Small matrices in shared memory, as tiles of 8 x 8 that are laid out for the tensor cores.
#pragma once

#include "blas/tuned/strided.cuh"
#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {

// A tile holds its real parts and then any imaginary ones. A lane's fragment is the elements 2 lane and 2 lane + 1.
template <class T>
class Tiles {
 public:
  using S = TileScalar<T>;

  __device__ __forceinline__ explicit Tiles(void* memory) : data_(static_cast<R*>(memory)) {}

  [[nodiscard]] __device__ __forceinline__ S get(int tile, int place) const {
    return make<S>(data_[tile * size + place], has_imaginary<T> ? data_[tile * size + place + 64] : 0);
  }
  __device__ __forceinline__ void set(int tile, int place, S value) const {
    data_[tile * size + place] = real_part(value);
    if (has_imaginary<T>) data_[tile * size + place + 64] = imag_part(value);
  }

  __device__ __forceinline__ void get_fragment(int tile, S (&values)[2]) const {
    const Pair x = pairs(tile)[0];
    const Pair y = has_imaginary<T> ? pairs(tile)[32] : Pair{};
    values[0] = make<S>(x.at[0], y.at[0]);
    values[1] = make<S>(x.at[1], y.at[1]);
  }
  __device__ __forceinline__ void set_fragment(int tile, const S (&values)[2]) const {
    pairs(tile)[0] = {{real_part(values[0]), real_part(values[1])}};
    if (has_imaginary<T>) pairs(tile)[32] = {{imag_part(values[0]), imag_part(values[1])}};
  }

 private:
  using R = RealOf<S>;
  using Pair = Pack<R, 2>;
  static constexpr int size = has_imaginary<T> ? 128 : 64;

  [[nodiscard]] __device__ __forceinline__ Pair* pairs(int tile) const {
    return reinterpret_cast<Pair*>(data_ + tile * size) + lane_id();
  }

  R* data_;
};

// A lower triangle, with each tile by rows.
template <class T>
struct TiledTriangle {
  using S = TileScalar<T>;

  Tiles<T> tiles;
  int corner = 0;  // In tiles, where it is part of a larger one.

  [[nodiscard]] __device__ __forceinline__ int tile(int down, int across) const {
    return (down + corner) * (down + corner + 1) / 2 + across + corner;
  }
  [[nodiscard]] __device__ __forceinline__ S get(u32 i, u32 j) const {
    return tiles.get(tile(i / 8, j / 8), i % 8 * 8 + j % 8);
  }
  __device__ __forceinline__ void set(u32 i, u32 j, S value) const {
    tiles.set(tile(i / 8, j / 8), i % 8 * 8 + j % 8, value);
  }
};

// A block of a few rows, with each tile by columns.
template <class T>
struct TiledBlock {
  using S = TileScalar<T>;

  Tiles<T> tiles;
  int height;  // In tiles.

  [[nodiscard]] __device__ __forceinline__ int tile(int down, int across) const { return across * height + down; }
  [[nodiscard]] __device__ __forceinline__ S get(u32 i, u32 j) const {
    return tiles.get(tile(i / 8, j / 8), j % 8 * 8 + i % 8);
  }
  __device__ __forceinline__ void set(u32 i, u32 j, S value) const {
    tiles.set(tile(i / 8, j / 8), j % 8 * 8 + i % 8, value);
  }
};

__device__ __forceinline__ int warp_count() { return static_cast<int>(blockDim.x / warp_size); }
__device__ __forceinline__ int pieces(int size, u32 unit) { return static_cast<int>((size + unit - 1) / unit); }

// Deals the cells of a grid to the group's warps, and calls body(i, j) for this one's. i runs fastest.
// Of two small jobs with no barrier between them, one starts from the last warp.
template <class Body>
__device__ __forceinline__ void for_own_cells(int down, int across, const Body& body, bool from_last = false) {
  if (down <= 0) return;
  const int warp = uniform_warp_id();
  GABBRO_ROLLED
  for (int i = from_last ? warp_count() - 1 - warp : warp, j = 0;; i += warp_count()) {
    for (; i >= down; i -= down) ++j;
    if (j >= across) return;
    body(i, j);
  }
}

// The group copies a matrix, padded with zeros to multiples of 16. row(i) is a view from row i, of length(i) elements.
// take(i, j, value) gets them. Lanes run down the rows.
template <class T, class Row, class Length, class Take>
__device__ __forceinline__ void copy_in(int rows, int cols, const Row& row, const Length& length, const Take& take,
                                        bool from_last = false) {
  for_own_cells(
      pieces(rows, 16), pieces(cols, 16),
      [&](int down, int across) {
        const int lane = opaque(lane_id());
        const int i = 16 * down + lane % 16;
        const int first = 16 * across + lane / 16;
        const int own_length = i < rows ? length(i) - first : 0;
        auto from = row(smaller(i, rows - 1)).from(0, first);
        T values[8];
        GABBRO_UNROLL
        for (int j = 0; j < 8; ++j, from.next_column(2)) values[j] = 2 * j < own_length ? *from : T{};
        GABBRO_UNROLL
        for (int j = 0; j < 8; ++j) take(i, first + 2 * j, convert<TileScalar<T>>(values[j]));
      },
      from_last);
}

// Each thread takes the elements that copy_in gave it, so no barrier is needed before the next one of as many rows.
template <bool Done, class T>
__device__ __forceinline__ void copy_out(const TiledBlock<T>& block, int rows, int cols, Strided<T> to) {
  for_own_cells(pieces(rows, 16), pieces(cols, 16), [&](int down, int across) {
    const int lane = opaque(lane_id());
    const int i = 16 * down + lane % 16;
    const int first = 16 * across + lane / 16;
    const int own_length = i < rows ? cols - first : 0;
    Strided<T> own = to.from(i, first);
    GABBRO_UNROLL
    for (int j = 0; j < 8; ++j, own.next_column(2)) {
      if (2 * j < own_length) put<Done>(*own, convert<T>(block.get(i, first + 2 * j)));
    }
  });
}

}  // namespace gabbro::impl::cuda
