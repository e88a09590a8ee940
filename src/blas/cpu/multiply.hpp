// A block of a product, from packed factors, on tiles that stay in registers. The multiply-add units bound it.
#pragma once

#include "blas/cpu/packing.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS::large {

// With a column of A and an element of B, a tile fills the registers. SSE2 also needs some for its products.
inline constexpr i64 tile_vectors = GABBRO_VECTOR_BYTES == 16 ? 2 : 3;
inline constexpr i64 tile_cols = GABBRO_VECTOR_BYTES == 64 ? 8 : 4;
template <class T>
inline constexpr i64 tile_rows = tile_vectors * lanes<T> / reals_in<T>;

// The first Vectors vectors of a tile's columns, which are `leading` apart.
template <i64 Vectors, class R>
void multiply_tile(i64 depth, R alpha, const R* a, const R* b, R beta, R* c, i64 leading) {
  Vec<R> sums[tile_cols][Vectors];
  GABBRO_UNROLLED
  for (i64 j = 0; j < tile_cols; ++j) {
    GABBRO_UNROLLED
    for (i64 v = 0; v < Vectors; ++v) {
      sums[j][v] = splat(R{0});
      prefetch(reinterpret_cast<std::uintptr_t>(c + j * leading + (v + 1) * lanes<R> - 1));
    }
    prefetch(reinterpret_cast<std::uintptr_t>(c + j * leading));
  }
  for (i64 p = 0; p < depth; ++p, a += tile_rows<R>, b += tile_cols) {
    Vec<R> column[Vectors];
    GABBRO_UNROLLED
    for (i64 v = 0; v < Vectors; ++v) column[v] = load(a + v * lanes<R>);
    GABBRO_UNROLLED
    for (i64 j = 0; j < tile_cols; ++j) {
      const Vec<R> weight = splat(b[j]);
      GABBRO_UNROLLED
      for (i64 v = 0; v < Vectors; ++v) sums[j][v] = sums[j][v] + weight * column[v];
    }
  }
  GABBRO_UNROLLED
  for (i64 j = 0; j < tile_cols; ++j) {
    GABBRO_UNROLLED
    for (i64 v = 0; v < Vectors; ++v) {
      R* const to = c + j * leading + v * lanes<R>;
      const Vec<R> kept = beta == 0 ? splat(R{0}) : splat(beta) * load(to);
      store(to, kept + splat(alpha) * sums[j][v]);
    }
  }
}

// Only as many vectors as `rows` reals take.
template <class R, i64 Vectors = tile_vectors>
void multiply_rows(i64 rows, i64 depth, R alpha, const R* a, const R* b, R beta, R* c, i64 leading) {
  if constexpr (Vectors > 1) {
    if (rows <= (Vectors - 1) * lanes<R>) {
      return multiply_rows<R, Vectors - 1>(rows, depth, alpha, a, b, beta, c, leading);
    }
  }
  multiply_tile<Vectors>(depth, alpha, a, b, beta, c, leading);
}

// A real coefficient keeps an infinite part from spreading to the other.
template <class T>
GABBRO_VECTOR_INLINE T scaled(T coefficient, T value) {
  return imag_part(coefficient) == 0 ? real_part(coefficient) * value : mul(coefficient, value);
}

// For a tile at an edge or on the diagonal, or with strides or coefficients that vectors do not serve.
template <class T>
void merge_tile(const BlockProduct<T>& block, T beta, const T* sums, i64 top, i64 left, i64 rows, i64 cols) {
  const Strided<T> c = block.c.from(top, left);
  const T alpha = block.alpha;
  for (i64 j = 0; j < cols; ++j) {
    const i64 on_diagonal = left + j - block.diagonal - top;
    const i64 first = block.part == Part::lower ? larger(on_diagonal, 0) : 0;
    const i64 end = block.part == Part::upper ? smaller(on_diagonal + 1, rows) : rows;
    const bool made_real = block.real_diagonal && on_diagonal >= 0 && on_diagonal < rows;
    if (made_real && !is_zero(beta)) c(on_diagonal, j) = make<T>(real_part(c(on_diagonal, j)));
    for (i64 i = first; i < end; ++i) {
      const T sum = scaled(alpha, sums[j * tile_rows<T> + i]);
      c(i, j) = is_zero(beta) ? sum : sum + scaled(beta, c(i, j));
    }
    if (made_real) c(on_diagonal, j) = make<T>(real_part(c(on_diagonal, j)));
  }
}

// Whether a rectangle of the block holds anything of the part that is wanted.
template <class T>
GABBRO_VECTOR_INLINE bool is_wanted(const BlockProduct<T>& block, i64 top, i64 left, i64 rows, i64 cols) {
  if (block.part == Part::lower) return left < block.diagonal + top + rows;
  return block.part == Part::all || left + cols > block.diagonal + top;
}

template <class T, class R = RealOf<T>>
void multiply_packed(const BlockProduct<T>& block, T beta, i64 first_row, i64 end_row, i64 depth, const R* a,
                     const R* b) {
  const bool by_vectors = block.c.row_stride == 1 && imag_part(block.alpha) == 0 && imag_part(beta) == 0;
  const bool minds_diagonal = block.part != Part::all || block.real_diagonal;
  for (i64 left = 0; left < block.cols; left += tile_cols) {
    for (i64 top = first_row; top < end_row; top += tile_rows<T>) {
      const i64 rows = smaller(end_row - top, tile_rows<T>);
      const i64 cols = smaller(block.cols - left, tile_cols);
      if (!is_wanted(block, top, left, rows, cols)) continue;
      const bool crossed = minds_diagonal && left < block.diagonal + top + rows && left + cols > block.diagonal + top;
      const i64 height = rows * reals_in<T>;
      const R* const from_a = a + (top - first_row) * reals_in<T> * depth;
      if (by_vectors && !crossed && height % lanes<R> == 0 && cols == tile_cols) {
        multiply_rows(height, depth, real_part(block.alpha), from_a, b + left * depth, real_part(beta),
                      reinterpret_cast<R*>(&block.c(top, left)), block.c.col_stride * reals_in<T>);
      } else {
        T sums[tile_cols * tile_rows<T>];
        multiply_rows(height, depth, R{1}, from_a, b + left * depth, R{0}, reinterpret_cast<R*>(sums), tile_rows<R>);
        merge_tile(block, beta, sums, top, left, rows, cols);
      }
    }
  }
}

template <class T>
void multiply(const BlockProduct<T>& block, RealOf<T>* packed) {
  static_assert(packed_rows % tile_rows<RealOf<T>> == 0 && packed_cols % tile_cols == 0);
  constexpr i64 most_rows = packed_rows / reals_in<T>;
  constexpr i64 most_depth = packed_depth / reals_in<T>;
  RealOf<T>* const a = packed;
  RealOf<T>* const b = packed + packed_rows * packed_depth;
  for (i64 p = 0; p < block.depth; p += most_depth) {
    const i64 depth = smaller(block.depth - p, most_depth);
    Sliver<T, tile_cols, false>::pack(block.b.from(p, 0).transposed(), block.cols, depth, block.conjugate_b, b);
    for (i64 top = 0; top < block.rows; top += most_rows) {
      const i64 rows = smaller(block.rows - top, most_rows);
      if (!is_wanted(block, top, 0, rows, block.cols)) continue;
      Sliver<T, tile_rows<T>, true>::pack(block.a.from(top, p), rows, depth, block.conjugate_a, a);
      multiply_packed(block, p == 0 ? block.beta : make<T>(1), top, top + rows, depth * reals_in<T>, a, b);
    }
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS::large
