// The object behind gabbro_sparse.
#pragma once

#include <gabbro/sparse.h>

#include <memory>
#include <variant>

#include "api/boundary.hpp"
#include "sparse/matrix.hpp"

namespace gabbro::impl {

inline void check_sparse_shape(Index rows, Index cols) {
  // No vector this long fits in any memory, and beyond it sums of sizes could overflow.
  constexpr Index limit = Index{1} << 47;
  require(rows >= 0 && cols >= 0 && rows < limit && cols < limit, rows, " x ", cols, " is not a possible shape");
}

}  // namespace gabbro::impl

struct gabbro_sparse : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<gabbro::impl::SparseMatrix<T>>;
  using Matrix = gabbro::impl::OfAnyScalar<Of>;

  explicit gabbro_sparse(Matrix made) : matrix(std::move(made)) {}

  Matrix matrix;
};
