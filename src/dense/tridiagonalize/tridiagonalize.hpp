// A = Q T Q^H with a real tridiagonal T, in two stages: to a band, and from there by chasing bulges. Nothing here
// waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

template <class T>
class Tridiagonalization {
 public:
  // Takes a Hermitian matrix of order n >= 1, by columns, from its lower triangle. It is finite, and its largest entry
  // is about 1. All of A is overwritten, and holds reflectors for as long as this object is used.
  // `diagonal` gets n values, and `beside` n - 1.
  Tridiagonalization(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> diagonal, Pointer<RealOf<T>> beside,
                     bool keeps_q);

  // Z = Q Z. Z lies by columns, and has any number of them.
  void apply_q(Queue& queue, MatrixView<T> z) const;

 private:
  MatrixView<const T> a_;
  Array<T> tau_;  // Of the first stage.
};

}  // namespace gabbro::impl::dense
