// Small factorizations, a matrix in each lane. No branch depends on a value, so no lane can tell what the others hold.
// Element (i, j) of all matrices is pack i + j * rows. Loads and stores in the first cache bound them.
#pragma once

#include "batched/cpu/rows.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

// Between the problems' matrices, or their lower triangles, and the packs.
template <bool Inward, class T, class Problem>
void move_lanes(const Problem* problems, bool only_lower, Pack<T>* packs) {
  using R = RealOf<T>;
  constexpr i32 width = lanes<T>;
  const i64 m = problems[0].a.rows;
  const i64 n = problems[0].a.cols;
  bool by_columns = true;
  bool gapless = !only_lower;
  for (i32 lane = 0; lane < width; ++lane) {
    by_columns &= problems[lane].a.row_stride == 1;
    gapless &= problems[lane].a.col_stride == m;
  }
  const auto move_run = [&](i64 i, i64 j, i64 length) {
    decltype(reals_of(problems[0].a.first)) runs[width];
    for (i32 lane = 0; lane < width; ++lane) runs[lane] = reals_of(&problems[lane].a(i, j));
    R* const here = reinterpret_cast<R*>(packs + (i + j * m));
    if constexpr (Inward) {
      interleave<R>(runs, parts<T> * length, here, width);
    } else {
      deinterleave<R>(here, width, runs, parts<T> * length);
    }
  };
  if (by_columns && gapless) return move_run(0, 0, m * n);
  if (by_columns && !only_lower && parts<T> * m >= width) {
    for (i64 j = 0; j < n; ++j) move_run(0, j, m);
    return;
  }
  for (i32 lane = 0; lane < width; ++lane) {
    const auto a = problems[lane].a;
    const Rows<T> own{reinterpret_cast<R*>(packs) + lane, width};
    for (i64 j = 0; j < n; ++j) {
      for (i64 i = only_lower ? j : 0; i < m; ++i) {
        if constexpr (Inward) {
          put(own, i + j * m, 0, a(i, j));
        } else {
          a(i, j) = get(own, i + j * m, 0);
        }
      }
    }
  }
}

// For t below `count`: out[t * step] -= the sum over c below `depth` of weights[c * weight_step], or its conjugate,
// times lines[t * step + c * line_step].
template <bool Conjugate = false, i32 Together = 4, class T>
GABBRO_VECTOR_INLINE void subtract_sums(Pack<T>* out, i64 step, i64 count, const Pack<T>* lines, i64 line_step,
                                        const Pack<T>* weights, i64 weight_step, i64 depth) {
  i64 t = 0;
  for (; t + Together <= count; t += Together) {
    Pack<T> sums[Together];
    GABBRO_UNROLLED
    for (i64 s = 0; s < Together; ++s) sums[s] = out[(t + s) * step];
    for (i64 c = 0; c < depth; ++c) {
      const Pack<T> weight = weights[c * weight_step];
      GABBRO_UNROLLED
      for (i64 s = 0; s < Together; ++s) {
        sums[s] = minus_product<Conjugate>(sums[s], weight, lines[(t + s) * step + c * line_step]);
      }
    }
    GABBRO_UNROLLED
    for (i64 s = 0; s < Together; ++s) out[(t + s) * step] = sums[s];
  }
  if constexpr (Together > 1) {
    if (t == count) return;
    subtract_sums<Conjugate, Together / 2>(out + t * step, step, count - t, lines + t * step, line_step, weights,
                                           weight_step, depth);
  }
}

// Swaps row k with each lane's chosen row. It visits the rows below, or the lanes' rows if those are fewer.
template <class T>
GABBRO_VECTOR_INLINE void swap_lanes(Pack<T>* a, i64 m, i64 n, i64 k, Vec<T> chosen) {
  using R = RealOf<T>;
  const bool by_lanes = m - k - 1 > lanes<T>;
  for (i64 turn = 0; turn < (by_lanes ? lanes<T> : m - k - 1); ++turn) {
    const i64 i = by_lanes ? static_cast<i64>(chosen[turn]) : k + 1 + turn;
    const auto mask = (by_lanes ? lane_numbers<R>() : chosen) == splat(static_cast<R>(by_lanes ? turn : i));
    for (Pack<T>* column = a; column < a + n * m; column += m) {
      const Pack<T> top = column[k];
      const Pack<T> other = column[i];
      column[i] = choose_pack(mask, top, other);
      column[k] = choose_pack(mask, other, top);
    }
  }
}

template <class T>
GABBRO_VECTOR_INLINE void write_infos(const Factoring<T>* problems, Vec<T> info) {
  for (i32 lane = 0; lane < lanes<T>; ++lane) *problems[lane].info = static_cast<i32>(info[lane]);
}

// In Crout's order: a column of L, and then a row of U.
template <class T>
void lu_together(const Factoring<T>* problems, bool searches, RealOf<T>* scratch) {
  using R = RealOf<T>;
  const i64 m = problems[0].a.rows;
  const i64 n = problems[0].a.cols;
  auto* const a = reinterpret_cast<Pack<T>*>(scratch);
  move_lanes<true>(problems, false, a);
  const Vec<T> one = splat(R{1});
  Vec<T> info{};
  Vec<T> here{};
  for (i64 k = 0; k < smaller(m, n); ++k, here = here + one) {
    Pack<T>* const column = a + k * m;
    if (k > 0) subtract_sums(column + k, 1, m - k, a + k, m, column, 1, k);
    Vec<T> chosen = here;
    Pack<T> pivot = column[k];
    if (searches) {
      Vec<T> best = size_of(pivot);
      Vec<T> row = here;
      for (i64 i = k + 1; i < m; ++i) {
        const Vec<T> size = size_of(column[i]);
        row = row + one;
        chosen = choose(size > best, row, chosen);
        pivot = choose_pack(size > best, column[i], pivot);
        best = maximum(size, best);
      }
    }
    const Divider<T> divider = divider_for(pivot);
    info = choose(size_of(pivot) + info == Vec<T>{}, here + one, info);
    if (searches) swap_lanes(a, m, n, k, chosen);
    if (problems[0].pivots) {
      for (i32 lane = 0; lane < lanes<T>; ++lane) {
        problems[lane].pivots[k * problems[lane].pivot_stride] = static_cast<i32>(chosen[lane]) + 1;
      }
    }
    for (i64 i = k + 1; i < m; ++i) column[i] = divided(column[i], divider);
    if (k > 0 && k + 1 < n) subtract_sums(column + m + k, m, n - k - 1, column + m, 1, a + k, m, k);
  }
  move_lanes<false>(problems, false, a);
  write_infos(problems, info);
}

// A column at a time. A lane that has failed goes on with columns of zeros, and keeps its diagonal.
template <class T>
void cholesky_together(const Factoring<T>* problems, RealOf<T>* scratch) {
  using R = RealOf<T>;
  const i64 n = problems[0].a.rows;
  auto* const a = reinterpret_cast<Pack<T>*>(scratch);
  move_lanes<true>(problems, true, a);
  const Vec<T> zero{};
  const Vec<T> one = splat(R{1});
  Vec<T> info{};
  for (i64 k = 0; k < n; ++k) {
    Pack<T>* const column = a + k * n;
    if (k > 0) subtract_sums<true>(column + k, 1, n - k, a + k, n, a + k, n, k);
    const Vec<T> square = column[k].re;
    info = choose(info == zero, choose(square > zero, zero, splat(static_cast<R>(k + 1))), info);
    const Vec<T> root = square_root(choose(info == zero, square, one));
    const Vec<T> inverse = choose(info == zero, one / root, zero);
    column[k] = real_pack<T>(choose(info == zero, root, square));
    for (i64 i = k + 1; i < n; ++i) column[i] = scaled(column[i], inverse);
  }
  move_lanes<false>(problems, true, a);
  write_infos(problems, info);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
