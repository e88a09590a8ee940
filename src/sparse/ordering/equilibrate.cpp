#include "sparse/ordering/equilibrate.hpp"

#include "core/flags.hpp"
#include "runtime/launch.hpp"
#include "sparse/assemble.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(equilibrate);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(equilibrate, T, i32);
#include "sparse/ordering/equilibrate.cl"
};

// The exponent of an entry that is zero or not finite.
constexpr i32 absent = -(1 << 20);

// The rows of a matrix, with the exponents of their scales.
template <class T>
struct Lines {
  Lines(Queue& queue, const NarrowCsr<T>& matrix)
      : a(matrix), entries(queue, a.nnz()), scales(queue, a.rows), next(queue, a.rows) {
    queue.zero(scales.data(), a.rows);
    launch_over(queue, a.nnz(),
                typename Kernels<T>::take_exponents{
                    .nnz = a.nnz(), .absent = absent, .values = a.values.data(), .exponents = entries.data()});
  }

  void step(Queue& queue, const Lines& across, Pointer<i32> changed) const {
    launch_over(queue, a.rows,
                typename Kernels<T>::halve_imbalance{.rows = a.rows,
                                                     .absent = absent,
                                                     .offsets = a.offsets.data(),
                                                     .columns = a.columns.data(),
                                                     .exponents = entries.data(),
                                                     .of_rows = scales.data(),
                                                     .of_cols = across.scales.data(),
                                                     .next = next.data(),
                                                     .changed = changed},
                1 + a.nnz() / (a.rows + 1));
  }

  [[nodiscard]] Array<RealOf<T>> powers(Queue& queue) const {
    Array<RealOf<T>> result(queue, a.rows);
    launch_over(queue, a.rows,
                typename Kernels<T>::raise_two{.n = a.rows, .exponents = scales.data(), .powers = result.data()});
    return result;
  }

  const NarrowCsr<T>& a;
  Array<i32> entries;
  Array<i32> scales;
  Array<i32> next;
};

}  // namespace

// The first step leaves no exponent above 0, and each later one halves what a line lacks, so there are at most 15.
template <class T>
Equilibration<T> equilibrate(Queue& queue, const NarrowCsr<T>& a) {
  const NarrowCsr<T> transposed = transpose(queue, a);
  Lines<T> rows(queue, a);
  Lines<T> cols(queue, transposed);
  for (bool settled = false; !settled;) {
    const Flags<1> changed(queue);
    rows.step(queue, cols, changed[0]);
    cols.step(queue, rows, changed[0]);
    std::swap(rows.scales, rows.next);
    std::swap(cols.scales, cols.next);
    settled = !changed.read().front();
  }
  return {rows.powers(queue), cols.powers(queue)};
}

#define INSTANTIATE(T) template Equilibration<T> equilibrate(Queue&, const NarrowCsr<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
