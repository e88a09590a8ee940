// The inverse of an operator's diagonal. Krylov methods fuse its application into their own kernels.
#pragma once

#include <optional>

#include "core/operator.hpp"

namespace gabbro::impl {

template <class T>
class Jacobi {
 public:
  // Reads the operator's present values, and waits for the device.
  void refresh(Queue& queue, const Operator<T>& a);

  [[nodiscard]] Pointer<const T> inverse_diagonal() const { return inverse_.data(); }

  // The first row whose entry is zero, absent or too small to invert.
  [[nodiscard]] std::optional<Index> singular_row() const { return singular_row_; }

  // As a definite matrix's diagonal has.
  [[nodiscard]] bool has_one_sign() const { return has_one_sign_; }

  // To within rounding, as a Hermitian matrix's diagonal is.
  [[nodiscard]] bool is_real() const { return is_real_; }
  [[nodiscard]] bool all_finite() const { return all_finite_; }

  // z = D^-1 r, or its adjoint's product.
  void apply(Queue& queue, bool adjoint, Pointer<const T> r, Pointer<T> z, StopFlag stop) const;

 private:
  Array<T> inverse_;
  std::optional<Index> singular_row_;
  bool has_one_sign_ = false;
  bool is_real_ = false;
  bool all_finite_ = false;
};

}  // namespace gabbro::impl
