// Conjugate gradients on A - level I, from a random residual. While every curvature is positive, the residual's part
// along a direction that lies below the level cannot shrink, and that part starts at about 1 / sqrt(n). So a residual
// far below that shows that there is no such direction. The length is Euclid's: M's own may rest on a few rows.
#include <cmath>

#include "krylov/eigen/methods.hpp"

namespace gabbro::impl::eigen {

bool finds_value_below(Problem& problem, double level, const AnyView& known, const Precondition& m) {
  constexpr int most_steps = 1000;  // These find a value that is 1e-4 of the spectrum's width below the level.
  constexpr double chance_of_miss = 1e-4;
  const Index n = problem.order();
  const AnyMatrix room = problem.make(n, 4);
  const AnyView r = columns_of(room, 0, 1);
  const AnyView z = m ? columns_of(room, 1, 1) : r;
  const AnyView p = columns_of(room, 2, 1);
  const AnyView q = columns_of(room, 3, 1);
  problem.randomize(r);
  double goal = 0;
  double previous = 0;
  for (int step = 0; step < most_steps; ++step) {
    problem.project_out(known, r);
    if (m) {
      m(r, z);
      problem.project_out(known, z);
      if (std::abs(problem.factor()) != 1) problem.add(0, z, 1 / problem.factor(), z);
    }
    const Small products = problem.inner(columns_of(room, 0, m ? 2 : 1), r);
    if (step == 0) goal = products(0, 0).real() * chance_of_miss * chance_of_miss / static_cast<double>(n);
    const double squares = products(products.rows - 1, 0).real();
    if (products(0, 0).real() <= goal || squares == 0) break;
    problem.add(1, z, step == 0 ? 0 : squares / previous, p);
    problem.apply(0, p, q);
    problem.add(-level, p, 1, q);
    const double curvature = problem.inner(p, q)(0, 0).real();
    if (curvature <= 0) return curvature < 0;
    problem.add(-squares / curvature, q, 1, r);
    previous = squares;
  }
  return false;
}

}  // namespace gabbro::impl::eigen
