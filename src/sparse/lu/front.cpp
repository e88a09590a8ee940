// Recursive, so that nearly all of the work lands in products.
#include "sparse/lu/front.hpp"

#include <algorithm>

#include "blas/cpu/cpu.hpp"
#include "sparse/lu/loops.hpp"

namespace gabbro::impl::sparse_lu {
namespace {

constexpr Index leaf_columns = 8;

// Doubtful columns wait for the root, where the rows that are left are sure to be the dependent ones. More than so many
// would make the fronts on the way too large.
constexpr Index most_doubtful_delayed = 256;

template <class W>
class Elimination {
 public:
  Elimination(Queue& queue, const DenseFront<W>& front, Pivoting pivoting, const std::function<void(double)>& progress)
      : queue_(queue), f_(front), pivoting_(pivoting), progress_(progress) {}

  Eliminated run() {
    const bool root = f_.summed == f_.order;
    Index done = eliminate(0, f_.summed);
    // Later pivots may have changed a column that had none.
    if (done > 0 && done < f_.summed) done = eliminate(done, f_.summed);
    last_chance_ = root || doubtful_seen_ > 2 * most_doubtful_delayed;
    if (last_chance_ && done < f_.summed) done = eliminate(done, f_.summed);
    update(0, done, f_.summed, f_.order);
    return {done, perturbed_};
  }

 private:
  // Of the columns from `first` to `end`, those with a pivot come first, and the rest are updated. Returns their
  // border.
  Index eliminate(Index first, Index end) {
    if (end - first <= leaf_columns) return eliminate_leaf(first, end);
    const Index middle = first + (end - first + leaf_columns) / (2 * leaf_columns) * leaf_columns;
    const Index left = eliminate(first, middle);
    update(first, left, middle, end);
    const Index failed = middle - left;
    for (Index k = 0; k < std::min(failed, end - middle); ++k) swap_both(left + k, end - 1 - k);
    const Index right = eliminate(left, end - failed);
    update(left, right, end - failed, end);
    return right;
  }

  Index eliminate_leaf(Index first, Index end) {
    Index k = first;
    for (Index untried_end = end; k < untried_end;) {
      if (!bring_pivot(k)) {
        swap_both(k, --untried_end);
        continue;
      }
      const W inverse = divide(make<W>(1), f_(k, k));
      W* const below = &f_(k, k) + 1;
      const Index count = f_.order - k - 1;
      for (Index i = 0; i < count; ++i) below[i] = mul(below[i], inverse);
      for (Index j = k + 1; j < end; ++j) subtract_multiple(count, f_(k, j), below, &f_(k, j) + 1);
      ++k;
    }
    return k;
  }

  bool bring_pivot(Index k) {
    const auto [threshold, doubtful, negligible] = pivoting_;
    const W* const column = &f_(0, k);
    const double diagonal = abs_sum(column[k]);
    if (threshold == 0 && diagonal > negligible) return true;
    Index best_row = k;
    double best = diagonal;
    for (Index i = k + 1; i < f_.summed; ++i) {
      if (abs_sum(column[i]) <= best) continue;
      best = abs_sum(column[i]);
      best_row = i;
    }
    double most = best;
    for (Index i = f_.summed; i < f_.order; ++i) most = larger(most, abs_sum(column[i]));

    if (most <= doubtful && !last_chance_) {
      ++doubtful_seen_;
      return false;
    }
    if (most <= negligible) {
      f_(k, k) = make<W>(1);
      ++perturbed_;
      return true;
    }
    // A NaN passes, and shows in the solution.
    if (best < threshold * most || best == 0) return false;
    if (diagonal <= negligible || diagonal < threshold * std::max(most, 10 * best)) swap_rows(k, best_row);
    return true;
  }

  void swap_rows(Index a, Index b) {
    if (a == b) return;
    for (Index j = 0; j < f_.order; ++j) std::swap(f_(a, j), f_(b, j));
    std::swap(f_.rows[a], f_.rows[b]);
  }

  // The row goes along, so that the entry that the matching chose stays on the diagonal.
  void swap_both(Index a, Index b) {
    if (a == b) return;
    swap_rows(a, b);
    std::swap_ranges(&f_(0, a), &f_(0, a) + f_.order, &f_(0, b));
    std::swap(f_.cols[a], f_.cols[b]);
  }

  // Applies the pivots from `first` to `end` to the columns from `left` to `right`.
  void update(Index first, Index end, Index left, Index right) {
    const Index depth = end - first;
    const Index height = f_.order - end;
    constexpr Index least_for_products = 2048;
    if (depth < 3 || depth * (depth + height) * (right - left) < least_for_products) {
      for (Index j = left; j < right; ++j) {
        for (Index k = first; k < end; ++k) {
          subtract_multiple(f_.order - k - 1, f_(k, j), &f_(k, k) + 1, &f_(k, j) + 1);
        }
      }
      return;
    }
    const MatrixView<W> all(Pointer<W>(f_.values), f_.order, f_.order, 1, f_.order);
    const Triangular<W> l11 = lower(all.block(first, first, depth, depth), Diagonal::unit);
    const MatrixView<W> l21 = all.block(end, first, height, depth);
    constexpr Index slab = 3072;  // Between two reports of progress.
    for (; left < right; left += slab) {
      const Index width = std::min(slab, right - left);
      const MatrixView<W> u12 = all.block(first, left, depth, width);
      const MatrixView<W> rest = all.block(end, left, height, width);
      // The built-in kernels come first: a system's BLAS would bring threads of its own into each of ours.
      if (!cpu::solve_from_left<W>(queue_, l11, u12)) solve_from_left<W>(queue_, l11, u12);
      if (!cpu::gemm<W>(queue_, constant<W>(-1), l21, u12, constant<W>(1), rest, {})) {
        subtract_product<W>(queue_, l21, u12, rest);
      }
      progress_(static_cast<double>(depth * width) * static_cast<double>(depth + 2 * height));
    }
  }

  Queue& queue_;
  DenseFront<W> f_;
  Pivoting pivoting_;
  const std::function<void(double)>& progress_;
  bool last_chance_ = false;
  Index doubtful_seen_ = 0;  // Most are seen twice.
  Index perturbed_ = 0;
};

}  // namespace

template <class W>
Eliminated eliminate(Queue& queue, const DenseFront<W>& front, Pivoting pivoting,
                     const std::function<void(double)>& progress) {
  return Elimination<W>(queue, front, pivoting, progress).run();
}

#define INSTANTIATE(W) \
  template Eliminated eliminate(Queue&, const DenseFront<W>&, Pivoting, const std::function<void(double)>&);
INSTANTIATE(double)
INSTANTIATE(Complex<double>)

}  // namespace gabbro::impl::sparse_lu
