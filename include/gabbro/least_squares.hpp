// Least squares for a dense matrix of any shape and rank. least_squares.h describes each option and result.
#pragma once

#include <gabbro/least_squares.h>

#include <gabbro/queue.hpp>
#include <gabbro/report.hpp>
#include <gabbro/view.hpp>

namespace gabbro {

enum class LstsqPath : gabbro_lstsq_path {
  automatic = GABBRO_LSTSQ_AUTO,
  seminormal = GABBRO_LSTSQ_SEMINORMAL,
  householder = GABBRO_LSTSQ_HOUSEHOLDER,
  pivoted = GABBRO_LSTSQ_PIVOTED,
};

inline const char* name(LstsqPath path) { return gabbro_lstsq_path_name(static_cast<gabbro_lstsq_path>(path)); }

struct LstsqOptions {
  double rank_threshold = 0;
  LstsqPath first_path = LstsqPath::automatic;
};

struct [[nodiscard]] LstsqReport {
  Outcome outcome = Outcome::not_converged;
  LstsqPath path = LstsqPath::automatic;
  Index rank = 0;
  double rcond = 0;
  Index refinements = 0;

  [[nodiscard]] bool converged() const { return outcome == Outcome::converged; }
};

namespace dense {

template <WritableMatrix X>
LstsqReport lstsq(const Queue& queue, MatrixView<const detail::ValueOf<X>> a, MatrixView<const detail::ValueOf<X>> b,
                  X&& x, const LstsqOptions& options = {}) {
  const MatrixView<detail::ValueOf<X>> solution = x;
  auto given = detail::sized<gabbro_lstsq_options>();
  given.rank_threshold = options.rank_threshold;
  given.first_path = static_cast<gabbro_lstsq_path>(options.first_path);
  auto report = detail::sized<gabbro_lstsq_report>();
  detail::check(gabbro_lstsq(queue.handle(), a.c_view(), b.c_view(), solution.c_view(), &given, &report));
  return {static_cast<Outcome>(report.outcome), static_cast<LstsqPath>(report.path), report.rank, report.rcond,
          report.refinements};
}

template <WritableVector X>
LstsqReport lstsq(const Queue& queue, MatrixView<const detail::ValueOf<X>> a, VectorView<const detail::ValueOf<X>> b,
                  X&& x, const LstsqOptions& options = {}) {
  using T = detail::ValueOf<X>;
  const VectorView<T> solution = x;
  return lstsq(queue, a, MatrixView<const T>(b.data(), b.size(), 1, b.stride(), 0),
               MatrixView<T>(solution.data(), solution.size(), 1, solution.stride(), 0), options);
}

}  // namespace dense
}  // namespace gabbro
