// Braman, Byers and Mathias's QR iteration. It looks for converged eigenvalues in the Schur form of a trailing window,
// and the others are the shifts of a chain of small bulges. Both work in windows, and products update the rest.
#include "dense/schur/iteration.hpp"

#include <algorithm>

#include "blas/elements.hpp"
#include "core/copy.hpp"
#include "dense/qr/qr.hpp"
#include "dense/schur/hessenberg.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// Up to this order one bulge at a time is faster.
constexpr Index most_for_one_bulge = 75;

struct Blocking {
  Index below_order, bulges, window;
};

Blocking blocking_for(Index order) {
  static constexpr std::array table{Blocking{150, 5, 14}, Blocking{300, 10, 26}, Blocking{600, 16, 44},
                                    Blocking{1500, 24, 72}, Blocking{3000, 32, 96}};
  for (const Blocking& row : table) {
    if (order < row.below_order) return row;
  }
  return {order + 1, 56, 168};
}

template <class T>
class Iteration {
 public:
  Iteration(Queue& host, const Similarity<T>& form) : host_(host), form_(form), h_(form.h), end_(h_.order) {}

  Iterations run() {
    const Index cap = 60 * std::max<Index>(h_.order, 10);
    Index count = 0;
    while (end_ > 0) {
      find_unreduced_block();
      const Index end_before = end_;
      if (end_ - first_ <= 2) {
        end_ = first_;
      } else if (++count > cap || !step()) {
        return {false, count};
      }
      stalls_ = end_ < end_before ? 0 : stalls_ + 1;
    }
    for (Index k = 0; k + 1 < h_.order; ++k) {
      if (form_.block_from(k) == 2) split_block(form_, k);
    }
    return {true, count};
  }

 private:
  // Ahues and Tisseur's test keeps the small eigenvalues of graded matrices. Where the iteration makes no progress
  // under it, as when a bulge underflows, an element is judged by the size of the whole matrix.
  [[nodiscard]] bool is_negligible(Index k) const {
    const double below = abs_sum(h_(k, k - 1));
    if (below <= (stalls_ < 40 ? negligible : epsilon_of<T>)) return true;
    double near = abs_sum(h_(k - 1, k - 1)) + abs_sum(h_(k, k));
    if (near == 0) near = (k > 1 ? abs_sum(h_(k - 1, k - 2)) : 0) + (k + 1 < end_ ? abs_sum(h_(k + 1, k)) : 0);
    if (below > epsilon_of<T> * near) return false;
    const double above = abs_sum(h_(k - 1, k));
    const double last = abs_sum(h_(k, k));
    const double gap = abs_sum(h_(k - 1, k - 1) - h_(k, k));
    const double size = fmax(below, above) + fmax(last, gap);
    return fmin(below, above) * (fmax(below, above) / size) <=
           fmax(negligible, epsilon_of<T> * fmin(last, gap) * (fmax(last, gap) / size));
  }

  void find_unreduced_block() {
    first_ = end_ - 1;
    while (first_ > 0 && !is_negligible(first_)) --first_;
    if (first_ > 0) h_(first_, first_ - 1) = T{};
  }

  [[nodiscard]] Index top() const { return form_.whole() ? 0 : first_; }
  [[nodiscard]] Index right() const { return form_.whole() ? h_.order : end_; }

  // Shifts that break a cycle, from the block of order 3 that ends with row k.
  [[nodiscard]] Pair exceptional_shifts(Index k) const {
    const double size = abs_sum(h_(k, k - 1)) + abs_sum(h_(k - 1, k - 2));
    const Wide centre = widened(h_(k, k)) + Wide{0.75 * size, 0};
    return {centre + Wide{0, 0.66 * size}, centre - Wide{0, 0.66 * size}};
  }

  bool step() {
    if (h_.order <= most_for_one_bulge) {
      step_with_one_bulge();
      return true;
    }
    const Index order = end_ - first_;
    const Blocking blocking = blocking_for(h_.order);
    const Index wanted = std::min(blocking.window * (stalls_ < 5 ? 1 : 2), order / 2);
    const Index window = order <= most_for_one_bulge ? order : wanted;
    std::vector<Wide> shifts;
    if (!deflate_early(window, shifts)) return false;
    // After many deflations, another look is cheaper than a sweep.
    if (7 * (window - std::ssize(shifts)) > window || end_ - first_ <= most_for_one_bulge) return true;
    std::vector<Pair> bulges = paired(std::move(shifts), blocking.bulges);
    for (Index k = 0; k < std::ssize(bulges) && stalls_ % 6 == 5; ++k) bulges[k] = exceptional_shifts(end_ - 1 - 2 * k);
    sweep(bulges);
    return true;
  }

  void step_with_one_bulge() const {
    Pair shifts = eigenvalues_of_block(h_, end_ - 2);
    if (!has_imaginary<T> && shifts[1].y == 0) shifts[0] = shifts[1];
    if (stalls_ % 30 == 9) shifts = exceptional_shifts(end_ - 1);
    if (stalls_ % 30 == 29) shifts = exceptional_shifts(first_ + 2);
    if (stalls_ % 30 == 19) {
      // The shifts may lie half way between eigenvalues that are only as far apart as this element is large.
      const Wide nudge = abs_sum(h_(end_ - 2, end_ - 3)) * Wide{0.3, 0.4};
      shifts = {shifts[0] + nudge, shifts[1] + conjugate(nudge)};
    }
    chase_bulge(host_, h_, form_.z,
                {.shifts = shifts,
                 .first = first_,
                 .end = end_,
                 .from = first_,
                 .to = end_,
                 .top = top(),
                 .right = right(),
                 .z_reach = h_.order});
  }

  // The smallest shifts, in twos.
  static std::vector<Pair> paired(std::vector<Wide> shifts, Index most) {
    std::ranges::stable_sort(shifts, {}, abs_sum<Wide>);
    std::vector<Pair> pairs;
    const Wide* single = nullptr;
    for (const Wide& shift : shifts) {
      if (std::ssize(pairs) == most) break;
      if (!has_imaginary<T> && shift.y != 0) {
        if (shift.y > 0) pairs.push_back({shift, conjugate(shift)});
      } else if (single == nullptr) {
        single = &shift;
      } else {
        pairs.push_back({*std::exchange(single, nullptr), shift});
      }
    }
    return pairs;
  }

  // Applies U, which has been applied to the diagonal block at `start`, to the rest of H and to Z.
  void update_outside(Index start, Square<T> u) const {
    const Index end = start + u.order;
    const Workspace<T> room(host_, u.order * h_.order, 1);
    const auto replace = [&](MatrixView<T> part, Input<T> a, Input<T> b) {
      const MatrixView<T> product(room.view().data(), part.rows(), part.cols());
      multiply(host_, a, b, product);
      copy(host_, product, part);
    };
    const MatrixView<T> above = h_.view().block(top(), start, start - top(), u.order);
    const MatrixView<T> beside = h_.view().block(start, end, u.order, right() - end);
    replace(above, above, u.view());
    replace(beside, adjoint(u.view()), beside);
    if (!form_.whole()) return;
    const MatrixView<T> vectors = form_.z.view().block(0, start, form_.z.order, u.order);
    replace(vectors, vectors, u.view());
  }

  // The window's similarity turns the element to its left into a spike. Blocks whose part of that is negligible stay at
  // the end, and the others move up. Returns the order of those others.
  static Index sort_out(const Similarity<T>& window, double spike) {
    Index kept = 0;
    Index end = window.h.order;
    while (kept < end) {
      const Index size = window.block_before(end);
      const Index k = end - size;
      double scale = abs_sum(window.h(end - 1, end - 1));
      if (size == 2) scale = abs_sum(eigenvalues_of_block(window.h, k)[0]);
      const double tip = spike * fmax(abs_sum(window.z(0, k)), abs_sum(window.z(0, end - 1)));
      if (tip <= fmax(negligible, epsilon_of<T> * (scale == 0 ? spike : scale))) {
        end = k;
      } else if (move_block_up(window, k, size, kept)) {
        kept += size;
      } else {
        break;
      }
    }
    return end;
  }

  // `shifts` gets the window's eigenvalues that have not converged. False if its own iteration fails.
  bool deflate_early(Index order, std::vector<Wide>& shifts) {
    const Index start = end_ - order;
    const T corner = start > first_ ? h_(start, start - 1) : T{};
    // The spike is its first column.
    OwnedSquare<T> bordered(order + 1);
    auto vectors = OwnedSquare<T>::identity(order);
    const Similarity<T> window{bordered.all().on_diagonal(1, order), vectors.all()};
    copy(host_, h_.on_diagonal(start, order).view(), window.h.view());
    if (!iterate(host_, window).converged) return false;
    const Index kept = sort_out(window, abs_sum(corner));
    shifts = eigenvalues_of_form(window.h, kept);
    if (kept == order) return true;

    for (Index i = 0; i < kept; ++i) bordered.all()(1 + i, 0) = conj_mul(window.z(0, i), corner);
    if (kept > 1) {
      const MatrixView<T> spiked = bordered.all().on_diagonal(0, kept + 1).view();
      const Array<T> tau(host_, kept);
      reduce_to_hessenberg(host_, spiked, tau.data());
      const MatrixView<T> reflectors = reflectors_in(spiked);
      apply_q(host_, Side::left, Op::adjoint, reflectors, tau.data(), split(window.h.view(), kept).a12);
      apply_q(host_, Side::right, Op::none, reflectors, tau.data(), window.z.view().block(0, 0, order, kept));
      clear_triangle(host_, Triangle::lower, reflectors);
    }
    if (start > first_) h_(start, start - 1) = bordered.all()(1, 0);
    copy(host_, window.h.view(), h_.on_diagonal(start, order).view());
    update_outside(start, window.z);
    end_ = start + kept;
    return true;
  }

  // Bulge b runs 3 b rows behind the first. Within a window, each in turn advances by the chain's length.
  void sweep(const std::vector<Pair>& bulges) const {
    const Index length = 3 * std::ssize(bulges);
    for (Index lead = first_; length > 0 && lead - length + 3 < end_ - 1; lead += length) {
      const Index start = std::max(first_, lead - length + 3);
      const Index end = std::min(end_, lead + length + 2);
      auto gathered = OwnedSquare<T>::identity(end - start);
      for (Index b = 0; b < std::ssize(bulges); ++b) {
        const Index from = std::max(first_, lead - 3 * b);
        chase_bulge(host_, h_, gathered.all(),
                    {.shifts = bulges[b],
                     .first = first_,
                     .end = end_,
                     .from = from,
                     .to = lead - 3 * b + length,
                     .top = start,
                     .right = end,
                     .z_shift = start,
                     .z_first = from - start,
                     .z_reach = 2 * b + 3 - start});
      }
      update_outside(start, gathered.all());
    }
  }

  Queue& host_;
  Similarity<T> form_;
  Square<T> h_;
  Index first_ = 0;  // The unreduced block in work.
  Index end_;
  Index stalls_ = 0;  // Steps since the last deflation.
};

}  // namespace

template <class T>
Iterations iterate(Queue& host, const Similarity<T>& form) {
  return Iteration<T>(host, form).run();
}

template <class T>
std::vector<Wide> eigenvalues_of_form(Square<T> t, Index end) {
  std::vector<Wide> values(end);
  for (Index k = 0; k < end; ++k) {
    values[k] = widened(t(k, k));
    if (k > 0 && !is_zero(t(k, k - 1))) std::ranges::copy(eigenvalues_of_block(t, k - 1), &values[k - 1]);
  }
  return values;
}

#define GABBRO_INSTANTIATE(T)                                \
  template Iterations iterate(Queue&, const Similarity<T>&); \
  template std::vector<Wide> eigenvalues_of_form(Square<T>, Index);
GABBRO_INSTANTIATE(double)
GABBRO_INSTANTIATE(Wide)

}  // namespace gabbro::impl::dense::schur
