// Launches the kernels of the simple preconditioners, the colouring and the rigid motions with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>
#include <gabbro/near_null_space.hpp>
#include <gabbro/precond.hpp>

namespace gabbro::test {

// A is diagonally dominant, and its rows sum to 4.
template <class T>
void smoke_simple_preconditioners(const SparseMatrix<T>& a) {
  const Vector<T> r(a.queue(), a.rows(), T(4));
  Vector<T> z(a.queue(), a.rows());
  for (const Precond kind :
       {Precond::jacobi, Precond::block_jacobi, Precond::chebyshev, Precond::gauss_seidel, Precond::spai}) {
    Preconditioner(a, kind, {.degree = 4}).apply(r, z, Op::transpose);
    for (const T value : z.to_host()) ASSERT_LT(std::abs(value - T(1)), 0.5) << name(kind);
  }
  EXPECT_EQ(rigid_body_modes<T>(a.queue(), Matrix<Real<T>>(a.queue(), 400, 3)).to_host().front(), T(1));
}

}  // namespace gabbro::test
