// More than 2^31 elements, on a card with the memory. The same code runs at a small size on every device.
#include <algorithm>
#include <cstdint>
#include <numeric>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

constexpr Index beyond_32_bits = (Index{1} << 31) + 1'000'003;
constexpr Index small_size = 30'011;

// The period over and over, made on the device by copies that double in length.
template <class T>
Vector<T> repeated(const Queue& queue, const std::vector<T>& period, Index size) {
  auto all = Vector<T>::uninitialized(queue, size);
  copy(queue, period, all.view().slice(0, std::ssize(period)));
  for (Index done = std::ssize(period); done < size; done *= 2) {
    const Index count = std::min(done, size - done);
    copy(queue, all.view().slice(0, count), all.view().slice(done, count));
  }
  return all;
}

// Neither period divides a power of two, so a position that wraps round changes a sum. All sums are exact.
void check_row_sums(const Queue& queue, Index least_entries, bool ask_for_wide) {
  constexpr Index width = 1000;
  constexpr Index period = 7;
  const Index rows = least_entries / width + 1;
  std::vector<Index> offsets(rows + 1);
  for (Index row = 0; row <= rows; ++row) offsets[row] = row * width;
  std::vector<std::int32_t> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  std::vector<float> values(period);
  std::iota(values.begin(), values.end(), 1.0F);

  const auto a =
      SparseMatrix<float>::from_csr(queue, rows, width, offsets, repeated(queue, columns, rows * width),
                                    repeated(queue, values, rows * width).view(), {.wide_indices = ask_for_wide});
  EXPECT_TRUE(a.wide_indices());
  EXPECT_EQ(a.nnz(), rows * width);

  std::vector<float> x(width);
  std::iota(x.begin(), x.end(), 1.0F);
  std::vector<float> expected(rows);
  for (Index row = 0; row < period; ++row) {
    for (Index col = 0; col < width; ++col) expected[row] += values[(row * width + col) % period] * x[col];
  }
  for (Index row = period; row < rows; ++row) expected[row] = expected[row - period];

  const Vector<float> device_x(queue, x);
  Vector<float> y(queue, rows, -1);
  multiply(a, device_x, y);
  EXPECT_EQ(y.to_host(), expected);
  EXPECT_EQ(residual(a, device_x, Vector<float>(queue, expected).view()).to_host(), std::vector<float>(rows));
}

void check_vector_sum(const Queue& queue, Index size) {
  Vector<float> x(queue, size, 1);
  float sum = 0;
  blas::asum(queue, x, sum);
  EXPECT_NEAR(sum, static_cast<double>(size), 8 * eps<float> * static_cast<double>(size));

  // A few elements, which no rounding can hide.
  blas::fill(queue, 0, x);
  blas::fill(queue, 1, x.view().slice(0, 3));
  blas::fill(queue, 10, x.view().slice(size / 2, 2));
  blas::fill(queue, -100, x.view().slice(size - 1, 1));
  blas::asum(queue, x, sum);
  EXPECT_EQ(sum, 123);
  Index largest = 0;
  blas::iamax(queue, x, largest);
  EXPECT_EQ(largest, size - 1);
}

TEST(HugeInMiniature, RowSums) { check_row_sums(shared_queue(), small_size, true); }

TEST(HugeInMiniature, VectorSum) { check_vector_sum(shared_queue(), small_size); }

// Each has a queue of its own, which gives the memory back at the end.
class Huge : public testing::Test {
 protected:
  void SetUp() override {
    const DeviceInfo device = shared_queue().device();
    if (device.backend != Backend::cuda || emulated() || device.memory_bytes < 64'000'000'000) {
      GTEST_SKIP() << "it needs a real CUDA device with 64 GB";
    }
  }
};

TEST_F(Huge, RowSums) { check_row_sums(fresh_queue(), beyond_32_bits, false); }

TEST_F(Huge, VectorSum) { check_vector_sum(fresh_queue(), beyond_32_bits); }

}  // namespace
}  // namespace gabbro::test
