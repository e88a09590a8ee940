#include "solve/eigen/report.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace gabbro::impl::eigen {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct LatestMessage {
  explicit LatestMessage(Queue& /*queue*/) {}
  std::string text;
};

std::string counted(Index count, const char* noun) { return text(count, " ", noun, count == 1 ? "" : "s"); }

std::string effort_of(const gabbro_sparse_eigen_report& report) {
  if (report.method == GABBRO_EIGEN_METHOD_DENSE) return "a dense decomposition";
  return text(counted(report.iterations, "iteration"), " of ", gabbro_eigen_method_name(report.method),
              report.precond == GABBRO_PRECOND_NONE ? "" : text(" with ", gabbro_precond_name(report.precond)));
}

std::string why_nothing(const gabbro_sparse_eigen_report& report, Index row) {
  if (report.outcome == GABBRO_NOT_FINITE)
    return "The operator, its preconditioner or a starting vector holds a NaN or an infinity, or a value overflowed.";
  if (report.precond != GABBRO_PRECOND_NONE && report.iterations == 0) {
    return text("The set-up of ", gabbro_precond_name(report.precond), " ended in ",
                gabbro_outcome_name(report.outcome), row >= 0 ? text(" at row ", row, " (counting from 0)") : "",
                ". Choose another preconditioner, or none.");
  }
  if (report.outcome == GABBRO_NOT_SYMMETRIC)
    return "The operator is not symmetric or Hermitian. Ask for its singular values, or use a dense nonsymmetric "
           "routine.";
  return "A small projected problem could not be solved. Try another seed.";
}

std::string message_of(const Problem& problem, const gabbro_sparse_eigen_report& report) {
  const std::string wanted = counted(problem.count(), problem.sides() == 1 ? "eigenpair" : "singular triplet");
  const std::string residual = text("the largest residual is ", report.residual, ", at a norm of ", report.norm);
  const std::string state = text(" after ", effort_of(report), ": ", report.converged_count, " of ", wanted,
                                 " converged", report.converged_count < problem.count() ? ", and " + residual : "",
                                 report.converged_count < problem.count() ? "." : ", but others may lie beyond them.");
  switch (report.outcome) {
    case GABBRO_CONVERGED:
      return text("Found ", wanted, " in ", effort_of(report), "; ", residual, ".");
    case GABBRO_CANCELLED:
      return "Cancelled" + state;
    case GABBRO_STAGNATED:
      return "The residuals stopped falling" + state + " Loosen the tolerance, or use another method or precision.";
    case GABBRO_PRECISION_LIMIT:
      return text("The matrix is so badly scaled that rounding hides its values: ", residual,
                  ". Take out its largest rows, or in a program set absolute_tolerance.");
    default:
      return "The cap was reached" + state + " Raise max_iterations or extra_vectors.";
  }
}

AnyView reversed(const AnyView& a) {
  AnyView backwards = columns_of(a, a.cols - 1, a.cols);
  backwards.col_stride = -a.col_stride;
  return backwards;
}

}  // namespace

gabbro_sparse_eigen_report deliver(Queue& queue, const Problem& problem, Answer answer, const Results& results) {
  const double scale = std::abs(problem.factor());
  const double largest = dense::largest_finite(results.values.type);
  if (std::ranges::any_of(answer.pairs.values, [&](double value) { return std::abs(value) / scale > largest; })) {
    answer.outcome = GABBRO_NOT_FINITE;
    answer.pairs = {};
  }
  const Pairs& pairs = answer.pairs;
  const bool complete = pairs.size() == problem.count();
  const bool descends = problem.sides() == 1 && problem.factor() < 0;

  gabbro_sparse_eigen_report report{};
  report.outcome = answer.outcome;
  report.method = answer.method;
  report.precond = answer.precond;
  report.iterations = problem.iterations();
  report.products = problem.products();
  report.norm = problem.norm() / scale;
  report.residual = complete ? 0 : not_a_number;
  std::vector<std::complex<double>> values(static_cast<std::size_t>(problem.count()), not_a_number);
  for (Index j = 0; j < pairs.size(); ++j) {
    values[descends ? pairs.size() - 1 - j : j] = pairs.values[j] == 0 ? 0 : pairs.values[j] / problem.factor();
    report.residual = std::max(report.residual, pairs.residuals[j] / scale);
    report.converged_count += pairs.residuals[j] <= problem.bound(pairs.values[j]) ? 1 : 0;
  }

  if (!values.empty()) dense::upload_column(queue, values, results.values);
  for (Index side = 0; side < problem.sides() && pairs.size() > 0; ++side) {
    const AnyView vectors = pairs.sides.at(side);
    if (const AnyView* const to = results.sides.at(side)) problem.copy(descends ? reversed(vectors) : vectors, *to);
  }
  queue.finish();

  std::string& message = queue.state<LatestMessage>().text;
  message = complete ? message_of(problem, report) : why_nothing(report, answer.row);
  if (problem.count() == 0) message = "No values were asked for.";
  report.message = message.c_str();
  return report;
}

}  // namespace gabbro::impl::eigen
