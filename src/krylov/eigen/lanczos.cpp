// Wu and Simon's thick-restart Lanczos, with full reorthogonalization: A V = V H + beta v e^T. With two sides it is
// Baglama and Reichel's bidiagonalization: A V = U H and A^H U = V H^H + beta v e^T.
#include <algorithm>
#include <cmath>

#include "krylov/eigen/methods.hpp"

namespace gabbro::impl::eigen {
namespace {

class Lanczos {
 public:
  Lanczos(Problem& problem, const Pairs& locked) : problem_(problem), locked_(locked) {
    const Index given = problem.options().extra_vectors;
    const Index extra = given > 0 ? std::max<Index>(given, 2) : std::max<Index>(problem.count(), 30);
    size_ = problem.count() + std::min(extra, problem.order() - 2 * problem.count() - 1);
    for (Index side = 0; side < problem.sides(); ++side) {
      bases_.at(side) = problem.make(problem.length(side), locked.size() + size_ + 1);
      problem.copy(locked.sides.at(side), columns_of(bases_.at(side), 0, locked.size()));
    }
    h_ = Small(size_, size_);
  }

  Run run(const AnyView& start) {
    begin(start);
    for (Index kept = 0;;) {
      const double beta = fill(kept);
      Ritz ritz = problem_.host().decompose(h_, problem_.sides());
      problem_.raise_norm(ritz);
      std::vector<double> residuals(size_);
      for (Index j = 0; j < size_; ++j) residuals[j] = beta * std::abs(ritz.sides.back()(size_ - 1, j));
      const Standing standing =
          standing_of(problem_, locked_, ritz.values, residuals, problem_.count(), problem_.rounding());
      problem_.count_iteration(standing.residual);
      if (standing.excess <= 1) return {leading(ritz, standing.wanted), GABBRO_CONVERGED};
      if (problem_.interruption() != 0) return {leading(ritz, standing.wanted), problem_.interruption()};
      kept = standing.wanted + std::max<Index>(1, (size_ - standing.wanted) * 2 / 5);
      restart(leading(ritz, kept));
    }
  }

 private:
  [[nodiscard]] AnyView vectors(Index side, Index first, Index count) const {
    return columns_of(bases_.at(side), locked_.size() + first, count);
  }
  [[nodiscard]] AnyView up_to(Index side, Index last) const {
    return columns_of(bases_.at(side), 0, locked_.size() + last + 1);
  }

  // From the sum of the starting vectors.
  void begin(const AnyView& start) {
    if (start.cols == 0) {
      problem_.randomize(vectors(0, 0, 1));
    } else {
      Small ones(start.cols, 1);
      std::ranges::fill(ones.elements, 1);
      problem_.combine(1, start, ones, 0, vectors(0, 0, 1));
    }
    problem_.extend_from(up_to(0, 0), locked_.size());
  }

  // Makes vector `to` of the other side from vector `from` of this one, and returns its coordinates.
  Small step(Index side, Index from, Index to, Index nearby) {
    const Index other = problem_.other(side);
    problem_.apply(side, vectors(side, from, 1), vectors(other, to, 1));
    const Small all = problem_.extend(up_to(other, to), problem_.epsilon() * problem_.norm(), nearby);
    return all.block(locked_.size(), 0, to + 1, 1);
  }

  // Sets the columns of H's upper triangle from `kept` on, and returns beta.
  double fill(Index kept) {
    double beta = 0;
    for (Index j = kept; j < size_; ++j) {
      const Index coupled = j == kept ? kept : 1;
      const Small coordinates = problem_.sides() == 1 ? step(0, j, j + 1, coupled + 1) : step(0, j, j, coupled);
      h_.place(0, j, coordinates.block(0, 0, j + 1, 1));
      beta = (problem_.sides() == 1 ? coordinates : step(1, j, j + 1, 1))(j + 1, 0).real();
    }
    return beta;
  }

  [[nodiscard]] Pairs leading(const Ritz& ritz, Index count) const {
    Pairs pairs = problem_.make_pairs({ritz.values.begin(), ritz.values.begin() + count});
    for (Index side = 0; side < problem_.sides(); ++side) {
      problem_.combine(1, vectors(side, 0, size_), ritz.sides[side].columns(0, count), 0, pairs.sides.at(side));
    }
    return pairs;
  }

  void restart(const Pairs& kept) {
    for (Index side = 0; side < problem_.sides(); ++side)
      problem_.copy(kept.sides.at(side), vectors(side, 0, kept.size()));
    problem_.copy(vectors(0, size_, 1), vectors(0, kept.size(), 1));
    h_ = Small(size_, size_);
    h_.place(0, 0, Small::diagonal(kept.values));
  }

  Problem& problem_;
  const Pairs& locked_;
  Index size_;
  std::array<AnyMatrix, 2> bases_;  // The locked vectors come first.
  Small h_;
};

}  // namespace

Run lanczos(Problem& problem, const Pairs& locked, const AnyView& start) { return Lanczos(problem, locked).run(start); }

}  // namespace gabbro::impl::eigen
