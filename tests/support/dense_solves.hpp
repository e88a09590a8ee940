// For testing the dense solver through the C API, with the element type as a value.
#pragma once

#include <cmath>
#include <memory>

#include "support/matrices.hpp"

namespace gabbro::test {

inline double frobenius(const Dense& a) {
  double norm = 0;
  for (const Wide value : a.values) norm = std::hypot(norm, std::abs(value));
  return norm;
}

inline Dense residual_of(const Dense& a, const Dense& x, const Dense& b) {
  Dense r(b.rows, b.cols);
  for (Index j = 0; j < b.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) {
      long double re = b(i, j).real();
      long double im = b(i, j).imag();
      for (Index k = 0; k < a.cols; ++k) {
        const long double p = a(i, k).real();
        const long double q = a(i, k).imag();
        re -= p * x(k, j).real() - q * x(k, j).imag();
        im -= p * x(k, j).imag() + q * x(k, j).real();
      }
      r(i, j) = {static_cast<double>(re), static_cast<double>(im)};
    }
  }
  return r;
}

struct Solved : Report {
  Dense x;
  std::vector<Report> columns;
};

class OnDenseSolver : public OnMatrices {
 protected:
  [[nodiscard]] bool single() const { return kind.eps > 1e-10; }

  // It checks that each column's report is true of its x, and that A and B are as they were.
  Solved solve(const Dense& a, const Dense& b, const SolverOptions& options = {}) {
    const StoredMatrix stored_a = place(a, nth_storage(turn_++));
    const StoredMatrix stored_b = place(b, nth_storage(turn_ / 2));
    const StoredMatrix stored_x = place(Dense(a.cols, b.cols, 7), nth_storage(turn_ / 3));
    gabbro_precond_options nested;
    const auto c_options = detail::to_c(options, nested);
    gabbro_solver* solver = nullptr;
    detail::check(gabbro_solver_create_dense(queue.handle(), stored_a.c_view(), &c_options, &solver));
    const std::unique_ptr<gabbro_solver, void (*)(gabbro_solver*)> owner(solver, gabbro_solver_release);
    auto report = detail::sized<gabbro_report>();
    detail::check(gabbro_solver_solve_many(solver, stored_b.c_view(), stored_x.c_view(), nullptr, &report));

    Solved solved{detail::from_c(report), stored_x.download(), {}};
    EXPECT_TRUE(identical(stored_a.download(), rounded(kind, a)) && identical(stored_b.download(), rounded(kind, b)));
    EXPECT_TRUE(all_finite(solved.x));
    const double usual = single() ? 1e-5 : 1e-8;
    const double tolerance = options.tolerance > 0 ? options.tolerance : usual;
    for (Index j = 0; j < b.cols; ++j) {
      detail::check(gabbro_solver_describe_column(solver, j, &report));
      solved.columns.push_back(detail::from_c(report));
      if (report.outcome == GABBRO_NOT_FINITE) continue;
      expect_truth(solved.columns.back(), rounded(kind, a), solved.x.block(0, j, a.cols, 1),
                   rounded(kind, b.block(0, j, b.rows, 1)), tolerance);
    }
    return solved;
  }

 private:
  void expect_truth(const Report& report, const Dense& a, const Dense& x, const Dense& b, double tolerance) const {
    const Dense r = residual_of(a, x, b);
    if (frobenius(b) == 0) {
      EXPECT_TRUE(report.converged() && report.residual == 0 && frobenius(x) == 0) << report.message;
      return;
    }
    const double residual = frobenius(r) / frobenius(b);
    const double size = frobenius(a) * (frobenius(x) / frobenius(b)) + 1;
    // What a plain product may add, and what the reference's own rounding may.
    const double noise = kind.eps * size;
    const double blur = 4 * static_cast<double>(std::numeric_limits<long double>::epsilon()) * size;
    EXPECT_NEAR(report.residual, residual, 1e-3 * residual + noise) << report.message;
    double least = a.rows != a.cols && frobenius(a) == 0 ? 0 : residual;
    if (a.rows != a.cols && residual > 1000 * noise && frobenius(a) > 0) {
      const double normal = frobenius(apply(Op::adjoint, (1 / frobenius(a)) * a) * ((1 / frobenius(r)) * r));
      EXPECT_NEAR(report.normal_residual, normal, 1e-2 * normal + 4 * kind.eps + noise / residual) << report.message;
      least = std::min(least, normal);
    }
    if (a.rows == a.cols && report.method >= Method::lu) {
      EXPECT_NEAR(report.backward_error, residual / size, 1e-2 * residual / size + kind.eps) << report.message;
    }
    if (std::abs(least - tolerance) > 0.05 * tolerance + blur) {
      EXPECT_EQ(report.converged(), least <= tolerance) << least << ": " << report.message;
    }
  }

  Index turn_ = 0;
};

}  // namespace gabbro::test
