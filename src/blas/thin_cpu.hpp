// multiply_rows of blas/thin.cl for the CPU. A group takes a block of rows, and its loops run the way that A lies.
#pragma once

#include <algorithm>
#include <array>

#include "blas/region.hpp"

namespace gabbro::impl {

template <class Kernels>
class ThinOnCpu {
 public:
  using T = typename Kernels::scalar;
  static constexpr Index most_rows = 512;

  ThinOnCpu(const typename Kernels::multiply_rows& arguments, Index height) : p_(arguments), height_(height) {}

  void operator()(HostGroup group) const {
    const Index strips = divide_up(p_.cols, strip);
    const Index blocks = divide_up(p_.rows, height_);
    const Index which_slice = group.id / strips / blocks;
    const Index left = group.id % strips * strip;
    const Index width = std::min(p_.cols - left, strip);
    const Range rows = Range{group.id / strips % blocks * height_, p_.rows}.first_few(height_);
    const Range slice = Range{which_slice * p_.slice, p_.terms}.first_few(p_.slice);

    Columns sums;
    Columns from_b;
    for (Index j = 0; j < width; ++j) std::fill_n(sums[j].data(), rows.size(), T{});
    for (Range rest = slice.within(rows.first - p_.a_most, rows.end - p_.a_least); rest.size() > 0;
         rest.first += most_rows) {
      const Range terms = rest.first_few(most_rows);
      for (Index j = 0; j < width; ++j) {
        for (Index k = 0; k < terms.size(); ++k) from_b[j][k] = b(terms.first + k, left + j);
      }
      if (p_.along_rows != 0) {
        add_by_rows(rows, terms, width, from_b, sums);
      } else {
        add_by_columns(rows, terms, width, from_b, sums);
      }
    }
    for (Index j = 0; j < width; ++j) write(rows, left + j, slice, which_slice, sums[j].data());
  }

 private:
  static constexpr Index strip = Kernels::columns_at_once;
  using Columns = std::array<std::array<T, most_rows>, strip>;

  struct Range {
    Index first;
    Index end;

    [[nodiscard]] Index size() const { return end - first; }
    [[nodiscard]] Range within(Index from, Index to) const { return {std::max(first, from), std::min(end, to)}; }
    [[nodiscard]] Range first_few(Index count) const { return within(first, first + count); }
  };

  [[nodiscard]] const T* a(Index i, Index k) const { return p_.a.raw() + (i * p_.a_down + k * p_.a_across); }
  [[nodiscard]] T b(Index k, Index j) const {
    return Kernels::conjugate_if(p_.conjugates_b, p_.b.raw()[k * p_.b_down + j * p_.b_across]);
  }

  // The sum is kept in lanes of real numbers, so that the loop vectorises.
  static T dot(Index count, const T* x, Index stride, const T* y) {
    using R = RealOf<T>;
    constexpr Index parts = has_imaginary<T> ? 2 : 1;
    constexpr Index lanes = 128 / sizeof(T);
    T sum{};
    Index k = 0;
    if (stride == 1 && count >= lanes) {
      std::array<R, lanes> straight{};
      std::array<R, lanes> crossed{};  // Real parts times imaginary ones.
      for (; k + lanes / parts <= count; k += lanes / parts) {
        const R* const u = reinterpret_cast<const R*>(x + k);
        const R* const v = reinterpret_cast<const R*>(y + k);
        for (Index lane = 0; lane < lanes; ++lane) straight[lane] += u[lane] * v[lane];
        if constexpr (has_imaginary<T>) {
          for (Index lane = 0; lane < lanes; lane += 2) {
            crossed[lane] += u[lane] * v[lane + 1];
            crossed[lane + 1] += u[lane + 1] * v[lane];
          }
        }
      }
      std::array<T, 2> of_parity{};
      for (Index lane = 0; lane < lanes; ++lane) of_parity[lane % 2] += make<T>(straight[lane], crossed[lane]);
      sum = of_parity[0] + (has_imaginary<T> ? -conjugate(of_parity[1]) : of_parity[1]);
    }
    for (; k < count; ++k) sum = mul_add(x[k * stride], y[k], sum);
    return sum;
  }

  void add_by_rows(Range rows, Range terms, Index width, const Columns& from_b, Columns& sums) const {
    for (Index i = rows.first; i < rows.end; ++i) {
      const Range own = terms.within(i - p_.a_most, i - p_.a_least + 1);
      for (Index j = 0; j < width && own.size() > 0; ++j) {
        sums[j][i - rows.first] += dot(own.size(), a(i, own.first), p_.a_across, &from_b[j][own.first - terms.first]);
      }
    }
  }

  // Four columns at a time, where all are whole.
  void add_by_columns(Range rows, Range terms, Index width, const Columns& from_b, Columns& sums) const {
    const Index down = p_.a_down;
    const Index across = p_.a_across;
    for (Index k = terms.first; k < terms.end;) {
      const bool four =
          down == 1 && k + 4 <= terms.end && rows.first >= k + 3 + p_.a_least && rows.end <= k + p_.a_most + 1;
      const Range own = rows.within(k + p_.a_least, k + p_.a_most + 1);
      const Index count = own.size();
      for (Index j = 0; j < width && count > 0; ++j) {
        const T* const column = a(own.first, k);
        const T* const x = &from_b[j][k - terms.first];
        T* const to = &sums[j][own.first - rows.first];
        if (four) {
          const std::array factors{x[0], x[1], x[2], x[3]};
          GABBRO_INDEPENDENT_ITERATIONS
          for (Index i = 0; i < count; ++i) {
            T sum = to[i];
            for (Index term = 0; term < 4; ++term) sum = mul_add(column[i + term * across], factors[term], sum);
            to[i] = sum;
          }
        } else {
          const T factor = *x;
          GABBRO_INDEPENDENT_ITERATIONS
          for (Index i = 0; i < count; ++i) to[i] = mul_add(column[i * down], factor, to[i]);
        }
      }
      k += four ? 4 : 1;
    }
  }

  void write(Range rows, Index col, Range slice, Index which_slice, const T* sums) const {
    const T alpha = Kernels::coefficient(p_.alpha_value, p_.alpha_on_device.raw());
    const T beta = Kernels::coefficient(p_.beta_value, p_.beta_on_device.raw());
    T* const column = p_.c.raw() + (which_slice * p_.rows * p_.cols + col * p_.c_across);
    const Range own = rows.within(col + p_.least, col + p_.most + 1);
    for (Index i = own.first; i < own.end; ++i) {
      T sum = sums[i - rows.first];
      if (p_.adds_diagonal != 0 && i >= slice.first && i < slice.end) {
        sum += Kernels::times(Kernels::on_the_diagonal(*a(i, i), p_.diagonal), b(i, col));
      }
      Kernels::update(alpha, Kernels::conjugate_if(p_.conjugates_sums, sum), beta, column + i * p_.c_down,
                      p_.real_diagonal != 0 && i == col);
    }
  }

  typename Kernels::multiply_rows p_;
  Index height_;
};

}  // namespace gabbro::impl
