// Devices with little memory, and the driver's error codes.
#include <algorithm>
#include <cmath>
#include <gabbro/blas3.hpp>
#include <gabbro/expression.hpp>
#include <set>

#include "user_context.hpp"

namespace gabbro::test {
namespace {

// An adopted context is described anew, and so shows the mock's present limits.
class Limits : public Mocked {
 protected:
  Limits() {
    mock() = {};
    static_cast<void>(devices());
  }

  // Not symmetric, and given from the last row up. Each row sums to 1.
  static SparseMatrix<float> bidiagonal(const Queue& queue, int n) {
    std::vector<int> rows;
    std::vector<int> columns;
    Floats values;
    for (int i = n - 1; i >= 0; --i) {
      rows.insert(rows.end(), {i, i});
      columns.insert(columns.end(), {(i + 1) % n, i});
      values.insert(values.end(), {-1 - static_cast<float>(i % 3), 2 + static_cast<float>(i % 3)});
    }
    return SparseMatrix<float>::from_triplets(queue, n, n, rows, columns, values, {.storage = Storage::csr});
  }

  static bool finds_ones(const SparseMatrix<float>& a, const SolverOptions& options = {}) {
    const Floats x = solve(a, Vector<float>(a.queue(), a.rows(), 1), options).x().to_host();
    return std::ranges::all_of(x, [](float value) { return std::abs(value - 1) < 1e-3F; });
  }
};

TEST_F(Limits, TheLeastLocalMemoryThatOpenCLAllowsIsEnoughForFloat) {
  mock().local_bytes = 1024;
  const Queue queue = UserContext().adopted();
  EXPECT_TRUE(finds_ones(bidiagonal(queue, 3000)));
  const Vector<std::complex<double>> z(queue, 100, 1);
  EXPECT_TRUE(refused(Status::unsupported, {"local memory", "opencl:0", "single precision"}, [&] { return norm2(z); }));
}

TEST_F(Limits, MatrixProductsAndSolvesFitTheLeastLocalMemory) {
  mock().local_bytes = 1024;
  const Queue queue = UserContext().adopted();
  constexpr Index n = 45;
  using Number = std::complex<float>;  // No tile of these fits.
  const Matrix<Number> ones(queue, n, n, 1);
  Matrix<Number> c(queue, n, n);
  blas::gemm(queue, Op::none, Op::none, 1, ones, ones, 0, c);
  blas::trsm(queue, Side::left, Triangle::lower, Op::none, Diagonal::stored, 1, ones, c);
  std::vector<Number> expected(n * n);
  for (Index j = 0; j < n; ++j) expected[j * n] = static_cast<float>(n);
  EXPECT_EQ(c.to_host(), expected);
}

TEST_F(Limits, ExpressionsFitTheLeastLocalMemory) {
  mock().local_bytes = 1024;
  const Queue queue = UserContext().adopted();
  Floats values(100);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
  const Vector<float> x(queue, values);
  Expression<float> sum(x);
  for (int k = 1; k <= 12; ++k) sum = sum + floor(Vector<float>(k * x));
  for (float& value : values) value *= 79;
  EXPECT_EQ(sum.to_host(), values);
}

TEST_F(Limits, GmresShortensItsUsualCycleToFitTheLargestBufferButNotOneThatWasAskedFor) {
  mock().max_alloc_bytes = 1 << 20;
  const auto a = bidiagonal(UserContext().adopted(), 20'000);
  EXPECT_TRUE(finds_ones(a, {.method = Method::gmres}));
  EXPECT_TRUE(finds_ones(a, {.method = Method::gmres, .restart = 12}));
  EXPECT_TRUE(refused(Status::out_of_memory, {"restart 13", "1048576", "opencl:0", "at most 12"},
                      [&] { return finds_ones(a, {.method = Method::gmres, .restart = 13}); }));
}

TEST_F(Limits, ADenseMatrixAboveTheLargestBufferIsSolvedOutOfCore) {
  mock().max_alloc_bytes = 1 << 16;
  constexpr Index n = 150;
  Floats a(n * n, 1);
  for (Index j = 0; j < n; ++j) a[(j + 70) % n + j * n] += n;
  const auto solution =
      solve(UserContext().adopted(), MatrixView(Pointer<const float>(a.data()), n, n), Floats(n, 2 * n));
  EXPECT_NE(solution.message.find("out of core"), std::string::npos) << solution.message;
  for (const float x : solution.x().to_host()) EXPECT_NEAR(x, 1, 1e-4);
}

TEST_F(Limits, EveryErrorCodeHasANameOfItsOwnWithTheOperationAndTheDevice) {
  const Queue queue("opencl:0");
  std::set<std::string> names;
  for (cl_int code = -1; code >= -72; code = code == -19 ? -30 : code - 1) {
    mock().launch_result = code;
    try {
      fills(queue);
      ADD_FAILURE() << code << " was ignored";
    } catch (const Error& error) {
      const std::string message = error.what();
      const std::size_t name = message.find("failed with CL_");
      ASSERT_NE(name, std::string::npos) << message;
      EXPECT_LT(message.find("opencl:0"), message.find("clEnqueueNDRangeKernel of copy::")) << message;
      EXPECT_TRUE(names.insert(message.substr(name, message.find('(', name) - name)).second) << message;
    }
  }
}

}  // namespace
}  // namespace gabbro::test
