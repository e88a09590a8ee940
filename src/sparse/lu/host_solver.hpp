// What SparseLu does on the host, in double or complex double.
#pragma once

#include "sparse/lu/factors.hpp"

namespace gabbro::impl::sparse_lu {

template <class W>
class HostSolver {
 public:
  virtual ~HostSolver() = default;

  [[nodiscard]] virtual const Tree& tree() const = 0;

  // The values are finite, and in the order of the matrix that was analysed.
  virtual LuFindings factor(std::vector<W> values, FactorSetup setup) = 0;

  // For A, or for its adjoint.
  [[nodiscard]] virtual std::vector<W> solve(bool adjoint, std::vector<W> b) const = 0;
};

// `epsilon` is that of the type that the matrix came in.
template <class W>
std::unique_ptr<HostSolver<W>> make_inverse(HostSparse<W> a, double epsilon);

template <class W>
std::unique_ptr<HostSolver<W>> make_least_squares(HostSparse<W> a, double epsilon);

}  // namespace gabbro::impl::sparse_lu
