// Similarities by reflectors of order 2 and 3, of which the QR iteration is made.
#pragma once

#include <array>

#include "dense/schur/square.hpp"

namespace gabbro::impl::dense::schur {

// P = I - tau v v^H with v[0] = 1, for which P^H x = (beta, 0, ...).
template <class T, int Order>
struct Reflector {
  std::array<T, Order> v{};
  T tau{};
  T beta;

  explicit Reflector(std::array<T, Order> x) : beta(x[0]) {
    double size = 0;
    for (int k = 1; k < Order; ++k) size += abs_sum(x[k]);
    if (size == 0) return;
    size += abs_sum(x[0]);
    double squares = 0;
    for (T& element : x) {
      element = element / size;
      squares += abs_squared(element);
    }
    const double length = -copysign(sqrt(squares), real_part(x[0]));
    const T gap = x[0] - make<T>(length);
    for (int k = 1; k < Order; ++k) v[k] = conj_mul(gap, x[k]) / abs_squared(gap);
    tau = -gap / length;
    beta = make<T>(length * size);
  }

  // A = P^H A on the rows from k on, in the columns from `first` up to `end`.
  void mix_rows(Square<T> a, Index k, Index first, Index end) const {
    const Reflector p = *this;  // No store can change a copy.
    for (Index j = first; j < end; ++j) {
      T* const x = &a(k, j);
      T sum = x[0];
      for (int i = 1; i < Order; ++i) sum = mul_add(conjugate(p.v[i]), x[i], sum);
      sum = -conj_mul(p.tau, sum);
      x[0] += sum;
      for (int i = 1; i < Order; ++i) x[i] = mul_add(sum, p.v[i], x[i]);
    }
  }

  // A = A P on the columns from k on, in the rows from `first` up to `end`.
  void mix_columns(Square<T> a, Index k, Index first, Index end) const {
    const Reflector p = *this;
    for (Index i = first; i < end; ++i) {
      T sum = a(i, k);
      for (int j = 1; j < Order; ++j) sum = mul_add(a(i, k + j), p.v[j], sum);
      sum = -mul(p.tau, sum);
      a(i, k) += sum;
      for (int j = 1; j < Order; ++j) a(i, k + j) = mul_add(sum, conjugate(p.v[j]), a(i, k + j));
    }
  }
};

// H = Z^H H0 Z, on the way to Schur's form. Without Z, only H's eigenvalues are kept right.
template <class T>
struct Similarity {
  Square<T> h;
  Square<T> z;

  [[nodiscard]] bool whole() const { return z.order > 0; }

  // Reflects within the diagonal block from `first` up to `end`, to whose left and below which all is zero.
  template <int Order>
  void reflect(const Reflector<T, Order>& p, Index k, Index first, Index end) const {
    p.mix_rows(h, k, first, whole() ? h.order : end);
    p.mix_columns(h, k, whole() ? 0 : first, end);
    p.mix_columns(z, k, 0, z.order);
  }

  // The order of the diagonal block that starts at k, and of the one that ends before `end`.
  [[nodiscard]] Index block_from(Index k) const { return k + 1 < h.order && !is_zero(h(k + 1, k)) ? 2 : 1; }
  [[nodiscard]] Index block_before(Index end) const { return end > 1 ? block_from(end - 2) : 1; }
};

// The two shifts of a bulge, or the eigenvalues of a block. For a real T they are real or conjugate.
using Pair = std::array<Wide, 2>;

// Of the block of order 2 at k. The second is the nearer to the last diagonal element; of a conjugate pair, it has the
// negative imaginary part.
template <class T>
Pair eigenvalues_of_block(Square<T> h, Index k);

// Makes the block of order 2 at k triangular, unless it is real with complex eigenvalues.
template <class T>
void split_block(const Similarity<T>& form, Index k);

// Moves the diagonal block of this size at `from` up to `to`, in a Schur form. It gives up half way, and returns false,
// if an exchange would not be stable.
template <class T>
bool move_block_up(const Similarity<T>& form, Index from, Index size, Index to);

// A bulge's way down the unreduced block from `first` up to `end`. It starts at `first`, and is gone at end - 1.
struct Chase {
  Pair shifts;
  Index first, end;
  Index from, to;     // The positions that it leaves, and that it reaches.
  Index top, right;   // H's rows before `top` are not updated, nor its columns from `right` on.
  Index z_shift = 0;  // Z's column k - z_shift goes with H's column k.
  Index z_first = 0;  // Z's columns at position k are zero before this row,
  Index z_reach = 0;  // and from row k + z_reach on.
};

template <class T>
void chase_bulge(Queue& host, Square<T> h, Square<T> z, const Chase& chase);

}  // namespace gabbro::impl::dense::schur
