// The kernels' own layout of a matrix, and the copies to and from it.
#pragma once

#include "batched/cpu/pack.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

constexpr i64 round_up(i64 n, i64 step) { return (n + step - 1) / step * step; }

// By rows, each padded to whole vectors. A complex row is `pitch` real parts and then as many imaginary ones.
template <class T>
struct Rows {
  RealOf<T>* first;
  i64 pitch;
};

// Rows that lie a large power of two apart would share a few sets of the cache.
template <class T>
constexpr i64 pitch_for(i64 cols) {
  constexpr i64 line = line_bytes / sizeof(RealOf<T>);
  const i64 pitch = round_up(cols, line);
  return pitch * parts<T> % (8 * line) == 0 ? pitch + line : pitch;
}

template <class T>
GABBRO_VECTOR_INLINE RealOf<T>* at(Rows<T> a, i64 i, i64 j) {
  return a.first + (i * parts<T> * a.pitch + j);
}

template <class T>
GABBRO_VECTOR_INLINE Rows<T> from(Rows<T> a, i64 i, i64 j) {
  return {at(a, i, j), a.pitch};
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> get_pack(Rows<T> a, i64 i, i64 j) {
  return load_pack<T>(at(a, i, j), a.pitch);
}

template <class T>
GABBRO_VECTOR_INLINE void put_pack(Rows<T> a, i64 i, i64 j, Pack<T> value) {
  store_pack(at(a, i, j), a.pitch, value);
}

template <class T>
GABBRO_VECTOR_INLINE T get(Rows<T> a, i64 i, i64 j) {
  return make<T>(*at(a, i, j), has_imaginary<T> ? at(a, i, j)[a.pitch] : 0);
}

template <class T>
GABBRO_VECTOR_INLINE void put(Rows<T> a, i64 i, i64 j, T value) {
  *at(a, i, j) = real_part(value);
  if constexpr (has_imaginary<T>) at(a, i, j)[a.pitch] = imag_part(value);
}

template <class T>
GABBRO_VECTOR_INLINE auto* reals_of(T* elements) {
  using R = RealOf<std::remove_const_t<T>>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const R, R>*>(elements);
}

template <class T>
void swap_rows(Rows<T> a, i64 first, i64 second, i64 cols) {
  for (i64 j = 0; j < cols; j += lanes<T>) {
    const Pack<T> kept = get_pack(a, first, j);
    put_pack(a, first, j, get_pack(a, second, j));
    put_pack(a, second, j, kept);
  }
}

// to[k * pitch + lane] = runs[lane][k], for k below `length`.
template <class R>
void interleave(const R* const* runs, i64 length, R* to, i64 pitch) {
  constexpr i32 width = lanes<R>;
  if (length < width) {
    for (i64 k = 0; k < length; ++k) {
      GABBRO_UNROLLED
      for (i32 lane = 0; lane < width; ++lane) to[k * pitch + lane] = runs[lane][k];
    }
    return;
  }
  for (i64 next = 0; next < length; next += width) {
    const i64 k = smaller(next, length - width);
    Vec<R> block[width];
    GABBRO_UNROLLED
    for (i32 lane = 0; lane < width; ++lane) block[lane] = load(runs[lane] + k);
    transpose(block, EachLane<R>{});
    GABBRO_UNROLLED
    for (i32 row = 0; row < width; ++row) store(to + (k + row) * pitch, block[row]);
  }
}

// The reverse. Of lanes that have the same run, the first is written last.
template <class R>
void deinterleave(const R* from, i64 pitch, R* const* runs, i64 length) {
  constexpr i32 width = lanes<R>;
  if (length < width) {
    for (i64 k = 0; k < length; ++k) {
      GABBRO_UNROLLED
      for (i32 lane = width - 1; lane >= 0; --lane) runs[lane][k] = from[k * pitch + lane];
    }
    return;
  }
  for (i64 next = 0; next < length; next += width) {
    const i64 k = smaller(next, length - width);
    Vec<R> block[width];
    GABBRO_UNROLLED
    for (i32 row = 0; row < width; ++row) block[row] = load(from + (k + row) * pitch);
    transpose(block, EachLane<R>{});
    GABBRO_UNROLLED
    for (i32 lane = width - 1; lane >= 0; --lane) store(runs[lane] + k, block[lane]);
  }
}

// Columns `begin` to `end` of row i.
template <class T, class U>
void copy_row_in(const Dense<U>& a, i64 i, i64 begin, i64 end, Rows<T> to) {
  const U* const row = a.first + i * a.row_stride;
  const i64 stride = a.col_stride;
  if (stride == 1) {
    GABBRO_INDEPENDENT_ITERATIONS
    for (i64 j = begin; j < end; ++j) put(to, i, j, row[j]);
  } else {
    for (i64 j = begin; j < end; ++j) put(to, i, j, row[j * stride]);
  }
}

template <class T>
void copy_row_out(Rows<T> source, i64 i, i64 begin, i64 end, const Dense<T>& a) {
  T* const row = a.first + i * a.row_stride;
  const i64 stride = a.col_stride;
  if (stride == 1) {
    GABBRO_INDEPENDENT_ITERATIONS
    for (i64 j = begin; j < end; ++j) row[j] = get(source, i, j);
  } else {
    for (i64 j = begin; j < end; ++j) row[j * stride] = get(source, i, j);
  }
}

// It fills the last vector of each row too, with zeros or with the last column.
template <class T, class U>
void copy_in(const Dense<U>& a, Rows<T> to) {
  constexpr i32 width = lanes<T>;
  if (a.row_stride != 1) {
    for (i64 i = 0; i < a.rows; ++i) {
      put_pack(to, i, round_up(a.cols, width) - width, Pack<T>{});
      copy_row_in(a, i, 0, a.cols, to);
    }
    return;
  }
  for (i64 j = 0; j < a.cols; j += width) {
    const RealOf<T>* columns[width];
    for (i32 lane = 0; lane < width; ++lane) columns[lane] = reals_of(&a(0, smaller(j + lane, a.cols - 1)));
    interleave(columns, parts<T> * a.rows, to.first + j, to.pitch);
  }
}

template <class T>
void copy_out(Rows<T> source, const Dense<T>& a) {
  constexpr i32 width = lanes<T>;
  if (a.row_stride != 1) {
    for (i64 i = 0; i < a.rows; ++i) copy_row_out(source, i, 0, a.cols, a);
    return;
  }
  for (i64 j = 0; j < a.cols; j += width) {
    RealOf<T>* columns[width];
    for (i32 lane = 0; lane < width; ++lane) columns[lane] = reals_of(&a(0, smaller(j + lane, a.cols - 1)));
    deinterleave(source.first + j, source.pitch, columns, parts<T> * a.rows);
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
