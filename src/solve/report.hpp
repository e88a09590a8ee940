// What every solver needs to fill in a report.
#pragma once

#include <gabbro/solve.h>

#include <chrono>
#include <cmath>
#include <gabbro/types.hpp>
#include <limits>
#include <span>

namespace gabbro::impl {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Nothing is known yet.
inline gabbro_report blank_report() {
  auto report = detail::sized<gabbro_report>();
  report.row = report.column = report.rank = -1;
  report.normal_residual = report.backward_error = report.condition = std::numeric_limits<double>::quiet_NaN();
  return report;
}

// `size` is |A| |x| + |b|. If that overflows the quotient would be 0 for any x, so the relative residual bounds it.
inline double backward_error_of(double residual, double b_norm, double size) {
  return residual == 0 || !std::isfinite(size) ? residual : residual * (b_norm / size);
}

// The dense ones.
inline bool is_direct(gabbro_method method) { return method >= GABBRO_METHOD_LU && method <= GABBRO_METHOD_QR; }

// One or more columns as one: the first failure, the worst of each measure, and the total time.
gabbro_report summary_of(std::span<const gabbro_report> columns);

}  // namespace gabbro::impl
