// Solves -u'' = 2 on (0, 1), with u = 0 at both ends, from a function that multiplies. The answer is u = t (1 - t).
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iostream>
#include <vector>

namespace {

// y_i = 2 x_i - x_(i-1) - x_(i+1). The views are on the queue's device, and the work only has to be queued.
const auto second_difference = [](const gabbro::Queue& queue, gabbro::VectorView<const double> x,
                                  gabbro::VectorView<double> y) {
  const gabbro::Index inner = x.size() - 1;
  gabbro::blas::axpby(queue, 2, x, 0, y);
  gabbro::blas::axpy(queue, -1, x.slice(0, inner), y.slice(1, inner));
  gabbro::blas::axpy(queue, -1, x.slice(1, inner), y.slice(0, inner));
};

}  // namespace

int main() try {
  constexpr int n = 99;
  constexpr double h = 1.0 / (n + 1);

  const gabbro::Queue queue;
  std::cout << "Device: " << queue.device().id << " (" << queue.device().name << ")\n";

  const gabbro::Operator<double> a(queue, n, n, second_difference, {.hermitian = true});
  const gabbro::Vector<double> b(queue, n, 2 * h * h);
  const auto result = gabbro::solve(a, b, {.tolerance = 1e-10});
  const std::vector<double> u = result.x().to_host();  // x() throws unless the solve converged.

  std::cout << gabbro::name(result.method) << " took " << result.iterations << " iterations; u(1/2) = " << u[n / 2]
            << '\n';
  return std::abs(u[n / 2] - 0.25) < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
