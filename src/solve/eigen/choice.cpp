#include "solve/eigen/choice.hpp"

#include <algorithm>
#include <cmath>

#include "krylov/eigen/search.hpp"
#include "solve/choice/costs.hpp"

namespace gabbro::impl::eigen {
namespace {

class Chooser {
 public:
  Chooser(const DeviceTraits& device, Problem& problem, const Subject& subject, Answer& answer)
      : device_(device), problem_(problem), options_(problem.options()), subject_(subject), answer_(answer) {}

  void run() {
    problem_.find_scale();
    if (problem_.sides() == 1) {
      survey_ = subject_.survey();
      if (!survey_.kind.hermitian && (subject_.shape.sparse || !problem_.seems_hermitian()))
        throw Failure{GABBRO_NOT_SYMMETRIC};
    } else if (subject_.shape.sparse && subject_.shape.square()) {
      survey_ = subject_.survey();
    }
    if (!has_room_to_iterate(problem_)) {
      answer_.method = GABBRO_EIGEN_METHOD_DENSE;
      take(search_whole_space(problem_));
    } else if (problem_.sides() == 2 || options_.method == GABBRO_EIGEN_METHOD_LANCZOS || !try_preconditioned()) {
      answer_.method = options_.method == GABBRO_EIGEN_METHOD_AUTO ? GABBRO_EIGEN_METHOD_LANCZOS : options_.method;
      answer_.precond = GABBRO_PRECOND_NONE;
      take(search(problem_, answer_.method, {}));
    }
    if (answer_.outcome == GABBRO_CONVERGED && badly_scaled() && !resolved()) answer_.outcome = GABBRO_PRECISION_LIMIT;
  }

 private:
  void take(Run run) {
    answer_.pairs = std::move(run.pairs);
    answer_.outcome = run.outcome;
  }

  // Whether rounding at the scale of the largest rows, as with a penalty on a boundary, swamps the ordinary ones.
  [[nodiscard]] bool badly_scaled() const { return survey_.spread * problem_.epsilon() > 2e-5; }

  // Whether each value has at least half of the digits that were asked for.
  [[nodiscard]] bool resolved() const {
    const Pairs& pairs = answer_.pairs;
    for (Index j = 0; j < pairs.size(); ++j) {
      const double asked = std::max(problem_.asked(pairs.values[j]), problem_.epsilon() * std::abs(pairs.values[j]));
      if (pairs.residuals[j] > std::max(asked, std::sqrt(asked) * std::sqrt(std::abs(pairs.values[j])))) return false;
    }
    return true;
  }

  [[nodiscard]] bool has_definite_diagonal() const {
    return survey_.kind.usable_diagonal && (survey_.kind.positive_diagonal || survey_.kind.may_be_definite);
  }

  // An approximate inverse helps only at the end of a definite spectrum that is nearest to zero.
  [[nodiscard]] Made choose() const {
    if (!has_definite_diagonal() || survey_.kind.positive_diagonal != (problem_.factor() > 0)) return {};
    const solve::Shape& shape = subject_.shape;
    if (shape.sparse && std::max(shape.rows, shape.nnz) < INT32_MAX) {
      const bool needs_more_than_jacobi = subject_.modes_given || (shape.rows >= 1000 && survey_.quotient < 0.2);
      if (needs_more_than_jacobi && solve::Costs(device_, shape, survey_, subject_.modes_given).suits_multigrid()) {
        Made multigrid = subject_.make(GABBRO_PRECOND_AMG);
        if (multigrid.outcome == GABBRO_CONVERGED) return multigrid;
      }
    }
    return jacobi_if_definite();
  }

  [[nodiscard]] Made jacobi_if_definite() const {
    Made jacobi = has_definite_diagonal() ? subject_.make(GABBRO_PRECOND_JACOBI) : Made{};
    return jacobi.outcome == GABBRO_CONVERGED ? jacobi : Made{};
  }

  [[nodiscard]] Made make() const {
    if (subject_.given) return subject_.given();
    if (options_.precond == GABBRO_PRECOND_AUTO) return choose();
    return options_.precond == GABBRO_PRECOND_NONE ? Made{} : subject_.make(options_.precond);
  }

  // LOBPCG is drawn to the vectors that M magnifies most, and may finish before it has seen the others. So this looks
  // beside the answer for a value that belongs in it.
  [[nodiscard]] bool was_misled(const Made& m) const {
    const Pairs& pairs = answer_.pairs;
    const double last = pairs.values.back();
    const double level = last - 2 * problem_.bound(std::max(std::abs(pairs.values.front()), std::abs(last)));
    const Made jacobi = jacobi_if_definite();
    if (subject_.given || m.kind != GABBRO_PRECOND_AMG)
      return finds_value_below(problem_, level, pairs.sides[0], jacobi.apply);
    // Multigrid is far quicker, but is definite only if A is.
    const double below_zero = -std::max(std::abs(last) / 2, 2 * problem_.bound(last));
    return finds_value_below(problem_, below_zero, columns_of(pairs.sides[0], 0, 0), jacobi.apply) ||
           finds_value_below(problem_, level, pairs.sides[0], m.apply);
  }

  // Returns whether that settles the answer.
  bool try_preconditioned() {
    const Made m = make();
    if (m.kind == GABBRO_PRECOND_NONE) return false;
    answer_.method = GABBRO_EIGEN_METHOD_LOBPCG;
    answer_.precond = m.kind;
    answer_.row = m.row;
    if (m.outcome != GABBRO_CONVERGED) throw Failure{m.outcome};
    const bool chosen = !subject_.given && options_.precond == GABBRO_PRECOND_AUTO;
    try {
      take(search(problem_, GABBRO_EIGEN_METHOD_LOBPCG,
                  {.apply = m.apply, .needs_definite = !subject_.given, .past_rounding = badly_scaled()}));
    } catch (const Failure&) {
      if (!chosen || problem_.interruption() != 0) throw;
      return false;
    }
    const bool failed = answer_.outcome == GABBRO_NOT_POSITIVE_DEFINITE ||
                        (answer_.outcome == GABBRO_STAGNATED && chosen) ||
                        (answer_.outcome == GABBRO_CONVERGED && was_misled(m));
    if (!failed) return true;
    answer_.outcome = problem_.interruption();
    return answer_.outcome != 0;
  }

  const DeviceTraits& device_;
  Problem& problem_;
  const gabbro_sparse_eigh_options& options_;
  const Subject& subject_;
  Answer& answer_;
  solve::Survey survey_;
};

}  // namespace

Answer answer(const DeviceTraits& device, Problem& problem, const Subject& subject) {
  Answer found;
  try {
    if (problem.count() > 0) Chooser(device, problem, subject, found).run();
  } catch (const Failure& failure) {
    found.outcome = failure.outcome;
    found.pairs = {};
  }
  return found;
}

}  // namespace gabbro::impl::eigen
