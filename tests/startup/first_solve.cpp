// Times a process's first solve on cuda:0, from the moment that its CUDA context exists.
// Usage: gabbro-first-solve [BUDGET_IN_MILLISECONDS]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "support/cuda_driver.hpp"

namespace {

constexpr int skipped = 77;
constexpr int order = 99;
constexpr double step = 1.0 / (order + 1);

class Stopwatch {
 public:
  // Prints the time since the last lap, and returns the sum of all laps.
  double lap(const char* what) {
    const double milliseconds = std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    std::cout << std::fixed << std::setprecision(1) << std::setw(8) << milliseconds << " ms  " << what << '\n';
    start_ = Clock::now();
    return total_ += milliseconds;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  double total_ = 0;
};

// Through the driver alone, so that none of Gabbro's start-up comes before the clock.
bool create_context() {
  CUdevice device = 0;
  try {
    CU(cuInit, 0);
    CU(cuDeviceGet, &device, 0);
  } catch (const std::runtime_error& error) {
    std::cout << "Skipped: " << error.what() << '\n';
    return false;
  }
  CUcontext context = nullptr;
  CU(cuDevicePrimaryCtxRetain, &context, device);
  return true;
}

gabbro::SparseMatrix<double> second_difference(const gabbro::Queue& queue) {
  std::vector<int> rows;
  std::vector<int> cols;
  std::vector<double> values;
  for (int i = 0; i < order; ++i) {
    for (int j = std::max(i - 1, 0); j < std::min(i + 2, order); ++j) {
      rows.push_back(i);
      cols.push_back(j);
      values.push_back(i == j ? 2 : -1);
    }
  }
  return gabbro::SparseMatrix<double>::from_triplets(queue, order, order, rows, cols, values);
}

// -u'' = 2 with u = 0 at both ends has the solution t (1 - t), which the second difference gives exactly.
bool is_parabola(const std::vector<double>& u) {
  for (int i = 0; i < order; ++i) {
    const double t = (i + 1) * step;
    const bool close = std::abs(u.at(i) - t * (1 - t)) < 1e-6;
    if (!close) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const double budget = argc > 1 ? std::stod(argv[1]) : 150;
  if (!create_context()) return skipped;

  Stopwatch stopwatch;
  const gabbro::Queue queue("cuda:0");
  stopwatch.lap("the queue");
  const auto a = second_difference(queue);
  const gabbro::Vector<double> b(queue, order, 2 * step * step);
  stopwatch.lap("A, from triplets, and b");
  const std::vector<double> u = gabbro::solve(a, b).x().to_host();
  const double total = stopwatch.lap("the solve, and x to the host");

  if (!is_parabola(u)) throw std::runtime_error("The answer is wrong.");
  const bool met = total <= budget;
  std::cout << std::setw(8) << total << " ms  in all on " << queue.device().name << ", " << (met ? "within" : "over")
            << " the budget of " << budget << " ms\n";
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
