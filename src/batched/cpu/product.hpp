// C -= A B, on tiles of C that stay in registers. It broadcasts A's elements, so A may lie anywhere in any layout.
// The multiply-add units bound it, as long as a strip of B stays in the first cache: see product_depth.
#pragma once

#include "batched/cpu/rows.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

inline constexpr i32 product_depth = 128;

// In reals. An imaginary part lies `gap` after its real part.
template <class T>
struct Left {
  const RealOf<T>* first;
  i64 row_stride;
  i64 col_stride;
  i64 gap;
};

template <class T>
GABBRO_VECTOR_INLINE Left<T> left_of(Rows<T> a) {
  return {a.first, parts<T> * a.pitch, 1, a.pitch};
}

template <class T>
GABBRO_VECTOR_INLINE Left<T> left_transposed(Rows<T> a) {
  return {a.first, 1, parts<T> * a.pitch, a.pitch};
}

template <class T>
GABBRO_VECTOR_INLINE Left<T> left_of(const Dense<const T>& a) {
  return {reals_of(a.first), parts<T> * a.row_stride, parts<T> * a.col_stride, 1};
}

// How many packs of C the registers hold, beside those of A and B.
template <class T>
inline constexpr i32 tile_packs = (GABBRO_VECTOR_BYTES == 64 ? 24 : 12) / parts<T>;
template <class T>
inline constexpr i32 strip_packs = has_imaginary<T> ? GABBRO_VECTOR_BYTES / 64 + 1 : 3;

template <bool Conjugate, i32 Height, i32 Packs, class T>
GABBRO_VECTOR_INLINE void subtract_tile(i64 depth, Left<T> a, Rows<T> b, Rows<T> c) {
  Pack<T> sums[Height][Packs];
  GABBRO_UNROLLED
  for (i64 i = 0; i < Height; ++i) {
    GABBRO_UNROLLED
    for (i64 j = 0; j < Packs; ++j) sums[i][j] = get_pack(c, i, j * lanes<T>);
  }
  for (i64 k = 0; k < depth; ++k) {
    Pack<T> row[Packs];
    GABBRO_UNROLLED
    for (i64 j = 0; j < Packs; ++j) row[j] = get_pack(b, k, j * lanes<T>);
    GABBRO_UNROLLED
    for (i64 i = 0; i < Height; ++i) {
      const Pack<T> weight = splat_pack<T>(a.first + (i * a.row_stride + k * a.col_stride), a.gap);
      GABBRO_UNROLLED
      for (i64 j = 0; j < Packs; ++j) sums[i][j] = minus_product<Conjugate>(sums[i][j], weight, row[j]);
    }
  }
  GABBRO_UNROLLED
  for (i64 i = 0; i < Height; ++i) {
    GABBRO_UNROLLED
    for (i64 j = 0; j < Packs; ++j) put_pack(c, i, j * lanes<T>, sums[i][j]);
  }
}

// Down a strip of C in tiles of Height rows, and then in lower ones.
template <bool Conjugate, i32 Height, i32 Packs, class T>
void subtract_strip(i64 rows, i64 depth, const Left<T>& left, const Rows<T>& b, const Rows<T>& strip) {
  Left<T> a = left;
  Rows<T> c = strip;
  while (rows >= Height) {
    subtract_tile<Conjugate, Height, Packs>(depth, a, b, c);
    rows -= Height;
    if (rows == 0) return;
    a.first += Height * a.row_stride;
    c = from(c, Height, 0);
  }
  if constexpr (Height > 1) subtract_strip<Conjugate, Height / 2, Packs>(rows, depth, a, b, c);
}

// C has `rows` rows and `cols` columns, which are rounded up to whole vectors. With Conjugate it is C -= conj(A) B.
template <bool Conjugate = false, class T, i32 Packs = strip_packs<T>>
void subtract_product(i64 rows, i64 cols, i64 depth, const Left<T>& a, Rows<T> b, Rows<T> c) {
  constexpr i32 height = tile_packs<T> >= 8 * Packs ? 8 : 4;
  constexpr i64 width = Packs * i64{lanes<T>};
  if (rows <= 0 || depth <= 0) return;
  i64 j = 0;
  for (; j + width - lanes<T> < cols; j += width) {
    subtract_strip<Conjugate && has_imaginary<T>, height, Packs>(rows, depth, a, from(b, 0, j), from(c, 0, j));
  }
  if constexpr (Packs > 1) {
    if (j < cols) subtract_product<Conjugate, T, Packs - 1>(rows, cols - j, depth, a, from(b, 0, j), from(c, 0, j));
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
