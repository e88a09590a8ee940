#include "dense/cpu/lapack.hpp"

#include <atomic>

#include "blas/vendor/sizes.hpp"
#include "blas/vendor/system_blas.hpp"
#include "core/copy.hpp"
#include "runtime/large_stack.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::dense {
namespace {

using vendor::Columns;
using vendor::Fortran;
using vendor::leading_dimension;
using vendor::refuse_negative;
using vendor::SystemBlas;

// Together they stay under the 256 MiB that a factorization may take.
constexpr Index most_copied_bytes = Index{192} << 20;
constexpr Index most_work_bytes = Index{48} << 20;

template <class T>
const SystemBlas* lapack_for(Queue& queue, MatrixView<T> a) {
  if (!vendor::large_for_system<T>(a.rows(), a.cols(), std::min(a.rows(), a.cols()))) return nullptr;
  const SystemBlas* blas = vendor::system_blas_of(queue);
  return blas != nullptr && blas->has_lapack() ? blas : nullptr;
}

template <class T>
Columns columns_of(MatrixView<T> a) {
  return {vendor::type_index<T>, a.rows(), a.cols(), a.data().raw(), leading_dimension(a).value_or(0)};
}

template <class T>
bool all_moderate(Queue& queue, MatrixView<T> by_columns) {
  using R = RealOf<T>;
  const Index cols = by_columns.cols();
  const Index reals = by_columns.rows() * (has_imaginary<T> ? 2 : 1);
  const Index groups = std::min(cols, cpu_groups_for(queue, reals * cols / 4));
  std::atomic<bool> all = true;
  launch_on_cpu(queue, groups, [&](HostGroup group) {
    for (Index j = cols * group.id / groups; j < cols * (group.id + 1) / groups; ++j) {
      const R* column = reinterpret_cast<const R*>(by_columns.col(j).data().raw());
      Index moderate = 0;
      for (Index i = 0; i < reals; ++i) moderate += vendor::is_moderate(column[i]) ? 1 : 0;
      if (moderate < reals) all = false;
    }
  });
  return all;
}

// Calls factor(columns) on A, or on a copy if A is stored otherwise.
template <class T, class Factor>
bool by_columns(Queue& queue, MatrixView<T> a, const Factor& factor) {
  const bool copied = !leading_dimension(a);
  if (copied && a.rows() * a.cols() > most_copied_bytes / Index{sizeof(T)}) return false;
  const Array<T> room(queue, copied ? a.rows() * a.cols() : 0);
  const MatrixView<T> stored = copied ? MatrixView<T>(room.data(), a.rows(), a.cols()) : a;
  if (copied) copy(queue, a, stored);
  if (!all_moderate(queue, stored)) return false;
  factor(columns_of(stored));
  if (copied) copy(queue, stored, a);
  return true;
}

template <class T>
T& on_diagonal(MatrixView<T> a, Index k) {
  return a.data().raw()[k * (a.row_stride() + a.col_stride())];
}

}  // namespace

template <class T>
bool getrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<i32> pivots, Pointer<i32> info) {
  const SystemBlas* lapack = lapack_for(queue, a);
  // Starting the thread below would take a large part of a smaller factorization's time.
  constexpr Index least_for_threads = 800;
  if (lapack == nullptr || (lapack->threads() > 1 && std::min(a.rows(), a.cols()) < least_for_threads)) return false;
  bool factored = true;
  const auto factor = [&](const Columns& columns) {
    const auto call = [&] {
      refuse_negative(lapack->run([&](const Fortran& routines) { return routines.getrf(columns, pivots.raw()); }),
                      "getrf");
    };
    if (lapack->threads() == 1) return call();
    // OpenBLAS's parallel LU takes megabytes of stack.
    factored = run_on_large_stack(call);
  };
  if (!by_columns(queue, a, factor) || !factored) return false;

  // Some libraries cannot divide by a subnormal pivot. Beside moderate entries it is far less than a rounding error.
  *info.raw() = 0;
  for (Index k = std::min(a.rows(), a.cols()); k-- > 0;) {
    if (!(abs_sum(on_diagonal(a, k)) < least_normal_of<T>)) continue;
    on_diagonal(a, k) = T{};
    *info.raw() = static_cast<i32>(k + 1);
  }
  return true;
}

// Some libraries take NaN for positive, and leave it on the diagonal. Some divide by infinity by writing zeros.
template <class T>
bool potrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<i32> info) {
  const bool as_lower = leading_dimension(a).has_value();
  const SystemBlas* lapack = as_lower || leading_dimension(a.transposed()) ? lapack_for(queue, a) : nullptr;
  if (lapack == nullptr) return false;
  for (Index k = 0; k < a.rows(); ++k) {
    if (!vendor::is_moderate(real_part(on_diagonal(a, k)))) return false;
  }
  const i32 failed = lapack->run([&](const Fortran& routines) {
    return routines.potrf(columns_of(as_lower ? a : a.transposed()), as_lower ? Triangle::lower : Triangle::upper);
  });
  refuse_negative(failed, "potrf");
  const Index claimed = failed > 0 ? failed - 1 : a.rows();
  Index positive = 0;
  while (positive < claimed && real_part(on_diagonal(a, positive)) > 0) ++positive;
  *info.raw() = positive == a.rows() ? 0 : static_cast<i32>(positive + 1);
  if (positive < a.rows() && real_part(on_diagonal(a, positive)) > 0) on_diagonal(a, positive) = T{};
  return true;
}

template <class T>
bool geqrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<T> tau) {
  const SystemBlas* lapack = lapack_for(queue, a);
  const auto factor = [&](const Columns& columns) {
    const auto geqrf = [&](T* work, Index size) {
      refuse_negative(
          lapack->run([&](const Fortran& routines) { return routines.geqrf(columns, tau.raw(), work, size); }),
          "geqrf");
    };
    T wish{};
    geqrf(&wish, -1);
    const auto granted = static_cast<Index>(std::min<double>(real_part(wish), double{most_work_bytes} / sizeof(T)));
    const Array<T> work(queue, std::max(granted, a.cols()));
    geqrf(work.data().raw(), work.size());
  };
  return lapack != nullptr && by_columns(queue, a, factor);
}

#define GABBRO_INSTANTIATE(T)                                                       \
  template bool getrf_by_lapack(Queue&, MatrixView<T>, Pointer<i32>, Pointer<i32>); \
  template bool potrf_by_lapack(Queue&, MatrixView<T>, Pointer<i32>);               \
  template bool geqrf_by_lapack(Queue&, MatrixView<T>, Pointer<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
