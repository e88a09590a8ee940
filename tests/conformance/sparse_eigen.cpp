// What the sparse eigenvalue and singular value routines find.
#include "support/environment.hpp"
#include "support/sparse_spectra.hpp"

namespace gabbro::test {
namespace {

constexpr std::array methods{EigenMethod::automatic, EigenMethod::lobpcg, EigenMethod::lanczos};

struct Ready : AnyPreconditioner {
  gabbro_preconditioner** out() { return handle_.out(); }
};

class SparseSpectrum : public OnSparseSpectra {
 protected:
  // The differences along a square grid's edges, whose Gram matrix is the Laplacian with a free boundary.
  [[nodiscard]] Known differences(Index side, bool wide) const {
    Known a;
    a.width = side * side;
    for (Index j = 0; j < a.width; ++j) {
      for (const Index stride : {Index{1}, side}) {
        if (j / stride % side == side - 1) continue;
        a.add(a.n, j, phase(a.n));
        a.add(a.n, j + stride, -phase(a.n));
        ++a.n;
      }
    }
    for (const double value : grid_spectrum({side, side}, true)) a.spectrum.push_back(std::sqrt(value));
    std::ranges::reverse(a.spectrum);
    if (wide) {
      std::swap(a.rows, a.cols);
      std::swap(a.n, a.width);
    }
    return a;
  }
};
GABBRO_FOR_EACH_KIND(SparseSpectrum);

TEST_P(SparseSpectrum, FindsEveryCopyAtBothEnds) {
  const Known a = emulated() ? grid({3, 3, 3}) : grid({7, 7, 7});
  const Index count = emulated() ? 4 : 9;  // The second cuts through a triple.
  for (const EigenMethod method : {EigenMethod::lobpcg, EigenMethod::lanczos}) {
    const Found smallest = eigenpairs(a, count, {.method = method});
    EXPECT_TRUE(is_right(a, smallest)) << name(method);
    EXPECT_EQ(smallest.method, method);
    if (emulated()) continue;
    EXPECT_TRUE(is_right(a, eigenpairs(a, count, {.which = Which::largest, .method = method}), a.n - count));
  }
}

TEST_P(SparseSpectrum, FindsSingularTripletsOfAnyShape) {
  for (const bool wide : {false, true}) {
    if (emulated() && wide != kind.complex) continue;
    const Known a = differences(emulated() ? 5 : 12, wide);
    const Found found = triplets(a, emulated() ? 3 : 8);
    EXPECT_TRUE(is_right(a, found)) << wide;
    EXPECT_EQ(found.method, EigenMethod::lanczos);
    const Known small = differences(3, wide);
    EXPECT_TRUE(is_right(small, triplets(small, 9))) << wide;
  }
}

TEST_P(SparseSpectrum, IsDenseOnlyWhereNoBlockFits) {
  for (const Index order : {1, 2, 14}) {
    const Known a = grid({order}, -1);
    const Found found = eigenpairs(a, std::min<Index>(order, 2), {.method = EigenMethod::lanczos});
    EXPECT_TRUE(is_right(a, found));
    EXPECT_EQ(found.method, EigenMethod::dense);
  }
  if (emulated()) return;
  const Known a = grid({15}, -1);
  for (const EigenMethod method : methods) {
    for (const Index extra : {0, 1, 1000}) {
      const Found found = eigenpairs(a, 2, {.method = method, .extra_vectors = extra});
      EXPECT_TRUE(is_right(a, found)) << name(method) << " " << extra;
      EXPECT_NE(found.method, EigenMethod::dense);
    }
  }
}

// These try the host's logic, on many products.
class SparseSpectrumAtLength : public SparseSpectrum {
 protected:
  void SetUp() override {
    SparseSpectrum::SetUp();
    if (emulated()) GTEST_SKIP() << "it takes too long here";
  }
};
GABBRO_FOR_EACH_KIND(SparseSpectrumAtLength);

TEST_P(SparseSpectrumAtLength, ChoosesByWhatTheMatrixLooksLike) {
  const auto chosen = [&](const Known& a, Which which) {
    const Found found = eigenpairs(a, 4, {.which = which});
    EXPECT_TRUE(is_right(a, found, which == Which::smallest ? 0 : a.n - 4));
    return std::string(name(found.method)) + " " + name(found.precond);
  };
  turned = false;  // Multigrid builds on the constant vector.
  const Known a = grid({10, 10, 10});
  EXPECT_EQ(chosen(a, Which::smallest), "lobpcg amg");
  EXPECT_EQ(chosen(a, Which::largest), "lanczos none");
  EXPECT_EQ(chosen(a.scaled(-1), Which::largest), "lobpcg amg");
  EXPECT_EQ(chosen(grid({10, 10, 10}, 0, true), Which::smallest), "lobpcg amg");
  EXPECT_EQ(chosen(grid({6, 6}, 3), Which::smallest), "lobpcg jacobi");
  EXPECT_EQ(chosen(grid({10, 10, 10}, -0.3125), Which::smallest), "lanczos none");
  EXPECT_EQ(chosen(grid({6, 6}, -4), Which::smallest), "lanczos none");
}

TEST_P(SparseSpectrumAtLength, TakesEachPreconditioner) {
  const Known a = grid({14, 14});
  const Found plain = eigenpairs(a, 3, {.method = EigenMethod::lobpcg, .precond = Precond::none});
  EXPECT_TRUE(is_right(a, plain));
  for (const Precond precond : {Precond::ic0, Precond::ilut, Precond::chebyshev, Precond::gauss_seidel}) {
    if (queue.device().backend == Backend::opencl && precond != Precond::chebyshev) continue;
    const Found found = eigenpairs(a, 3, {.precond = precond});
    EXPECT_TRUE(is_right(a, found));
    EXPECT_EQ(found.precond, precond);
    EXPECT_LT(found.iterations, plain.iterations) << name(precond);
  }
}

TEST_P(SparseSpectrumAtLength, SurvivesFewDistinctValues) {
  std::vector<double> entries(60, 2);
  for (int variant = 0; variant < 4; ++variant) {
    if (variant == 1) entries[7] = 1;
    if (variant == 2) std::fill_n(entries.begin(), 56, 0);
    if (variant == 3) std::ranges::fill(entries, 0);
    Known a = diagonal(entries);
    for (const EigenMethod method : methods) {
      EXPECT_TRUE(is_right(a, eigenpairs(a, 6, {.method = method}))) << variant << " " << name(method);
      EXPECT_TRUE(is_right(a, eigenpairs(a, 6, {.which = Which::largest, .method = method}), 54)) << variant;
    }
    std::ranges::reverse(a.spectrum);
    EXPECT_TRUE(is_right(a, triplets(a, 6))) << variant;
    EXPECT_TRUE(is_right(a, triplets(a, 20))) << variant;
  }
}

TEST_P(SparseSpectrumAtLength, ResolvesClustersAndGradedValues) {
  std::vector<double> clustered;
  std::vector<double> graded;
  for (int i = 0; i < 80; ++i) {
    clustered.push_back(kind.round(i < 8 ? 1 + 4 * i * std::sqrt(kind.eps) : i).real());
    graded.push_back(std::ldexp(1, -4 * (i % 20)));
  }
  Known steep = diagonal(graded);
  for (const EigenMethod method : methods) {
    EXPECT_TRUE(is_right(diagonal(clustered), eigenpairs(diagonal(clustered), 5, {.method = method}))) << name(method);
    std::vector<double> with_zero = graded;
    with_zero.push_back(0);
    const Known a = diagonal(with_zero);
    EXPECT_TRUE(is_right(a, eigenpairs(a, 14, {.which = Which::largest, .method = method}), a.n - 14)) << name(method);
  }
  std::ranges::reverse(steep.spectrum);
  EXPECT_TRUE(is_right(steep, triplets(steep, 18)));
}

TEST_P(SparseSpectrumAtLength, WorksAtExtremeScales) {
  for (const double scale : {std::ldexp(kind.eps, std::ilogb(kind.largest) - 5), 4 * kind.least_normal / kind.eps}) {
    const Known a = grid({6, 6}).scaled(scale);
    for (const EigenMethod method : methods) EXPECT_TRUE(is_right(a, eigenpairs(a, 3, {.method = method}))) << scale;
    const Known tall = differences(6, false).scaled(scale);
    EXPECT_TRUE(is_right(tall, triplets(tall, 3))) << scale;
  }
}

TEST_P(SparseSpectrumAtLength, IsNotMisledByExactButWrongGuesses) {
  std::vector<double> entries(70);
  for (int i = 0; i < 70; ++i) entries[i] = 8 + i * i / 8.0;
  Known a = diagonal(entries);
  Dense guesses(70, 6);
  for (Index j = 0; j < 6; ++j) guesses(kind.complex ? 30 + j % 5 : 1 + j, j) = 1;  // Dependent, or one place too far.
  const StoredMatrix stored = place(guesses, MatrixStorage::by_rows);
  Columns start;
  with_type(kind, [&]<class T>(T) { start = stored.view<T>(); });
  for (const EigenMethod method : {EigenMethod::lobpcg, EigenMethod::lanczos})
    EXPECT_TRUE(is_right(a, eigenpairs(a, 6, {.method = method, .start = start, .precond = Precond::none})))
        << name(method);
  std::ranges::reverse(a.spectrum);
  EXPECT_TRUE(is_right(a, triplets(a, 6, {.start = start})));
}

// Its diagonal is positive, and multigrid on so small a matrix is the inverse, which damps the one negative value.
TEST_P(SparseSpectrumAtLength, IsNotMisledByTheInverseOfAnIndefiniteMatrix) {
  std::vector<double> entries(60, 1);
  for (int i = 2; i < 60; ++i) entries[i] = i < 8 ? i / 64.0 : i;
  Known a = diagonal(entries);
  a.add(0, 1, 9);
  a.add(1, 0, 9);
  entries[0] = -8;
  entries[1] = 10;
  a.spectrum = diagonal(entries).spectrum;
  const Found found = eigenpairs(a, 3, {.precond = Precond::amg});
  EXPECT_TRUE(is_right(a, found));
  EXPECT_EQ(found.precond, Precond::none);
}

// From most starts LOBPCG converges to the least positive value here, and no Ritz value is ever negative.
TEST_P(SparseSpectrumAtLength, FindsAValueThatThePreconditionerHides) {
  std::vector<double> entries{-30};
  for (int i = 1; i < 2000; ++i) entries.push_back(i < 20 ? i / 64.0 : 16 + i / 32.0);
  const Known a = diagonal(entries);
  Known inverse = a;
  for (Wide& value : inverse.values) value = 1.0 / value;
  Ready ready;
  detail::check(gabbro_preconditioner_from_operator(operator_of(inverse).get(), ready.out()));
  int rescues = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Found found =
        eigenpairs(a, 1, {.method = EigenMethod::lobpcg, .extra_vectors = 2, .seed = seed, .preconditioner = ready});
    EXPECT_TRUE(is_right(a, found)) << seed;
    rescues += found.precond == Precond::none ? 1 : 0;
  }
  EXPECT_GT(rescues, 0);
}

// Jacobi magnifies the loose rows so much that LOBPCG is done with them before it has seen the zero.
TEST_P(SparseSpectrumAtLength, FindsTheZeroBelowTinyLooseRows) {
  if (kind.type != GABBRO_DOUBLE) GTEST_SKIP() << "it tries the host's logic, and needs double precision";
  Known a = grid({100}, 0, true);
  for (int k = 1; k <= 8; ++k) {
    a.spectrum.push_back(k * 1e-11);
    a.add(a.n, a.n, a.spectrum.back());
    a.width = ++a.n;
  }
  std::ranges::sort(a.spectrum);
  const Found found = eigenpairs(a, 3);
  EXPECT_TRUE(is_right(a, found));
  EXPECT_EQ(found.precond, Precond::none);
}

TEST_P(SparseSpectrumAtLength, FindsThePositiveValueBelowAnInteriorShift) {
  std::vector<double> entries{1};
  for (int i = 1; i < 400; ++i) entries.push_back(i < 9 ? 128 + 256 * i * kind.eps : 128 + i);
  const Known a = diagonal(entries);
  Known inverse = a;
  for (Wide& value : inverse.values) value = 1.0 / (value - 128.0);
  Ready ready;
  detail::check(gabbro_preconditioner_from_operator(operator_of(inverse).get(), ready.out()));
  const Found found = eigenpairs(a, 2, {.preconditioner = ready});
  EXPECT_TRUE(is_right(a, found));
  EXPECT_EQ(found.precond, Precond::none);
}

TEST_P(SparseSpectrumAtLength, APenaltyOnTheBoundaryIsResolvedOrNamed) {
  Known a = grid({42});
  for (const Index row : {0, 41}) a.at(row, row) = 1e20;
  const std::vector<double> expected = grid_spectrum({40});
  for (const EigenMethod method : methods) {
    const Found found = eigenpairs(a, 2, {.method = method, .max_iterations = 300});
    EXPECT_TRUE(found.converged() || found.outcome == Outcome::precision_limit) << found.message;
    for (Index j = 0; j < 2 && found.converged(); ++j) EXPECT_NEAR(found.values(j, 0).real(), expected[j], 1e-5);
  }
}

TEST_P(SparseSpectrumAtLength, APenaltyIsNamedBesideAnUnusedNodeAndAmongSingularValues) {
  Known a = grid({100});
  a.at(0, 0) = 1e20;
  const Found largest = triplets(a, 3, {.max_iterations = 300});
  EXPECT_TRUE(!largest.converged() || std::abs(largest.values(1, 0).real() - 3.999) < 1e-3) << largest.message;
  a.at(99, 99) = a.at(98, 99) = a.at(99, 98) = 0;
  const Found least = eigenpairs(a, 2, {.max_iterations = 300});
  EXPECT_TRUE(!least.converged() || std::abs(least.values(1, 0).real() - 0.001007) < 1e-5) << least.message;
}

using SparsePoisson = OnDevice<double>;

TEST_F(SparsePoisson, TheTenSmallestMatchTheirClosedForm) {
  if (emulated()) GTEST_SKIP() << "it takes too long here";
  const Index side = on_real_gpu() || variable("GABBRO_TEST_SLOW") == "1" ? 64 : 12;
  const auto found = sparse_eigh(read_sparse<double>(queue, "poisson7:" + std::to_string(side)), 10);
  ASSERT_TRUE(found.converged()) << found.message;
  EXPECT_EQ(found.precond, Precond::amg);
  EXPECT_LT(found.iterations, 100);
  const std::vector<double> values = found.values().to_host();
  const std::vector<double> expected = grid_spectrum({side, side, side});
  for (std::size_t j = 0; j < values.size(); ++j) EXPECT_NEAR(values[j], expected[j], 1e-8 * expected[j]) << j;
}

}  // namespace
}  // namespace gabbro::test
