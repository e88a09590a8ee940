// One cycle of GMRES, preconditioned on the right by low-precision factors. It is flexible: their rounding errors make
// the preconditioner differ from step to step.
#pragma once

#include <functional>

#include "solve/direct/factors.hpp"

namespace gabbro::impl::direct {

struct Correction {
  AnyMatrix d;
  bool reached = false;
  double magnification = 1;  // How much longer d is than the factors' own solution.
};

// About as many steps as would cost what a factorization in full precision does.
Index gmres_budget(const ScaledMatrix& a);

// Solves A d = r, for one column of this norm, until the residual has fallen by `reduction`. It gives up as soon as the
// budget is unlikely to be enough, or when `goes_on`, which is told the fall so far, says no.
Correction gmres(Queue& queue, const ScaledMatrix& a, const Factors& factors, const AnyView& r, double r_norm,
                 double reduction, Index budget, const std::function<bool(double)>& goes_on);

}  // namespace gabbro::impl::direct
