#include "solve/inspect.hpp"

#include "solve/choice/chooser.hpp"
#include "solve/direct/passes.hpp"

namespace gabbro::impl::solve {

Rung first_rung(Runner& runner) {
  const Problem& problem = runner.problem();
  const bool chooses = problem.options.method == GABBRO_METHOD_AUTO || problem.options.precond == GABBRO_PRECOND_AUTO;
  const Survey survey = chooses && problem.shape.square() && runner.load() ? runner.survey() : Survey{};
  return Chooser(problem.device, problem, survey, [] { return std::optional<LuCost>(); }).rung();
}

Rung first_factorization(Queue& queue, const Shape& a, const std::function<std::unique_ptr<direct::Source>()>& source,
                         gabbro_method wanted) {
  if (wanted != GABBRO_METHOD_AUTO) return {static_cast<Method>(wanted), Precond::none, "It was asked for."};
  if (!a.square()) {
    return {Method::qr, Precond::none,
            a.sparse ? "The matrix is rectangular, and can be made dense." : "The matrix is dense and rectangular."};
  }
  const std::unique_ptr<direct::Source> matrix = source();
  const direct::Structure structure = direct::structure_of(queue, matrix->load(queue));
  if (structure.hermitian && structure.positive_diagonal) {
    return {Method::cholesky, Precond::none,
            "The matrix is dense and Hermitian, and its diagonal is positive. LU takes over if it is not definite."};
  }
  return {Method::lu, Precond::none,
          structure.hermitian ? "The matrix is dense, and its diagonal shows that it is not positive definite."
                              : "The matrix is dense, and not Hermitian."};
}

}  // namespace gabbro::impl::solve
