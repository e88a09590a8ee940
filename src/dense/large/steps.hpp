// What the factorizations do to blocks of columns on a device.
#pragma once

#include "blas/level3.hpp"
#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::dense::large {

// Cholesky's is of the lower triangle.
enum class Scheme : unsigned char { lu, cholesky, qr };

struct Problem {
  Scheme scheme;
  AnyView a;
  Arithmetic arithmetic = Arithmetic::full;

  [[nodiscard]] Index order() const { return std::min(a.rows, a.cols); }
  [[nodiscard]] bool triangular() const { return scheme == Scheme::cholesky; }

  // LU has a pivot for each column, counted from its block's first row, and QR a tau.
  [[nodiscard]] gabbro_type scalar_type() const { return scheme == Scheme::qr ? a.type : gabbro_type{GABBRO_INT32}; }
  [[nodiscard]] Index scalar_count() const { return triangular() ? 0 : order(); }
};

// The block starts on the diagonal. QR leaves `info` alone.
void factor_block(Queue& queue, const Problem& problem, const AnyView& block, const gabbro_address& scalars,
                  const gabbro_address& info);

// Takes a factored block out of later columns. Both start at the source's diagonal, or for Cholesky at the target's.
void update_block(Queue& queue, const Problem& problem, const AnyView& source, const gabbro_address& scalars,
                  const AnyView& target);

// Takes whatever memory another library will need for these, so that a failure comes before the first write.
void prepare_steps(Queue& queue, const Problem& problem, Index width);

// What to leave of the room, for the steps' own use on blocks of this width.
Index workspace_bytes(const Queue& queue, const Problem& problem, Index width, Index room);

}  // namespace gabbro::impl::dense::large
