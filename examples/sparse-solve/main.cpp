// Assembles and solves -u'' = 2 on (0, 1), with u = 0 at both ends. The answer is u = t (1 - t).
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iostream>
#include <vector>

namespace {

// The second difference, from (row, column, value) triplets. Their order is free, and duplicates are summed.
gabbro::SparseMatrix<double> second_difference(const gabbro::Queue& queue, int n) {
  std::vector<int> rows;
  std::vector<int> cols;
  std::vector<double> values;
  const auto add = [&](int row, int col, double value) {
    rows.push_back(row);
    cols.push_back(col);
    values.push_back(value);
  };
  for (int i = 0; i < n; ++i) {
    add(i, i, 2);
    if (i > 0) add(i, i - 1, -1);
    if (i + 1 < n) add(i, i + 1, -1);
  }
  return gabbro::SparseMatrix<double>::from_triplets(queue, n, n, rows, cols, values);
}

}  // namespace

int main() try {
  constexpr int n = 99;
  constexpr double h = 1.0 / (n + 1);

  const gabbro::Queue queue;
  std::cout << "Device: " << queue.device().id << " (" << queue.device().name << ")\n";

  const auto a = second_difference(queue, n);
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
