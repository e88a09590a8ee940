// Small factorizations, a matrix in each lane. No branch depends on a value, so no lane can tell what the others hold.
// Element (i, j) of all matrices is pack i + j * leading. Loads and stores in the first cache bound them.
#pragma once

#include "batched/cpu/lookahead.hpp"
#include "batched/cpu/rows.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

// Long columns that lie a power of two apart would share a few sets of the cache.
constexpr i64 leading_for(i64 rows) { return rows % 16 == 0 ? rows + 1 : rows; }

// Between the problems' matrices, or their lower triangles, and the packs.
template <bool Inward, class T, class Problem, class Matrix>
void move_lanes(const Problem* problems, Matrix Problem::* which, bool only_lower, Pack<T>* packs) {
  using R = RealOf<T>;
  constexpr i32 width = lanes<T>;
  const i64 m = (problems[0].*which).rows;
  const i64 n = (problems[0].*which).cols;
  const i64 leading = leading_for(m);
  bool by_columns = true;
  bool gapless = !only_lower && leading == m;
  for (i32 lane = 0; lane < width; ++lane) {
    by_columns &= (problems[lane].*which).row_stride == 1;
    gapless &= (problems[lane].*which).col_stride == m;
  }
  const auto move_run = [&](i64 i, i64 j, i64 length) {
    decltype(reals_of((problems[0].*which).first)) runs[width];
    for (i32 lane = 0; lane < width; ++lane) runs[lane] = reals_of(&(problems[lane].*which)(i, j));
    R* const here = reinterpret_cast<R*>(packs + (i + j * leading));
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
    const auto a = problems[lane].*which;
    const Rows<T> own{reinterpret_cast<R*>(packs) + lane, width};
    for (i64 j = 0; j < n; ++j) {
      for (i64 i = only_lower ? j : 0; i < m; ++i) {
        if constexpr (Inward) {
          put(own, i + j * leading, 0, a(i, j));
        } else {
          a(i, j) = get(own, i + j * leading, 0);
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

// Swaps row k with each lane's chosen row. Moving single numbers as integers is faster than blending whole vectors.
template <class T>
GABBRO_VECTOR_INLINE void swap_lanes(Pack<T>* a, i64 leading, i64 n, i64 k, const i32* chosen, Lookahead& ahead) {
  using Word = std::conditional_t<is_double<T>, u64, u32>;
  constexpr i32 together = lanes<T> < 8 ? lanes<T> : 8;
  constexpr i64 pack_reals = parts<T> * lanes<T>;
  for (i32 first = 0; first < lanes<T>; first += together) {
    i64 distances[together];
    GABBRO_UNROLLED
    for (i32 lane = 0; lane < together; ++lane) distances[lane] = (chosen[first + lane] - k) * pack_reals + lane;
    for (i64 j = 0; j < n; ++j) {
      if (first == 0) fetch_portion(ahead);
      for (i64 part = 0; part < parts<T>; ++part) {
        RealOf<T>* const top = reinterpret_cast<RealOf<T>*>(a + (k + j * leading)) + (part * lanes<T> + first);
        GABBRO_UNROLLED
        for (i32 lane = 0; lane < together; ++lane) {
          Word upper = 0;
          Word lower = 0;
          std::memcpy(&upper, top + lane, sizeof(Word));
          std::memcpy(&lower, top + distances[lane], sizeof(Word));
          std::memcpy(top + distances[lane], &upper, sizeof(Word));
          std::memcpy(top + lane, &lower, sizeof(Word));
        }
      }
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
  const i64 leading = leading_for(m);
  Lookahead ahead = look_beyond(problems[lanes<T> - 1].a, lanes<T>, smaller(m, n) * n);
  move_lanes<true>(problems, &Factoring<T>::a, false, a);
  const Vec<T> one = splat(R{1});
  Vec<T> info{};
  Vec<T> here{};
  i32 swaps[most_lane_order][lanes<T>];
  for (i64 k = 0; k < smaller(m, n); ++k, here = here + one) {
    Pack<T>* const column = a + k * leading;
    if (k > 0) subtract_sums(column + k, 1, m - k, a + k, leading, column, 1, k);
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
    i32* const rows = swaps[k];
    for (i32 lane = 0; lane < lanes<T>; ++lane) rows[lane] = static_cast<i32>(chosen[lane]);
    if (searches && k + 1 < m) {
      swap_lanes(a, leading, n, k, rows, ahead);
    } else {
      for (i64 j = 0; j < n; ++j) fetch_portion(ahead);
    }
    for (i64 i = k + 1; i < m; ++i) column[i] = divided(column[i], divider);
    if (k > 0 && k + 1 < n)
      subtract_sums(column + leading + k, leading, n - k - 1, column + leading, 1, a + k, leading, k);
  }
  move_lanes<false>(problems, &Factoring<T>::a, false, a);
  for (i32 lane = 0; problems[0].pivots && lane < lanes<T>; ++lane) {
    i32* const pivots = problems[lane].pivots;
    const i64 stride = problems[lane].pivot_stride;
    for (i64 k = 0; k < smaller(m, n); ++k) pivots[k * stride] = swaps[k][lane] + 1;
  }
  write_infos(problems, info);
}

// A column at a time. A lane that has failed goes on with columns of zeros, and keeps its diagonal.
template <class T>
void cholesky_together(const Factoring<T>* problems, RealOf<T>* scratch) {
  using R = RealOf<T>;
  const i64 n = problems[0].a.rows;
  auto* const a = reinterpret_cast<Pack<T>*>(scratch);
  const i64 leading = leading_for(n);
  Lookahead ahead = look_beyond(problems[lanes<T> - 1].a, lanes<T>, n);
  move_lanes<true>(problems, &Factoring<T>::a, true, a);
  const Vec<T> zero{};
  const Vec<T> one = splat(R{1});
  Vec<T> info{};
  for (i64 k = 0; k < n; ++k) {
    Pack<T>* const column = a + k * leading;
    fetch_portion(ahead);
    if (k > 0) subtract_sums<true>(column + k, 1, n - k, a + k, leading, a + k, leading, k);
    const Vec<T> square = column[k].re;
    info = choose(info == zero, choose(square > zero, zero, splat(static_cast<R>(k + 1))), info);
    const Vec<T> root = square_root(choose(info == zero, square, one));
    const Vec<T> inverse = choose(info == zero, one / root, zero);
    column[k] = real_pack<T>(choose(info == zero, root, square));
    for (i64 i = k + 1; i < n; ++i) column[i] = scaled(column[i], inverse);
  }
  move_lanes<false>(problems, &Factoring<T>::a, true, a);
  write_infos(problems, info);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
