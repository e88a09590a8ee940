// Systems on a square grid, for the tests of the automatic choice and of reuse.
#pragma once

#include "support/systems.hpp"

namespace gabbro::test {

struct Grid {
  Index side = 12;
  double wind = 0;  // Upwind, along both axes.
  std::complex<double> shift = 0;
  bool walls = true;  // Without them each row sums to the shift.
};

template <class T>
System<T> system_on(const Grid& grid) {
  System<T> system{.n = grid.side * grid.side};
  for (Index row = 0; row < system.n; ++row) {
    double diagonal = 0;
    const auto link = [&](bool inside, Index step) {
      const double weight = step < 0 ? 1 + grid.wind : 1;
      if (inside) system.add(row, row + step, number<T>(-weight));
      if (inside || grid.walls) diagonal += weight;
    };
    link(row % grid.side > 0, -1);
    link(row % grid.side + 1 < grid.side, 1);
    link(row >= grid.side, -grid.side);
    link(row + grid.side < system.n, grid.side);
    system.add(row, row, number<T>(diagonal + grid.shift.real(), grid.shift.imag()));
  }
  return system;
}

template <class T>
System<T> flipped(System<T> system, Op op) {
  if (op != Op::none) std::swap(system.rows, system.cols);
  if (op != Op::adjoint) return system;
  for (T& value : system.values) value = number<T>(std::real(value), -std::imag(value));
  return system;
}

// A x for a random x, so that rounding leaves a small residual whatever the condition.
template <class T>
std::vector<T> in_range_of(const System<T>& system, std::mt19937_64& rng) {
  const std::vector<T> x = random_vector<T>(rng, system.n);
  std::vector<T> b(x.size());
  for (std::size_t k = 0; k < system.values.size(); ++k) b[system.rows[k]] += system.values[k] * x[system.cols[k]];
  return b;
}

inline std::string story_of(const Report& report) {
  std::string story = report.message;
  for (const Attempt& made : report.attempts) {
    story += std::string("\n  ") + name(made.method) + " with " + name(made.precond) + ": " + name(made.outcome) +
             " after " + std::to_string(made.iterations) + ". " + made.reason;
  }
  return story;
}

}  // namespace gabbro::test
