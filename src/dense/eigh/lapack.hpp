// The Hermitian eigenproblem through the system's LAPACK.
#pragma once

#include <optional>

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// A lies by columns, is finite, and its lower triangle's largest entry is about 1. It is overwritten, if `with_vectors`
// by those. Returns whether the iteration converged; or nothing, having touched nothing, where no LAPACK takes it.
template <class T>
std::optional<bool> eigh_by_lapack(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> values, bool with_vectors);

// LAPACK's reduction in one stage, in place of a Tridiagonalization.
template <class T>
class LapackReduction {
 public:
  // Nothing, having touched nothing, where no LAPACK takes it.
  static std::optional<LapackReduction> of(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> diagonal,
                                           Pointer<RealOf<T>> beside);

  // Z = Q Z. Z's leading dimension fits 32 bits.
  void apply_q(Queue& queue, MatrixView<T> z) const;

 private:
  LapackReduction(Queue& queue, MatrixView<T> a) : a_(a), tau_(queue, a.rows()) {}

  MatrixView<T> a_;
  Array<T> tau_;
};

}  // namespace gabbro::impl::dense
