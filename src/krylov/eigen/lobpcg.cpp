// Knyazev's LOBPCG, on an orthonormal basis [X P W] as Hetmaniuk and Lehoucq have it: Ritz vectors, their latest steps,
// and preconditioned residuals. A vector that has converged stays in X, but adds nothing to P and W. A X is multiplied
// afresh in each step, so no residual drifts, and A P is never needed.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "krylov/eigen/methods.hpp"

namespace gabbro::impl::eigen {
namespace {

// A random vector can have a small residual, if nearly all eigenvalues are alike. The first steps find the others.
constexpr Index least_steps = 3;

// Tells a plateau, on which the values still fall, from the end of all progress.
class Stall {
 public:
  bool is_reached(Index step, const Standing& standing, std::span<const double> values, double epsilon) {
    const auto watched = values.first(static_cast<std::size_t>(std::max<Index>(standing.wanted, 1)));
    const double mean = std::accumulate(watched.begin(), watched.end(), 0.0) / static_cast<double>(watched.size());
    if (standing.excess < 0.9 * excess_ || mean < mean_ - 10 * epsilon * std::abs(mean)) {
      excess_ = std::min(excess_, standing.excess);
      mean_ = std::min(mean_, mean);
      latest_ = step;
    }
    return step > latest_ + 30 + latest_ / 2;
  }

 private:
  double excess_ = std::numeric_limits<double>::infinity();
  double mean_ = std::numeric_limits<double>::infinity();
  Index latest_ = 0;
};

class Lobpcg {
 public:
  Lobpcg(Problem& problem, const Pairs& locked, const Preconditioning& m) : problem_(problem), locked_(locked), m_(m) {
    const Index given = problem.options().extra_vectors;
    const Index guards =
        std::min(given > 0 ? given : usual_guards(problem.count()), problem.order() / 3 - problem.count());
    size_ = std::max<Index>(problem.count() - locked.size(), 1) + guards;
    most_wanted_ = size_ - (guards + 1) / 2;
    basis_ = problem.make(problem.order(), locked.size() + 3 * size_);
    images_ = problem.make(problem.order(), 2 * size_);
    problem.copy(locked.sides[0], columns_of(basis_, 0, locked.size()));
    values_.resize(static_cast<std::size_t>(size_));
  }

  Run run(const AnyView& start) {
    problem_.copy(start, vectors(0, start.cols));
    problem_.randomize(vectors(start.cols, size_ - start.cols));
    problem_.extend_from(columns_of(basis_, 0, locked_.size() + size_), locked_.size());
    find_residuals();
    rayleigh_ritz(0, {});

    Stall stall;
    std::vector<double> history;
    for (Index step = 0;; ++step) {
      const std::vector<double> residuals = find_residuals();
      const Standing standing =
          standing_of(problem_, locked_, values_, residuals, most_wanted_, m_.past_rounding ? 0 : problem_.rounding());
      if (step > 0) problem_.count_iteration(standing.residual);
      history.push_back(standing.residual);

      // With a preconditioner, small values still gain digits below what rounding is sure to allow, and gain them fast.
      const Standing aim = m_.apply ? standing_of(problem_, locked_, values_, residuals, most_wanted_, 0) : standing;
      if (step >= least_steps && standing.excess <= 1) {
        const bool gains = aim.excess > 1 && standing.residual < 0.8 * history[step - 2];
        if (!gains || problem_.interruption() != 0) return end(standing, GABBRO_CONVERGED);
      }
      if (problem_.interruption() != 0) return end(standing, problem_.interruption());
      if (m_.needs_definite && values_[0] < -problem_.rounding()) return end(standing, GABBRO_NOT_POSITIVE_DEFINITE);
      if (stall.is_reached(step, standing, values_, problem_.epsilon())) return end(standing, GABBRO_STAGNATED);

      std::vector<Index> active;
      for (Index j = 0; j < size_; ++j) {
        if (residuals[j] > (step < least_steps ? 0 : aim.limits[j])) active.push_back(j);
      }
      rayleigh_ritz(add_directions(active), active);
    }
  }

 private:
  [[nodiscard]] AnyView vectors(Index first, Index count) const {
    return columns_of(basis_, locked_.size() + first, count);
  }
  [[nodiscard]] Index steps() const { return steps_projected_.rows; }

  // R = A X - X diag(values), less what lies along the locked vectors. Returns its columns' lengths.
  std::vector<double> find_residuals() {
    const AnyView r = columns_of(images_, 0, size_);
    problem_.apply(0, vectors(0, size_), r);
    problem_.combine(-1, vectors(0, size_), Small::diagonal(values_), 1, r);
    problem_.project_out(locked_.sides[0], r);
    return problem_.lengths(r);
  }

  // Sets W and A W, and returns their width.
  Index add_directions(const std::vector<Index>& active) {
    const Index count = std::ssize(active);
    if (count == 0) return 0;
    const Index first = size_ + steps();
    const AnyView w = vectors(first, count);
    const AnyView room = columns_of(images_, size_, count);
    const AnyView gathered = m_.apply ? room : w;
    for (Index k = 0; k < count; ++k) problem_.copy(columns_of(images_, active[k], 1), columns_of(gathered, k, 1));
    problem_.balance(gathered);
    if (m_.apply) {
      m_.apply(gathered, w);
      problem_.balance(w);
    }
    const Index width = problem_.extend_by_block(columns_of(basis_, 0, locked_.size() + first + count), count, room);
    problem_.apply(0, columns_of(w, 0, width), columns_of(room, 0, width));
    return width;
  }

  // The upper triangle of [X P W]^H A [X P W]. X's part comes from R, whose small sums are accurate.
  [[nodiscard]] Small project(Index width) const {
    const Index order = size_ + steps() + width;
    const Small products = problem_.inner(vectors(0, order), columns_of(images_, 0, size_ + width));
    Small h(order, order);
    h.place(0, 0, products.columns(0, size_).adjoint());
    for (Index j = 0; j < size_; ++j) {
      for (Index i = 0; i <= j; ++i) h(i, j) = (h(i, j) + products(i, j)) / 2.0;
      h(j, j) += values_[j];
    }
    h.place(size_, size_, steps_projected_);
    h.place(size_, order - width, products.block(size_, size_, order - size_, width));
    return h;
  }

  // The new P is what the active columns of the old X add to the new X, and is made among the other Ritz vectors.
  void rayleigh_ritz(Index width, const std::vector<Index>& active) {
    const Host& host = problem_.host();
    const Ritz ritz = host.decompose(project(width));
    problem_.raise_norm(ritz);
    const Small& all = ritz.sides[0];
    const Index others = all.cols - size_;
    Small moves(size_, std::min<Index>(others, std::ssize(active)));
    for (Index k = 0; k < moves.cols; ++k) moves.place(0, k, all.block(0, active[k], size_, 1));
    Small among_others = host.product(all.block(0, size_, size_, others), moves, Op::adjoint);
    orthonormalize(among_others);

    Small weights(all.rows, size_ + moves.cols);
    weights.place(0, 0, all.columns(0, size_));
    weights.place(0, size_, host.product(all.columns(size_, others), among_others));
    weights.place(0, 0, host.product(problem_.correction(vectors(0, size_)), weights.block(0, 0, size_, weights.cols)));
    problem_.rotate(vectors(0, all.rows), weights, images_);

    values_.assign(ritz.values.begin(), ritz.values.begin() + size_);
    const Small other_values = Small::diagonal(std::span(ritz.values).last(static_cast<std::size_t>(others)));
    steps_projected_ = host.product(among_others, host.product(other_values, among_others), Op::adjoint);
  }

  Run end(const Standing& standing, gabbro_outcome outcome) {
    images_ = {};
    Pairs pairs = problem_.make_pairs({values_.begin(), values_.begin() + standing.wanted});
    problem_.copy(vectors(0, standing.wanted), pairs.sides[0]);
    return {std::move(pairs), outcome};
  }

  Problem& problem_;
  const Pairs& locked_;
  const Preconditioning& m_;
  Index size_;  // Of X, with its guard vectors.
  Index most_wanted_;
  AnyMatrix basis_;   // [locked X P W]
  AnyMatrix images_;  // [R A W]
  std::vector<double> values_;
  Small steps_projected_;  // P^H A P
};

}  // namespace

Run lobpcg(Problem& problem, const Pairs& locked, const AnyView& start, const Preconditioning& m) {
  return Lobpcg(problem, locked, m).run(start);
}

}  // namespace gabbro::impl::eigen
