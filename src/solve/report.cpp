#include "solve/report.hpp"

#include <algorithm>
#include <cmath>

namespace gabbro::impl {

gabbro_report summary_of(std::span<const gabbro_report> columns) {
  // A caller may accept the precision's limit, so it must not hide another column's failure.
  const auto gravest = std::ranges::max_element(columns, {}, [](const gabbro_report& column) {
    if (column.outcome == GABBRO_CONVERGED) return 0;
    return column.outcome == GABBRO_PRECISION_LIMIT ? 1 : 2;
  });
  gabbro_report all = *gravest;
  all.column = all.outcome == GABBRO_CONVERGED ? -1 : gravest - columns.begin();
  all.solve_seconds = 0;
  const auto worsen = [](double& worst, double value) { worst = std::isnan(value) ? value : std::max(worst, value); };
  for (const gabbro_report& column : columns) {
    worsen(all.residual, column.residual);
    worsen(all.normal_residual, column.normal_residual);
    worsen(all.backward_error, column.backward_error);
    worsen(all.removed, column.removed);
    all.singular = std::max(all.singular, column.singular);
    all.setup_seconds = std::max(all.setup_seconds, column.setup_seconds);
    all.solve_seconds += column.solve_seconds;
    all.mixed = std::max(all.mixed, column.mixed);
    // A later column may have needed a sturdier method.
    if (column.method == GABBRO_METHOD_QR || (all.column < 0 && !is_direct(all.method))) {
      all.method = column.method;
      all.precond = column.precond;
    }
  }
  return all;
}

}  // namespace gabbro::impl
