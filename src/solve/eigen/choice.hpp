// Chooses the method and the preconditioner for a few eigenpairs or singular triplets, and falls back if they fail.
#pragma once

#include "krylov/eigen/problem.hpp"
#include "solve/choice/survey.hpp"

namespace gabbro::impl::eigen {

struct Made {
  gabbro_precond kind = GABBRO_PRECOND_NONE;
  gabbro_outcome outcome = GABBRO_CONVERGED;
  Index row = -1;
  Precondition apply{};
};

// What the choice asks of an operator whose eigenpairs are sought, beyond its products.
struct Subject {
  solve::Shape shape;
  bool modes_given = false;  // The caller has described it to multigrid.
  std::function<solve::Survey()> survey{};
  std::function<Made(gabbro_precond kind)> make{};
  std::function<Made()> given{};  // Empty unless the caller brought a preconditioner.
};

struct Answer {
  gabbro_outcome outcome = GABBRO_CONVERGED;
  gabbro_eigen_method method = GABBRO_EIGEN_METHOD_AUTO;
  gabbro_precond precond = GABBRO_PRECOND_NONE;
  Index row = -1;  // Where the preconditioner's set-up failed.
  Pairs pairs{};   // None after a failure.
};

Answer answer(const DeviceTraits& device, Problem& problem, const Subject& subject);

}  // namespace gabbro::impl::eigen
