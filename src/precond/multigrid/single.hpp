// A hierarchy in single precision, for a Hermitian matrix in double. Its cycle moves about half the bytes.
#pragma once

#include "precond/multigrid/hierarchy.hpp"

namespace gabbro::impl::multigrid {

template <class T>
using SingleOf = std::conditional_t<has_imaginary<T>, Complex<float>, float>;

// Of the largest entry over the least on the diagonal. It leaves room for a residual's own range.
inline constexpr double widest_range = 0x1p40;

// The power of two that brings this number near 1.
double scale_to_one(double largest);

// scale times the values.
template <class T>
Array<SingleOf<T>> in_single(Queue& queue, const Array<T>& values, double scale);

// One cycle of a hierarchy for scale times A, with several grids. It returns how many partials each of the dots has.
template <class T>
Index cycle_in_single(Queue& queue, const Hierarchy<SingleOf<T>>& hierarchy, double scale, Pointer<const T> r,
                      Pointer<T> z, const ProductDots<T>& dots, StopFlag stop);

template <class T>
class SingleHierarchy {
 public:
  using Single = SingleOf<T>;

  // Whether rounding to single precision leaves the cycle as good as it is. It waits.
  static bool suits(Queue& queue, const Hierarchy<T>& full, const NarrowCsr<T>& fine);

  SingleHierarchy(Queue& queue, Hierarchy<T> full, const NarrowCsr<T>& fine);

  // Returns false, and is then of no use, if single precision does not suit the new values.
  [[nodiscard]] bool refresh(Queue& queue, const NarrowCsr<T>& fine);

  Index apply(Queue& queue, Pointer<const T> r, Pointer<T> z, const ProductDots<T>& dots, StopFlag stop) const {
    return cycle_in_single(queue, hierarchy_, scale_, r, z, dots, stop);
  }

 private:
  double scale_ = 1;  // The power of two that brings the matrix's largest entry near 1.
  Hierarchy<Single> hierarchy_;
};

}  // namespace gabbro::impl::multigrid
