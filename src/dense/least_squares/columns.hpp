// The sums, scalings and permutations that least squares needs, column by column. Any matrix may be empty.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Euclidean norms. One is NaN if its column is not finite, and else at most the largest double.
using Lengths = std::vector<double>;

inline bool all_finite(const Lengths& lengths) {
  return std::ranges::all_of(lengths, [](double length) { return std::isfinite(length); });
}

// Products of a few lengths within 2^(+-this) and of powers of eps neither overflow nor underflow.
template <class T>
inline constexpr int safe_exponent = is_double<T> ? 200 : 30;

template <class T>
bool is_safe_length(double length) {
  return length == 0 || (std::isfinite(length) && std::abs(std::ilogb(length)) <= safe_exponent<T>);
}

template <class T>
struct Columnwise {
  struct Measured {
    MatrixView<const T> matrix;
    Pointer<const RealOf<T>> row_weights{};
  };

  // Of each matrix's columns, with one wait for all.
  static std::vector<Lengths> measure(Queue& queue, std::initializer_list<Measured> matrices);
  static Lengths lengths(Queue& queue, MatrixView<const T> a) { return measure(queue, {Measured{a}})[0]; }

  // C = A^H B, where each sum errs by about one rounding of each term, however long it is. It reads A once for each
  // of B's columns. A is not empty.
  static void project_accurately(Queue& queue, MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c);

  // Multiplies each column by two to the power of its exponent. It waits, unless all are 0.
  static void shift_columns(Queue& queue, const std::vector<i32>& exponents, MatrixView<T> a);

  // A = op(P) A, where column j of P is column places[j] of the identity, counted from 1.
  static void permute_rows(Queue& queue, Op op, Pointer<const i32> places, MatrixView<T> a);
};

}  // namespace gabbro::impl::dense
