// The small projected problems, which the host solves in double precision.
#pragma once

#include <gabbro/outcome.h>

#include <complex>
#include <span>
#include <vector>

#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::eigen {

// Thrown to end a call that has no approximations to leave.
struct Failure {
  gabbro_outcome outcome;
};

// Stored by columns. The imaginary parts of a real problem stay zero.
struct Small {
  Index rows = 0;
  Index cols = 0;
  std::vector<std::complex<double>> elements;

  Small() = default;
  Small(Index height, Index width) : rows(height), cols(width), elements(static_cast<std::size_t>(height * width)) {}
  static Small diagonal(std::span<const double> values);

  std::complex<double>& operator()(Index i, Index j) { return elements[i + j * rows]; }
  const std::complex<double>& operator()(Index i, Index j) const { return elements[i + j * rows]; }

  [[nodiscard]] Small block(Index first_row, Index first_col, Index height, Index width) const;
  [[nodiscard]] Small columns(Index first, Index count) const { return block(0, first, rows, count); }
  [[nodiscard]] Small adjoint() const;
  void place(Index first_row, Index first_col, const Small& part);
};

// Gram-Schmidt from the left, on no more columns than rows. A dependent column is replaced.
void orthonormalize(Small& a);

// The values ascend, and each side has a column for each.
struct Ritz {
  std::vector<double> values;
  std::vector<Small> sides;
};

class Host {
 public:
  // The queue and the scalar type are the large problem's.
  Host(Queue& queue, gabbro_type type);

  // op(A) B
  [[nodiscard]] Small product(const Small& a, const Small& b, Op op = Op::none) const;

  // With one side, H v = value v for the Hermitian matrix in the upper triangle. With two, H v = value u and
  // H^H u = value v, where the values are the singular ones, negated, and v's side is the first.
  [[nodiscard]] Ritz decompose(const Small& h, Index sides = 1) const;

 private:
  [[nodiscard]] dense::AnyView view_of(const Small& a) const;
  [[nodiscard]] Ritz eigenpairs(const Small& h) const;

  Queue& queue_;
  gabbro_type type_;
};

}  // namespace gabbro::impl::eigen
