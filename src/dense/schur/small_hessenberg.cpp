// Reflectors applied one at a time. A small matrix takes less time for that than for the calls of the blocked
// reduction.
#include <array>

#include "dense/schur/hessenberg.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// P = I - tau v v^H, on `length` rows or columns from `first`.
template <class T>
struct LongReflector {
  std::array<T, largest_small_order> v;
  T tau{};
  Index first;
  Index length;

  // Makes x, the part of a column that starts in row `first`, into P^H x = (beta, 0, ...) with a real beta.
  LongReflector(T* x, Index first, Index length) : first(first), length(length) {
    using R = RealOf<T>;
    R size = fabs(imag_part(x[0]));
    for (Index i = 1; i < length; ++i) size += abs_sum(x[i]);
    if (size == 0) return;
    size += fabs(real_part(x[0]));
    R squares = 0;
    for (Index i = 0; i < length; ++i) {
      v[i] = x[i] / size;
      squares += abs_squared(v[i]);
      x[i] = T{};
    }
    const R beta = -copysign(sqrt(squares), real_part(v[0]));
    const T gap = v[0] - make<T>(beta);
    const T inverse = conjugate(gap) / abs_squared(gap);
    for (Index i = 1; i < length; ++i) v[i] = mul(inverse, v[i]);
    v[0] = make<T>(1);
    tau = -gap / beta;
    x[0] = make<T>(beta * size);
  }

  // A = P^H A.
  void mix_rows(MatrixView<T> a, Index first_col) const {
    for (Index j = first_col; j < a.cols(); ++j) {
      T* const x = a.data().raw() + first + j * a.col_stride();
      T sum{};
      for (Index i = 0; i < length; ++i) sum = mul_add(conjugate(v[i]), x[i], sum);
      sum = -conj_mul(tau, sum);
      for (Index i = 0; i < length; ++i) x[i] = mul_add(sum, v[i], x[i]);
    }
  }

  // A = A P.
  void mix_columns(MatrixView<T> a, Index rows) const {
    const auto column = [&](Index j) { return a.data().raw() + (first + j) * a.col_stride(); };
    std::array<T, largest_small_order> sums;
    std::copy_n(column(0), rows, sums.begin());
    for (Index j = 1; j < length; ++j) {
      const T* const x = column(j);
      for (Index i = 0; i < rows; ++i) sums[i] = mul_add(x[i], v[j], sums[i]);
    }
    for (Index j = 0; j < length; ++j) {
      T* const x = column(j);
      const T weight = -conj_mul(v[j], tau);
      for (Index i = 0; i < rows; ++i) x[i] = mul_add(weight, sums[i], x[i]);
    }
  }
};

}  // namespace

template <class T>
void reduce_small_to_hessenberg(MatrixView<T> a, Index first, Index end, MatrixView<T> q) {
  for (Index k = first; k + 1 < end; ++k) {
    const LongReflector<T> p(a.data().raw() + k + 1 + k * a.col_stride(), k + 1, end - k - 1);
    if (is_zero(p.tau)) continue;
    p.mix_columns(a, end);
    p.mix_rows(a, k + 1);
    if (q.rows() > 0) p.mix_columns(q, end);
  }
}

#define GABBRO_INSTANTIATE(T) template void reduce_small_to_hessenberg(MatrixView<T>, Index, Index, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense::schur
