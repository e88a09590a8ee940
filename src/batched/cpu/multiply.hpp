// C = alpha A B + beta C with a small problem in each lane, or for one problem with vectors down the columns of C.
#pragma once

#include "batched/cpu/lanes.hpp"
#include "batched/cpu/product.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

// A block of C. Its height is a whole number of any strips.
template <class T>
inline constexpr i32 block_rows = 768 / sizeof(T);
inline constexpr i32 block_cols = 256;

template <class T>
inline constexpr i64 product_scratch = (block_cols + product_depth) * parts<T> * pitch_for<T>(block_rows<T>);

static_assert(i64{4} * most_lane_product * (most_lane_product + 1) * lanes<double> <= product_scratch<double>);

// Rows `begin` to `end` of a column of C, whose negated sums are row j of `sums`.
template <class T>
void merge_column(Rows<T> sums, i64 j, i64 begin, i64 end, RealOf<T> sign, T alpha, T beta, T* column, i64 stride) {
  const auto term = [&](i64 i) {
    const T sum = get(sums, j, i);
    return mul(alpha, make<T>(0 - real_part(sum), 0 - sign * imag_part(sum)));
  };
  if (is_zero(beta)) {
    for (i64 i = begin; i < end; ++i) column[i * stride] = term(i);
  } else {
    for (i64 i = begin; i < end; ++i) column[i * stride] = mul_add(beta, column[i * stride], term(i));
  }
}

// The negated transpose of A B, with conj(A) B as the conjugate of A conj(B).
template <class T>
void sum_block(const Dense<const T>& a, const Dense<const T>& b, bool conjugate_b, Rows<T> sums, Rows<T> packed) {
  for (i64 j = 0; j < b.cols; ++j) {
    for (i64 i = 0; i < a.rows; i += lanes<T>) put_pack(sums, j, i, Pack<T>{});
  }
  for (i64 k = 0; k < a.cols; k += product_depth) {
    const auto depth = static_cast<i32>(smaller(a.cols - k, product_depth));
    copy_in(a.block(0, k, a.rows, depth).transposed(), packed);
    const Left<T> left = left_of(b.block(k, 0, depth, b.cols).transposed());
    if (conjugate_b) {
      subtract_product<has_imaginary<T>>(b.cols, a.rows, depth, left, packed, sums);
    } else {
      subtract_product(b.cols, a.rows, depth, left, packed, sums);
    }
  }
}

// All of each C, where no size is 0.
template <class T>
void multiply_together(const Multiplying<T>* problems, batched::Product product, T alpha, T beta, RealOf<T>* scratch) {
  const i64 m = problems[0].c.rows;
  const i64 n = problems[0].c.cols;
  const i64 depth = problems[0].a.cols;
  auto* const a = reinterpret_cast<Pack<T>*>(scratch);
  Pack<T>* const b = a + leading_for(m) * depth;
  Pack<T>* const c = b + leading_for(depth) * n;
  Pack<T>* const sums = c + leading_for(m) * n;
  move_lanes<true>(problems, &Multiplying<T>::a, false, a);
  move_lanes<true>(problems, &Multiplying<T>::b, false, b);
  if (!is_zero(beta)) move_lanes<true>(problems, &Multiplying<T>::c, false, c);
  for (i64 k = 0; has_imaginary<T> && product.conjugate_a && k < b - a; ++k) a[k] = conjugated(a[k]);
  for (i64 k = 0; has_imaginary<T> && product.conjugate_b && k < c - b; ++k) b[k] = conjugated(b[k]);

  const Pack<T> of_product = splat_pack<T>(reals_of(&alpha), 1);
  const Pack<T> of_old = splat_pack<T>(reals_of(&beta), 1);
  for (i64 j = 0; j < n; ++j) {
    for (i64 i = 0; i < m; ++i) sums[i] = Pack<T>{};
    subtract_sums(sums, 1, m, a, leading_for(m), b + j * leading_for(depth), 1, depth);
    Pack<T>* const column = c + j * leading_for(m);
    for (i64 i = 0; i < m; ++i) {
      column[i] = minus_product(is_zero(beta) ? Pack<T>{} : times(of_old, column[i]), of_product, sums[i]);
    }
  }
  move_lanes<false>(problems, &Multiplying<T>::c, false, c);
}

// C is not empty. A block of it is summed at a time.
template <class T>
void multiply_alone(const Multiplying<T>& problem, batched::Product product, T alpha, T beta, RealOf<T>* scratch) {
  using batched::Part;
  const auto& [a, b, c] = problem;
  const Rows<T> sums{scratch, pitch_for<T>(smaller(c.rows, block_rows<T>))};
  const Rows<T> packed = from(sums, smaller(c.cols, block_cols), 0);
  const RealOf<T> sign = product.conjugate_a ? -1 : 1;
  // Narrow blocks follow a triangle closely.
  const i32 step = product.part == Part::all ? block_cols : 48;
  for (i64 left = 0; left < c.cols; left += step) {
    const auto width = static_cast<i32>(smaller(c.cols - left, step));
    const i64 bottom = product.part == Part::upper ? left + width : c.rows;
    for (i64 top = product.part == Part::lower ? left : 0; top < bottom; top += block_rows<T>) {
      const auto height = static_cast<i32>(smaller(bottom - top, block_rows<T>));
      sum_block(a.block(top, 0, height, a.cols), b.block(0, left, b.rows, width),
                product.conjugate_a != product.conjugate_b, sums, packed);
      for (i64 j = 0; j < width; ++j) {
        const i64 diagonal = left + j - top;
        T* const column = &c(top, left + j);
        T* const real = product.real_diagonal && diagonal >= 0 && diagonal < height ? &c(left + j, left + j) : nullptr;
        if (real && !is_zero(beta)) *real = make<T>(real_part(*real));
        merge_column(sums, j, product.part == Part::lower ? larger(diagonal, 0) : 0,
                     product.part == Part::upper ? smaller(diagonal + 1, height) : height, sign, alpha, beta, column,
                     c.row_stride);
        if (real) *real = make<T>(real_part(*real));
      }
    }
  }
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
