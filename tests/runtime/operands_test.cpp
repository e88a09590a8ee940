// The checks on views, against enumerating their elements.
#include "api/operands.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <set>

#include "api/aliasing.hpp"
#include "runtime/backends.hpp"

namespace gabbro::impl {
namespace {

class Operands : public testing::Test {
 protected:
  Index between(Index low, Index high) { return low + static_cast<Index>(rng() % (high - low + 1)); }
  gabbro_address at(Index offset) { return {nullptr, &memory[memory.size() / 2], offset}; }

  // The error's message; empty if the view is accepted.
  [[nodiscard]] std::string fault(const gabbro_matrix_view& view, bool output = false) const {
    try {
      check_matrix(queue, view, GABBRO_DOUBLE, output, Place::device, "A");
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

  std::shared_ptr<Device> device = discover_cpu().devices.front();
  Queue queue{device, device->create_stream(1)};
  std::array<double, 1024> memory{};
  std::mt19937_64 rng{20261225};
};

std::set<Index> words_of(const gabbro_vector_view& view) {
  const Index width = element_bytes(view.type);
  std::set<Index> words;
  for (Index i = 0; i < view.size; ++i) {
    for (Index byte = 0; byte < width; byte += 4) words.insert(view.data.offset + i * view.stride * width + byte);
  }
  return words;
}

TEST_F(Operands, OverlapExactlyWhenTheyShareAWord) {
  const auto random_view = [&] {
    const auto type = static_cast<gabbro_type>(between(GABBRO_FLOAT, GABBRO_INT64));
    return gabbro_vector_view{type, at(4 * between(-40, 40)), between(0, 20), between(-9, 9)};
  };
  for (int trial = 0; trial < 50'000; ++trial) {
    const auto a = random_view();
    const auto b = random_view();
    const auto words = words_of(a);
    const bool shared = std::ranges::any_of(words_of(b), [&](Index word) { return words.contains(word); });
    ASSERT_EQ(overlap(a, b), shared) << "trial " << trial;
  }
}

TEST_F(Operands, MatricesOverlapExactlyWhenTheyShareAWord) {
  const auto words_in = [](const gabbro_matrix_view& view) {
    std::set<Index> words;
    for (Index j = 0; j < view.cols; ++j) {
      gabbro_vector_view column{view.type, view.data, view.rows, view.row_stride};
      column.data.offset += j * view.col_stride * element_bytes(view.type);
      words.merge(words_of(column));
    }
    return words;
  };
  for (int trial = 0; trial < 50'000; ++trial) {
    // Often with a stride in common, as blocks of one matrix have.
    const Index common = between(-12, 12);
    const auto stride = [&] { return between(0, 2) == 0 ? common : between(-7, 7); };
    const auto random_view = [&] {
      const auto type = static_cast<gabbro_type>(between(GABBRO_FLOAT, GABBRO_INT64));
      return gabbro_matrix_view{type, at(4 * between(-30, 30)), between(0, 5), between(0, 5), stride(), stride()};
    };
    const auto a = random_view();
    const auto b = random_view();
    const auto words = words_in(a);
    const bool shared = std::ranges::any_of(words_in(b), [&](Index word) { return words.contains(word); });
    ASSERT_EQ(overlap(a, b), shared) << "trial " << trial;
  }
}

TEST_F(Operands, OnTheCpuDeviceOverlapThoseOnTheHost) {
  const gabbro_vector_view on_host{GABBRO_DOUBLE, {nullptr, memory.data(), 8}, 1, 1};
  EXPECT_TRUE(overlap(on_host, {GABBRO_DOUBLE, {device.get(), &memory[1], 0}, 1, 1}));
  EXPECT_FALSE(overlap(on_host, {GABBRO_DOUBLE, {device.get(), &memory[1], 8}, 1, 1}));
}

TEST_F(Operands, AreRefusedAsOutputsExactlyWhenElementsCoincide) {
  for (int trial = 0; trial < 5000; ++trial) {
    const gabbro_matrix_view view{GABBRO_DOUBLE, at(0), between(0, 6), between(0, 6), between(-8, 8), between(-8, 8)};
    std::set<Index> places;
    for (Index i = 0; i < view.rows; ++i) {
      for (Index j = 0; j < view.cols; ++j) places.insert(i * view.row_stride + j * view.col_stride);
    }
    ASSERT_EQ(fault(view, true).empty(), std::ssize(places) == view.rows * view.cols) << "trial " << trial;
    ASSERT_EQ(fault(view), "");
  }
}

TEST_F(Operands, AreRefusedWithTheirNameAndTheFault) {
  constexpr Index least = std::numeric_limits<Index>::min();
  constexpr Index huge = Index{1} << 40;
  const std::vector<std::pair<gabbro_matrix_view, std::string>> cases{
      {{GABBRO_FLOAT, at(0), 2, 2, 1, 2}, "A holds float, but must hold double"},
      {{0, at(0), 2, 2, 1, 2}, "A has the type tag 0"},
      {{GABBRO_DOUBLE, at(0), 0, -2, 1, 2}, "A has a negative size"},
      {{GABBRO_DOUBLE, {}, 2, 2, 1, 2}, "its data is null"},
      {{GABBRO_DOUBLE, at(4), 2, 2, 1, 2}, "A is not aligned to 8 bytes"},
      {{GABBRO_DOUBLE, at(0), 2, 2, least, 2}, "beyond any memory"},
      {{GABBRO_DOUBLE, at(0), huge, huge, 0, 0}, "beyond any memory"}};
  for (const auto& [view, words] : cases) EXPECT_NE(fault(view).find(words), std::string::npos) << words;
  EXPECT_EQ(fault({GABBRO_DOUBLE, {}, 0, 5, 1, 0}), "");
}

}  // namespace
}  // namespace gabbro::impl
