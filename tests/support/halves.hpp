// What the tests of the 16-bit types share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <gabbro/half.hpp>
#include <vector>

#include "support/fixture.hpp"

namespace gabbro::test {

using Halves = testing::Types<Half, BFloat16>;

struct HalfNames {
  template <class T>
  static std::string GetName(int /*position*/) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    return std::is_same_v<T, Half> ? "half" : "bfloat16";
  }
};

template <class T>
std::vector<T> all_patterns() {
  std::vector<T> all;
  all.reserve(0x10000);
  for (int bits = 0; bits < 0x10000; ++bits) all.push_back(T::from_bits(static_cast<std::uint16_t>(bits)));
  return all;
}

template <class T>
std::vector<int> bits_of(const std::vector<T>& values) {
  std::vector<int> bits(values.size());
  std::ranges::transform(values, bits.begin(), &T::bits);
  return bits;
}

template <class T>
std::vector<float> floats_of(const Vector<T>& x) {
  const std::vector<T> values = x.to_host();
  return {values.begin(), values.end()};
}

// Whole numbers that both types hold. Their sums of products are exact in float, and mostly not in 16 bits.
inline std::vector<float> small_numbers(std::mt19937_64& rng, Index size) {
  std::vector<float> values(static_cast<std::size_t>(size));
  for (float& value : values) value = static_cast<float>(rng() % 61) - 25;
  return values;
}

enum class Arrangement : unsigned char { aligned_columns, aligned_rows, shifted_columns, odd_rows, scattered };
inline constexpr std::array arrangements{Arrangement::aligned_columns, Arrangement::aligned_rows,
                                         Arrangement::shifted_columns, Arrangement::odd_rows, Arrangement::scattered};

// A matrix on the device with NaN in its gaps, and in its elements unless values are given, by columns.
template <class T>
class Arranged {
 public:
  Arranged(const Queue& queue, Index rows, Index cols, Arrangement arrangement, const std::vector<float>& values = {})
      : rows_(rows), cols_(cols), all_(queue, 0) {
    const auto padded = [](Index length) { return length / 8 * 8 + 8; };
    if (arrangement == Arrangement::aligned_columns) place(0, 1, padded(rows));
    if (arrangement == Arrangement::aligned_rows) place(8, padded(cols), 1);
    if (arrangement == Arrangement::shifted_columns) place(3, 1, padded(rows));
    if (arrangement == Arrangement::odd_rows) place(0, padded(cols) + 1, 1);
    if (arrangement == Arrangement::scattered) place(2 * rows, -2, 2 * rows + 1);
    std::vector<T> host(static_cast<std::size_t>(first_ + rows * std::max<Index>(down_, 0) + cols * across_ + 1), NAN);
    for (Index k = 0; k < std::ssize(values); ++k) host[position(k)] = values[static_cast<std::size_t>(k)];
    all_ = Vector<T>(queue, host);
  }

  [[nodiscard]] MatrixView<T> view() { return {all_.data() + first_, rows_, cols_, down_, across_}; }

  [[nodiscard]] std::vector<float> values() const {
    const std::vector<float> all = floats_of(all_);
    std::vector<float> values;
    values.reserve(static_cast<std::size_t>(rows_ * cols_));
    for (Index k = 0; k < rows_ * cols_; ++k) values.push_back(all[position(k)]);
    return values;
  }

  [[nodiscard]] bool gaps_untouched() const {
    std::vector<float> all = floats_of(all_);
    for (Index k = 0; k < rows_ * cols_; ++k) all[position(k)] = NAN;
    return std::ranges::all_of(all, [](float value) { return std::isnan(value); });
  }

 private:
  void place(Index first, Index down, Index across) {
    first_ = first;
    down_ = down;
    across_ = across;
  }
  [[nodiscard]] std::size_t position(Index k) const {
    return static_cast<std::size_t>(first_ + k % rows_ * down_ + k / rows_ * across_);
  }

  Index rows_;
  Index cols_;
  Index first_ = 0;
  Index down_ = 0;
  Index across_ = 0;
  Vector<T> all_;
};

}  // namespace gabbro::test
