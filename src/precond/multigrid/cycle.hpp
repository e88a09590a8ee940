// The V-cycle. Its smoother is a polynomial, the same before and after, so it is Hermitian where the matrix is.
#pragma once

#include "precond/multigrid/hierarchy.hpp"

namespace gabbro::impl::multigrid {

template <class T>
struct Cycle {
  Queue& queue;
  const Hierarchy<T>& hierarchy;
  bool adjoint;
  StopFlag stop;

  // x comes near to A^-1 b on this grid.
  void solve(std::size_t index, Pointer<const T> b, Pointer<T> x) const;

  // All but the first and the last sweep, which a caller can fuse into passes of its own. It leaves A x in `product`.
  void between_outer_sweeps(std::size_t index, Pointer<const T> b, Pointer<T> x, Pointer<T> product) const;

 private:
  void multiply(const Level<T>& grid, Pointer<const T> x, Pointer<T> product) const;
  void sweep(const Level<T>& grid, std::size_t which, Pointer<const T> b, Pointer<const T> product, Pointer<T> x) const;
  void correct(std::size_t index, Pointer<const T> b, Pointer<T> x, Pointer<T> product) const;
};

}  // namespace gabbro::impl::multigrid
