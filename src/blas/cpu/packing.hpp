// Copies of a product's factors, in the order in which its tiles read them. They make a complex product a real one of
// twice the height and depth: an element of A becomes the block [re -im; im re], and one of B the column [re; im].
#pragma once

#include "blas/cpu/kernels.hpp"
#include "core/vector.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS::large {

template <class T>
inline constexpr i64 reals_in = has_imaginary<T> ? 2 : 1;

// A sliver is Width rows of a factor, with its columns one after the other. B is packed as its transpose.
template <class T, i64 Width, bool IsLeft>
struct Sliver {
  using R = RealOf<T>;
  static constexpr i64 line = IsLeft ? Width * reals_in<T> : Width;
  static constexpr i64 step = line * reals_in<T>;  // The reals that one column becomes.

  GABBRO_VECTOR_INLINE static void put(R* column, i64 i, T value, [[maybe_unused]] R sign) {
    if constexpr (!has_imaginary<T>) {
      column[i] = value;
    } else if constexpr (IsLeft) {
      column[2 * i] = value.x;
      column[2 * i + 1] = sign * value.y;
      column[line + 2 * i] = -sign * value.y;
      column[line + 2 * i + 1] = value.x;
    } else {
      column[i] = value.x;
      column[line + i] = sign * value.y;
    }
  }

  // Of any strides, and filled up with zeros.
  static void gather(Strided<const T> a, i64 rows, i64 first, i64 end, R sign, R* __restrict to) {
    constexpr i64 run = 16;
    if (rows < Width) std::memset(to + first * step, 0, sizeof(R) * static_cast<std::size_t>((end - first) * step));
    for (i64 start = first; start < end; start += run) {
      for (i64 i = 0; i < rows; ++i) {
        for (i64 p = start; p < smaller(start + run, end); ++p) put(to + p * step, i, a(i, p), sign);
      }
    }
  }

  // Transposes squares in registers, as far as whole ones reach, and returns how far that is.
  static i64 from_rows([[maybe_unused]] Strided<const T> a, [[maybe_unused]] i64 depth, [[maybe_unused]] R* to) {
    i64 p = 0;
    if constexpr (!has_imaginary<T> && Width % lanes<T> == 0) {
      for (; p + lanes<T> <= depth; p += lanes<T>) {
        for (i64 i = 0; i < Width; i += lanes<T>) {
          Vec<T> square[lanes<T>];
          GABBRO_UNROLLED
          for (i64 r = 0; r < lanes<T>; ++r) square[r] = load(a.first + (i + r) * a.row_stride + p);
          transpose(square, EachLane<T>{});
          GABBRO_UNROLLED
          for (i64 r = 0; r < lanes<T>; ++r) store(to + (p + r) * step + i, square[r]);
        }
      }
    }
    return p;
  }

  static void pack(Strided<const T> a, i64 rows, i64 depth, bool conjugated, R* __restrict to) {
    const R sign = conjugated ? -1 : 1;
    i64 i = 0;
    if (a.row_stride == 1) {
      i = rows - rows % Width;
      for (i64 p = 0; p < depth; ++p) {
        for (i64 sliver = 0; sliver < i / Width; ++sliver) {
          const T* from = a.first + p * a.col_stride + sliver * Width;
          for (i64 r = 0; r < Width; ++r) put(to + (sliver * depth + p) * step, r, from[r], sign);
        }
      }
    }
    for (; i < rows; i += Width) {
      R* const sliver = to + i / Width * depth * step;
      const i64 done = a.col_stride == 1 && i + Width <= rows ? from_rows(a.from(i, 0), depth, sliver) : 0;
      gather(a.from(i, 0), smaller(rows - i, Width), done, depth, sign, sliver);
    }
  }
};

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS::large
