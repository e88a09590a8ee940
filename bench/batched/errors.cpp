#include "batched/errors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

namespace gabbro::bench {
namespace {

using Number = std::complex<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Part { whole, lower, below_diagonal, upper };

template <class Visit>
void for_each_in(Part part, const Square& a, Visit visit) {
  for (Index j = 0; j < a.n; ++j) {
    Index first = part == Part::lower ? j : 0;
    if (part == Part::below_diagonal) first = j + 1;
    const Index end = part == Part::upper ? j + 1 : a.n;
    for (Index i = first; i < end; ++i) visit(i, j, a(i, j));
  }
}

// No element is near 0, so no column escapes.
Numbers probe(Index n) {
  std::minstd_rand engine(12345);
  Numbers x(n);
  for (Number& value : x) {
    const double uniform = (static_cast<double>(engine()) / std::minstd_rand::modulus) - 0.5;
    value = uniform + std::copysign(0.75, uniform);
  }
  return x;
}

// y + A x
Numbers add_product(Numbers y, Part part, const Square& a, const Numbers& x) {
  for_each_in(part, a, [&](Index i, Index j, Number value) { y[i] += value * x[j]; });
  return y;
}

Numbers product(Part part, const Square& a, const Numbers& x) { return add_product(Numbers(a.n), part, a, x); }

Numbers adjoint_product(Part part, const Square& a, const Numbers& x) {
  Numbers y(a.n);
  for_each_in(part, a, [&](Index i, Index j, Number value) { y[j] += std::conj(value) * x[i]; });
  return y;
}

double squared(Number value) { return value.real() * value.real() + value.imag() * value.imag(); }

double frobenius(Part part, const Square& a) {
  double sum = 0;
  for_each_in(part, a, [&](Index, Index, Number value) { sum += squared(value); });
  return std::sqrt(sum);
}

double distance(const Numbers& x, const Numbers& y) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += squared(x[i] - y[i]);
  return std::sqrt(sum);
}

double length(const Numbers& x) { return distance(x, Numbers(x.size())); }

// x -= tau v v^H x, with the v of column j.
void reflect(const Square& qr, Index j, Number tau, Numbers& x) {
  Number sum = x[j];
  for (Index i = j + 1; i < qr.n; ++i) sum += std::conj(qr(i, j)) * x[i];
  sum *= tau;
  x[j] -= sum;
  for (Index i = j + 1; i < qr.n; ++i) x[i] -= qr(i, j) * sum;
}

Numbers times_q(const Square& qr, const Numbers& tau, Numbers x) {
  for (Index j = qr.n - 1; j >= 0; --j) reflect(qr, j, tau[j], x);
  return x;
}

}  // namespace

double lu_error(const Square& a, const Square& lu, std::span<const std::int32_t> pivots) {
  // LAPACK compares complex numbers by |re| + |im|, which allows multipliers up to the root of 2.
  const double largest_square = a(0, 0).imag() == 0 ? 1.001 : 2.002;
  bool pivoted = true;
  for_each_in(Part::below_diagonal, lu, [&](Index, Index, Number value) {
    if (squared(value) > largest_square) pivoted = false;
  });
  if (!pivoted) return infinity;

  const Numbers x = probe(a.n);
  Numbers wanted = product(Part::whole, a, x);
  for (Index i = 0; i < a.n; ++i) {
    if (pivots[i] <= i || pivots[i] > a.n) return infinity;
    std::swap(wanted[i], wanted[pivots[i] - 1]);
  }
  const Numbers ux = product(Part::upper, lu, x);
  return distance(add_product(ux, Part::below_diagonal, lu, ux), wanted) / frobenius(Part::whole, a);
}

double cholesky_error(const Square& a, const Square& l) {
  const Numbers x = probe(a.n);
  const Numbers wanted = add_product(adjoint_product(Part::below_diagonal, a, x), Part::lower, a, x);
  double error =
      distance(product(Part::lower, l, adjoint_product(Part::lower, l, x)), wanted) / frobenius(Part::lower, a);
  // The product does not see the sign or the phase of a column.
  for (Index i = 0; i < l.n; ++i) {
    if (!(l(i, i).real() > 0)) return infinity;
    error = std::max(error, std::abs(l(i, i).imag()) / l(i, i).real());
  }
  return error;
}

double qr_error(const Square& a, const Square& qr, const Numbers& tau) {
  const Numbers x = probe(a.n);
  const double backward =
      distance(times_q(qr, tau, product(Part::upper, qr, x)), product(Part::whole, a, x)) / frobenius(Part::whole, a);
  Numbers there_and_back = times_q(qr, tau, x);
  for (Index j = 0; j < a.n; ++j) reflect(qr, j, std::conj(tau[j]), there_and_back);
  const double orthogonality = distance(there_and_back, x) / length(x);
  return std::isnan(orthogonality) ? orthogonality : std::max(backward, orthogonality);
}

double solution_error(const Square& a, const Numbers& x, const Numbers& b) {
  return distance(product(Part::whole, a, x), b) / (frobenius(Part::whole, a) * length(x));
}

double product_error(const Square& a, const Square& b, const Square& c) {
  const Numbers x = probe(a.n);
  return distance(product(Part::whole, a, product(Part::whole, b, x)), product(Part::whole, c, x)) /
         (frobenius(Part::whole, a) * frobenius(Part::whole, b));
}

double triangular_error(const Square& l, const Square& x, const Square& b) {
  const Numbers y = probe(l.n);
  return distance(product(Part::lower, l, product(Part::whole, x, y)), product(Part::whole, b, y)) /
         (frobenius(Part::lower, l) * frobenius(Part::whole, x));
}

}  // namespace gabbro::bench
