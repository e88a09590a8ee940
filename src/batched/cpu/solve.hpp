// Substitution: small problems with a lane each, or one problem with its right-hand sides along the vectors.
#pragma once

#include "batched/cpu/lanes.hpp"
#include "batched/cpu/product.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

// So many right-hand sides are solved for at a time.
template <class T>
inline constexpr i32 solve_width = 4 * strip_packs<T> * lanes<T>;

template <class T>
i64 solve_scratch(i64 order, i64 cols) {
  const i64 small = std::min<i64>(order, most_lane_order);
  return parts<T> * std::max(small * (small + 2) * lanes<T>, order * pitch_for<T>(smaller(cols, solve_width<T>)));
}

template <class T>
GABBRO_VECTOR_INLINE Pack<T> over_diagonal(Pack<T> x, Pack<T> diagonal, const Sweeps& sweeps) {
  if constexpr (has_imaginary<T>) {
    if (sweeps.mirrored) return {x.re / diagonal.re, x.im / diagonal.re};
  }
  return quotient(x, diagonal);
}

// Calls swap(k, row) for each of the problem's interchanges.
template <class T, class Swap>
GABBRO_VECTOR_INLINE void interchange(const Solving<T>& problem, bool forward, const Swap& swap) {
  for (i64 step = 0; problem.pivots && step < problem.a.rows; ++step) {
    const i64 k = forward ? step : problem.a.rows - 1 - step;
    swap(k, problem.pivots[k * problem.pivot_stride] - i64{1});
  }
}

// Between column j of each lane's B and the packs, with the interchanges that belong there.
template <bool Inward, class T>
void move_column(const Solving<T>* problems, i64 j, bool swaps, Pack<T>* x) {
  for (i32 lane = 0; lane < lanes<T>; ++lane) {
    const Dense<T> b = problems[lane].b;
    const Rows<T> own{reinterpret_cast<RealOf<T>*>(x) + lane, lanes<T>};
    for (i64 i = 0; Inward && i < b.rows; ++i) put(own, i, 0, b(i, j));
    if (swaps) {
      interchange(problems[lane], Inward, [own](i64 k, i64 row) {
        const T kept = get(own, k, 0);
        put(own, k, 0, get(own, row, 0));
        put(own, row, 0, kept);
      });
    }
    for (i64 i = 0; !Inward && i < b.rows; ++i) b(i, j) = get(own, i, 0);
  }
}

// conj(A) x = b is A conj(x) = conj(b).
template <class T>
void sweep_lanes(const Pack<T>* a, i64 row_step, i64 col_step, i64 n, bool forward, const Sweeps& sweeps, Pack<T>* x) {
  const bool turned = !forward && sweeps.mirrored;
  if (turned) std::swap(row_step, col_step);
  const auto flip = [&] {
    for (i64 i = 0; has_imaginary<T> && turned != sweeps.conjugated && i < n; ++i) x[i] = conjugated(x[i]);
  };
  flip();
  const bool unit = forward ? sweeps.unit_forward : sweeps.unit_backward;
  for (i64 step = 0; step < n; ++step) {
    const i64 k = forward ? step : n - 1 - step;
    const Pack<T>* const column = a + k * col_step;
    const Pack<T> known = unit ? x[k] : over_diagonal(x[k], column[k * row_step], sweeps);
    x[k] = known;
    for (i64 i = forward ? k + 1 : 0; i < (forward ? n : k); ++i) {
      x[i] = minus_product(x[i], column[i * row_step], known);
    }
  }
  flip();
}

template <class T>
void solve_together(const Solving<T>* problems, const Sweeps& sweeps, T alpha, RealOf<T>* scratch) {
  const i64 n = problems[0].a.rows;
  auto* const x = reinterpret_cast<Pack<T>*>(scratch);
  Pack<T>* const a = x + n;
  const bool whole = sweeps.forward && sweeps.backward && !sweeps.mirrored;
  const bool transposed = whole ? problems[0].a.row_stride > problems[0].a.col_stride : !sweeps.forward;
  struct Stored {
    Dense<const T> a;
  } stored[lanes<T>];
  for (i32 lane = 0; lane < lanes<T>; ++lane) {
    stored[lane].a = transposed ? problems[lane].a.transposed() : problems[lane].a;
  }
  move_lanes<true>(stored, &Stored::a, !whole, a);
  const i64 row_step = transposed ? leading_for(n) : 1;
  const i64 col_step = transposed ? 1 : leading_for(n);

  for (i64 j = 0; j < problems[0].b.cols; ++j) {
    move_column<true>(problems, j, sweeps.swaps_first, x);
    for (i64 i = 0; !is_zero(alpha - make<T>(1)) && i < n; ++i) x[i] = times(x[i], splat_pack<T>(reals_of(&alpha), 1));
    if (sweeps.forward) sweep_lanes(a, row_step, col_step, n, true, sweeps, x);
    if (sweeps.backward) sweep_lanes(a, row_step, col_step, n, false, sweeps, x);
    move_column<false>(problems, j, !sweeps.swaps_first, x);
  }
}

// In blocks of rows, each of which first loses all that is known, in one deep product.
template <class T>
void sweep_rows(Dense<const T> a, bool forward, const Sweeps& sweeps, Rows<T> x, i64 cols) {
  constexpr i64 block = 8;
  const bool turned = !forward && sweeps.mirrored;
  const bool conjugate_a = turned != sweeps.conjugated;
  if (turned) a = a.transposed();
  const auto eliminate = [&](i64 i, i64 rows, i64 begin, i64 end) {
    if (begin == end) return;
    const Left<T> left = left_of(a.block(i, begin, 0, 0));
    if (conjugate_a)
      return subtract_product<has_imaginary<T>>(rows, cols, end - begin, left, from(x, begin, 0), from(x, i, 0));
    subtract_product(rows, cols, end - begin, left, from(x, begin, 0), from(x, i, 0));
  };
  const i64 n = a.rows;
  for (i64 done = 0; done < n; done += block) {
    const i64 rows = smaller(n - done, block);
    const i64 top = forward ? done : n - done - rows;
    eliminate(top, rows, forward ? 0 : top + rows, forward ? top : n);
    for (i64 step = 0; step < rows; ++step) {
      const i64 i = forward ? top + step : top + rows - 1 - step;
      eliminate(i, 1, forward ? top : i + 1, forward ? i : top + rows);
      if (forward ? sweeps.unit_forward : sweeps.unit_backward) continue;
      Pack<T> diagonal = splat_pack<T>(reals_of(&a(i, i)), 1);
      if (conjugate_a) diagonal = conjugated(diagonal);
      for (i64 j = 0; j < cols; j += lanes<T>) put_pack(x, i, j, over_diagonal(get_pack(x, i, j), diagonal, sweeps));
    }
  }
}

template <class T>
void solve_alone(const Solving<T>& problem, const Sweeps& sweeps, T alpha, RealOf<T>* scratch) {
  const i32 n = problem.a.rows;
  const Rows<T> x{scratch, pitch_for<T>(smaller(problem.b.cols, solve_width<T>))};
  for (i64 first = 0; first < problem.b.cols; first += solve_width<T>) {
    const auto cols = static_cast<i32>(smaller(problem.b.cols - first, solve_width<T>));
    const Dense<T> b = problem.b.block(0, first, n, cols);
    const auto swap = [x, cols](i64 k, i64 row) { swap_rows(x, k, row, cols); };
    copy_in(b, x);
    for (i64 i = 0; !is_zero(alpha - make<T>(1)) && i < n; ++i) {
      for (i64 j = 0; j < cols; j += lanes<T>) {
        put_pack(x, i, j, times(get_pack(x, i, j), splat_pack<T>(reals_of(&alpha), 1)));
      }
    }
    if (sweeps.swaps_first) interchange(problem, true, swap);
    if (sweeps.forward) sweep_rows(problem.a, true, sweeps, x, cols);
    if (sweeps.backward) sweep_rows(problem.a, false, sweeps, x, cols);
    if (!sweeps.swaps_first) interchange(problem, false, swap);
    copy_out(x, b);
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
