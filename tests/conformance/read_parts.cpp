// The parts of an input, laid below each other, are the whole of it, bit for bit.
#include <gtest/gtest.h>

#include <cstdlib>
#include <gabbro/near_null_space.hpp>
#include <gabbro/read_distributed.hpp>
#include <numeric>

#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

using Value = std::complex<double>;

void expect_rows_of(const Input& whole, const std::vector<Input>& parts) {
  const Queue cpu("cpu");
  HostCsr<Value> joined{0, whole.cols(), {0}, {}, {}};
  for (const Input& part : parts) {
    EXPECT_EQ(part.first_row(), joined.rows);
    EXPECT_EQ(part.whole_rows(), whole.rows());
    EXPECT_EQ(part.symmetry(), Symmetry::general);
    const HostCsr<Value> own = part.to_sparse<Value>(cpu).to_host();
    EXPECT_EQ(own.cols, whole.cols());
    EXPECT_EQ(part.nnz(), std::ssize(own.values));
    for (Index i = 1; i <= own.rows; ++i) joined.row_offsets.push_back(std::ssize(joined.values) + own.row_offsets[i]);
    joined.col_indices.insert(joined.col_indices.end(), own.col_indices.begin(), own.col_indices.end());
    joined.values.insert(joined.values.end(), own.values.begin(), own.values.end());
    joined.rows += own.rows;
  }
  EXPECT_TRUE(same(joined, whole.to_sparse<Value>(cpu).to_host()));
}

void expect_parts_make_whole(const std::string& name, std::initializer_list<int> counts = {2, 7}) {
  const Input whole(name);
  for (const int count : counts) {
    SCOPED_TRACE(name + " in " + std::to_string(count));
    std::vector<Input> parts;
    std::vector<Input> sides;
    for (int k = 0; k < count; ++k) {
      parts.emplace_back(name, ReadOptions{.part = k, .parts = count});
      if (const auto own = parts.back().right_hand_sides()) sides.push_back(*own);
      EXPECT_LE(parts.back().rows(), whole.rows() / count + 3);
    }
    expect_rows_of(whole, parts);
    if (const auto all = whole.right_hand_sides()) expect_rows_of(*all, sides);
  }
}

template <class Call>
std::string refusal(Call call) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Parts, OfMatrixMarketFiles) {
  const Scratch scratch;
  for (const char* rest :
       {"coordinate real general\n3 4 5\n3 1 1e20\n1 4 2\n3 1 1\n3 1 -1e20\n2 2 0\n",
        "coordinate real symmetric\n3 3 4\n3 1 1\n1 2 2\n3 1 4\n2 2 8\n",
        "coordinate real skew-symmetric\n3 3 2\n3 1 1\n2 1 2\n",
        "coordinate complex hermitian\n3 3 2\n3 1 1 2\n2 2 3 0\n", "coordinate real general\n0 0 0\n",
        "array real general\n3 2\n1\n0\n3\n4\n5\n6\n", "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n",
        "array real skew-symmetric\n4 4\n1\n2\n3\n4\n5\n6\n", "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"}) {
    expect_parts_make_whole(scratch.file(std::string("%%MatrixMarket matrix ") + rest));
  }
}

TEST(Parts, OfEveryFormatThatIsWritten) {
  const Scratch scratch;
  const Queue cpu("cpu");
  // Its columns are longer than the pieces in which files are read.
  constexpr Index rows = 25'000;
  std::vector<double> numbers(2 * rows);
  std::iota(numbers.begin(), numbers.end(), 0.5);
  for (const char* name : {"a.mtx", "a.npy", "a.npz", "a.csv"}) {
    write(cpu, scratch.path(name), MatrixView(Pointer(numbers.data()), rows, 2));
    expect_parts_make_whole(scratch.path(name), {5});
  }
  for (const char* name : {"s.mtx.gz", "s.npz"}) {
    write(scratch.path(name), read_sparse<double>(cpu, "convection7:5"));
    expect_parts_make_whole(scratch.path(name));
  }
  std::string array = contents(scratch.path("a.npy"));
  array.replace(array.find("True, "), 6, "False,");
  expect_parts_make_whole(scratch.file(array, "by-rows.npy"), {5});
}

TEST(Parts, OfHarwellBoeingFiles) {
  const char* const data = std::getenv("GABBRO_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  for (const char* name : {"bcsstk02.rsa", "can_24.psa", "cg20.cua", "illc1033.rra", "utm300.rua"})
    expect_parts_make_whole(std::string(data) + "/formats/harwell-boeing/" + name, {3});
}

TEST(Parts, OfGeneratedProblems) {
  for (const char* name : {"poisson7:1", "poisson27:4", "diffusion7:5", "anisotropic7:3", "jumps7:9", "neumann7:3",
                           "convection7:4", "elasticity:2", "powerlaw:100"}) {
    expect_parts_make_whole(name);
  }
  expect_parts_make_whole("mesh27:26", {9});
}

TEST(Parts, KeepNodesWholeAndHaveTheirRigidMotions) {
  const Queue cpu("cpu");
  const auto motions = [&](const Input& input) {
    return near_null_space<double>(cpu, input).basis.to_host(Layout::row_major);
  };
  std::vector<double> joined;
  for (int k = 0; k < 4; ++k) {
    const Input part("elasticity:3", {.part = k, .parts = 4, .part_block = 2});
    EXPECT_EQ(part.first_row() % 6, 0);
    for (const double element : motions(part)) joined.push_back(element);
  }
  EXPECT_EQ(joined, motions(Input("elasticity:3")));
}

TEST(Parts, AllGetAVectorThatIsOneRow) {
  const Scratch scratch;
  const std::string row = scratch.file("%%MatrixMarket matrix array real general\n1 3\n1\n2\n3\n");
  EXPECT_EQ(elements_of(Input(row, {.expect_vector = true, .part = 1, .parts = 2})), (Elements{1, 2, 3}));
  EXPECT_EQ(Input(row, {.part = 1, .parts = 2}).rows(), 0);
}

TEST(Parts, NameRowsAsInTheWhole) {
  const Scratch scratch;
  const auto fault = [&](const std::string& rest, const char* words) {
    const std::string path = scratch.file("%%MatrixMarket matrix " + rest);
    const std::string message = refusal(
        [&] { return read_sparse<float>(Queue("cpu"), path, {}, {.finite_only = true, .part = 1, .parts = 2}); });
    EXPECT_NE(message.find(words), std::string::npos) << message;
  };
  fault("coordinate real general\n4 4 2\n4 2 1e308\n4 2 1e308\n", "row 4, column 2");
  fault("coordinate real general\n4 4 1\n4 2 1e300\n", "row 4, column 2");
  fault("coordinate real general\n4 4 1\n1 2 nan\n", "row 1, column 2");
  fault("coordinate real symmetric\n4 4 2\n4 1 1\n1 4 1\n", "(4, 1)");
  fault("array real general\n2 2\n1\n1\n1\n1e300\n", "row 2, column 2");
}

TEST(Parts, MustExist) {
  for (const ReadOptions& options : {ReadOptions{.part = 2, .parts = 2}, ReadOptions{.part = -1, .parts = 2},
                                     ReadOptions{.part = 1}, ReadOptions{.parts = -1}, ReadOptions{.part_block = -1}}) {
    EXPECT_NE(refusal([&] { return Input("poisson7:2", options); }).find("part"), std::string::npos);
  }
}

Ranks lone_rank() {
  const auto done = [](auto... /*ignored*/) -> gabbro_delivery { return GABBRO_DELIVERY_DONE; };
  auto transport = detail::sized<gabbro_transport>();
  transport.join = [](void* /*user*/, gabbro_ranks_info* info) -> gabbro_delivery {
    info->count = info->node_count = 1;
    return GABBRO_DELIVERY_DONE;
  };
  transport.reduce = done;
  transport.all_to_all = done;
  transport.start_exchange = done;
  transport.finish_exchange = done;
  transport.interrupt = done;
  transport.explain = [](void* /*user*/) { return ""; };
  transport.destroy = [](void* /*user*/) {};
  Ranks::Handle handle;
  detail::check(gabbro_ranks_create(&transport, handle.out()));
  return Ranks(std::move(handle));
}

// The tests of gabbro-mpi have several ranks.
TEST(Parts, MustMakeUpASquareDistributedMatrix) {
  const Ranks ranks = lone_rank();
  const Queue cpu("cpu");
  const auto a = read_distributed<float>(ranks, cpu, "poisson7:2", {.index_base = 1});
  DistributedVector<float> sums(a);
  multiply(a, DistributedVector<float>(a, 1).local(), sums.local());
  EXPECT_EQ(sums.local().to_host(), std::vector<float>(8, 3));

  const Input half("poisson7:2", {.parts = 2});
  EXPECT_NE(refusal([&] { return to_distributed<float>(ranks, cpu, half); }).find("make up"), std::string::npos);
  const Scratch scratch;
  const std::string wide = scratch.file("%%MatrixMarket matrix array real general\n1 2\n1\n2\n");
  EXPECT_NE(refusal([&] { return read_distributed<float>(ranks, cpu, wide); }).find("1 x 2"), std::string::npos);
}

}  // namespace
}  // namespace gabbro::test
