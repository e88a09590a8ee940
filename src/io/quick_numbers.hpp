// Usual numbers, read eight characters at a time and nearly without branches. Whatever is unusual, or too near a tie
// between two doubles, is left to from_chars, which would otherwise take most of a large file's time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gabbro::impl::quick {

// So many characters must be readable from a number's start.
inline constexpr std::ptrdiff_t margin = 64;

struct Digits {
  std::uint64_t value;
  int count;
};

// Eight characters, each less '0'.
class Eight {
 public:
  explicit Eight(const char* at) {
    if constexpr (std::endian::native == std::endian::little) std::memcpy(&bytes_, at, sizeof bytes_);
    bytes_ ^= each * '0';
  }

  [[nodiscard]] bool all_digits() const { return others() == 0; }
  [[nodiscard]] std::uint64_t value() const { return value_of(bytes_); }

  [[nodiscard]] Digits leading_digits() const {
    const int count = std::countr_zero(others()) / 8;
    const int half_shift = 32 - 4 * count;
    return {value_of(bytes_ << half_shift << half_shift), count};
  }

 private:
  static constexpr std::uint64_t each = 0x0101010101010101;

  // The top bit of the first byte that is no digit, and perhaps of later ones.
  [[nodiscard]] std::uint64_t others() const { return ((bytes_ + each * (128 - 10)) | bytes_) & each * 128; }

  // Joins neighbours into pairs, fours and the whole.
  static std::uint64_t value_of(std::uint64_t digits) {
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    return digits * (1 + (std::uint64_t{10000} << 32)) >> 32;
  }

  std::uint64_t bytes_ = 0;
};

// At most `most` digits, one at a time. Where their count is easy to foresee, that is quicker.
inline const char* add_digits(const char* at, int most, std::uint64_t& value) {
  for (; most > 0 && *at >= '0' && *at <= '9'; ++at, --most) value = 10 * value + static_cast<std::uint64_t>(*at - '0');
  return at;
}

// A power of ten is (digits + e) 2^exponent, where the top bit of `digits` is set and 0 <= e < 1.001.
struct Power {
  std::uint64_t digits;
  int exponent;
};

// With 19 digits before them, these stay among the normal doubles.
inline constexpr int largest_power = 280;

inline constexpr auto powers = [] {
  std::array<Power, 2 * largest_power + 1> table{};
  for (const int step : {1, -1}) {
    // Four words of 32 bits, the lowest first, and one for what a step pushes out. Each step rounds down.
    std::array<std::uint64_t, 5> words{0, 0, 0, std::uint64_t{1} << 31, 0};
    int exponent = -63;
    const auto scale = [&](std::uint64_t factor, std::uint64_t divisor) {
      std::uint64_t carry = 0;
      for (std::uint64_t& word : words) {
        carry += word * factor;
        word = carry & 0xffffffff;
        carry >>= 32;
      }
      for (std::size_t k = words.size(); k-- > 0; carry %= divisor) {
        carry = carry << 32 | words[k];
        words[k] = carry / divisor;
      }
    };
    for (int power = 0; power >= -largest_power && power <= largest_power; power += step) {
      const int place = power + largest_power;
      table[static_cast<std::size_t>(place)] = {words[3] << 32 | words[2], exponent};
      scale(step > 0 ? 10 : 16, step > 0 ? 1 : 10);
      const auto excess = static_cast<int>(std::bit_width(words[4]));
      scale(1, std::uint64_t{1} << excess);
      exponent += excess - (step > 0 ? 0 : 4);
    }
  }
  return table;
}();

inline constexpr auto whole_powers = [] {
  std::array<std::uint64_t, 20> table{1};
  for (std::size_t k = 1; k < table.size(); ++k) table[k] = 10 * table[k - 1];
  return table;
}();

inline std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b >> 64);
#else
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((middle & low) + (a & low) * (b >> 32)) >> 32);
#endif
}

// The bits of the double nearest to whole 10^power, or 0 if that is in doubt. `whole` is not 0.
inline std::uint64_t nearest_bits(std::uint64_t whole, int power) {
  const int place = power + largest_power;
  const Power& factor = powers[static_cast<std::size_t>(place)];
  const int zeros = std::countl_zero(whole);
  // It falls short of the true product by less than 3.
  const std::uint64_t product = high_product(whole << zeros, factor.digits);
  const int dropped = 10 + static_cast<int>(product >> 63);
  const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
  if (half - (product & (2 * half - 1)) <= 3) return 0;
  const std::uint64_t rounded = ((product >> (dropped - 1)) + 1) >> 1;
  // The leading bit, and any carry out of it, adds to the exponent.
  const int exponent = factor.exponent + 64 - zeros + dropped + 52 + 1022;
  return (static_cast<std::uint64_t>(exponent) << 52) + rounded;
}

// Reads a number such as -12.5E-03, and returns where it stopped; or null, if from_chars must. The caller checks
// that the word ends there.
inline const char* read_number(const char* at, double& value) {
  constexpr int most_decimals = 24;
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  std::uint64_t whole = 0;
  const char* const first = at;
  at = add_digits(at, 16, whole);
  if (at == first) return nullptr;
  int power = 0;
  if (*at == '.') {
    for (++at; Eight(at).all_digits(); at += 8, power -= 8) {
      if (whole >= whole_powers[19 - 8] || power <= -most_decimals) return nullptr;
      whole = whole * whole_powers[8] + Eight(at).value();
    }
    const Digits rest = Eight(at).leading_digits();
    const auto length = static_cast<std::size_t>(rest.count);
    if (whole >= whole_powers[19 - length]) return nullptr;
    whole = whole * whole_powers[length] + rest.value;
    power -= rest.count;
    at += rest.count;
  }
  if ((*at | ' ') == 'e') {
    const bool down = at[1] == '-';
    const char* const digits = at + (down || at[1] == '+' ? 2 : 1);
    std::uint64_t exponent = 0;
    at = add_digits(digits, 3, exponent);
    if (at == digits) return nullptr;
    power += static_cast<int>(exponent) * (down ? -1 : 1);
    if (power < -largest_power || power > largest_power) return nullptr;
  }
  const std::uint64_t bits = whole == 0 ? 0 : nearest_bits(whole, power);
  if (bits == 0 && whole != 0) return nullptr;
  value = std::bit_cast<double>(bits | static_cast<std::uint64_t>(negative) << 63);
  return at;
}

}  // namespace gabbro::impl::quick
