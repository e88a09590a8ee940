// The update that blocked factorizations and solves spend their time in. Some columns at a time, the group brings a
// block U of a few rows into shared memory, solves for it there, and subtracts L U from the rows below.
// The matrices here are a Strided, or read like one. The whole group calls each function.
#pragma once

#include "blas/tuned/blocking.hpp"
#include "blas/tuned/tiles.cuh"

namespace gabbro::impl::cuda {

template <class T>
struct UpdateRoom {
  TiledTriangle<T> triangle;
  TiledBlock<T> u;
  int span;

  // It is the start of shared memory.
  __device__ __forceinline__ explicit UpdateRoom(const Blocking& blocking)
      : triangle{Tiles<T>(shared_memory() + blocking.block_bytes<T>())},
        u{Tiles<T>(shared_memory()), blocking.depth / 8},
        span(blocking.span) {}
};

// Where the last span of some columns starts. Updates go from there to the first, so that the next panel is in L2.
__device__ __forceinline__ int last_span(int columns, int span) { return (pieces(columns, span) - 1) * span; }

struct Unchanged {
  template <class Value>
  __device__ __forceinline__ Value operator()(Value value) const {
    return value;
  }
};

struct UnitDiagonal {
  __device__ __forceinline__ Unchanged operator()(int /*row*/) const { return {}; }
};

// The four lanes of a column pass each finished row round.
template <class T, class Finisher>
__device__ __forceinline__ void substitute_in_tile(Tile<TileScalar<T>>& u, const TiledTriangle<T>& l, int t, int depth,
                                                   const Finisher& finisher) {
  using S = TileScalar<T>;
  const int pair = lane_id() % 4 * 2;
  const auto even = finisher(smaller(8 * t + pair, depth - 1));
  const auto odd = finisher(smaller(8 * t + pair + 1, depth - 1));
  const int lengths[2] = {8 * t + pair < depth ? pair : 0, 8 * t + pair + 1 < depth ? pair + 1 : 0};
  GABBRO_UNROLL
  for (int k = 0; k < 7; ++k) {
    S x[2];
    GABBRO_UNROLL
    for (int h = 0; h < 2; ++h) x[h] = shuffle(k % 2 == 0 ? even(u.at[h][0]) : odd(u.at[h][1]), k / 2, 4);
    GABBRO_UNROLL
    for (int e = k == 6 ? 1 : 0; e < 2; ++e) {
      const S factor = k < lengths[e] ? l.tiles.get(l.tile(t, t), 8 * (pair + e) + k) : S{};
      u.at[0][e] = minus_product(u.at[0][e], factor, x[0]);
      u.at[1][e] = minus_product(u.at[1][e], factor, x[1]);
    }
  }
  GABBRO_UNROLL
  for (int h = 0; h < 2; ++h) {
    u.at[h][0] = 8 * t + pair < depth ? even(u.at[h][0]) : S{};
    u.at[h][1] = 8 * t + pair + 1 < depth ? odd(u.at[h][1]) : S{};
  }
}

// Forward substitution in U with the strictly lower part of l, a warp for each 16 columns. finisher(i) gives the
// function that makes row i of the solution from its remainder. U may start as the sum of `terms` blocks, each
// `term_height` tiles below the one before.
template <class T, class Finisher>
__device__ __forceinline__ void substitute(const TiledBlock<T>& u, const TiledTriangle<T>& l, int depth, int columns,
                                           const Finisher& finisher, int terms = 1, int term_height = 0) {
  using S = TileScalar<T>;
  for_own_cells(1, pieces(columns, 16), [&](int /*down*/, int strip) {
    const auto transposed = [&](int t) {
      Tile<S> tile;
      u.tiles.get_fragment(u.tile(t, 2 * strip), tile.at[0]);
      u.tiles.get_fragment(u.tile(t, 2 * strip + 1), tile.at[1]);
      return tile;
    };
    GABBRO_ROLLED
    for (int t = 0; 8 * t < depth; ++t) {
      Tile<S> rows = transposed(t);
      GABBRO_ROLLED
      for (int term = 1; term < terms; ++term) {
        const Tile<S> more = transposed(t + term * term_height);
        GABBRO_UNROLL
        for (int e = 0; e < 4; ++e) rows.at[e / 2][e % 2] += more.at[e / 2][e % 2];
      }
      const bool inside = 8 * t + lane_id() / 4 < depth;
      GABBRO_ROLLED
      for (int s = 0; s < t; ++s) {
        S factors[2] = {};
        if (inside) l.tiles.get_fragment(l.tile(t, s), factors);
        multiply_add(rows, transposed(s), {-factors[0], -factors[1]});
      }
      substitute_in_tile(rows, l, t, depth, finisher);
      u.tiles.set_fragment(u.tile(t, 2 * strip), rows.at[0]);
      u.tiles.set_fragment(u.tile(t, 2 * strip + 1), rows.at[1]);
    }
  });
}

// What a warp holds of C: 16 rows, and as many columns as its registers take.
template <class T>
class Band {
 public:
  using S = TileScalar<T>;
  static constexpr int width = has_imaginary<T> ? 16 : 64;
  // L is read in whole units of columns, of which the loads of a step are in flight at once.
  static constexpr int unit = has_imaginary<T> ? 8 : 16;
  static constexpr int step = 16;

  __device__ __forceinline__ explicit Band(int columns) : columns_(columns) {}

  // Half r of the lane's elements: of a row from the lane's first column, those within `length`.
  __device__ __forceinline__ void load(int r, Strided<T> row, int length) {
    for_row(r, row,
            [&](int j, S& value, Strided<T> place) { value = j < length ? convert<S>(load_parts(*place)) : S{}; });
  }
  template <bool Done>
  __device__ __forceinline__ void store(int r, Strided<T> row, int length) {
    for_row(r, row, [&](int j, const S& value, Strided<T> place) {
      if (j < length) put<Done>(*place, convert<T>(value));
    });
  }

  // Calls body(j, value) for the same elements, with j from the lane's first column.
  template <class Body>
  __device__ __forceinline__ void for_each(int r, const Body& body) {
    for_row(r, {}, [&](int j, const S& value, Strided<T> /*place*/) { body(j, convert<T>(value)); });
  }

  template <class Left>
  __device__ __forceinline__ void subtract(Left upper_row, Left lower_row, const TiledBlock<T>& u, int first_tile,
                                           int depth) {
    GABBRO_ROLLED
    for (int t = 0; 8 * t < depth; t += step / 8) {
      Tile<S> minus_l[step / 8];
      GABBRO_UNROLL
      for (int e = 0; e < step / 4; ++e) {
        if (e > 0 && 4 * e % unit == 0 && 8 * t + 4 * e >= depth) break;
        minus_l[e / 2].at[0][e % 2] = -convert<S>(*upper_row);
        minus_l[e / 2].at[1][e % 2] = -convert<S>(*lower_row);
        upper_row.next_column(e % 2 == 0 ? 1 : 7);
        lower_row.next_column(e % 2 == 0 ? 1 : 7);
      }
      GABBRO_UNROLL
      for (int h = 0; h < tiles; h += 2) {
        if (h > 0 && 8 * h >= columns_) break;
        GABBRO_UNROLL
        for (int e = 0; e < step / 4; ++e) {
          if (e > 0 && 4 * e % unit == 0 && 8 * t + 4 * e >= depth) break;
          S right[2];
          u.tiles.get_fragment(u.tile(t + e / 2, first_tile + h + e % 2), right);
          multiply_add(sums_[h + e % 2], minus_l[e / 2], right);
        }
      }
    }
  }

 private:
  static constexpr int tiles = width / 8;

  template <class Body>
  __device__ __forceinline__ void for_row(int r, Strided<T> row, const Body& body) {
    GABBRO_UNROLL
    for (int e = 0; e < 2 * tiles; ++e) {
      if (e > 0 && e % 4 == 0 && 4 * e >= columns_) break;
      body(e / 2 * 8 + e % 2, sums_[e / 2].at[r][e % 2], row);
      row.next_column(e % 2 == 0 ? 1 : 7);
    }
  }

  Tile<S> sums_[tiles] = {};
  int columns_;
};

// For the rows from `first` up to `end`: C(i, j) = C(source(i), j) - L(i, :) U(:, j); with Lower, where i - first >= j.
template <bool Lower = false, class T, class Left, class Source>
__device__ __forceinline__ void subtract(const Left& l, const TiledBlock<T>& u, int depth, Strided<T> c, int first,
                                         int end, int columns, const Source& source, bool done = false) {
  // Warps that run at the same time share their rows of L.
  const int chunks = pieces(columns, Band<T>::width);
  for_own_cells(chunks, pieces(larger(end - first, 0), 16), [&](int across, int down) {
    const int left = across * Band<T>::width;
    const int width = (Lower ? smaller(columns, 16 * down + 16) : columns) - left;
    if (width <= 0) return;
    const int lane = opaque(lane_id());
    const int pair = lane % 4 * 2;
    const int top = first + 16 * down + lane / 4;
    // Rows beyond the end repeat the last, and have no length.
    const auto row = [&](int r) { return smaller(opaque(top) + 8 * r, end - 1); };
    const auto length = [&](int r) {
      const int i = opaque(top) + 8 * r;
      return i < end ? (Lower ? smaller(columns, i - first + 1) : columns) - left - pair : 0;
    };
    Band<T> band(width);
    band.load(0, c.from(source(row(0)), left + pair), length(0));
    band.load(1, c.from(source(row(1)), left + pair), length(1));
    band.subtract(l.from(row(0), pair), l.from(row(1), pair), u, left / 8, depth);
    GABBRO_UNROLL
    for (int r = 0; r < 2; ++r) {
      if (done && !has_imaginary<T>) {
        band.template store<true>(r, c.from(row(r), left + pair), length(r));
      } else {
        band.template store<false>(r, c.from(row(r), left + pair), length(r));
      }
    }
  });
}

// Eliminates with the `depth` columns of l whose diagonal starts in row `first`. Row i of C comes from row source(i),
// and only the top rows may have moved below them, so those are written last. l's diagonal is not read.
// Kept out of line, it has the registers to itself.
template <class T, class Left, class Source, class Finisher>
__device__ GABBRO_OUT_OF_LINE void eliminate(Blocking blocking, Left l, int first, int depth, int rows, Strided<T> c,
                                             int columns, Source source, Finisher finisher) {
  using S = TileScalar<T>;
  const UpdateRoom<T> room(blocking);
  if (columns <= 0) return;
  copy_in<T>(
      depth, depth, [&](int i) { return l.from(first + i, 0); }, Unchanged{},
      [&](int i, int j, S value) {
        if (j / 8 <= i / 8) room.triangle.set(i, j, value);
      },
      true);
  GABBRO_ROLLED
  for (int left = last_span(columns, room.span); left >= 0; left -= room.span) {
    const int width = smaller(columns - left, room.span);
    const Strided<T> part = c.from(0, left);
    copy_in<T>(
        depth, width, [&](int i) { return part.from(source(first + i), 0); }, [&](int /*i*/) { return width; },
        [&](int i, int j, S value) { room.u.set(i, j, value); });
    __syncthreads();
    substitute(room.u, room.triangle, depth, width, finisher);
    __syncthreads();
    subtract(l, room.u, depth, part, first + depth, rows, width, source, left > 0);
    __syncthreads();
    copy_out<true>(room.u, depth, width, part.from(first, 0));
  }
}

}  // namespace gabbro::impl::cuda
