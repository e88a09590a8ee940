// What the summary of a solve and its picture both say.
#pragma once

#include <algorithm>
#include <gabbro/report.hpp>
#include <vector>

#include "text.hpp"
#include "worsen.hpp"

namespace gabbro::cli {

inline bool factors(Method method) {
  return (method >= Method::lu && method <= Method::qr) || method == Method::sparse_lu;
}

// A script may accept the precision's limit, so that counts only if no column failed in another way.
inline auto first_failure(const std::vector<Report>& columns) {
  const auto grave = std::ranges::find_if(
      columns, [](const Report& column) { return !column.converged() && column.outcome != Outcome::precision_limit; });
  return grave != columns.end() ? grave : std::ranges::find_if_not(columns, &Report::converged);
}

// All columns as one: the first failure, the worst residual, and the total work.
inline Report overall(const std::vector<Report>& columns) {
  const auto failed = first_failure(columns);
  Report all = failed == columns.end() ? columns.front() : *failed;
  if (columns.size() == 1) return all;
  all.message = failed == columns.end() ? text("All ", columns.size(), " columns converged.")
                                        : text("Column ", failed - columns.begin() + 1, ": ", all.message);
  all.setup_seconds = columns.front().setup_seconds;
  all.iterations = 0;
  all.solve_seconds = 0;
  for (const Report& column : columns) {
    all.iterations += column.iterations;
    all.solve_seconds += column.solve_seconds;
    worsen(all.residual, column.residual);
    worsen(all.normal_residual, column.normal_residual);
    worsen(all.backward_error, column.backward_error);
    worsen(all.removed, column.removed);
    if (column.mixed == Mixed::fell_back) all.mixed = column.mixed;
    if (all.mixed != Mixed::fell_back) all.mixed = std::max(all.mixed, column.mixed);
    if (failed != columns.end()) continue;
    // A later column may have needed a sturdier method.
    all.method = column.method;
    all.precond = column.precond;
  }
  return all;
}

// Of a Report or an Attempt. After several attempts, the count is also that of the earlier methods.
template <class Run>
std::string outcome_words(const Run& run, std::size_t attempts = 1) {
  const bool refines = factors(run.method) && attempts <= 1;
  if (factors(run.method) && run.iterations == 0) return name(run.outcome);
  return text(name(run.outcome), " after ", run.iterations, refines ? " refinement" : " iteration",
              run.iterations == 1 ? "" : "s");
}

template <class Run>
std::string method_words(const Run& run) {
  return factors(run.method) ? name(run.method) : text(name(run.method), ", preconditioner ", name(run.precond));
}

}  // namespace gabbro::cli
