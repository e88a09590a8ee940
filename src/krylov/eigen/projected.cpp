#include "krylov/eigen/projected.hpp"

#include <algorithm>
#include <cmath>

#include "dense/eigh/eigh.hpp"
#include "runtime/choice.hpp"

namespace gabbro::impl::eigen {
namespace {

// The CPU's queue that goes with another device's.
struct Companion {
  explicit Companion(Queue& /*owner*/) : Companion(open_stream({.device = "cpu"}).opened) {}
  explicit Companion(AdoptedStream opened) : queue(opened.device, std::move(opened.stream)) {}

  Queue queue;
};

// Returns the length that the column had.
double normalize(Small& a, Index j) {
  double length = 0;
  for (Index i = 0; i < a.rows; ++i) length = std::hypot(length, std::abs(a(i, j)));
  for (Index i = 0; i < a.rows && length > 0; ++i) a(i, j) /= length;
  return length;
}

// Returns the share of the column that was left.
double orthonormalize_column(Small& a, Index j) {
  normalize(a, j);
  for (int pass = 0; pass < 2; ++pass) {
    for (Index k = 0; k < j; ++k) {
      std::complex<double> along = 0;
      for (Index i = 0; i < a.rows; ++i) along += std::conj(a(i, k)) * a(i, j);
      for (Index i = 0; i < a.rows; ++i) a(i, j) -= along * a(i, k);
    }
  }
  return normalize(a, j);
}

}  // namespace

Small Small::diagonal(std::span<const double> values) {
  Small a(std::ssize(values), std::ssize(values));
  for (Index j = 0; j < a.cols; ++j) a(j, j) = values[j];
  return a;
}

Small Small::block(Index first_row, Index first_col, Index height, Index width) const {
  Small part(height, width);
  for (Index j = 0; j < width; ++j) {
    for (Index i = 0; i < height; ++i) part(i, j) = (*this)(first_row + i, first_col + j);
  }
  return part;
}

Small Small::adjoint() const {
  Small turned(cols, rows);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) turned(j, i) = std::conj((*this)(i, j));
  }
  return turned;
}

void Small::place(Index first_row, Index first_col, const Small& part) {
  for (Index j = 0; j < part.cols; ++j) {
    for (Index i = 0; i < part.rows; ++i) (*this)(first_row + i, first_col + j) = part(i, j);
  }
}

void orthonormalize(Small& a) {
  std::vector<double> covered(static_cast<std::size_t>(a.rows));  // Of each axis, by the columns so far.
  for (Index j = 0; j < a.cols; ++j) {
    if (orthonormalize_column(a, j) < 1e-8) {
      a.place(0, j, Small(a.rows, 1));
      a(std::ranges::min_element(covered) - covered.begin(), j) = 1;
      orthonormalize_column(a, j);
    }
    for (Index i = 0; i < a.rows; ++i) covered[i] += std::norm(a(i, j));
  }
}

Host::Host(Queue& queue, gabbro_type type)
    : queue_(queue.traits().backend == Backend::cpu ? queue : queue.state<Companion>().queue),
      type_(dense::in_double(type)) {}

// For a real problem, of the real parts alone.
dense::AnyView Host::view_of(const Small& a) const {
  const Index step = dense::has_two_parts(type_) ? 1 : 2;
  return {type_, Pointer(a.elements.data()).address(), a.rows, a.cols, step, step * a.rows};
}

Small Host::product(const Small& a, const Small& b, Op op) const {
  Small c(op == Op::none ? a.rows : a.cols, b.cols);
  dense::add_product(queue_, 1, op, view_of(a), view_of(b), 0, view_of(c));
  return c;
}

Ritz Host::eigenpairs(const Small& h) const {
  Ritz ritz{std::vector<double>(static_cast<std::size_t>(h.rows)), {Small(h.rows, h.rows)}};
  gabbro_eigh_options options{};
  options.triangle = GABBRO_UPPER;
  const auto solve = [&]<class T>(T) {
    return dense::eigh<T>(queue_, dense::typed<T>(view_of(h)), Pointer(ritz.values.data()),
                          dense::typed<T>(view_of(ritz.sides[0])), options);
  };
  const gabbro_outcome outcome = (dense::has_two_parts(type_) ? solve(Complex<double>{}) : solve(double{})).outcome;
  if (outcome != GABBRO_CONVERGED) throw Failure{outcome == GABBRO_NOT_FINITE ? outcome : GABBRO_BREAKDOWN};
  return ritz;
}

// The triplets are the lower half of the eigenpairs of [0 H^H; H 0]. Where a value is near zero, its vector mixes with
// that of its negative, which harms no residual but leaves the two halves short of orthogonal.
Ritz Host::decompose(const Small& h, Index sides) const {
  if (sides == 1) return eigenpairs(h);
  const Index n = h.rows;
  Small augmented(2 * n, 2 * n);
  augmented.place(0, n, h.adjoint());
  Ritz ritz = eigenpairs(augmented);
  ritz.values.resize(static_cast<std::size_t>(n));
  ritz.sides = {ritz.sides[0].block(0, 0, n, n), ritz.sides[0].block(n, 0, n, n)};
  for (Small& side : ritz.sides) orthonormalize(side);
  return ritz;
}

}  // namespace gabbro::impl::eigen
