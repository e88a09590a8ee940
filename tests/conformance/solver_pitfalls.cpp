// Faults that iterative solvers are known for, each tried with every method and every kind of preconditioner.
#include "support/sparse_solves.hpp"

namespace gabbro::test {
namespace {

class Pitfalls : public OnSparseSolves {
 protected:
  static constexpr Index n = 20;

  // Near enough to the identity for every way, even refinement alone. It is Hermitian if the way needs that.
  Sparse easy(const Way& way) {
    Sparse a{.n = n};
    for (Index i = 0; i < n; ++i) {
      a.add(i, i, kind.round(1 + draw().real() / 16));
      for (const Index j : {i - 1, i - 5}) {
        if (j < 0) continue;
        const Wide link = kind.round((draw() - 2.0) / 64.0);
        a.add(i, j, link);
        a.add(j, i, way.needs_hermitian() ? std::conj(link) : kind.round((draw() - 2.0) / 64.0));
      }
    }
    return a;
  }

  // The second difference, whose ends let nothing out.
  static Sparse neumann(Index order, double shift = 0) {
    Sparse a{.n = order};
    for (Index i = 0; i < order; ++i) {
      a.add(i, i, (i == 0 || i == order - 1 ? 0.25 : 0.5) + shift);
      if (i > 0) a.add(i, i - 1, -0.25);
      if (i > 0) a.add(i - 1, i, -0.25);
    }
    return a;
  }

  static Dense column(std::initializer_list<Wide> values) {
    Dense b(std::ssize(values), 1);
    b.values = values;
    return b;
  }
};
GABBRO_FOR_EACH_KIND(Pitfalls);

TEST_P(Pitfalls, AZeroRightHandSideOrAnExactGuessTakesNoIteration) {
  const Sparse a = neumann(6, 0.25);
  const Dense ones(a.n, 1, 1);
  for_each_way([&](const Way& way) {
    const AnySolver solver = set_up(way, a);
    for (const Dense& x : {Dense(a.n, 1), ones}) {
      const Answer answer = solve(solver, a, a.dense() * x, {.guess = &ones});
      EXPECT_TRUE(answer.converged() && answer.iterations == 0 && answer.residual == 0) << answer.message;
      EXPECT_TRUE(identical(answer.x, x));
    }
  });
}

TEST_P(Pitfalls, HilbertsMatrixIsNotSolvedInThreeIterations) {
  Sparse a{.n = emulated() ? 24 : 48};
  for (Index k = 0; k < a.n * a.n; ++k) {
    const Index sum = k / a.n + k % a.n;
    a.add(k / a.n, k % a.n, kind.round(1 / static_cast<double>(sum + 1)));
  }
  const Dense b = random_matrix(a.n, 1);
  for_each_way([&](const Way& way) {
    const Answer answer = solve(set_up(way, a, {.restart = 2}), a, b, {.max_iterations = 3});
    EXPECT_FALSE(answer.converged());
    EXPECT_LE(answer.iterations, 3);
    if (way.precond <= Precond::jacobi) {
      EXPECT_EQ(answer.outcome, Outcome::not_converged) << answer.message;
    }
  });
}

// The condition number is 1e6, so that rounding x alone leaves far more than the tolerance.
TEST_P(Pitfalls, ARecurrenceThatDriftsDoesNotPassForTheResidual) {
  const Sparse a = neumann(6, 0x1p-20);
  const Dense b = rounded(kind, random_matrix(a.n, 1) + Dense(a.n, 1, 0.5));
  for_each_way([&](const Way& way) {
    const Index cap = exhaustive() ? 1000 : 12;
    const Answer answer = solve(set_up(way, a), a, b, {.tolerance = kind.eps, .max_iterations = cap});
    const bool steady = way.method == Method::cg || way.method == Method::gmres || way.method == Method::fgmres;
    if (steady && exhaustive()) {
      EXPECT_EQ(answer.outcome, Outcome::stagnated) << answer.message;
    }
    // The others may wander until the cap.
    EXPECT_TRUE(answer.outcome == Outcome::stagnated || answer.outcome == Outcome::breakdown ||
                (answer.outcome == Outcome::not_converged && answer.iterations == cap))
        << answer.message;
  });
}

TEST_P(Pitfalls, TheSwapIsSolvedOrItsFailureIsNamed) {
  const Sparse a = sparse_of({{0, 1}, {1, 0}});
  for_each_way([&](const Way& way) {
    const Answer answer = solve(set_up(way, a), a, column({1, 0}), {.max_iterations = 60});
    EXPECT_TRUE(answer.converged() || answer.outcome == Outcome::breakdown || answer.row >= 0 ||
                (way.needs_hermitian() && answer.outcome == Outcome::not_positive_definite) ||
                way.method == Method::refinement)
        << answer.message;
  });
}

TEST_P(Pitfalls, AnInconsistentSystemFails) {
  for_each_way([&](const Way& way) {
    for (const Sparse& a : {sparse_of({{1, 0}, {0, 0}}), Sparse{.n = 2}}) {
      const Answer answer = solve(set_up(way, a), a, column({1, 1}), {.max_iterations = 8});
      EXPECT_TRUE(!answer.converged() && answer.residual <= 1) << answer.message;
    }
  });
}

TEST_P(Pitfalls, AnIndefiniteMatrixIsSolvedOrNamed) {
  const Sparse a = neumann(6, -0.1875);
  const Dense b = random_matrix(a.n, 1);
  for_each_way([&](const Way& way) {
    const Answer answer = solve(set_up(way, a), a, b, {.max_iterations = exhaustive() ? 200 : 12});
    if (way.method != Method::cg && way.method != Method::minres) return;
    EXPECT_TRUE(answer.converged() || answer.outcome == Outcome::not_positive_definite) << answer.message;
  });
}

TEST_P(Pitfalls, NoRowsOrOneRowWithManyEntriesAreSolved) {
  Sparse arrow{.n = 70};
  for (Index i = 0; i < arrow.n; ++i) {
    arrow.add(i, i, 1);
    if (i != 3) arrow.add(3, i, -0x1p-7);
    if (i != 3) arrow.add(i, 3, -0x1p-7);
  }
  for_each_way([&](const Way& way) {
    for (const Sparse& a : {Sparse{}, arrow}) {
      const Answer answer = solve(set_up(way, a), a, random_matrix(a.n, 1));
      EXPECT_TRUE(answer.converged()) << answer.message;
    }
  });
}

TEST_P(Pitfalls, ASecondSetUpFromShuffledDuplicatesGivesTheSameBits) {
  const Dense b = random_matrix(n, 1);
  for_each_way([&](const Way& way) {
    const Sparse a = easy(way);
    Sparse halves{.n = n};
    const std::size_t count = a.values.size();
    for (std::size_t k = 2 * count; k-- > 0;)
      halves.add(a.rows[k % count], a.cols[k % count], a.values[k % count] / 2.0);
    const Answer first = solve(set_up(way, a), a, b);
    EXPECT_TRUE(first.converged()) << first.message;
    const AnySolver second = set_up(way, halves);
    for (int repeat = 0; repeat < 2; ++repeat) {
      const Answer again = solve(second, a, b);
      EXPECT_TRUE(again.history == first.history && identical(again.x, first.x));
    }
  });
}

TEST_P(Pitfalls, AZeroOrAbsentDiagonalEntryIsNamedOrDoesNoHarm) {
  for_each_way([&](const Way& way) {
    Sparse a = sparse_of({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}});
    const bool pivots = way.precond == Precond::ilut || way.precond == Precond::block_jacobi;
    const bool harmless = pivots || way.precond == Precond::none || way.precond == Precond::custom;
    for (const bool stored : {false, true}) {
      if (stored) a.add(2, 2, 0);
      const Answer answer = solve(set_up(way, a), a, Dense(a.n, 1, 1), {.max_iterations = 3});
      if (pivots && !way.needs_hermitian()) {
        EXPECT_TRUE(answer.converged()) << answer.message;
      }
      EXPECT_EQ(answer.row, harmless ? -1 : 2) << answer.message;
      EXPECT_EQ(answer.message.find("row 2") == std::string::npos, harmless) << answer.message;
    }
  });
}

TEST_P(Pitfalls, ASlightlyIncompatibleNeumannProblemIsProjected) {
  const Sparse a = neumann(exhaustive() ? 12 : 6);
  Dense in_range(a.n, 1);
  for (Index i = 0; i < a.n; ++i) in_range(i, 0) = i % 3 == 0 ? 2 : -1;
  constexpr double offset = 0x1p-10;
  const Dense b = in_range + Dense(a.n, 1, offset);
  for_each_way([&](const Way& way) {
    const Answer answer = solve_unchecked(set_up(way, a, {}, true), b, {.max_iterations = exhaustive() ? 2000 : 30});
    EXPECT_NEAR(answer.removed, offset / std::sqrt(2 + offset * offset), 4 * kind.eps);
    EXPECT_TRUE(truthful(answer, a.dense(), in_range, usual_tolerance(), 4 * kind.eps));
    // Refinement does not damp an eigenvalue of 2, which Jacobi has here, and is slow otherwise.
    EXPECT_TRUE(answer.converged() || way.method == Method::refinement) << answer.message;
  });
}

TEST_P(Pitfalls, ValuesThatChangeOnTheDeviceAreSolvedFor) {
  const Dense b = random_matrix(n, 1);
  for_each_way([&](const Way& way) {
    const Sparse before = easy(way);
    const AnySolver solver = set_up(way, before);
    EXPECT_EQ(solve(solver, before, b, {.max_iterations = 1}).iterations, 1);
    // A stale preconditioner would still converge, but not as a new one does. A refresh keeps what these two kinds
    // chose by the values, so theirs are only scaled.
    Sparse after = easy(way);
    if (way.precond == Precond::amg || way.precond == Precond::ilut)
      after.values = (Wide(0.25) * before.column_of_values()).values;
    update(solver.matrix, after);
    const Answer answer = solve(solver, after, b);
    ASSERT_TRUE(answer.converged()) << answer.message;
    const double expected = solve(set_up(way, after), after, b, {.max_iterations = 1}).history.back();
    EXPECT_NEAR(answer.history[1], expected, 1e-3 * expected + 10 * kind.eps);
  });
}

TEST_P(Pitfalls, TransposedSolvesStartFromAGuessAndCanBeCancelled) {
  const Dense b = random_matrix(n, 1);
  const Dense guess = random_matrix(n, 1);
  for_each_way([&](const Way& way) {
    const Sparse a = easy(way);
    const AnySolver solver = set_up(way, a);
    const Answer whole = solve(solver, a, b, {.guess = &guess, .op = Op::adjoint});
    EXPECT_TRUE(whole.converged()) << whole.message;
    const double at_start = relative_residual(apply(Op::adjoint, a.dense()), guess, b);
    EXPECT_NEAR(whole.history.front(), at_start, 1e-5 * at_start);

    const Answer cut = solve(solver, a, b, {.op = Op::transpose, .cancel_at = 1});
    EXPECT_TRUE(cut.outcome == Outcome::cancelled || cut.converged()) << cut.message;
    EXPECT_EQ(cut.iterations, 1);
  });
}

TEST_P(Pitfalls, CgAndMinresRefuseAPreconditionerThatIsNotHermitian) {
  if (spared()) GTEST_SKIP() << "two types are enough on this device";
  for (const Method method : {Method::cg, Method::minres}) {
    for (const Precond precond : {Precond::ilut, Precond::ilu0, Precond::gauss_seidel, Precond::spai}) {
      const Sparse a = precond == Precond::ilut ? neumann(6, 1) : sparse_of({{2, 1}, {0, 2}});
      EXPECT_TRUE(refused(Status::invalid_argument, {name(method), name(precond), "Hermitian preconditioner", "ic0"},
                          [&] { static_cast<void>(set_up({method, precond}, a)); }));
    }
  }
}

}  // namespace
}  // namespace gabbro::test
