// Bad arrays are refused with the first fault's place and value, and what would be valid.

#include "support/triplets.hpp"

namespace gabbro::test {
namespace {

using Indices = std::vector<Index>;
using Matrix = SparseMatrix<float>;

class AssemblyRefusals : public OnDevice<float> {
 protected:
  // The message, which must be the same wherever the arrays lie and however they would be stored.
  std::string refusal(bool as_csr, Index rows, Index cols, const Indices& first, const Indices& columns, int base) {
    const std::vector<float> values(columns.size(), 1);
    const auto attempt = [&](VectorView<const Index> a, VectorView<const Index> b, bool wide) -> std::string {
      try {
        static_cast<void>(as_csr ? Matrix::from_csr(queue, rows, cols, a, b, values, {base, wide})
                                 : Matrix::from_triplets(queue, rows, cols, a, b, values, {base, wide}));
      } catch (const Error& error) {
        EXPECT_EQ(error.status(), Status::invalid_argument);
        const std::string message = error.what();
        return message.substr(message.find(": ") + 2);
      }
      return "accepted";
    };
    std::string message = attempt(first, columns, false);
    EXPECT_EQ(attempt(first, columns, true), message);
    EXPECT_EQ(attempt(Vector<Index>(queue, first), Vector<Index>(queue, columns), false), message);
    return message;
  }

  std::string of_triplets(const Indices& rows, const Indices& columns, int base = 0) {
    return refusal(false, 3, 4, rows, columns, base);
  }
  std::string of_csr(const Indices& offsets, const Indices& columns, int base = 0) {
    return refusal(true, 3, 4, offsets, columns, base);
  }
};

TEST_F(AssemblyRefusals, NameTheFirstIndexOutOfRange) {
  EXPECT_EQ(of_triplets({0, 3, -1}, {0, 0, 0}), "row_indices[1] is 3, but a row index must be from 0 to 2");
  EXPECT_EQ(of_triplets({0, 1, 2}, {0, 3, -1}), "col_indices[2] is -1, but a column index must be from 0 to 3");
  EXPECT_EQ(of_csr({1, 2, 3, 3}, {4, 5}, 1), "col_indices[1] is 5, but a column index must be from 1 to 4");
  EXPECT_EQ(refusal(false, 0, 4, {0}, {0}, 0), "row_indices[0] is 0, but the matrix has no rows");
  EXPECT_EQ(refusal(true, 1, 0, {0, 1}, {0}, 0), "col_indices[0] is 0, but the matrix has no columns");
}

TEST_F(AssemblyRefusals, ComeBeforeNarrowing) {
  using Limits = std::numeric_limits<Index>;
  for (const Index bad : {(Index{1} << 32) + 1, 1 - (Index{1} << 32), Limits::min(), Limits::max()}) {
    const std::string is = " is " + std::to_string(bad) + ",";
    EXPECT_TRUE(of_triplets({1, 1}, {1, bad}, 1).starts_with("col_indices[1]" + is));
    EXPECT_TRUE(of_csr({0, 1, bad, 2}, {0, 1}).starts_with("row_offsets[2]" + is));
  }
}

TEST_F(AssemblyRefusals, FindAFaultFarIntoTheArray) {
  const Index count = emulated() ? 70'000 : 1'100'000;
  Indices columns(count);
  columns[count - 2] = 9;
  columns[count - 1] = 8;
  EXPECT_EQ(of_triplets(Indices(count), columns),
            "col_indices[" + std::to_string(count - 2) + "] is 9, but a column index must be from 0 to 3");
}

TEST_F(AssemblyRefusals, NameTheFirstBadOffset) {
  EXPECT_EQ(of_csr({2, 2, 2, 2}, {0, 1}), "row_offsets[0] is 2, but the offsets must start at 0");
  EXPECT_EQ(of_csr({0, 2, 1, 2}, {0, 1}),
            "row_offsets[2] is 1, but the offsets must not decrease, and the one before it is 2");
  EXPECT_EQ(of_csr({0, 1, 1, 1}, {0, 1}), "row_offsets[3] is 1, but the offsets must end at 2, as there are 2 entries");
  EXPECT_EQ(of_csr({1, 2, 3, 4}, {1, 2}, 1),
            "row_offsets[3] is 4, but the offsets must end at 3, as there are 2 entries");
  EXPECT_EQ(of_csr({0, 7, 1, 2}, {0, 1}),
            "row_offsets[1] is 7, but an offset must be from 0 to 2, as there are 2 entries");
  EXPECT_EQ(refusal(true, 0, 4, {0}, {1, 2}, 0),
            "row_offsets[0] is 0, but the offsets must end at 2, as there are 2 entries");
}

TEST_F(AssemblyRefusals, SuggestTheOtherBaseWhereItWouldFit) {
  const std::string from_one = ". If the arrays count from 1, set index_base to 1";
  const std::string from_zero = ". If the arrays count from 0, set index_base to 0";
  EXPECT_TRUE(of_triplets({1, 2, 3}, {1, 1, 4}).ends_with(from_one));
  EXPECT_TRUE(of_triplets({0, 1, 2}, {0, 0, 3}, 1).ends_with(from_zero));
  EXPECT_TRUE(of_csr({1, 2, 3, 3}, {1, 4}).ends_with(from_one));
  EXPECT_TRUE(of_csr({0, 1, 2, 2}, {0, 3}, 1).ends_with(from_zero));
  EXPECT_EQ(of_triplets({0, 1, 3}, {1, 1, 1}), "row_indices[2] is 3, but a row index must be from 0 to 2");
}

TEST_F(AssemblyRefusals, CoverShapesLengthsAndOptions) {
  const Indices two{0, 1};
  const Indices three{0, 1, 2};
  const std::vector<float> values{1, 2};
  constexpr Status invalid = Status::invalid_argument;
  EXPECT_TRUE(refused(invalid, {"from_triplets", "row_indices", "3", "2"},
                      [&] { Matrix::from_triplets(queue, 3, 3, three, two, values); }));
  EXPECT_TRUE(
      refused(invalid, {"col_indices", "3", "2"}, [&] { Matrix::from_csr(queue, 2, 3, three, three, values); }));
  EXPECT_TRUE(refused(invalid, {"from_csr", "row_offsets", "3", "4"},
                      [&] { Matrix::from_csr(queue, 3, 3, three, two, values); }));
  EXPECT_TRUE(refused(invalid, {"-1 x 3"}, [&] { Matrix::from_triplets(queue, -1, 3, two, two, values); }));
  EXPECT_TRUE(
      refused(invalid, {"row_indices", "float"}, [&] { Matrix::from_triplets(queue, 3, 3, values, two, values); }));
  EXPECT_TRUE(
      refused(invalid, {"index_base is 2"}, [&] { Matrix::from_triplets(queue, 3, 3, two, two, values, {2}); }));
}

TEST_F(AssemblyRefusals, LeaveTheMatrixAsItWas) {
  const std::vector<float> values{1, 2, 3};
  auto repeating = Triplets{"repeating", 2, 2, {1, 0, 1}, {1, 0, 1}}.assemble(queue, values);
  EXPECT_TRUE(refused(Status::invalid_argument, {"update", "has 2", "must have 3"},
                      [&] { repeating.update(std::vector<float>{5, 6}); }));
  EXPECT_EQ(repeating.to_host().values, (std::vector<float>{2, 4}));

  auto permuted = Triplets{"permuted", 2, 2, {1, 0, 1}, {1, 0, 0}}.assemble(queue, values);
  EXPECT_TRUE(refused(Status::invalid_argument, {"overlaps"}, [&] { permuted.update(permuted.values()); }));
  EXPECT_EQ(permuted.to_host().values, (std::vector<float>{2, 3, 1}));
}

TEST_F(AssemblyRefusals, ForLackOfMemoryLeakNothing) {
  const Triplets given = scattered(rng, 50, 50, 10'000);
  const auto values = random_vector<float>(rng, given.size());
  const Queue own = fresh_queue();
  for (const Index limit : {20'000, 100'000, 200'000}) {
    own.limit_pool(limit);
    EXPECT_TRUE(refused(Status::out_of_memory, {}, [&] { static_cast<void>(given.assemble(own, values)); }));
    EXPECT_EQ(own.pool_usage().used_bytes, 0);
  }
  own.limit_pool(0);
  EXPECT_TRUE(identical(given.assemble(own, values).to_host().values, canonical(given, values).second));
}

}  // namespace
}  // namespace gabbro::test
