// A few launches of each tuned kernel, in each of its shapes: little enough for compute-sanitizer's slowest tools.
#include "support/systems.hpp"

namespace gabbro::test {
namespace {

template <class T>
class Tour : public OnDevice<T> {
 protected:
  // The shapes follow the number of multiprocessors, which other back ends do not have.
  [[nodiscard]] Index units() const {
    const DeviceInfo device = this->queue.device();
    return device.backend == Backend::cuda ? device.compute_units : 1;
  }

  // Three iterations, with a pause in them where the method can pause.
  void iterates(const System<T>& system, const SparseOptions& options, std::initializer_list<Method> methods) {
    const auto a = system.on(this->queue, options);
    const auto b = random_vector<T>(this->rng, system.n);
    for (const Method method : methods) {
      const auto solution = solve(a, b, {.method = method, .max_iterations = 3, .restart = 2}, {.check_interval = 2});
      EXPECT_TRUE(truthful(solution, system, solution.best_iterate().to_host(), b));
      EXPECT_LT(solution.residual, 0.5) << name(method) << ", order " << system.n;
    }
  }
};
TYPED_TEST_SUITE(Tour, Scalars, ScalarNames);

TYPED_TEST(Tour, PersistentKernels) {
  using T = TypeParam;
  for (const Index n : {Index{70}, Index{1300}, 600 * this->units() + 1}) {
    this->iterates(dominant_system<T>(this->rng, n, {33}, true), {}, {Method::cg, Method::bicgstab, Method::gmres});
  }
  const auto long_rows = dominant_system<T>(this->rng, 200, {1, 2, 3, 5, 8, 13, 21, 34, 55, 89}, true);
  this->iterates(long_rows, {}, {Method::cg, Method::bicgstab, Method::gmres});
}

// One row so long that no persistent kernel takes the matrix, and that spans tiles.
TYPED_TEST(Tour, LoopsOfLaunches) {
  using T = TypeParam;
  auto system = dominant_system<T>(this->rng, 2500, {1}, true);
  for (Index j = 2; j < system.n; ++j) system.add(0, j, number<T>(0x1p-30));
  this->iterates(system, {}, {Method::cg, Method::bicgstab, Method::gmres});
  for (const SparseOptions& options :
       {SparseOptions{.wide_indices = true}, {.storage = Storage::sliced}, {.storage = Storage::sliced_deltas}}) {
    this->iterates(system, options, {Method::cg});
  }
}

using LargeTour = Tour<double>;

// Enough rows for the sliced kernel's largest groups.
TEST_F(LargeTour, SlicedProducts) {
  const auto system = dominant_system<double>(rng, 8200 * units() + 1, {40}, true);
  for (const Storage storage : {Storage::sliced_deltas, Storage::sliced_diagonals}) {
    iterates(system, {.storage = storage}, {Method::cg});
  }
}

}  // namespace
}  // namespace gabbro::test
