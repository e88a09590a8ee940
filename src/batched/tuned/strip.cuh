// The update that blocked factorizations and solves spend their time in. A warp takes a strip of 16 columns. It holds
// the strip's top block U in registers, solves for it there, and then streams the rows below: C -= L U.
// Warps need neither shared memory nor barriers for that, and L comes through L1.
#pragma once

#include "batched/tuned/arithmetic.cuh"
#include "batched/tuned/problem.cuh"
#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {

// How a group's warps share some strips. Where there are more warps than strips, several split the rows of one.
struct StripShare {
  int strip;
  int part;
  int parts;

  __device__ __forceinline__ StripShare(int strips, bool may_split) : strip(uniform_warp_id()), part(0), parts(1) {
    const int warps = static_cast<int>(blockDim.x) / warp_size;
    if (!may_split || 2 * strips > warps) return;
    parts = warps / strips;
    part = strip % parts;
    strip /= parts;
  }

  // Orders what the parts of a strip do. With parts there is one round of strips, so the whole group comes here.
  __device__ __forceinline__ void meet() const {
    if (parts > 1) {
      __syncthreads();
    } else {
      __syncwarp();
    }
  }
};

// Calls body(share, first column, columns) for this warp's strips. A warp with none may get 0 columns.
template <class Body>
__device__ __forceinline__ void for_each_strip(int columns, bool may_split, const Body& body) {
  if (columns <= 0) return;
  const StripShare share((columns + strip_width - 1) / strip_width, may_split);
  int first = share.strip * strip_width;
  if (share.parts == 1 && first >= columns) return;
  do {
    body(share, first, larger(0, smaller(columns - first, strip_width)));
    first += static_cast<int>(blockDim.x) / warp_size * strip_width;
  } while (share.parts == 1 && first < columns);
}

// A block of up to Depth rows and 16 columns. Each tile is the transpose of 8 rows; rows beyond `depth` are zero.
// The matrices that it takes are a Strided, or read like one.
template <class T, int Depth>
class Strip {
 public:
  using S = TileScalar<T>;

  __device__ __forceinline__ Strip(int depth, int columns) : depth_(depth), columns_(columns) {}

  template <class Matrix>
  __device__ __forceinline__ void load(const Matrix& matrix) {
    const Matrix own = matrix.from(pair_, group_);
    for_own([&](int i, int j, bool inside, S& u) { u = inside ? convert<S>(own(i, j)) : S{}; });
  }

  // Row i comes from row source[i].
  __device__ __forceinline__ void gather(Strided<T> matrix, const i16* source) {
    const Strided<T> own = matrix.from(0, group_);
    for_own([&](int i, int j, bool inside, S& u) { u = inside ? convert<S>(own(source[pair_ + i], j)) : S{}; });
  }

  template <class Matrix>
  __device__ __forceinline__ void store(const Matrix& matrix) {
    const Matrix own = matrix.from(pair_, group_);
    for_own([&](int i, int j, bool inside, const S& u) {
      if (inside) own(i, j) = convert<T>(u);
    });
  }

  // Forward substitution with the strictly lower triangle of l. finisher(i) gives the function that makes row i of the
  // solution from its remainder.
  template <class Lower, class Finisher>
  __device__ __forceinline__ void solve(const Lower& l, const Finisher& finisher) {
    GABBRO_UNROLL
    for (int t = 0; t < tiles; ++t) {
      if (8 * t >= depth_) break;
      const Lower row = l.from(smaller(8 * t + group_, depth_ - 1), pair_);
      const bool inside = 8 * t + group_ < depth_;
      GABBRO_UNROLL
      for (int s = 0; s < t; ++s) {
        const auto minus_l = [&](int j) { return inside ? -convert<S>(row(0, 8 * s + j)) : S{}; };
        multiply_add(u_[t], u_[s], {minus_l(0), minus_l(1)});
      }
      solve_tile(u_[t], 8 * t, l, finisher);
    }
  }

  // U = V^H C, over `rows` rows. V must be zero where it ends.
  template <class Reflectors>
  __device__ __forceinline__ void project(const Reflectors& v, Strided<T> c, int rows) {
    GABBRO_UNROLL
    for (int t = 0; t < tiles; ++t) u_[t] = {};
    GABBRO_ROLLED
    for (int first = pair_; first < rows + pair_; first += 16) {
      const Strided<T> own = c.from(first, group_);
      Tile<S> block[2];
      GABBRO_UNROLL
      for (int e = 0; e < 8; ++e) {
        const int i = e / 4 * 8 + e % 2;
        const int j = e / 2 % 2 * 8;
        block[e / 4].at[e / 2 % 2][e % 2] = i < rows - first && j < columns_ - group_ ? convert<S>(own(i, j)) : S{};
      }
      const Reflectors own_v = v.from(first, group_);
      GABBRO_UNROLL
      for (int t = 0; t < tiles; ++t) {
        if (t % together == 0 && t > 0 && 8 * t >= depth_) break;
        const auto at = [&](int i) { return i < rows - first ? conjugate(convert<S>(own_v(i, 8 * t))) : S{}; };
        multiply_add(u_[t], block[0], {at(0), at(1)});
        multiply_add(u_[t], block[1], {at(8), at(9)});
      }
    }
  }

  // For this part's rows from `first` up to `end`: C(i, j) = C(source(i), j) - L(i, :) U(:, j). With Lower only where
  // i - first >= j. L is read as far as the next multiple of Step after the depth.
  template <int Step, bool Lower = false, class Left, class Source>
  __device__ __forceinline__ void subtract(const Left& l, Strided<T> c, int first, int end, const StripShare& share,
                                           const Source& source) const {
    const int leap = 16 * share.parts;
    const Left own_l = l.from(0, pair_);
    const Strided<T> own_c = c.from(0, pair_);
    GABBRO_ROLLED
    for (int top = first + 16 * share.part + group_; top < end + group_; top += leap) {
      // Rows beyond the end repeat the last, and have no length.
      const int rows[2] = {smaller(top, end - 1), smaller(top + 8, end - 1)};
      const auto length_of = [&](int row) {
        const int length = Lower ? smaller(columns_, row - first + 1) : columns_;
        return row < end ? length - pair_ : 0;
      };
      const int lengths[2] = {length_of(top), length_of(top + 8)};
      Tile<S> d[2];
      GABBRO_UNROLL
      for (int r = 0; r < 2; ++r) {
        const Strided<T> row = own_c.from(source(rows[r]), 0);
        GABBRO_UNROLL
        for (int e = 0; e < 4; ++e) {
          const int j = e / 2 * 8 + e % 2;
          d[e / 2].at[r][e % 2] = j < lengths[r] ? convert<S>(row(0, j)) : S{};
        }
      }
#ifdef STRIP_PREFETCH
      if (const int ahead = top - group_ + STRIP_PREFETCH * leap + lane_id() / 16 * 8;
          ahead < end && lane_id() % 16 < columns_)
        prefetch(&c(ahead, lane_id() % 16));
#endif
      const Left l_rows[2] = {own_l.from(rows[0], 0), own_l.from(rows[1], 0)};
      GABBRO_UNROLL
      for (int t = 0; t < tiles; ++t) {
        if (8 * t % Step == 0 && t > 0 && 8 * t >= depth_) break;
        Tile<S> minus_l;
        GABBRO_UNROLL
        for (int e = 0; e < 4; ++e) minus_l.at[e / 2][e % 2] = -convert<S>(l_rows[e / 2](0, 8 * t + e % 2));
        multiply_add(d[0], minus_l, u_[t].at[0]);
        multiply_add(d[1], minus_l, u_[t].at[1]);
      }
      GABBRO_UNROLL
      for (int r = 0; r < 2; ++r) {
        const Strided<T> row = own_c.from(rows[r], 0);
        GABBRO_UNROLL
        for (int e = 0; e < 4; ++e) {
          const int j = e / 2 * 8 + e % 2;
          if (j < lengths[r]) row(0, j) = convert<T>(d[e / 2].at[r][e % 2]);
        }
      }
    }
  }

 private:
  static constexpr int tiles = Depth / 8;
  // Tiles whose loads are in flight at once.
  static constexpr int together = has_imaginary<T> ? 1 : 2;

  // Calls body(i, j, inside, element) for this lane's elements, counted from its first.
  template <class Body>
  __device__ __forceinline__ void for_own(const Body& body) {
    GABBRO_UNROLL
    for (int t = 0; t < tiles; ++t) {
      if (t % 2 == 0 && t > 0 && 8 * t >= depth_) break;
      GABBRO_UNROLL
      for (int e = 0; e < 4; ++e) {
        const int i = 8 * t + e / 2;
        const int j = e % 2 * 8;
        body(i, j, i < depth_ - pair_ && j < columns_ - group_, u_[t].at[e % 2][e / 2]);
      }
    }
  }

  // The four lanes of a column pass each finished row round.
  template <class Lower, class Finisher>
  __device__ __forceinline__ void solve_tile(Tile<S>& u, int first, const Lower& l, const Finisher& finisher) const {
    const int own = first + pair_;
    const auto even = finisher(smaller(own, depth_ - 1));
    const auto odd = finisher(smaller(own + 1, depth_ - 1));
    const Lower rows[2] = {l.from(own, first), l.from(own + 1, first)};
    const int lengths[2] = {own < depth_ ? pair_ : 0, own + 1 < depth_ ? pair_ + 1 : 0};
    GABBRO_UNROLL
    for (int k = 0; k < 7; ++k) {
      S x[2];
      GABBRO_UNROLL
      for (int h = 0; h < 2; ++h) x[h] = shuffle(k % 2 == 0 ? even(u.at[h][0]) : odd(u.at[h][1]), k / 2, 4);
      GABBRO_UNROLL
      for (int e = 0; e < 2; ++e) {
        if (k == 6 && e == 0) continue;
        const S factor = k < lengths[e] ? convert<S>(rows[e](0, k)) : S{};
        u.at[0][e] = minus_product(u.at[0][e], factor, x[0]);
        u.at[1][e] = minus_product(u.at[1][e], factor, x[1]);
      }
    }
    GABBRO_UNROLL
    for (int h = 0; h < 2; ++h) {
      u.at[h][0] = even(u.at[h][0]);
      u.at[h][1] = odd(u.at[h][1]);
    }
  }

  Tile<S> u_[tiles] = {};
  int depth_;
  int columns_;
  // Opaque, or all that follows from them would be computed once, outside the loop over panels, and spilled.
  int group_ = opaque(lane_id() / 4);
  int pair_ = opaque(lane_id() % 4 * 2);
};

// For the arguments of Strip.
struct Unchanged {
  template <class Value>
  __device__ __forceinline__ Value operator()(Value value) const {
    return value;
  }
};
struct UnitDiagonal {
  __device__ __forceinline__ Unchanged operator()(int /*row*/) const { return {}; }
};

// Row THREAD_ID + r blockDim.x takes change(what row from[r] held), unless from[r] is negative. The whole group calls.
template <int Rows, class T, class Change>
__device__ __forceinline__ void permute_rows(Strided<T> a, int columns, const int (&from)[Rows], const Change& change) {
  constexpr int at_once = 16 / Rows;
  GABBRO_ROLLED
  for (int column = 0; column < columns; column += at_once) {
    T held[Rows][at_once];
    GABBRO_UNROLL
    for (int r = 0; r < Rows; ++r) load_row(held[r], a.from(from[r], column), from[r] >= 0 ? columns - column : 0);
    __syncthreads();
    GABBRO_UNROLL
    for (int r = 0; r < Rows; ++r) {
      GABBRO_UNROLL
      for (int j = 0; j < at_once; ++j) held[r][j] = change(held[r][j]);
      store_row(a.from(THREAD_ID + r * static_cast<int>(blockDim.x), column), held[r],
                from[r] >= 0 ? columns - column : 0);
    }
  }
}

}  // namespace gabbro::impl::cuda
