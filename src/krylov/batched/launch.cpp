// A solve: one launch of the kernel that suits the placement.
#include "runtime/launch.hpp"

#include <algorithm>
#include <limits>

#include "krylov/batched/solver.hpp"
#include "krylov/progress.h"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_krylov_all_shared);
GABBRO_DECLARE_FAMILY(batched_krylov_vectors_shared);
GABBRO_DECLARE_FAMILY(batched_krylov_none_shared);

static_assert(METHOD_CG == GABBRO_METHOD_CG && PRECOND_AUTO == GABBRO_PRECOND_AUTO &&
              PRECOND_NONE == GABBRO_PRECOND_NONE && PRECOND_JACOBI == GABBRO_PRECOND_JACOBI &&
              PRECOND_ILU0 == GABBRO_PRECOND_ILU0);
static_assert(OUTCOME_CONVERGED == GABBRO_CONVERGED && OUTCOME_NOT_CONVERGED == GABBRO_NOT_CONVERGED &&
              OUTCOME_STAGNATED == GABBRO_STAGNATED && OUTCOME_BREAKDOWN == GABBRO_BREAKDOWN &&
              OUTCOME_NOT_POSITIVE_DEFINITE == GABBRO_NOT_POSITIVE_DEFINITE &&
              OUTCOME_ZERO_DIAGONAL == GABBRO_ZERO_DIAGONAL && OUTCOME_NOT_FINITE == GABBRO_NOT_FINITE &&
              BAD_TOLERANCE == GABBRO_INFO_BAD_TOLERANCE);

namespace {

template <class T>
struct AllShared {
  GABBRO_PORTABLE_KERNELS(batched_krylov_all_shared, T, i32);
#include "krylov/batched/all_shared.cl"
};

template <class T>
struct VectorsShared {
  GABBRO_PORTABLE_KERNELS(batched_krylov_vectors_shared, T, i32);
#include "krylov/batched/vectors_shared.cl"
};

template <class T>
struct NoneShared {
  GABBRO_PORTABLE_KERNELS(batched_krylov_none_shared, T, i32);
#include "krylov/batched/none_shared.cl"
};

// For a kernel that the CPU never runs, which spares compiling it for the host.
template <class Kernel>
void launch_without_host_code(Queue& queue, const Grid& grid, const Kernel& kernel) {
  std::array<KernelArgument, Kernel::argument_count> arguments{};
  std::size_t count = 0;
  kernel.visit([&](const auto& argument) { arguments[count++] = launching::describe(argument); });
  queue.launch({launching::id_of<Kernel>, grid, arguments, {}});
}

// Rounded down, so that it asks no less.
template <class R>
R tolerance_as(double tolerance) {
  const auto nearest = static_cast<R>(std::min<double>(tolerance, std::numeric_limits<R>::max()));
  return nearest > tolerance ? std::nextafter(nearest, R{0}) : nearest;
}

}  // namespace

namespace batched {

template <class Kernel, class T>
void SparseSolver::solve_with(Queue& queue, const Problems& problems, const SparseTask<T>& task) const {
  const Shape shape = shape_for(queue, launching::id_of<Kernel>, problems.count);
  const Array<T> workspace(queue, shape.groups * plan_.workspace_length);
  Kernel kernel{.plan = plan_,
                .rows = rows_.data(),
                .columns = columns_.data(),
                .starts = starts_.data(),
                .sources = sources_.data(),
                .slot_of_entry = slot_of_entry_.data(),
                .level_starts = level_starts_.data(),
                .steps = steps_.data(),
                .terms = terms_.data(),
                .turns = shape.turns,
                .active = problems.active,
                PASS_BATCH(values, task.values),
                PASS_BATCH(b, task.b),
                PASS_BATCH(x, task.x),
                .x_is_guess = task.x_is_guess ? 1 : 0,
                .max_iterations = static_cast<i32>(std::min<Index>(task.max_iterations, INT32_MAX)),
                .tolerance = tolerance_as<RealOf<T>>(task.tolerance),
                .absolute_tolerance = tolerance_as<RealOf<T>>(task.absolute_tolerance),
                .tolerances = task.tolerances,
                .absolute_tolerances = task.absolute_tolerances,
                .outcomes = problems.info,
                .iterations = task.iterations,
                .residuals = task.residuals,
                .singular_rows = task.rows,
                .workspace = workspace.data()};
  for (; kernel.first < problems.count; kernel.first = kernel.end) {
    kernel.end = std::min(kernel.first + shape.systems, problems.count);
    const Grid grid{.groups = shape.groups, .shared_bytes = shared_bytes_};
    if constexpr (std::is_same_v<Kernel, typename NoneShared<T>::solve>) {
      launch(queue, grid, kernel);
    } else {
      launch_without_host_code(queue, grid, kernel);
    }
  }
}

template <class T>
void SparseSolver::solve(Queue& queue, const Problems& problems, const SparseTask<T>& task) const {
  if (problems.count == 0) return;
  if (shared_ == Shared::all) return solve_with<typename AllShared<T>::solve>(queue, problems, task);
  if (shared_ == Shared::vectors) return solve_with<typename VectorsShared<T>::solve>(queue, problems, task);
  solve_with<typename NoneShared<T>::solve>(queue, problems, task);
}

#define INSTANTIATE(T) template void SparseSolver::solve(Queue&, const Problems&, const SparseTask<T>&) const;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
