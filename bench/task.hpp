// What a Krylov case asks of a solver, and what counts as having done it.
#pragma once

#include <algorithm>
#include <gabbro/report.hpp>

namespace gabbro::bench {

inline constexpr double tolerance = 1e-8;
inline constexpr Index iteration_cap = 20'000;
inline constexpr Index restart = 30;

// A warm-up is cut short, but passes a restart, so that it has run every kernel.
inline constexpr Index warm_up_iterations = restart + 2;

// Unpreconditioned tasks have a random b. The one with Jacobi, which is CG, has b = A 1.
struct Task {
  Method method = Method::cg;
  bool jacobi = false;

  bool operator==(const Task&) const = default;
};

// The vectors of the textbook method, b and x among them.
constexpr Index vector_count(Task task) {
  if (task.method == Method::gmres) return restart + 3;
  if (task.method == Method::bicgstab) return 8;
  return task.jacobi ? 7 : 5;
}

// The slack is for the rounding of the two norms. A NaN fails.
constexpr bool residual_met(double residual) { return residual <= tolerance * (1 + 1e-6); }

// A time per iteration means something only if the iterations are the textbook's. A time to solution gains nothing from
// a different count, so there it is merely bounded from above.
constexpr bool iterations_agree(Task task, Index ours, Index textbook) {
  const Index percent = task.jacobi || task.method == Method::bicgstab ? 20 : 10;
  const Index slack = std::max<Index>(1, textbook * percent / 100);
  return ours <= textbook + slack && (task.jacobi || ours >= textbook - slack);
}

}  // namespace gabbro::bench
