// The null spaces of a square operator and of its adjoint.
#pragma once

#include <memory>

#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl {
class Partition;
}

namespace gabbro::impl::solve {

// An orthonormal basis on the device. With a partition, columns are this rank's share, and each call is collective and
// waits.
class Subspace {
 public:
  // The columns are checked, and lie on the host or the device. Dependent ones are refused, under this name.
  Subspace(Queue& queue, const dense::AnyView& columns, const char* name, std::shared_ptr<const Partition> partition);

  // The span of the constant vector.
  Subspace(Queue& queue, gabbro_type type, Index rows, std::shared_ptr<const Partition> partition);

  [[nodiscard]] Index dimension() const { return basis_.cols; }

  // Takes the subspace out of contiguous columns on the device, in two thin products. It does not wait.
  void remove_from(Queue& queue, const dense::AnyView& x) const;

  // The same for one column, twice, so that what is left is orthogonal to the subspace however little it is. Returns
  // the share of the column's norm that was taken out.
  double purge(Queue& queue, const dense::AnyView& x) const;

 private:
  [[nodiscard]] double whole_norm_of(Queue& queue, const dense::AnyView& x) const;
  dense::AnyMatrix subtract_projection(Queue& queue, const dense::AnyView& basis, const dense::AnyView& x) const;

  std::shared_ptr<const Partition> partition_;
  dense::AnyMatrix basis_;
};

// Both are null for an operator that has none.
struct NullSpaces {
  std::shared_ptr<const Subspace> right{};
  std::shared_ptr<const Subspace> left{};

  explicit operator bool() const { return right != nullptr; }
  [[nodiscard]] NullSpaces of(bool adjoint) const { return adjoint ? NullSpaces{left, right} : *this; }
};

}  // namespace gabbro::impl::solve
