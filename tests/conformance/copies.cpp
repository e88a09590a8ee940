// Copies and fills of all six element types, between the host and the device in each direction.
#include <algorithm>
#include <array>
#include <numeric>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

struct Strides {
  Index down;
  Index across;
};

// A matrix in the middle of random bytes, which hold NaNs and denormals too. It is of any type, so that the test is
// compiled once.
class Block {
 public:
  Block(const Queue& queue, std::mt19937_64& rng, gabbro_type type, Index rows, Index cols, Strides strides,
        bool on_host)
      : words_(std::array{1, 2, 2, 4, 1, 2}[type - GABBRO_FLOAT]),
        first_(1 + std::max<Index>(0, (1 - rows) * strides.down) + std::max<Index>(0, (1 - cols) * strides.across)),
        host_(words_ * (rows * std::abs(strides.down) + cols * std::abs(strides.across) + 3)),
        device_(queue, 0),
        on_host_(on_host) {
    for (std::int32_t& word : host_) word = static_cast<std::int32_t>(rng());
    if (!on_host) device_ = Vector(queue, host_);
    const auto start = on_host ? Pointer(host_.data()) : device_.data();
    view_ = {type, (start + first_ * words_).address(), rows, cols, strides.down, strides.across};
  }

  [[nodiscard]] const gabbro_matrix_view& view() const { return view_; }
  [[nodiscard]] std::vector<std::int32_t> contents() const { return on_host_ ? host_ : device_.to_host(); }
  [[nodiscard]] Index words() const { return words_; }
  [[nodiscard]] Index word_of(Index i, Index j) const {
    return (first_ + i * view_.row_stride + j * view_.col_stride) * words_;
  }

 private:
  Index words_;
  Index first_;
  std::vector<std::int32_t> host_;
  Vector<std::int32_t> device_;
  bool on_host_;
  gabbro_matrix_view view_{};
};

class CopiesOfType : public OnDevice<float>, public testing::WithParamInterface<gabbro_type> {
 protected:
  void SetUp() override {
    const bool is_double = GetParam() == GABBRO_DOUBLE || GetParam() == GABBRO_COMPLEX_DOUBLE;
    if (is_double && !queue.device().fp64) GTEST_SKIP() << "the device has no double precision";
  }

  void check_copy(Index rows, Index cols, Strides from_strides, Strides to_strides) {
    for (const int places : {0, 1, 2, 3}) {
      const Block from(queue, rng, GetParam(), rows, cols, from_strides, places % 2 == 1);
      const Block to(queue, rng, GetParam(), rows, cols, to_strides, places / 2 == 1);
      const auto source = from.contents();
      auto expected = to.contents();
      for (Index j = 0; j < cols; ++j) {
        for (Index i = 0; i < rows; ++i) {
          std::copy_n(&source[from.word_of(i, j)], to.words(), &expected[to.word_of(i, j)]);
        }
      }
      ASSERT_EQ(gabbro_copy_matrix(queue.handle(), from.view(), to.view()), GABBRO_OK) << gabbro_last_error();
      ASSERT_TRUE(to.contents() == expected && from.contents() == source)
          << rows << " x " << cols << " from strides " << from_strides.down << ", " << from_strides.across << " to "
          << to_strides.down << ", " << to_strides.across << ", places " << places;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(All, CopiesOfType, testing::Range<gabbro_type>(GABBRO_FLOAT, GABBRO_INT64 + 1));

TEST_P(CopiesOfType, KeepEveryBitInEveryLayout) {
  for (const auto& [rows, cols] : {std::pair<Index, Index>{0, 3}, {1, 1}, {1100, 1}, {1, 70}, {3, 400}, {37, 45}}) {
    const Index height = std::max<Index>(rows, 1);
    const std::array<Strides, 4> layouts{{{1, height}, {cols, 1}, {1, rows + 2}, {-2, -2 * rows - 1}}};
    for (const Strides from : layouts) {
      for (const Strides to : layouts) check_copy(rows, cols, from, to);
    }
    check_copy(rows, cols, {0, 1}, layouts[0]);
  }
}

TEST_P(CopiesOfType, KeepEveryBitInLongColumns) { check_copy(33'000, 2, {1, 33'001}, {1, -33'005}); }

TEST_P(CopiesOfType, FillWithAnyBits) {
  for (const Index stride : {1, -1, 3}) {
    for (const bool value_on_host : {false, true}) {
      const Block value(queue, rng, GetParam(), 1, 1, {1, 1}, value_on_host);
      const Block x(queue, rng, GetParam(), 700, 1, {stride, 0}, false);
      const auto bits = value.contents();
      auto expected = x.contents();
      for (Index i = 0; i < 700; ++i) std::copy_n(&bits[value.word_of(0, 0)], x.words(), &expected[x.word_of(i, 0)]);
      detail::check(
          gabbro_fill(queue.handle(), {GetParam(), value.view().data}, {GetParam(), x.view().data, 700, stride}));
      EXPECT_TRUE(x.contents() == expected) << "stride " << stride;
    }
  }
}

using Copies = OnDevice<float>;

TEST_F(Copies, FillKeepsTheSignOfZero) { EXPECT_TRUE(std::signbit(Vector<float>(queue, 3, -0.0F).to_host()[2])); }

TEST_F(Copies, AsyncOnesDoNotWait) {
  const Queue own = fresh_queue();
  const PinnedArray<float> sent(own, 1000);
  const PinnedArray<float> received(own, 1000);
  std::iota(sent.begin(), sent.end(), 1.0F);
  Vector<float> first(own, 1000);
  Vector<float> second(own, 1000);
  const Index waits = own.counters().waits;
  copy_async(own, sent, first);
  copy_async(own, first, second);
  copy_async(own, second, received);
  EXPECT_EQ(own.counters().waits, waits);
  own.finish();
  EXPECT_TRUE(std::equal(sent.begin(), sent.end(), received.begin()));
}

TEST_F(Copies, RefuseMisuse) {
  Vector<float> x(queue, 6, 1);
  Vector<std::int32_t> integers(queue, 6);
  Matrix<float> a(queue, 2, 3);
  std::vector<float> host(3, 2);
  auto unknown = x.view().c_view();
  unknown.type = 99;
  const auto misuse = Status::invalid_argument;
  EXPECT_TRUE(refused(misuse, {"copy", "6", "3"}, [&] { copy(queue, x, host); }));
  EXPECT_TRUE(refused(misuse, {"3 x 2", "2 x 3"}, [&] { copy(queue, Matrix<float>(queue, 3, 2), a); }));
  EXPECT_TRUE(refused(misuse, {"copy_async", "stride 2"}, [&] { copy_async(queue, x.view().slice(0, 3, 2), host); }));
  EXPECT_TRUE(refused(misuse, {"to", "int32", "float"}, [&] {
    detail::check(gabbro_copy_vector(queue.handle(), x.view().c_view(), integers.view().c_view()));
  }));
  EXPECT_TRUE(
      refused(misuse, {"unknown"}, [&] { detail::check(gabbro_copy_vector(queue.handle(), unknown, unknown)); }));
  EXPECT_EQ(host, std::vector<float>(3, 2));
}

TEST_F(Copies, AreRefusedExactlyWhereBlocksOverlap) {
  Matrix<float> a(queue, 5, 5);
  const auto from = a.view().block(1, 1, 2, 2);
  const auto accepted = [&](MatrixView<float> to) {
    return gabbro_copy_matrix(queue.handle(), from.c_view(), to.c_view()) == GABBRO_OK;
  };
  for (Index i = 0; i < 4; ++i) {
    for (Index j = 0; j < 4; ++j) {
      const auto to = a.view().block(i, j, 2, 2);
      const bool apart = i == 3 || j == 3;
      EXPECT_EQ(accepted(to), apart || (i == 1 && j == 1)) << i << ", " << j;
      EXPECT_EQ(accepted(to.transposed()), apart) << i << ", " << j;
    }
  }
}

}  // namespace
}  // namespace gabbro::test
