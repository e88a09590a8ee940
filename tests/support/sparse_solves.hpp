// For testing each method with each preconditioner through the C API, with the element type as a value.
#pragma once

#include "support/environment.hpp"
#include "support/sparse_factors.hpp"
#include "support/systems.hpp"

namespace gabbro::test {

// `custom` stands for the caller's own operator.
inline constexpr std::array all_preconds{
    Precond::none, Precond::jacobi, Precond::block_jacobi, Precond::chebyshev, Precond::gauss_seidel,
    Precond::spai, Precond::ilu0,   Precond::ilu,          Precond::ilut,      Precond::ic0,
    Precond::ic,   Precond::amg,    Precond::custom};

struct Way {
  Method method;
  Precond precond;

  // Of the matrix.
  [[nodiscard]] bool needs_hermitian() const {
    return test::needs_hermitian(method) || precond == Precond::ic0 || precond == Precond::ic;
  }
  [[nodiscard]] bool allowed() const { return !test::needs_hermitian(method) || precond != Precond::ilut; }
};

struct AnySolver {
  SparseHandle matrix;
  detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release> handle{};
};

struct Asked {
  double tolerance = 0;
  Index max_iterations = 0;
  const Dense* guess = nullptr;
  Op op = Op::none;
  Index cancel_at = 0;  // The iteration from which a monitor cancels; 0 for no monitor.
};

struct Answer : Report {
  Dense x;
};

// |b - A x| / |b|, to some 128 bits; 0 for b = 0.
inline double relative_residual(const Dense& a, const Dense& x, const Dense& b) {
  System<Wide> system{.n = a.rows};
  for (Index k = 0; k < a.rows * a.cols; ++k) {
    if (a.values[k] != 0.0) system.add(k % a.rows, k / a.rows, a.values[k]);
  }
  return norm1(b) == 0 ? 0 : system.residual(x.values, b.values);
}

class OnSparseSolves : public OnSparseFactors {
 protected:
  // Whether launches are cheap enough for every pair, and for long solves.
  [[nodiscard]] bool exhaustive() const {
    return queue.device().backend == Backend::cpu || on_real_gpu() || variable("GABBRO_TEST_SLOW") == "1";
  }

  // Every allowed pair. Where launches are slow, two types share the methods and the preconditioners between them, in
  // pairs that differ from test to test.
  void for_each_way(const std::function<void(const Way&)>& body) const {
    if (!exhaustive() && spared()) GTEST_SKIP() << "two types are enough on this device";
    const std::string_view test = testing::UnitTest::GetInstance()->current_test_info()->name();
    const std::size_t turn = test.find('/');
    for (std::size_t i = 0; i < all_methods.size(); ++i) {
      for (std::size_t j = 0; j < all_preconds.size(); ++j) {
        const Way way{all_methods[i], all_preconds[j]};
        const bool sampled = (i + turn) % all_preconds.size() == j && (j % 2 == 0) == kind.complex;
        if (!way.allowed() || !(exhaustive() || sampled)) continue;
        SCOPED_TRACE(testing::Message() << name(way.method) << " with " << name(way.precond));
        body(way);
      }
    }
  }

  [[nodiscard]] AnySolver set_up(const Way& way, const Sparse& a, SolverOptions options = {},
                                 bool constant_null_space = false) const {
    options.method = way.method;
    options.precond = way.precond == Precond::custom ? Precond::automatic : way.precond;
    options.precond_options.coarse_size = 4;  // So that a small matrix has several grids.
    gabbro_precond_options nested;
    gabbro_solver_options c_options = detail::to_c(options, nested);
    detail::Handle<gabbro_preconditioner, gabbro_preconditioner_retain, gabbro_preconditioner_release> own;
    if (way.precond == Precond::custom) {
      detail::check(gabbro_preconditioner_from_operator(operator_of(assemble(near_identity(a.n))).get(), own.out()));
      c_options.preconditioner = own.get();
    }
    AnySolver solver{assemble(a)};
    const OperatorHandle plain = operator_of(solver.matrix);
    OperatorHandle projected;
    if (constant_null_space)
      detail::check(gabbro_operator_with_null_space(queue.handle(), plain.get(), {}, {}, projected.out()));
    detail::check(gabbro_solver_create(queue.handle(), (constant_null_space ? projected : plain).get(), &c_options,
                                       solver.handle.out()));
    return solver;
  }

  [[nodiscard]] Answer solve_unchecked(const AnySolver& solver, const Dense& b, Asked asked = {}) const {
    auto options = detail::sized<gabbro_solve_options>();
    options.tolerance = asked.tolerance;
    options.max_iterations = asked.max_iterations;
    options.op = static_cast<gabbro_op>(asked.op);
    // Where launches are slow, a look at each iteration spares those past the end.
    options.check_interval = asked.cancel_at > 0 || !exhaustive() ? 1 : 0;
    const StoredMatrix x = place(asked.guess != nullptr ? *asked.guess : Dense(b.rows, 1, std::nan("")));
    if (asked.guess != nullptr) options.guess = x.c_vector();
    if (asked.cancel_at > 0) {
      options.user = &asked.cancel_at;
      options.monitor = [](void* user, Index iteration, double /*residual*/) {
        return iteration >= *static_cast<const Index*>(user) ? 1 : 0;
      };
    }
    auto report = detail::sized<gabbro_report>();
    detail::check(gabbro_solver_solve(solver.handle.get(), place(b).c_vector(), x.c_vector(), &options, &report));
    return {detail::from_c(report), x.download()};
  }

  // It fails the test unless the answer is truthful. No matrix or vector here has a NaN, so none may be reported.
  [[nodiscard]] Answer solve(const AnySolver& solver, const Sparse& a, const Dense& b, const Asked& asked = {}) const {
    Answer answer = solve_unchecked(solver, b, asked);
    const double tolerance = asked.tolerance > 0 ? asked.tolerance : usual_tolerance();
    EXPECT_TRUE(truthful(answer, apply(asked.op, a.dense()), b, tolerance));
    EXPECT_NE(answer.outcome, Outcome::not_finite) << answer.message;
    return answer;
  }

  [[nodiscard]] double usual_tolerance() const {
    return kind.eps < eps<float> ? default_tolerance<double> : default_tolerance<float>;
  }

  // As for a System. `slack` is how far the solver's b may lie from this one.
  [[nodiscard]] testing::AssertionResult truthful(const Answer& answer, const Dense& a, const Dense& b,
                                                  double tolerance, double slack = 0) const {
    const double actual = relative_residual(a, answer.x, b);
    if (norm1(b) > 0) slack += 100 * kind.eps * kind.eps * norm1(a) * norm1(answer.x) / norm1(b);
    const bool agrees = std::abs(answer.residual - actual) <= 1e-2 * actual + slack;
    const bool judged = answer.converged() ? actual <= tolerance + slack : actual > tolerance - slack;
    if (all_finite(answer.x) && agrees && judged) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the true residual is " << actual << ", but: " << answer.message;
  }

 private:
  using OperatorHandle = detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release>;

  static OperatorHandle operator_of(const SparseHandle& matrix) {
    OperatorHandle handle;
    detail::check(gabbro_operator_from_sparse(matrix.get(), handle.out()));
    return handle;
  }

  static Sparse near_identity(Index order) {
    Sparse m{.n = order};
    for (Index i = 0; i < order; ++i) {
      m.add(i, i, 1);
      if (i > 0) m.add(i, i - 1, 0x1p-5);
      if (i > 0) m.add(i - 1, i, 0x1p-5);
    }
    return m;
  }
};

}  // namespace gabbro::test
