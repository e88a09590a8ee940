// LU of one matrix, in a copy by rows, so that row swaps and triangular solves run along vectors. Crout's order
// makes the products deep. Only the panel is turned into columns, for the search of its pivots.
#pragma once

#include "batched/cpu/lookahead.hpp"
#include "batched/cpu/product.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

template <class T>
inline constexpr i32 panel_width = lanes<T> > 8 ? lanes<T> : 8;

template <class T>
i64 lu_scratch(i64 rows, i64 cols) {
  return parts<T> * (round_up(rows, lanes<T>) * pitch_for<T>(cols) + panel_width<T> * pitch_for<T>(rows));
}

// Between the first `height` rows of `a` and the rows of `panel`, which are its columns.
template <bool Inward, class T>
void turn_panel(Rows<T> a, i64 height, Rows<T> panel) {
  using R = RealOf<T>;
  constexpr i32 width = lanes<T>;
  for (i64 i = 0; i < height; i += width) {
    for (i64 piece = 0; piece < parts<T> * panel_width<T> / width; ++piece) {
      const i64 part = piece % parts<T>;
      const i64 j = piece / parts<T> * width;
      R* const in_rows = at(a, i, j) + part * a.pitch;
      R* const in_panel = at(panel, j, i) + part * panel.pitch;
      const R* const source = Inward ? in_rows : in_panel;
      R* const target = Inward ? in_panel : in_rows;
      Vec<R> block[width];
      GABBRO_UNROLLED
      for (i64 k = 0; k < width; ++k) block[k] = load(source + k * parts<T> * (Inward ? a : panel).pitch);
      transpose(block, EachLane<R>{});
      GABBRO_UNROLLED
      for (i64 k = 0; k < width; ++k) store(target + k * parts<T> * (Inward ? panel : a).pitch, block[k]);
    }
  }
}

// The first largest element of the panel's column k. As in LAPACK a NaN is chosen only on the diagonal, so the rows
// that are finished or only padding, which hold zero or NaN, never are.
template <class T>
i64 find_pivot(Rows<T> panel, i64 height, i64 k) {
  using R = RealOf<T>;
  Vec<R> best{};
  Vec<R> where{};
  Vec<R> rows = lane_numbers<R>();
  for (i64 i = 0; i < height; i += lanes<T>) {
    const Vec<R> size = size_of(get_pack(panel, k, i));
    where = choose(size > best, rows, where);
    best = maximum(size, best);
    rows = rows + splat(R{lanes<T>});
  }
  const Vec<R> largest = largest_lane(best, EachLane<R>{});
  const Vec<R> first = -largest_lane(-choose(best == largest, where, rows), EachLane<R>{});
  return largest[0] > abs_sum(get(panel, k, k)) ? static_cast<i64>(first[0]) : k;
}

// Factors the panel at (start, start), and swaps the whole rows of `a`. A pivot's row leaves the panel until the end,
// so that no loop needs a mask.
template <class T>
void factor_panel(const Factoring<T>& problem, bool searches, Rows<T> a, i32 start, Rows<T> panel, Lookahead& ahead) {
  const i64 height = problem.a.rows - start;
  const i64 width = smaller(problem.a.cols - start, panel_width<T>);
  const i64 steps = smaller(height, width);
  T finished[panel_width<T>][panel_width<T>];
  turn_panel<true>(from(a, start, start), height, panel);
  for (i64 k = 0; k < steps; ++k) {
    fetch_portion(ahead);
    const i64 chosen = searches ? find_pivot(panel, height, k) : k;
    T* const row = finished[k];
    GABBRO_UNROLLED
    for (i64 j = 0; j < panel_width<T>; ++j) {
      row[j] = get(panel, j, chosen);
      put(panel, j, chosen, get(panel, j, k));
      put(panel, j, k, T{});
    }
    const Divider<T> divider = divider_for(splat_pack<T>(reals_of(row + k), 1));
    swap_rows(a, start + k, start + chosen, problem.a.cols);
    if (problem.pivots) problem.pivots[(start + k) * problem.pivot_stride] = static_cast<i32>(start + chosen + 1);
    if (is_zero(row[k]) && *problem.info == 0) *problem.info = static_cast<i32>(start + k + 1);

    for (i64 i = 0; i < height; i += lanes<T>) put_pack(panel, k, i, divided(get_pack(panel, k, i), divider));
    for (i64 j = k + 1; j < width; ++j) {
      const Pack<T> weight = splat_pack<T>(reals_of(row + j), 1);
      for (i64 i = 0; i < height; i += lanes<T>) {
        put_pack(panel, j, i, minus_product(get_pack(panel, j, i), get_pack(panel, k, i), weight));
      }
    }
  }
  turn_panel<false>(from(a, start, start), height, panel);
  for (i64 k = 0; k < steps; ++k) {
    for (i64 j = 0; j < panel_width<T>; ++j) put(a, start + k, start + j, finished[k][j]);
  }
}

template <class T>
void lu_alone(const Factoring<T>& problem, bool searches, RealOf<T>* scratch) {
  constexpr i32 width = panel_width<T>;
  const i32 m = problem.a.rows;
  const i32 n = problem.a.cols;
  const i64 padded_rows = round_up(m, lanes<T>);
  const Rows<T> a{scratch, pitch_for<T>(n)};
  const Rows<T> panel{at(a, padded_rows, 0), pitch_for<T>(m)};
  for (i64 i = 0; i < padded_rows; ++i) {
    for (i64 j = i < m ? round_up(n, lanes<T>) : 0; j < round_up(n, width); j += lanes<T>) put_pack(a, i, j, Pack<T>{});
  }
  copy_in(problem.a, a);
  *problem.info = 0;
  Lookahead ahead = look_beyond(problem.a, 1, smaller(m, n));

  // The columns before `done` have been applied to all that follows them.
  for (i32 k = 0, done = 0; k < smaller(m, n); k += width) {
    const bool catches_up = k - done == product_depth;
    subtract_product(m - k, catches_up ? n - k : smaller(n - k, width), k - done, left_of(from(a, k, done)),
                     from(a, done, k), from(a, k, k));
    if (catches_up) done = k;
    factor_panel(problem, searches, a, k, panel, ahead);

    const i32 right = k + width;
    if (right >= n) continue;
    const i32 rows = smaller(m - k, width);
    subtract_product(rows, n - right, k - done, left_of(from(a, k, done)), from(a, done, right), from(a, k, right));
    for (i32 i = 1; i < rows; ++i) {
      subtract_product(1, n - right, i, left_of(from(a, k + i, k)), from(a, k, right), from(a, k + i, right));
    }
  }
  copy_out(a, problem.a);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
