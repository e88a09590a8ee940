// Backward errors of dense results, on the host and in double precision. They share no code with the library. Each
// multiplies both sides of an identity by a random vector, so it costs n^2 and estimates a ratio of Frobenius norms.
#pragma once

#include <complex>
#include <cstdint>
#include <gabbro/types.hpp>
#include <span>
#include <vector>

namespace gabbro::bench {

using Numbers = std::vector<std::complex<double>>;

// By columns.
struct Square {
  Index n = 0;
  Numbers values;

  [[nodiscard]] std::complex<double> operator()(Index i, Index j) const { return values[i + j * n]; }
};

// Of P A = L U. It is infinite unless the pivots and multipliers are ones that partial pivoting can give.
double lu_error(const Square& a, const Square& lu, std::span<const std::int32_t> pivots);

// Of A = L L^H, where both are lower triangles, and L has a positive diagonal.
double cholesky_error(const Square& a, const Square& l);

// The larger of the errors of A = Q R and Q^H Q = I, from LAPACK's reflectors.
double qr_error(const Square& a, const Square& qr, const Numbers& tau);

double solution_error(const Square& a, const Numbers& x, const Numbers& b);
double product_error(const Square& a, const Square& b, const Square& c);

// Of L X = B, where L is a lower triangle.
double triangular_error(const Square& l, const Square& x, const Square& b);

// LAPACK's test, with its eps, which is half of the spacing of numbers at 1. A NaN fails.
constexpr bool error_is_small(double error, Index n, bool single) {
  return error <= 30 * static_cast<double>(n) * (single ? 0x1p-24 : 0x1p-53);
}

}  // namespace gabbro::bench
