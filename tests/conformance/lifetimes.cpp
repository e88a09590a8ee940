// What refers to a container's memory keeps it, or notices that it is gone. Each test then takes new memory from the
// pool, which would overwrite any that was freed too early.
#include <gabbro/host_solve.hpp>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using Values = std::vector<float>;

class Lifetimes : public OnDevice<float> {
 protected:
  [[nodiscard]] Matrix<float> diagonal(float value) const {
    const Values elements{value, 0, 0, value};
    return {queue, {Pointer(elements.data()), 2, 2}};
  }

  [[nodiscard]] std::vector<Matrix<float>> litter() const { return {4, Matrix<float>(queue, 2, 2, 77)}; }

  Values solved(Solver<float>& solver) const {
    Values x(2);
    solver.refresh();
    EXPECT_TRUE(solver.solve(b, x).converged());
    return x;
  }

  Values b{16, 16};
};

TEST_F(Lifetimes, ASolverFollowsAMatrixThatIsCopiedToOrMoved) {
  Matrix<float> a = diagonal(4);
  Solver solver(a);
  const Matrix<float> other = diagonal(16);
  a = other;
  EXPECT_EQ(solved(solver), (Values{1, 1}));
  Matrix<float> moved = std::move(a);
  moved.assign(diagonal(1));
  EXPECT_EQ(solved(solver), b);
}

TEST_F(Lifetimes, ASolverRefusesAMatrixThatIsGone) {
  using Held = std::optional<Matrix<float>>;
  const Matrix<float> reshaped(queue, 4, 1, 1);
  Matrix<float> named = diagonal(16);
  const std::vector<std::function<void(Held&)>> endings{
      [&](Held& a) { a = diagonal(16); }, [&](Held& a) { a = std::move(named); }, [&](Held& a) { a = reshaped; },
      [](Held& a) { a.reset(); }, [](Held& a) { EXPECT_TRUE(lu(std::move(a.value())).ok()); }};
  for (const auto& end : endings) {
    Held a = diagonal(4);
    std::vector solvers{Solver(a.value()), Solver(queue, a.value())};
    end(a);
    for (Solver<float>& solver : solvers) {
      EXPECT_TRUE(refused(Status::invalid_argument, {"destroyed or replaced"}, [&] { return solved(solver); }));
    }
  }
}

TEST_F(Lifetimes, AFactorizationsHandleKeepsTheMatrixThatItTookOver) {
  using Handle = detail::Handle<gabbro_factorization, gabbro_factorization_retain, gabbro_factorization_release>;
  const Handle handle = Handle::share(lu(diagonal(4)).handle());
  const auto later = litter();
  const gabbro_matrix_view x = MatrixView(Pointer(b.data()), 2, 1).c_view();
  ASSERT_EQ(gabbro_factorization_solve(handle.get(), GABBRO_OP_NONE, x, x), GABBRO_OK);
  EXPECT_EQ(b, (Values{4, 4}));
}

template <class A>
concept ShowsValues = requires { std::declval<A>().values(); };
template <class A>
concept ShowsElements = requires { std::declval<A>().elements(); };
static_assert(ShowsValues<const SparseMatrix<float>&> && !ShowsValues<SparseMatrix<float>>);
static_assert(ShowsElements<const Batch<float>&> && !ShowsElements<Batch<float>>);

TEST_F(Lifetimes, AColumnOfATemporaryIsACopy) {
  const auto column = diagonal(4).col(1);
  const auto later = litter();
  EXPECT_EQ(to_host(queue, column), (Values{0, 4}));
}

TEST_F(Lifetimes, OptionsKeepTemporariesAndReferToNamedVectors) {
  Vector<float> named(queue, 2, 1);
  const SolveOptions<float> solving{.guess = Vector<float>(queue, 2, 3)};
  const MatrixFreeOptions<float> free{.diagonal = Values{5, 6}};
  const batched::SparseSolveOptions<float> batch{.tolerances = Vector<float>(queue, 2, 7),
                                                 .absolute_tolerances = named};
  const auto later = litter();
  named.assign(b);
  EXPECT_EQ(to_host(queue, solving.guess.value_or(named)), (Values{3, 3}));
  EXPECT_EQ(to_host(queue, free.diagonal.value_or(named)), (Values{5, 6}));
  EXPECT_EQ(to_host(queue, batch.tolerances), (Values{7, 7}));
  EXPECT_EQ(to_host(queue, batch.absolute_tolerances), b);
}

TEST_F(Lifetimes, AHostOperatorKeepsTemporaryArrays) {
  const HostOperator a(2, 2, std::vector{0, 1, 2}, std::vector{0, 1}, Values{4, 16});
  const std::vector<Values> later(3, Values(3, 77));
  const Values x = solve(queue, a, b).x();
  EXPECT_NEAR(x[0], 4, 1e-4);
  EXPECT_NEAR(x[1], 1, 1e-4);
}

}  // namespace
}  // namespace gabbro::test
