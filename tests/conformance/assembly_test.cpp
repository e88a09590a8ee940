// Assembly gives, bit for bit, the matrix that a std::map of the same entries holds.
#include <cstdint>
#include <optional>

#include "support/triplets.hpp"

namespace gabbro::test {
namespace {

template <class T>
using Assembly = OnDevice<T>;
TYPED_TEST_SUITE(Assembly, Scalars, ScalarNames);

// For what does not depend on the scalar type.
using AssemblyOfIndices = OnDevice<float>;

template <class T>
void expect_holds(const SparseMatrix<T>& a, const Triplets& given, const std::vector<T>& values) {
  const auto [pattern, sums] = canonical(given, values);
  const HostCsr<T> stored = a.to_host();
  EXPECT_EQ(stored.rows, given.rows);
  EXPECT_EQ(stored.cols, given.cols);
  EXPECT_EQ(stored.row_offsets, pattern.row_offsets());
  EXPECT_EQ(stored.col_indices, pattern.col_indices);
  EXPECT_TRUE(identical(stored.values, sums));
}

// As CSR arrays must be. Each row keeps its order and its duplicates.
Triplets in_order_of_rows(const Triplets& given) {
  std::multimap<Index, Index> entries;
  for (Index k = 0; k < given.size(); ++k) entries.emplace(given.row_indices[k], given.col_indices[k]);
  Triplets sorted{given.name, given.rows, given.cols};
  for (const auto& [row, col] : entries) sorted.add(row, col);
  return sorted;
}

struct Placement {
  bool on_device;
  Index stride;
};

// An array of the caller's. Its gaps hold what would be a bad index.
template <class T>
class Placed {
 public:
  template <class From>
  Placed(const Queue& queue, const std::vector<From>& elements, Placement placement)
      : host_(elements.size() * std::abs(placement.stride) + 1, T(-7)) {
    const Index first = placement.stride < 0 ? std::ssize(host_) - 1 : 0;
    for (Index k = 0; k < std::ssize(elements); ++k) host_[first + k * placement.stride] = static_cast<T>(elements[k]);
    const VectorView<const T> all = placement.on_device ? device_.emplace(queue, host_).view() : VectorView<T>(host_);
    view_ = all.slice(first, std::ssize(elements), placement.stride);
  }

  [[nodiscard]] VectorView<const T> view() const { return view_; }

 private:
  std::vector<T> host_;
  std::optional<Vector<T>> device_;
  VectorView<const T> view_;
};

std::vector<Index> shifted(std::vector<Index> indices, int base) {
  for (Index& index : indices) index += base;
  return indices;
}

template <class RowIndex, class ColIndex>
void check_form(const Queue& queue, const Triplets& given, const std::vector<float>& values, bool as_csr,
                Placement placement, const SparseOptions& options) {
  SCOPED_TRACE(testing::Message() << (as_csr ? "CSR" : "triplets") << ", on device " << placement.on_device
                                  << ", stride " << placement.stride << ", base " << options.index_base << ", wide "
                                  << options.wide_indices << ", bytes " << sizeof(RowIndex) << sizeof(ColIndex));
  const Placed<RowIndex> rows(queue, shifted(as_csr ? given.row_offsets() : given.row_indices, options.index_base),
                              placement);
  const Placed<ColIndex> cols(queue, shifted(given.col_indices, options.index_base), placement);
  const Placed<float> placed(queue, values, placement);
  using Matrix = SparseMatrix<float>;
  const Matrix a =
      as_csr ? Matrix::from_csr(queue, given.rows, given.cols, rows.view(), cols.view(), placed.view(), options)
             : Matrix::from_triplets(queue, given.rows, given.cols, rows.view(), cols.view(), placed.view(), options);
  EXPECT_EQ(a.wide_indices(), options.wide_indices);
  expect_holds(a, given, values);
}

// Both as triplets and as CSR, in both widths.
void check_pattern(const Queue& queue, std::mt19937_64& rng, const Triplets& given) {
  SCOPED_TRACE(given.name);
  const auto values = random_vector<float>(rng, given.size());
  const Triplets by_rows = in_order_of_rows(given);
  for (const bool wide : {false, true}) {
    check_form<Index, std::int32_t>(queue, given, values, false, {false, 1}, {.wide_indices = wide});
    check_form<std::int32_t, Index>(queue, by_rows, values, true, {false, 1}, {.wide_indices = wide});
  }
}

TEST_F(AssemblyOfIndices, TakesEveryFormOfInput) {
  const Triplets unsorted = in_order_of_rows(scattered(rng, 13, 7, 60));
  for (const Triplets& given : {unsorted, canonical(unsorted)}) {
    const auto values = random_vector<float>(rng, given.size());
    for (const Placement placement : {Placement{false, 1}, {false, -2}, {true, 1}, {true, 3}, {true, -1}}) {
      for (const bool as_csr : {false, true}) {
        for (const bool wide : {false, true}) {
          check_form<Index, std::int32_t>(queue, given, values, as_csr, placement, {wide ? 0 : 1, wide});
          check_form<std::int32_t, Index>(queue, given, values, as_csr, placement, {wide ? 1 : 0, wide});
        }
      }
    }
  }
}

TEST_F(AssemblyOfIndices, TakesAStrideOfZero) {
  const Triplets given{"one row", 3, 4, {2, 2, 2}, {3, 0, 3}};
  const Vector<Index> row(queue, 1, 2);
  const float value = 1.5F;
  const auto a = SparseMatrix<float>::from_triplets(queue, 3, 4, VectorView<const Index>(row.data(), 3, 0),
                                                    given.col_indices, {Pointer(&value), 3, 0});
  expect_holds(a, given, {value, value, value});
}

TEST_F(AssemblyOfIndices, MatchesTheReferenceOnRandomShapes) {
  for (int round = 0; round < (emulated() ? 4 : 20); ++round) {
    const Index rows = 1 + random_below(rng, Index{1} << random_below(rng, 12));
    const Index cols = 1 + random_below(rng, Index{1} << random_below(rng, 30));
    check_pattern(queue, rng, scattered(rng, rows, cols, random_below(rng, 1000)));
  }
}

TEST_F(AssemblyOfIndices, SortsAcrossSeveralGroupsAndPasses) {
  // A tile of the sort has 5120 keys on a GPU, and 8192 on the CPU.
  for (const Index count : {5120, 8193, emulated() ? 10'241 : 70'001}) {
    check_pattern(queue, rng, scattered(rng, 300, 70'000, count));
  }
  check_pattern(queue, rng, scattered(rng, 2, 3, 17'000));

  Triplets backwards = one_heavy_row(6000);
  std::ranges::reverse(backwards.row_indices);
  std::ranges::reverse(backwards.col_indices);
  check_pattern(queue, rng, backwards);
}

TEST_F(AssemblyOfIndices, NoticesOneEntryOutOfPlace) {
  const Triplets sorted = diagonals("band", 700, 700, {-1, 0, 1});
  for (const Index k : {0, 255, 256, 257, 2096}) {
    Triplets swapped = sorted;
    std::swap(swapped.row_indices[k], swapped.row_indices[k + 1]);
    std::swap(swapped.col_indices[k], swapped.col_indices[k + 1]);
    Triplets repeated = sorted;
    repeated.row_indices[k + 1] = repeated.row_indices[k];
    repeated.col_indices[k + 1] = repeated.col_indices[k];
    for (const Triplets& given : {swapped, repeated}) check_pattern(queue, rng, given);
  }
  // The descent between the rows counts once, however many empty rows start there too.
  check_pattern(queue, rng, {"disorder after an empty row", 4, 9, {0, 2, 2}, {8, 3, 1}});
}

TEST_F(AssemblyOfIndices, TakesEmptyMatricesAndRows) {
  for (const Triplets& given : {Triplets{"0 x 0", 0, 0},
                                {"0 x 5", 0, 5},
                                {"5 x 0", 5, 0},
                                {"no entries", 4, 6},
                                {"one entry", 1, 1, {0}, {0}},
                                {"sorted", 9000, 3, {3, 3, 8000}, {0, 2, 1}},
                                {"unsorted", 9000, 3, {8000, 3, 3, 4}, {1, 2, 0, 0}}}) {
    check_pattern(queue, rng, given);
  }
}

TEST_F(AssemblyOfIndices, WidensWhenADimensionNeedsIt) {
  constexpr Index limit = std::numeric_limits<std::int32_t>::max();
  for (const Index cols : {limit - 1, limit, Index{1} << 45}) {
    const Triplets given{"long", 2, cols, {1, 0, 1, 1, 1}, {cols - 1, 5, cols / 2, 0, cols - 1}};
    const auto values = random_vector<float>(rng, given.size());
    const auto a = given.assemble(queue, values);
    EXPECT_EQ(a.wide_indices(), cols >= limit);
    expect_holds(a, given, values);
  }
}

TEST_F(AssemblyOfIndices, NeedsOnlyItsOwnMemoryForCanonicalInput) {
  // Enough entries for indices of the other width to come in several pieces, and for the pool to round little.
  const Triplets given = stencil(44);
  const auto values = random_vector<float>(rng, given.size());
  const std::vector<Index> offsets = given.row_offsets();
  const std::vector<std::int32_t> narrow(given.col_indices.begin(), given.col_indices.end());
  for (const bool wide : {false, true}) {
    for (const bool given_wide : {false, true}) {
      const Queue own = fresh_queue();
      const auto assemble = [&](const auto& columns) {
        return SparseMatrix<float>::from_csr(own, given.rows, given.cols, offsets, columns, values, {0, wide});
      };
      const auto a = given_wide ? assemble(given.col_indices) : assemble(narrow);
      const Index csr_bytes = (given.size() + given.rows + 1) * (wide ? 8 : 4) + given.size() * 4;
      EXPECT_LE(own.pool_usage().peak_bytes, csr_bytes + csr_bytes / 20);
      EXPECT_LE(own.counters().waits, 2);
      EXPECT_LE(own.counters().launches, 16);
      EXPECT_TRUE(a.to_host().col_indices == given.col_indices);
    }
  }
  const Queue own = fresh_queue();
  const auto a = given.assemble(own, values, {.wide_indices = true});
  const Index csr_bytes = (given.size() + given.rows + 1) * 8 + given.size() * 4;
  EXPECT_LE(own.pool_usage().used_bytes, csr_bytes + csr_bytes / 20) << "sorted triplets left a map behind";
  EXPECT_LE(own.counters().waits, 2);
}

TYPED_TEST(Assembly, SumsDuplicatesInTheOrderGiven) {
  using T = TypeParam;
  // Summed in any other order, but for the first two, these give something else than 1.
  const Triplets cancelling{"cancelling", 2, 2, {1, 1, 0, 1, 1}, {0, 0, 1, 0, 0}};
  const std::vector<T> terms{T(3), T(1e30F), T(5), T(-1e30F), T(1)};
  EXPECT_EQ(cancelling.assemble(this->queue, terms).to_host().values, (std::vector<T>{T(5), T(1)}));

  const Triplets given = scattered(this->rng, 40, 30, 6000);
  const auto values = random_vector<T>(this->rng, given.size());
  for (const bool wide : {false, true, false}) {
    expect_holds(given.assemble(this->queue, values, {.wide_indices = wide}), given, values);
  }
}

TYPED_TEST(Assembly, KeepsZerosAndNonFiniteValues) {
  using T = TypeParam;
  using Limits = std::numeric_limits<double>;
  const std::vector<T> values{
      T(0), number<T>(-0.0, -0.0), number<T>(Limits::quiet_NaN()), number<T>(Limits::infinity()), T(2), T(-2)};
  for (const Triplets& given : {Triplets{"sorted", 2, 3, {0, 0, 0, 1, 1, 1}, {0, 1, 2, 0, 1, 2}},
                                {"unsorted", 2, 3, {1, 0, 0, 1, 0, 1}, {2, 1, 0, 0, 2, 1}},
                                {"cancelling", 2, 3, {1, 0, 0, 1, 1, 1}, {2, 1, 0, 0, 1, 1}}}) {
    expect_holds(given.assemble(this->queue, values), given, values);
  }
}

TYPED_TEST(Assembly, UpdatesInTheOrderOfAssembly) {
  using T = TypeParam;
  const Triplets repeating = scattered(this->rng, 30, 20, 900);
  const Triplets sorted = canonical(repeating);
  const Triplets permuted{"permuted", sorted.cols, sorted.rows, sorted.col_indices, sorted.row_indices};
  for (const Triplets& given : {repeating, sorted, permuted, Triplets{"empty", 3, 3}}) {
    for (const bool wide : {false, true}) {
      const Queue own = caching_queue();
      auto a = given.assemble(own, random_vector<T>(this->rng, given.size()), {.wide_indices = wide});
      for (const Placement placement : {Placement{true, 1}, {true, -2}, {false, 1}, {false, 3}}) {
        const auto values = random_vector<T>(this->rng, given.size());
        const Placed<T> placed(own, values, placement);
        own.trim_pool();
        const Index allocations = own.pool_usage().driver_allocations;
        const Index waits = own.counters().waits;
        a.update(placed.view());
        if (placement.on_device) {
          EXPECT_EQ(own.pool_usage().driver_allocations, allocations);
          EXPECT_EQ(own.counters().waits, waits);
        }
        expect_holds(a, given, values);
      }
    }
  }
}

}  // namespace
}  // namespace gabbro::test
