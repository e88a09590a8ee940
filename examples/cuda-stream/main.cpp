// Solves -u'' = 2 on (0, 1), with u = 0 at both ends, on the program's own CUDA stream, in its own device memory, and
// with its own kernel as the operator. The answer is u = t (1 - t).
#include <cuda_runtime.h>

#include <cmath>
#include <gabbro/gabbro.hpp>
#include <iostream>
#include <stdexcept>
#include <string>

#include "stencil.hpp"

namespace {

constexpr int n = 999;
constexpr double h = 1.0 / (n + 1);

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

// Gabbro's work takes its turn on the stream, which must outlive everything made here.
void solve_into(cudaStream_t stream, double* u) {
  const auto queue = gabbro::Queue::adopt_cuda(stream);
  std::cout << "Device: " << queue.device().id << " (" << queue.device().name << ")\n";

  const auto multiply = [stream](const gabbro::Queue&, gabbro::VectorView<const double> x,
                                 gabbro::VectorView<double> y) {
    check(second_difference(stream, n, x.data().raw(), y.data().raw()));
  };
  gabbro::Solver<double> solver({queue, n, n, multiply, {.hermitian = true}}, {.tolerance = 1e-8});

  const gabbro::Vector<double> b(queue, n, 2 * h * h);
  const gabbro::Report report = solver.solve(b, {queue.wrap(u), n});
  if (!report.converged()) throw gabbro::SolveFailed(report);
  std::cout << gabbro::name(report.method) << " took " << report.iterations << " iterations\n";
}

}  // namespace

int main() try {
  cudaStream_t stream = nullptr;
  double* u = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&u, n * sizeof(double)));

  solve_into(stream, u);

  double middle = 0;
  check(cudaMemcpyAsync(&middle, u + n / 2, sizeof middle, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::cout << "u(1/2) = " << middle << '\n';

  check(cudaFree(u));
  check(cudaStreamDestroy(stream));
  return std::abs(middle - 0.25) < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
