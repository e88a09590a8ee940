// How the sparse eigenvalue and singular value routines are steered, and how they fail.
#include <limits>
#include <stdexcept>

#include "support/sparse_spectra.hpp"
#include "support/systems.hpp"

namespace gabbro::test {
namespace {

using SparseEigenEnds = OnSparseSpectra;
GABBRO_FOR_EACH_KIND(SparseEigenEnds);

TEST_P(SparseEigenEnds, NamesBadMatrices) {
  const auto leaves_nothing = [](const Found& found, Outcome outcome) {
    EXPECT_EQ(found.outcome, outcome) << found.message;
    EXPECT_TRUE(std::isnan(found.values(0, 0).real()) && std::isnan(found.residual));
    EXPECT_EQ(found.converged_count, 0);
  };
  for (const Index order : {3, 30}) {
    Known a = grid({order});
    a.at(1, 0) *= 1.01;
    leaves_nothing(eigenpairs(a, 2), Outcome::not_symmetric);
    for (const double bad : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
      a.at(1, 0) = bad;
      leaves_nothing(eigenpairs(a, 2), Outcome::not_finite);
      leaves_nothing(triplets(a, 2), Outcome::not_finite);
    }
  }
  const Found hollow = eigenpairs(grid({30}, -2), 2, {.precond = Precond::jacobi});
  leaves_nothing(hollow, Outcome::zero_diagonal);
  EXPECT_NE(hollow.message.find("row 0"), std::string::npos) << hollow.message;
}

TEST_P(SparseEigenEnds, ACapLeavesApproximationsWithTheirResidual) {
  const Known a = grid({150});
  for (const EigenMethod method : {EigenMethod::lobpcg, EigenMethod::lanczos}) {
    const Found found = eigenpairs(a, 2, {.method = method, .max_iterations = 2, .extra_vectors = 3});
    EXPECT_EQ(found.outcome, Outcome::not_converged);
    EXPECT_EQ(found.iterations, 2);
    EXPECT_EQ(found.converged_count, 0);
    EXPECT_NEAR(found.residual, std::ranges::max(residuals(a, found)), 10 * kind.eps);
  }
}

class SparseEigenCalls : public OnDevice<float> {
 protected:
  const SparseMatrix<float> a = laplacian<float>(emulated() ? 16 : 60).on(queue);

  // A as a function that counts its calls, and does the damage from one of them on.
  Operator<float> function(const std::function<void(VectorView<float>)>& damage = {}, Index from = 0) {
    const auto multiply = [=, this](const Queue& on, VectorView<const float> x, VectorView<float> y) {
      gabbro::multiply(on, Op::none, 1, a, x, 0, y);
      if (++calls > from && damage) damage(y);
    };
    return {queue, a.rows(), a.cols(), multiply, {.adjoint = multiply}};
  }

  Index calls = 0;
};

TEST_F(SparseEigenCalls, TakeAFunctionAndResultsOnTheHost) {
  const std::vector<double> expected = grid_spectrum({a.rows()});
  std::vector<float> values(2);
  const auto pairs = sparse_eigh(queue, function(), values, std::nullopt, {.which = Which::largest});
  ASSERT_TRUE(pairs.converged()) << pairs.message;
  EXPECT_EQ(pairs.products, calls);
  EXPECT_NEAR(values[0], expected[expected.size() - 2], 1e-5);
  const auto triplets = sparse_svd(function(), 1);
  EXPECT_NEAR(triplets.values().to_host()[0], expected.back(), 1e-5);
  EXPECT_EQ(pairs.products + triplets.products, calls);
}

TEST_F(SparseEigenCalls, NameAFunctionThatMisbehaves) {
  const auto spoil = [&](VectorView<float> y) { blas::scal(queue, std::numeric_limits<float>::quiet_NaN(), y); };
  const auto skew = [&](VectorView<float> y) { blas::scal(queue, 3, y.slice(0, 4)); };
  for (const EigenMethod method : {EigenMethod::lobpcg, EigenMethod::lanczos}) {
    calls = 0;
    const auto found = sparse_eigh(function(spoil, 14), 2, {.method = method});
    EXPECT_EQ(found.outcome, Outcome::not_finite);
    EXPECT_THROW(static_cast<void>(found.values()), SolveFailed);
  }
  EXPECT_EQ(sparse_eigh(function(skew), 2).outcome, Outcome::not_symmetric);
  EXPECT_THROW(static_cast<void>(sparse_eigh(function([](auto) { throw std::range_error("own"); }), 2)),
               std::range_error);
}

// Lanczos's own estimates fall all the same.
TEST_F(SparseEigenCalls, NoticeProductsThatAreTooRough) {
  if (queue.device().backend != Backend::cpu || emulated()) GTEST_SKIP() << "it takes too long here";
  const auto roughen = [&](VectorView<float> y) { blas::scal(queue, 1.01F, y.slice(calls * 7 % 50, 10)); };
  const auto pairs = sparse_eigh(function(roughen, 8), 2, {.which = Which::largest});
  EXPECT_EQ(pairs.outcome, Outcome::stagnated) << pairs.message;
  const auto triplets = sparse_svd(function(roughen), 2);
  EXPECT_EQ(triplets.outcome, Outcome::stagnated) << triplets.message;
}

// Errors that the recurrence took in early are mended from fresh products.
TEST_F(SparseEigenCalls, RecoverFromDrift) {
  if (emulated()) GTEST_SKIP() << "it takes too long here";
  const auto slip = [&](VectorView<float> y) { blas::scal(queue, calls == 12 ? 1.01F : 1, y.slice(20, 10)); };
  const double second = grid_spectrum({a.rows()})[a.rows() - 2];
  EXPECT_NEAR(sparse_eigh(function(slip), 2, {.which = Which::largest}).values().to_host()[0], second, 1e-5);
  calls = 0;
  EXPECT_NEAR(sparse_svd(function(slip), 2).values().to_host()[1], second, 1e-5);
}

TEST_F(SparseEigenCalls, AMonitorCancels) {
  const auto monitor = [&](const Progress& progress) {
    EXPECT_EQ(progress.iteration, ++calls);
    EXPECT_GT(progress.residual, 0);
    return calls == 2 ? Verdict::cancel : Verdict::proceed;
  };
  const auto found = sparse_eigh(a, 2, {.monitor = monitor});
  EXPECT_EQ(found.outcome, Outcome::cancelled);
  EXPECT_EQ(found.iterations, 2);
  EXPECT_TRUE(all_finite(found.best_vectors().to_host()));
  calls = 0;
  EXPECT_EQ(sparse_svd(a, 2, {.extra_vectors = 3, .monitor = monitor}).outcome, Outcome::cancelled);
}

TEST_F(SparseEigenCalls, RepeatTheirBitsAndFollowTheirOptions) {
  if (emulated()) GTEST_SKIP() << "it takes too long here";
  const auto first = sparse_eigh(a, 2);
  EXPECT_EQ(sparse_eigh(a, 2).vectors().to_host(), first.vectors().to_host());
  EXPECT_NE(sparse_eigh(a, 2, {.seed = 1}).vectors().to_host(), first.vectors().to_host());
  EXPECT_LT(sparse_eigh(a, 2, {.tolerance = 0.1}).iterations, first.iterations);
  EXPECT_LT(sparse_eigh(a, 2, {.absolute_tolerance = 1e-3}).iterations, first.iterations);

  const auto ready = sparse_eigh(function(), 2, {.preconditioner = Preconditioner<float>(a, Precond::chebyshev)});
  EXPECT_TRUE(ready.converged() && ready.precond == Precond::chebyshev) << ready.message;
  EXPECT_LT(ready.iterations, first.iterations);

  Matrix<float> vectors = first.vectors();
  std::vector<float> values(2);
  EXPECT_TRUE(sparse_eigh(queue, a, values, vectors.view(), {.start = vectors}).converged());
  EXPECT_NEAR(values[1], first.values().to_host()[1], 1e-6);
}

TEST_F(SparseEigenCalls, KeepTheirVectorsOnTheDevice) {
  const Queue own = fresh_queue();
  const auto long_one = laplacian<float>(emulated() ? 6000 : 50'000).on(own);
  for (const EigenMethod method : {EigenMethod::lobpcg, EigenMethod::lanczos}) {
    const auto before = own.counters();
    const SparseEighOptions options{.which = Which::largest, .method = method, .max_iterations = 1, .extra_vectors = 2};
    EXPECT_EQ(sparse_eigh(long_one, 1, options).outcome, Outcome::not_converged);
    const auto after = own.counters();
    EXPECT_LT(after.downloaded_bytes - before.downloaded_bytes + after.uploaded_bytes - before.uploaded_bytes,
              4 * long_one.rows());
  }
}

TEST_F(SparseEigenCalls, RefuseMisuse) {
  const auto refuses = [&](const char* words, Index count, const SparseEighOptions& options) {
    EXPECT_TRUE(refused(Status::invalid_argument, {"sparse_eigh", words},
                        [&] { static_cast<void>(sparse_eigh(a, count, options)); }));
  };
  Matrix<float> three(queue, a.rows(), 3);
  refuses("values were asked", a.rows() + 1, {});
  refuses("which", 2, {.which = static_cast<Which>(2)});
  refuses("only for reports", 2, {.method = EigenMethod::dense});
  refuses("takes no preconditioner", 2, {.method = EigenMethod::lanczos, .precond = Precond::amg});
  refuses("tolerance", 2, {.tolerance = -1});
  refuses("extra_vectors", 2, {.extra_vectors = -1});
  refuses("start", 2, {.start = three});

  std::vector<float> values(2);
  const auto call = [&](const char* words, const std::function<SparseEigenReport()>& body) {
    EXPECT_TRUE(refused(Status::invalid_argument, {words}, [&] { static_cast<void>(body()); }));
  };
  const Operator<float> tall(queue, 5, 4, [](const Queue&, VectorView<const float>, VectorView<float>) {});
  const MatrixView<float> two = three.view().block(0, 0, a.rows(), 2);
  call("vectors is", [&] { return sparse_eigh(queue, a, values, three.view()); });
  call("overlap", [&] { return sparse_svd(queue, a, values, two, two); });
  call("square", [&] { return sparse_eigh(queue, tall, values, std::nullopt); });
  call("adjoint", [&] { return sparse_svd(queue, tall, values, std::nullopt, std::nullopt); });
  EXPECT_TRUE(sparse_eigh(a, 0).converged());
  EXPECT_TRUE(sparse_svd(a, 0).converged());
}

}  // namespace
}  // namespace gabbro::test
