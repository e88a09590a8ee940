// Runs a method until its pairs pass on their true residuals, and a run from a fresh vector finds nothing to add.
#pragma once

#include "krylov/eigen/methods.hpp"

namespace gabbro::impl::eigen {

// Whether LOBPCG's three blocks fit in the space. Lanczos needs less.
inline bool has_room_to_iterate(const Problem& problem) {
  return problem.order() >= 3 * (problem.count() + usual_guards(problem.count()));
}

// The result has all the pairs, judged, and any outcome of a Run. Only LOBPCG reads `m`.
Run search(Problem& problem, gabbro_eigen_method method, const Preconditioning& m);

// The same from the whole of the shorter side's space.
Run search_whole_space(Problem& problem);

}  // namespace gabbro::impl::eigen
