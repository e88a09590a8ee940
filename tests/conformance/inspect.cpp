// Looking before solving. tests/cli checks each figure of an inspection against its definition.
#include <gabbro/inspect.hpp>

#include "support/grids.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

class Foresight : public OnDevice<float> {
 protected:
  template <class A>
  SolverChoice checked_choice(const A& a, SolverOptions options = {}) {
    options.max_iterations = 1;
    SolverChoice choice = choose_solver(a, options);
    const std::vector<float> b(a.rows(), 1);
    const Attempt first = solve(a, b, options).attempts.at(0);
    EXPECT_EQ(choice.precond, first.precond) << choice.reason;
    // The direct solver's report names the factors that served in the end.
    EXPECT_EQ(choice.method, first.method) << choice.reason;
    if (choice.method < Method::lu || choice.method > Method::qr) {
      EXPECT_EQ(choice.reason, first.reason);
    }
    return choice;
  }
};

TEST_F(Foresight, NamesTheFirstAttemptForASparseMatrix) {
  EXPECT_EQ(checked_choice(laplacian<float>(50).on(queue)).method, Method::cg);
  EXPECT_EQ(checked_choice(dense_system<float>({{1, 2}, {2, -1}}).on(queue)).method, Method::minres);
  EXPECT_EQ(checked_choice(dense_system<float>({{3, 1}, {2, 3}}).on(queue)).method, Method::bicgstab);
  const auto hollow = dense_system<float>({{0, 1}, {2, 0}}).on(queue);
  EXPECT_EQ(checked_choice(hollow).method, Method::gmres);
  EXPECT_EQ(checked_choice(hollow, {.method = Method::lu}).method, Method::lu);
  EXPECT_EQ(checked_choice(laplacian<float>(50).on(queue), {.precond = Precond::ilu0}).method, Method::gmres);
  EXPECT_NE(choose_solver(laplacian<float>(50'000).on(queue)).precond, Precond::jacobi);
  EXPECT_THROW((void)choose_solver(hollow, {.restart = -1}), Error);
}

TEST_F(Foresight, NamesTheFirstAttemptForADenseMatrix) {
  const Scratch scratch;
  const auto dense = [&](const char* rows) { return read_matrix<float>(queue, scratch.file(rows, "a.txt")); };
  EXPECT_EQ(checked_choice(dense("4 1\n1 3\n")).method, Method::cholesky);
  EXPECT_EQ(checked_choice(dense("4 1\n2 3\n")).method, Method::lu);
  EXPECT_EQ(checked_choice(dense("4 1\n1 -3\n")).method, Method::lu);
  EXPECT_EQ(checked_choice(dense("4 1\n2 3\n5 7\n")).method, Method::qr);
  EXPECT_EQ(checked_choice(dense("4 1\n1 3\n"), {.forbid_direct = true}).method, Method::cg);
}

TEST(Inspect, DoesNotDependOnTheThreads) {
  const Inspection one = inspect(Input("convection7:20", {.threads = 1}));
  const Inspection three = inspect(Input("convection7:20", {.threads = 3}));
  EXPECT_EQ(one.frobenius_norm, three.frobenius_norm);
  EXPECT_EQ(one.asymmetry, three.asymmetry);
  EXPECT_TRUE(three.symmetric_pattern && !three.symmetric && three.asymmetry > 0);
  EXPECT_EQ(three.lower_bandwidth, 400);
}

TEST(Inspect, CountsBlocksOfWhichTheLastAreSmaller) {
  const Scratch scratch;
  const Input input(scratch.file("1 0 2 3 4\n5 6 0 0 0\n0 0 0 7 8\n", "a.txt"));
  const BlockCounts grid = count_blocks(input, 2, 2);
  EXPECT_EQ(grid.counts, (std::vector<Index>{3, 2, 1, 0, 1, 1}));
  EXPECT_EQ(grid(1, 2), 1);
  EXPECT_EQ(count_blocks(input, INT64_MAX, INT64_MAX).counts, std::vector<Index>{8});
  EXPECT_THROW((void)count_blocks(input, 0, 1), Error);
  Index count = 0;
  EXPECT_EQ(gabbro_input_count_blocks(input.handle(), 2, 2, &count, 1), GABBRO_INVALID_ARGUMENT);
}

TEST(Inspect, AnInputIsWrittenAsItWasDeclared) {
  const Scratch scratch;
  const std::string text = "%%MatrixMarket matrix coordinate integer skew-symmetric\n3 3 1\n3 1 -100000\n";
  write(scratch.path("b.mtx"), Input(scratch.file(text)));
  EXPECT_EQ(contents(scratch.path("b.mtx")), text);
  EXPECT_THROW(write(scratch.path("b.xlsx"), Input(scratch.path("b.mtx"))), Error);
  EXPECT_EQ(scratch.file_count(), 2);
}

}  // namespace
}  // namespace gabbro::test
