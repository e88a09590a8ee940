// The lower Cholesky factor of one matrix, as the upper factor U of its transpose, in a copy by rows.
#pragma once

#include "batched/cpu/lu.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

// Takes rows `begin` to `end` of U out of `count` rows from row i on, from column j on.
template <class T>
void eliminate_rows(Rows<T> u, i64 n, i64 begin, i64 end, i64 i, i64 count, i64 j) {
  subtract_product<has_imaginary<T>>(count, n - j, end - begin, left_transposed(from(u, begin, i)), from(u, begin, j),
                                     from(u, i, j));
}

// LAPACK's info. What lies left of the diagonal in a panel is computed along, and never used.
template <class T>
i32 factor_upper(Rows<T> u, i32 n, Lookahead ahead) {
  constexpr i32 width = panel_width<T>;
  constexpr i32 block = 4 * width;
  for (i32 k = 0, done = 0; k < n; k += width) {
    if (k - done == product_depth) {
      for (i32 i = k; i < n; i += block) eliminate_rows(u, n, done, k, i, smaller(n - i, block), i);
      done = k;
    }
    const i32 end = smaller(k + width, n);
    eliminate_rows(u, n, done, k, k, end - k, k);
    for (i32 i = k; i < end; ++i) {
      fetch_portion(ahead);
      eliminate_rows(u, n, k, i, i, 1, k);
      const RealOf<T> square = *at(u, i, i);
      if (!(square > 0)) return i + 1;
      const RealOf<T> root = sqrt(square);
      const Vec<T> inverse = splat(1 / root);
      for (i32 j = k; j < n; j += lanes<T>) put_pack(u, i, j, scaled(get_pack(u, i, j), inverse));
      put(u, i, i, make<T>(root));
    }
  }
  return 0;
}

template <class T>
void cholesky_alone(const Factoring<T>& problem, RealOf<T>* scratch) {
  const Dense<T> upper = problem.a.transposed();
  const i32 n = upper.rows;
  const Rows<T> u{scratch, pitch_for<T>(n)};
  for (i32 i = 0; i < n; ++i) {
    for (i32 j = i - i % (4 * panel_width<T>); j < i; j += lanes<T>) put_pack(u, i, j, Pack<T>{});
    put_pack(u, i, round_up(n, lanes<T>) - lanes<T>, Pack<T>{});
    copy_row_in(upper, i, i, n, u);
  }
  *problem.info = factor_upper(u, n, look_beyond(upper, 1, n));
  for (i32 i = 0; i < n; ++i) copy_row_out(u, i, i, n, upper);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
