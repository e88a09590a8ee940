// Recursive substitution: nearly all of the work lands in products.
#include "blas/cpu/cpu.hpp"
#include "blas/cpu/kernels.hpp"
#include "blas/triangle.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::cpu {
namespace {

// An upper triangle, read from its last row and column, is a lower one.
template <class T>
void solve_leaf(Queue& queue, Triangular<T> a, MatrixView<T> b) {
  const Index last = a.order() - 1;
  LeafSolve<T> whole{.order = a.order(),
                     .cols = b.cols(),
                     .l = strided(a.matrix.view),
                     .conjugated = a.matrix.conjugated,
                     .unit = a.diagonal == Diagonal::unit,
                     .b = strided(b)};
  if (a.triangle == Triangle::upper) {
    whole.l = {&whole.l(last, last), -whole.l.row_stride, -whole.l.col_stride};
    whole.b = {&whole.b(last, 0), -b.row_stride(), b.col_stride()};
  }
  constexpr Index granule = Index{4} * most_lanes;
  const Index granules = (b.cols() + granule - 1) / granule;
  const Index groups = std::min(granules, cpu_groups_for(queue, b.cols() * a.order() * (2 + a.order() / 16)));
  const auto substitute = widest_level3<T>().substitute;
  launch_on_cpu(queue, groups, [&](HostGroup group) {
    const Index first = granules * group.id / groups * granule;
    LeafSolve<T> share = whole;
    share.cols = std::min(b.cols(), granules * (group.id + 1) / groups * granule) - first;
    share.b = whole.b.from(0, first);
    substitute(share);
  });
}

template <class T>
void solve(Queue& queue, Triangular<T> a, MatrixView<T> b) {
  if (a.order() <= most_leaf_order) return solve_leaf(queue, a, b);
  const Halves<T> half = halves(a, b, most_leaf_order);
  solve(queue, half.first, half.first_rows);
  subtract_product(queue, half.coupling, half.first_rows, half.second_rows);
  solve(queue, half.second, half.second_rows);
}

}  // namespace

template <class T>
bool solve_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b) {
  if (!queue.tuned_for(Backend::cpu) || b.rows() == 0 || b.cols() < 2) return false;
  solve(queue, a, b);
  return true;
}

#define GABBRO_INSTANTIATE(T) template bool solve_from_left<T>(Queue&, Triangular<T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::cpu
