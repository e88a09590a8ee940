// A hierarchy in single precision, for a Hermitian matrix in double. Its cycle moves about half the bytes.
#pragma once

#include "precond/multigrid/hierarchy.hpp"

namespace gabbro::impl::multigrid {

template <class T>
class SingleHierarchy {
 public:
  using Single = std::conditional_t<has_imaginary<T>, Complex<float>, float>;

  // Whether rounding to single precision leaves the cycle as good as it is. It waits.
  static bool suits(Queue& queue, const Hierarchy<T>& full, const NarrowCsr<T>& fine);

  SingleHierarchy(Queue& queue, Hierarchy<T> full, const NarrowCsr<T>& fine);

  // Returns false, and is then of no use, if single precision does not suit the new values.
  [[nodiscard]] bool refresh(Queue& queue, const NarrowCsr<T>& fine);

  // Returns how many partials each of the dots has.
  Index apply(Queue& queue, Pointer<const T> r, Pointer<T> z, const ProductDots<T>& dots, StopFlag stop) const;

 private:
  double scale_ = 1;  // The power of two that brings the matrix's largest entry near 1.
  Hierarchy<Single> hierarchy_;
};

}  // namespace gabbro::impl::multigrid
