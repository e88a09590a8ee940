// The owning Batch, and the storages that the tests of batched routines rely on.
#include <numeric>

#include "support/batches.hpp"

namespace gabbro::test {
namespace {

using Floats = std::vector<float>;

Floats counting(std::size_t size) {
  Floats values(size);
  std::iota(values.begin(), values.end(), 1.0F);
  return values;
}

TEST(Batch, HoldsMatricesOfOneSizeInARow) {
  Batch<float> a(shared_queue(), 2, 2, 3, 7);
  EXPECT_EQ(a.to_host(), Floats(12, 7));
  a.assign(counting(12));
  EXPECT_EQ(a.to_host(1), (Floats{7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(a.to_host(1, Layout::row_major), (Floats{7, 9, 11, 8, 10, 12}));

  const Batch<float> before = a;
  a.assign(0, before.matrix(1));
  EXPECT_EQ(a.to_host(0), before.to_host(1));
  EXPECT_EQ(before.to_host(), counting(12));

  const BatchView<const float> view = before;
  EXPECT_EQ(view.count(), 2);
  EXPECT_EQ(view.stride(), 6);
  EXPECT_FALSE(view.sizes_vary());
}

TEST(Batch, PacksMatricesOfManySizes) {
  Batch<float> a(shared_queue(), {2, 0, 1}, {2, 5, 3});
  EXPECT_EQ(a.to_host(), Floats(7, 0));
  a.assign(counting(7));
  const Batch<float> other = a;
  EXPECT_EQ(other.to_host(1), Floats());
  EXPECT_EQ(other.to_host(2), (Floats{5, 6, 7}));
  EXPECT_EQ(other.rows(), 2);
  EXPECT_EQ(other.cols(), 5);

  const gabbro_batch_view view = other.view().c_view();
  EXPECT_EQ(to_host(a.queue(), VectorView<Index>(Pointer<Index>(view.offsets), 3)), (std::vector<Index>{0, 4, 4}));
  EXPECT_EQ(to_host(a.queue(), VectorView<std::int32_t>(Pointer<std::int32_t>(view.each_cols), 3)),
            (std::vector<std::int32_t>{2, 5, 3}));
  EXPECT_EQ(Batch<float>(a.queue(), {0, 3}, {3, 0}).to_host(), Floats());
}

TEST(Batch, RefusesImpossibleShapes) {
  const Queue& queue = shared_queue();
  constexpr Status invalid = Status::invalid_argument;
  EXPECT_TRUE(refused(invalid, {"Batch", "-1"}, [&] { return Batch<float>(queue, -1, 2, 2); }));
  EXPECT_TRUE(refused(invalid, {"Batch"}, [&] { return Batch<float>(queue, 1 << 30, 1 << 30, 1 << 30); }));
  EXPECT_TRUE(refused(invalid, {"Batch", "-2"}, [&] { return Batch<float>(queue, {1, -2}, {1, 2}); }));
  EXPECT_TRUE(refused(invalid, {"rows", "cols"}, [&] { return Batch<float>(queue, {1, 2, 3}, {1, 2}); }));
  EXPECT_TRUE(refused(invalid, {"matrix"}, [&] { return Batch<float>(queue, 2, 1, 1).to_host(2); }));
}

using Storages = OnBatches;
GABBRO_FOR_EACH_KIND(Storages);

TEST_P(Storages, ReturnWhatTheyWereGiven) {
  const Matrices alike = random_matrices(4, 3, 5);
  for (const BatchStorage storage : storages())
    EXPECT_TRUE(identical(store(alike, storage).download(), alike)) << storage;
  const Matrices mixed{random_matrix(3, 2), random_matrix(0, 4), random_matrix(5, 5), random_matrix(1, 6)};
  for (const BatchStorage storage : variable_storages()) {
    EXPECT_TRUE(identical(store(mixed, storage).download(), mixed)) << storage;
  }
}

}  // namespace
}  // namespace gabbro::test
