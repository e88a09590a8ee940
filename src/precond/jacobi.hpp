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

 private:
  Array<T> inverse_;
  std::optional<Index> singular_row_;
  bool has_one_sign_ = false;
};

}  // namespace gabbro::impl
