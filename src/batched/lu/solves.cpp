// What is built from getrf and getrs. getrs finds on U's diagonal what getrf has reported, so it keeps the info.
#include "batched/blas/blas.hpp"
#include "batched/lu/lu.hpp"
#include "batched/stages.hpp"
#include "batched/tuned/tuned.hpp"

namespace gabbro::impl::batched {

template <class T>
void getrs(Queue& queue, const Problems& problems, Op op, BatchView<const T> lu, BatchView<const i32> pivots,
           BatchView<T> b) {
  const Factors factors{.form = op == Op::none ? Form::lu : Form::lu_transposed, .conjugated = op == Op::adjoint};
  solve_with_factors<T>(queue, problems, factors, {make<T>(1)}, op == Op::none ? lu : lu.transposed(), pivots, b);
}

template <class T>
void gesv(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots,
          BatchView<T> b) {
  if (tuned::fused_lu<T>(queue, problems, pivoting, {.source = a, .factors = a, .pivots = pivots, .b = b})) return;
  in_stages<T>(queue, problems, {.a = a, .pivots = pivots, .b = b}, [&](const Slice& slice) {
    getrf(queue, slice.problems, pivoting, slice.square(a), slice.of(pivots));
    getrs<T>(queue, slice.problems, Op::none, slice.square(a), slice.of(pivots), slice.of(b));
  });
}

template <class T>
void solve(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<const T> a, BatchView<T> b) {
  if (tuned::fused_lu<T>(queue, problems, pivoting, {.source = a, .b = b})) return;
  const Index n = std::min({a.rows(), a.cols(), b.rows()});
  if (problems.count > 0 && n > (Index{1} << 24)) {
    fail(Status::out_of_memory, "a copy of a matrix of order ", n, " is beyond any memory; give a tighter bound");
  }
  // Each of the CPU's threads makes one more copy of the matrix that it factors.
  const Index copies = queue.tuned_for(Backend::cpu) ? 2 : 1;
  const Index bytes_each = copies * n * n * Index{sizeof(T)} + n * Index{sizeof(i32)};
  Array<T> elements;
  Array<i32> rows;
  in_stages<T>(queue, problems, {.a = a, .b = b, .workspace_bytes = bytes_each}, [&](const Slice& slice) {
    const Index count = slice.problems.count;
    // The first slice is the longest.
    if (slice.first == 0) {
      elements = Array<T>(queue, count * n * n);
      rows = Array<i32>(queue, count * n);
    }
    const auto lu = slice.with_orders(BatchView<T>(elements.data(), count, n, n));
    const BatchView<i32> pivots(rows.data(), count, n, 1);
    fill_squares<T>(queue, slice.problems, Filling::copy, lu, slice.square(a));
    getrf(queue, slice.problems, pivoting, lu, pivots);
    getrs<T>(queue, slice.problems, Op::none, lu, pivots, slice.of(b));
  });
}

template <class T>
void getrf_shifted(Queue& queue, const Problems& problems, Pivoting pivoting, VectorView<const T> gamma,
                   BatchView<const T> j, BatchView<T> lu, BatchView<i32> pivots) {
  if (tuned::fused_lu<T>(queue, problems, pivoting, {.source = j, .gamma = gamma, .factors = lu, .pivots = pivots}))
    return;
  in_stages<T>(queue, problems, {.a = j, .other = lu, .pivots = pivots}, [&](const Slice& slice) {
    fill_squares<T>(queue, slice.problems, Filling::shifted, slice.square(lu), slice.square(j),
                    gamma.slice(slice.first, slice.problems.count));
    getrf(queue, slice.problems, pivoting, slice.square(lu), slice.of(pivots));
  });
}

template <class T>
void getri(Queue& queue, const Problems& problems, BatchView<const T> lu, BatchView<const i32> pivots,
           BatchView<T> inverse) {
  const SquareOperands<T> operands{.a = lu, .other = inverse, .pivots = pivots, .holds_factors = true};
  in_stages<T>(queue, problems, operands, [&](const Slice& slice) {
    fill_squares(queue, slice.problems, Filling::identity, slice.square(inverse));
    getrs(queue, slice.problems, Op::none, slice.square(lu), slice.of(pivots), slice.square(inverse));
  });
}

#define GABBRO_INSTANTIATE(T)                                                                               \
  template void getrs(Queue&, const Problems&, Op, BatchView<const T>, BatchView<const i32>, BatchView<T>); \
  template void gesv(Queue&, const Problems&, Pivoting, BatchView<T>, BatchView<i32>, BatchView<T>);        \
  template void solve(Queue&, const Problems&, Pivoting, BatchView<const T>, BatchView<T>);                 \
  template void getrf_shifted(Queue&, const Problems&, Pivoting, VectorView<const T>, BatchView<const T>,   \
                              BatchView<T>, BatchView<i32>);                                                \
  template void getri(Queue&, const Problems&, BatchView<const T>, BatchView<const i32>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::batched
