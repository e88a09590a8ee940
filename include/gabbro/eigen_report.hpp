// How a dense eigenvalue or singular value routine ended. eigen_report.h describes each member.
#pragma once

#include <gabbro/eigen_report.h>

#include <gabbro/queue.hpp>
#include <gabbro/report.hpp>

namespace gabbro {

struct [[nodiscard]] EigenReport {
  Outcome outcome = Outcome::not_converged;
  bool on_host = false;
  Index count = 0;
  Index rank = -1;
  Index row = -1;
  Index iterations = 0;

  [[nodiscard]] bool converged() const { return outcome == Outcome::converged; }
};

namespace detail {

// Calls a C function whose last argument is the report.
template <class Function, class... Arguments>
EigenReport with_eigen_report(Function function, Arguments... arguments) {
  auto report = sized<gabbro_eigen_report>();
  check(function(arguments..., &report));
  return {static_cast<Outcome>(report.outcome),
          report.on_host != 0,
          report.count,
          report.rank,
          report.row,
          report.iterations};
}

}  // namespace detail
}  // namespace gabbro
