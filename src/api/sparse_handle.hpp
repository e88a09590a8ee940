// The object behind gabbro_sparse.
#pragma once

#include <gabbro/sparse.h>

#include <memory>
#include <variant>

#include "api/boundary.hpp"
#include "sparse/matrix.hpp"

struct gabbro_sparse : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<gabbro::impl::SparseMatrix<T>>;
  using Matrix = std::variant<Of<float>, Of<double>, Of<gabbro::impl::Complex<float>>, Of<gabbro::impl::Complex<double>>>;

  explicit gabbro_sparse(Matrix made) : matrix(std::move(made)) {}

  Matrix matrix;
};
