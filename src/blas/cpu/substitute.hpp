// Forward substitution with a small triangle, on a copy by rows: each lane has a right-hand side. It divides, so a
// tiny diagonal does not overflow.
#pragma once

#include "blas/cpu/packing.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS::large {

// A row of the right-hand sides in hand. Complex ones have their real parts in the first half.
template <class T>
struct SolveRow {
  using R = RealOf<T>;
  static constexpr i64 vectors = 4;
  static constexpr i64 half = vectors / 2;
  static constexpr i64 width = vectors * lanes<T> / reals_in<T>;

  Vec<T> parts[vectors];

  GABBRO_VECTOR_INLINE void subtract(T weight, const R* row) {
    GABBRO_UNROLLED
    for (i64 v = 0; v < vectors; ++v) {
      parts[v] = parts[v] - splat(real_part(weight)) * load(row + v * lanes<T>);
      if constexpr (has_imaginary<T>) {
        parts[v] = parts[v] + splat(v < half ? weight.y : -weight.y) * load(row + (v ^ half) * lanes<T>);
      }
    }
  }

  GABBRO_VECTOR_INLINE void divide_by(T divisor) {
    R scale = real_part(divisor);
    if constexpr (has_imaginary<T>) {
      scale = larger(fabs(divisor.x), fabs(divisor.y));
      const T unit = divisor / scale;
      const T turn = conjugate(unit) / abs_squared(unit);
      GABBRO_UNROLLED
      for (i64 v = 0; v < half; ++v) {
        const Vec<T> re = parts[v];
        parts[v] = re * splat(turn.x) - parts[half + v] * splat(turn.y);
        parts[half + v] = re * splat(turn.y) + parts[half + v] * splat(turn.x);
      }
    }
    GABBRO_UNROLLED
    for (Vec<T>& part : parts) part = part / splat(scale);
  }
};

// Between B and the copy. Real ones by columns are transposed in registers.
template <bool Back, class T>
void exchange_rows(Strided<T> b, i64 order, i64 cols, RealOf<T>* __restrict rows) {
  constexpr i64 width = SolveRow<T>::width;
  constexpr i64 pitch = width * reals_in<T>;
  i64 i = 0;
  if constexpr (!has_imaginary<T>) {
    for (; b.row_stride == 1 && cols == width && i + lanes<T> <= order; i += lanes<T>) {
      for (i64 j = 0; j < width; j += lanes<T>) {
        Vec<T> square[lanes<T>];
        GABBRO_UNROLLED
        for (i64 r = 0; r < lanes<T>; ++r) square[r] = load(Back ? rows + (i + r) * pitch + j : &b(i, j + r));
        transpose(square, EachLane<T>{});
        GABBRO_UNROLLED
        for (i64 r = 0; r < lanes<T>; ++r) store(Back ? &b(i, j + r) : rows + (i + r) * pitch + j, square[r]);
      }
    }
  }
  for (; i < order; ++i) {
    RealOf<T>* const row = rows + i * pitch;
    for (i64 j = 0; j < cols; ++j) {
      if constexpr (Back) {
        b(i, j) = make<T>(row[j], row[pitch - width + j]);
      } else {
        row[pitch - width + j] = imag_part(b(i, j));
        row[j] = real_part(b(i, j));
      }
    }
  }
}

template <class T>
void substitute(const LeafSolve<T>& leaf) {
  using Row = SolveRow<T>;
  constexpr i64 pitch = Row::vectors * lanes<T>;
  T l[most_leaf_order * (most_leaf_order + 1) / 2];
  T* next = l;
  for (i64 i = 0; i < leaf.order; ++i) {
    for (i64 j = 0; j < (leaf.unit ? i : i + 1); ++j)
      *next++ = leaf.conjugated ? conjugate(leaf.l(i, j)) : leaf.l(i, j);
  }

  alignas(GABBRO_VECTOR_BYTES) RealOf<T> rows[most_leaf_order * pitch];
  for (i64 first = 0; first < leaf.cols; first += Row::width) {
    const i64 cols = smaller(leaf.cols - first, Row::width);
    if (cols < Row::width) std::memset(rows, 0, sizeof(RealOf<T>) * static_cast<std::size_t>(leaf.order * pitch));
    exchange_rows<false>(leaf.b.from(0, first), leaf.order, cols, rows);
    const T* weight = l;
    for (i64 i = 0; i < leaf.order; ++i) {
      Row row;
      GABBRO_UNROLLED
      for (i64 v = 0; v < Row::vectors; ++v) row.parts[v] = load(rows + i * pitch + v * lanes<T>);
      for (i64 j = 0; j < i; ++j) row.subtract(*weight++, rows + j * pitch);
      if (!leaf.unit) row.divide_by(*weight++);
      GABBRO_UNROLLED
      for (i64 v = 0; v < Row::vectors; ++v) store(rows + i * pitch + v * lanes<T>, row.parts[v]);
    }
    exchange_rows<true>(leaf.b.from(0, first), leaf.order, cols, rows);
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS::large
