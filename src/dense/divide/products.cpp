#include "dense/divide/products.hpp"

#include "blas/elements.hpp"
#include "blas/level3.hpp"

namespace gabbro::impl::dense {
namespace {

// Up to this many rows in a half, one launch makes all products of a level.
Index largest_small_half(const Queue& queue) { return queue.traits().backend == Backend::cpu ? 8 : 64; }

// The roots whose vectors are formed at once.
Index roots_at_once(Index n) { return std::min(n, std::max<Index>(64, divide_up(n, 64) * 16)); }

template <class R, class Kernel>
void launch_on_strips(Queue& queue, const MergeLevel<R>& level, Index columns, Kernel kernel,
                      Index width = DivideKernels<R>::strip_width, Index cost = 1) {
  kernel.tasks = level.n * divide_up(columns, width);
  launch_over(queue, kernel.tasks, level.given_to(kernel), width * cost);
}

}  // namespace

template <class R>
MergedVectors<R>::MergedVectors(Queue& queue, const MergeLevel<R>& last)
    : queue_(queue),
      q_(queue, last.n, last.n),
      terms_(queue, last.n, last.largest_half()),
      secular_(queue, last.n, roots_at_once(last.n)),
      product_(queue, last.n, last.largest_half() > largest_small_half(queue) ? roots_at_once(last.n) : 0) {
  set_part(queue, Part::all, R{0}, R{1}, q_.view());
}

template <class R>
void MergedVectors<R>::merge(const MergeLevel<R>& level, Positions wanted) {
  using Kernels = DivideKernels<R>;
  const Pointer<R> q = q_.view().data();
  const Pointer<R> f = terms_.view().data();
  const Pointer<R> u = secular_.view().data();
  const Index leading = q_.view().col_stride();
  const Index half = level.largest_half();
  launch_over(queue_, level.n, level.given_to(typename Kernels::rotate_columns{.q = q, .leading = leading}), half);
  launch_on_strips(queue_, level, half, typename Kernels::gather_terms{.q = q, .f = f, .leading = leading});

  const bool small = half <= largest_small_half(queue_);
  Index begin = 0;
  Index end = std::min<Index>(2 * half, level.n);
  std::vector<i32> counts(small ? 0 : static_cast<std::size_t>(level.merges() * Kernels::counts_each));
  if (!small) {
    queue_.download(level.counts, counts.data(), std::ssize(counts));
    Index most_roots = 0;
    for (std::size_t k = Kernels::count_of_poles; k < counts.size(); k += Kernels::counts_each) {
      most_roots = std::max<Index>(most_roots, counts[k]);
    }
    // Only deflated values move a root from its position, and a neighbour that rounds to the same number.
    begin = std::max<Index>(0, wanted.first - (level.n - most_roots) - 1);
    end = std::min(most_roots, wanted.first + wanted.count + 1);
  }

  for (; begin < end; begin += secular_.view().cols()) {
    const Index roots = std::min(end - begin, secular_.view().cols());
    const auto for_roots = [&](auto kernel) {
      kernel.first_root = static_cast<i32>(begin);
      kernel.end_root = static_cast<i32>(begin + roots);
      kernel.leading = leading;
      return kernel;
    };
    launch_on_strips(queue_, level, roots, for_roots(typename Kernels::form_secular_vectors{.u = u}));
    if (small) {
      launch_on_strips(queue_, level, roots, for_roots(typename Kernels::multiply_small{.f = f, .u = u, .q = q}),
                       Kernels::product_strip_width, half);
    } else {
      multiply_halves(level, counts, begin, begin + roots);
      launch_on_strips(queue_, level, roots,
                       for_roots(typename Kernels::scatter_product{.product = product_.view().data(), .q = q}));
    }
  }
}

template <class R>
void MergedVectors<R>::multiply_halves(const MergeLevel<R>& level, const std::vector<i32>& counts, Index first_root,
                                       Index end_root) {
  using Kernels = DivideKernels<R>;
  for (Index half = 0; half < level.halves; ++half) {
    const i32* own = counts.data() + half / 2 * Kernels::counts_each;
    const Index roots = std::min<Index>(end_root, own[Kernels::count_of_poles]) - first_root;
    if (roots <= 0) continue;
    const Index terms = own[Kernels::count_of_upper_terms + half % 2];
    const Index first = level.start_of_half(half);
    const Index rows = level.start_of_half(half + 1) - first;
    multiply(queue_, terms_.view().block(first, 0, rows, terms), secular_.view().block(first, 0, terms, roots),
             product_.view().block(first, 0, rows, roots));
  }
}

template <class R>
void MergedVectors<R>::pick(const MergeLevel<R>& level, Positions wanted, const gabbro_matrix_view& z) const {
  const Index parts = z.type == type_tag<R> ? 1 : 2;
  launch_on_strips(queue_, level, wanted.count,
                   typename DivideKernels<R>::pick_columns{.first = static_cast<i32>(wanted.first),
                                                           .count = static_cast<i32>(wanted.count),
                                                           .q = q_.view().data(),
                                                           .leading = q_.view().col_stride(),
                                                           .z = Pointer<R>(z.data),
                                                           .down = parts * z.row_stride,
                                                           .across = parts * z.col_stride,
                                                           .z_is_complex = parts == 2 ? 1 : 0});
}

template class MergedVectors<float>;
template class MergedVectors<double>;

}  // namespace gabbro::impl::dense
