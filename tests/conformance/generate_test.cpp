// The generated problems have the properties that define them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <gabbro/near_null_space.hpp>
#include <map>
#include <numeric>
#include <set>

#include "support/fixture.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

using Row = std::map<Index, double>;

std::vector<Row> rows_of(const std::string& name) {
  const auto a = csr_of(Input(name));
  std::vector<Row> rows(a.rows);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) rows[i][a.col_indices[k]] = a.values[k];
  }
  return rows;
}

// From the distance between each pair of points.
std::vector<Row> laplacian(Index side, int points) {
  std::vector<Row> rows(side * side * side);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    for (Index j = 0; j < std::ssize(rows); ++j) {
      const auto apart = [&](Index step) { return std::abs(i / step % side - j / step % side); };
      const Index distance = points == 7 ? apart(1) + apart(side) + apart(side * side)
                                         : std::max({apart(1), apart(side), apart(side * side)});
      if (distance <= 1) rows[i][j] = i == j ? points - 1 : -1;
    }
  }
  return rows;
}

std::string named(const std::string& family, int points, Index side) {
  return family + std::to_string(points) + ":" + std::to_string(side);
}

TEST(Generate, PoissonIsTheLaplacian) {
  for (const int points : {7, 27}) {
    for (const Index side : {1, 2, 5}) EXPECT_EQ(rows_of(named("poisson", points, side)), laplacian(side, points));
  }
}

TEST(Generate, DiffusionGivesEachEdgeItsOwnWeight) {
  for (const int points : {7, 27}) {
    const auto rows = rows_of(named("diffusion", points, 8));
    const auto pattern = laplacian(8, points);
    std::vector<double> weights;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      ASSERT_EQ(rows[i].size(), pattern[i].size());
      double outside = 0;  // The weight of the edges that leave the grid.
      for (const auto& [j, value] : rows[i]) {
        ASSERT_TRUE(pattern[i].contains(j));
        ASSERT_EQ(value, rows[j].at(i));
        outside += value;
        if (j < i) weights.push_back(-value);
      }
      const auto leaving = static_cast<double>(points - std::ssize(rows[i]));
      ASSERT_NEAR(outside, leaving, leaving / 2 + 1e-13);
    }
    std::sort(weights.begin(), weights.end());
    EXPECT_EQ(std::adjacent_find(weights.begin(), weights.end()), weights.end());
    EXPECT_TRUE(weights.front() >= 0.5 && weights.back() <= 1.5);
    for (const double share : {0.01, 0.25, 0.5, 0.75, 0.99}) {
      EXPECT_NEAR(weights[static_cast<std::size_t>(share * static_cast<double>(weights.size()))], 0.5 + share, 0.05);
    }
  }
}

TEST(Generate, MeshIsDiffusionRenumberedInsideWindows) {
  const auto mesh = rows_of("mesh27:17");
  const auto grid = rows_of("diffusion27:17");
  std::map<double, Index> by_diagonal;  // Random diagonal entries tell the unknowns apart.
  for (Index i = 0; i < std::ssize(mesh); ++i) by_diagonal[mesh[i].at(i)] = i;
  ASSERT_EQ(by_diagonal.size(), grid.size());
  const auto renumbered = [&](Index i) { return by_diagonal.at(grid[i].at(i)); };
  double moved = 0;
  for (Index i = 0; i < std::ssize(grid); ++i) {
    ASSERT_EQ(renumbered(i) / 4096, i / 4096);
    Row expected;
    for (const auto& [j, value] : grid[i]) expected[renumbered(j)] = value;
    ASSERT_EQ(mesh[renumbered(i)], expected);
    if (i < 4096) moved += static_cast<double>(std::abs(renumbered(i) - i)) / 4096;
  }
  EXPECT_NEAR(moved, 4096.0 / 3, 60);  // The mean distance between two random places.
}

TEST(Generate, PowerLawHasItsDistributions) {
  constexpr Index order = 40000;
  const Input input("powerlaw:40000");
  const auto a = input.to_sparse<double>(Queue("cpu")).to_host();
  ASSERT_EQ(std::ssize(a.values), input.nnz());  // Assembly would have merged repeated columns.
  std::vector<Index> lengths(order + 1);
  std::adjacent_difference(a.row_offsets.begin(), a.row_offsets.end(), lengths.begin());
  for (const Index least : {4, 5, 10, 100}) {
    const double expected = order * std::pow(4 / static_cast<double>(least), 4.0 / 3);
    const auto count = std::count_if(lengths.begin(), lengths.end(), [&](Index length) { return length >= least; });
    EXPECT_NEAR(static_cast<double>(count), expected, 4 * std::sqrt(expected * (1 - expected / order))) << least;
  }
  // Half of the draws lie in the first eighth. In short rows few of them repeat.
  double low = 0;
  double all = 0;
  for (Index i = 0; i < order; ++i) {
    for (Index k = a.row_offsets[i]; lengths[i + 1] < 8 && k < a.row_offsets[i + 1]; ++k, ++all) {
      low += a.col_indices[k] < order / 8 ? 1 : 0;
    }
  }
  EXPECT_NEAR(low / all, 0.5, 0.01);
  EXPECT_EQ(Input("powerlaw:3").nnz(), 9);
}

double sum_of(const Row& row) {
  return std::accumulate(row.begin(), row.end(), 0.0, [](double sum, const auto& entry) { return sum + entry.second; });
}

TEST(Generate, AnisotropyAndNeumannVaryTheLaplacian) {
  auto strong = laplacian(4, 7);
  auto closed = strong;
  for (Index i = 0; i < std::ssize(strong); ++i) {
    for (auto& [j, value] : strong[i]) value *= std::abs(i - j) == 1 ? 1000 : 1;
    strong[i][i] = 2004;
    closed[i][i] -= sum_of(closed[i]);
  }
  EXPECT_EQ(rows_of("anisotropic7:4"), strong);
  EXPECT_EQ(rows_of("anisotropic7:4:0.25")[0].at(1), -0.25);
  EXPECT_EQ(rows_of("neumann7:4"), closed);
}

TEST(Generate, JumpsHaveHarmonicMeansAndIslands) {
  const auto rows = rows_of("jumps7:8:3");  // A cell for each block.
  std::set<double> links;
  int islands = 0;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    for (const auto& [j, value] : rows[i]) {
      ASSERT_EQ(value, rows[j].at(i));
      if (i != j) links.insert(-value);
    }
    const auto walls = static_cast<double>(7 - rows[i].size());
    ASSERT_TRUE(sum_of(rows[i]) == 2 * walls || sum_of(rows[i]) == 6 * walls);
    const auto mixed = std::ranges::count_if(rows[i], [](const auto& entry) { return entry.second == -1.5; });
    islands += mixed == 6 ? 1 : 0;
  }
  EXPECT_EQ(links, (std::set<double>{1, 1.5, 3}));
  EXPECT_GE(islands, 3);
  EXPECT_EQ(rows_of("jumps7:9"), rows_of("jumps7:9:1e6"));
}

TEST(Generate, ConvectionIsUpwindAndConserves) {
  EXPECT_EQ(rows_of("convection7:4:0"), laplacian(4, 7));
  for (const Index side : {2, 5, 6}) {
    const auto rows = rows_of(named("convection", 7, side) + ":50");
    double peclet = 0;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      double column = 0;
      for (const auto& [j, value] : rows[i]) {
        column += rows[j].at(i);
        if (i == j) continue;
        ASSERT_EQ(std::max(value, rows[j].at(i)), -1);  // Downwind there is only diffusion.
        peclet = std::max(peclet, -1 - value);
      }
      const auto walls = static_cast<double>(7 - rows[i].size());
      ASSERT_NEAR(sum_of(rows[i]), walls, 1e-12);
      ASSERT_NEAR(column, walls, 1e-12);
    }
    EXPECT_EQ(peclet, 50);
  }
}

TEST(Generate, ElasticityHasTheEnergyOfEachUniformStrain) {
  constexpr Index side = 4;
  const auto rows = rows_of("elasticity:4");
  ASSERT_EQ(std::ssize(rows), 3 * side * side * side);
  constexpr double lambda = 0.3 / (1.3 * 0.4);
  constexpr double mu = 1 / 2.6;
  for (Index component = 0; component < 3; ++component) {
    // It grows with the height above the clamped layer.
    const auto moved = [&](Index i) { return static_cast<double>(i % 3 == component ? i / 3 / side / side + 1 : 0); };
    double energy = 0;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      for (const auto& [j, value] : rows[i]) {
        ASSERT_EQ(value, rows[j].at(i));
        energy += moved(i) * value * moved(j);
      }
    }
    EXPECT_NEAR(energy / (side * (side - 1) * (side - 1)), component == 2 ? lambda + 2 * mu : mu, 1e-12);
  }
}

TEST(Generate, OnlyWhatHoldsAProblemResistsItsNearNullSpace) {
  struct Case {
    const char* name;
    Index cols, block_size, first_free_row;
    bool exact;
  };
  for (const auto& [name, cols, block_size, first_free_row, exact] :
       {Case{"elasticity:3", 6, 3, 27, false}, Case{"neumann7:3", 1, 1, 0, true},
        Case{"poisson7:3", 1, 1, 27, false}}) {
    const auto rows = rows_of(name);
    const auto space = near_null_space<float>(shared_queue(), Input(name));
    ASSERT_EQ(space.basis.cols(), cols);
    EXPECT_EQ(space.block_size, block_size);
    EXPECT_EQ(space.exact, exact);
    const std::vector<float> basis = space.basis.to_host();
    for (Index k = 0; k < cols; ++k) {
      double held = 0;
      for (Index i = 0; i < std::ssize(rows); ++i) {
        double force = 0;
        for (const auto& [j, value] : rows[i]) force += value * basis[j + k * std::ssize(rows)];
        if (i >= first_free_row) {
          ASSERT_NEAR(force, 0, 1e-13) << name;
        }
        held += std::abs(force);
      }
      EXPECT_EQ(held > 0.1, !exact) << name;
    }
  }
  const Scratch scratch;
  const Input file(scratch.file("%%MatrixMarket matrix array real general\n1 1\n5\n"));
  EXPECT_EQ(near_null_space<float>(shared_queue(), file).basis.cols(), 0);
}

TEST(Generate, RigidBodyModesTurnAboutTheFirstNode) {
  const Queue& queue = shared_queue();
  const std::vector<float> places{10, 20, 30, 11, 22, 33};
  const auto nodes = [&](Index rows, Index cols) {
    return MatrixView<const float>(Pointer<const float>(places.data()), rows, cols, 3, 1);
  };
  EXPECT_EQ(rigid_body_modes(queue, nodes(2, 2)).to_host(Layout::row_major),
            (std::vector<float>{1, 0, 0, 0, 1, 0, 1, 0, -2, 0, 1, 1}));
  const auto modes = rigid_body_modes<std::complex<float>>(queue, Matrix<float>(queue, nodes(2, 3)));
  const auto all = modes.to_host(Layout::row_major);
  EXPECT_EQ(std::vector(all.begin() + 18, all.end()),
            (std::vector<std::complex<float>>{1, 0, 0, 0, 3, -2, 0, 1, 0, -3, 0, 1, 0, 0, 1, 2, -1, 0}));
  EXPECT_EQ(rigid_body_modes(queue, nodes(0, 3)).rows(), 0);
  EXPECT_TRUE(refused(Status::invalid_argument, {"coordinates", "2 or 3"},
                      [&] { return rigid_body_modes(queue, nodes(2, 1)); }));
  Matrix<float> small(queue, 5, 6);
  EXPECT_EQ(gabbro_rigid_body_modes(queue.handle(), nodes(2, 3).c_view(), small.view().c_view()),
            GABBRO_INVALID_ARGUMENT);
}

std::uint64_t fingerprint(const HostCsr<double>& a) {
  std::uint64_t hash = 0;
  const auto take = [&](auto word) { hash = std::rotl(hash, 7) * 1099511628211U + std::bit_cast<std::uint64_t>(word); };
  std::for_each(a.row_offsets.begin(), a.row_offsets.end(), take);
  std::for_each(a.col_indices.begin(), a.col_indices.end(), take);
  std::for_each(a.values.begin(), a.values.end(), take);
  return hash;
}

// The fingerprints were recorded on x86-64. Published timings and iteration counts rest on these very matrices.
TEST(Generate, TheBitsDependOnNeitherThreadsNorPlatform) {
  const std::map<std::string, std::uint64_t> recorded{
      {"diffusion7:21", 14532404987143061382U}, {"mesh27:21", 15011247187227146531U},
      {"jumps7:21", 8020585309016381551U},      {"convection7:21:0.1", 16749874258953266594U},
      {"elasticity:12", 5019954382824991471U},  {"powerlaw:9000", 6894737548869305149U}};
  for (const auto& [name, bits] : recorded) {
    for (const int threads : {1, 3}) EXPECT_EQ(fingerprint(csr_of(Input(name, {.threads = threads}))), bits) << name;
  }
}

TEST(Generate, BadNamesAndSizesAreRefused) {
  for (const std::string name :
       {"poisson7", "poisson7:", "poisson7:0", "mesh27:-3", "diffusion7:2.5", "powerlaw:1e6", "poisson7:4x",
        "elasticity:1", "jumps7::3", "poisson27:3000000", "powerlaw:99999999999999999999"}) {
    EXPECT_TRUE(refused(Status::bad_input, {name, "whole number"}, [&] { return Input(name); }));
  }
  for (const std::string name : {"jumps7:4:", "jumps7:4:0", "jumps7:4:nan", "anisotropic7:4:1e99", "jumps7:4:2:3"}) {
    EXPECT_TRUE(refused(Status::bad_input, {name, "ratio must be"}, [&] { return Input(name); }));
  }
  EXPECT_TRUE(refused(Status::bad_input, {"nothing after"}, [] { return Input("poisson7:4:2"); }));
  EXPECT_TRUE(refused(Status::bad_input, {"convection7:G[:peclet]"}, [] { return Input("convect7:8:0.1"); }));
  EXPECT_TRUE(refused(Status::out_of_memory, {"poisson7:100000", "GB"}, [] { return Input("poisson7:100000"); }));
  EXPECT_TRUE(refused(Status::bad_input, {"poisson5:8", "poisson27:G"}, [] { return Input("poisson5:8"); }));
}

TEST(Generate, AFileOfThatNameComesFirst) {
#ifdef _WIN32
  GTEST_SKIP() << "a file's name cannot hold a colon";
#endif
  const Scratch scratch;
  const auto file = utf8_path(scratch.file("%%MatrixMarket vector array real general\n1\n5\n", "poisson7:2"));
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(file.parent_path());
  EXPECT_NO_THROW(EXPECT_EQ(elements_of(Input("poisson7:2")), Elements{5}));
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace gabbro::test
