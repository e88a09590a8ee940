// Half and BFloat16 on the host. It needs neither the library nor a compiler that knows 16-bit numbers.
#pragma once

#include <gabbro/half.h>

#include <bit>
#include <cstdint>
#include <gabbro/view.hpp>
#include <limits>
#include <type_traits>

namespace gabbro {

enum class Rounding : gabbro_rounding {
  nearest = GABBRO_ROUND_NEAREST,
  up = GABBRO_ROUND_UP,
  down = GABBRO_ROUND_DOWN,
  toward_zero = GABBRO_ROUND_TOWARD_ZERO,
};

// A sign, an exponent and this many bits of fraction. Arithmetic converts it to float, which is exact.
template <int FractionBits>
class BasicFloat16 {
 public:
  BasicFloat16() = default;

  // An integer is taken as a double.
  template <class Number>
    requires(std::is_arithmetic_v<Number> && !std::is_same_v<Number, long double>)
  constexpr BasicFloat16(Number value, Rounding rounding = Rounding::nearest) : bits_(rounded(value, rounding)) {}

  [[nodiscard]] static constexpr BasicFloat16 from_bits(std::uint16_t bits) {
    return std::bit_cast<BasicFloat16>(bits);
  }
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

  constexpr operator float() const {
    const std::uint32_t all = bits_;
    if constexpr (bias == 127) {
      return std::bit_cast<float>(all << 16U);
    } else {
      const std::uint32_t magnitude = all & 0x7fffU;
      if (magnitude > infinity) return std::bit_cast<float>(0x7fffffffU);
      std::uint32_t wide = (magnitude << 13U) + ((127U - bias) << 23U);
      if (magnitude < 0x400U) wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
      return std::bit_cast<float>((all & 0x8000U) << 16U | (magnitude == infinity ? 0x7f800000U : wide));
    }
  }

 private:
  static_assert(FractionBits == 10 || FractionBits == 7, "use Half or BFloat16");
  static constexpr int bias = (1 << (14 - FractionBits)) - 1;
  static constexpr std::uint32_t infinity = (2U * bias + 1) << FractionBits;

  template <class Number>
  static constexpr std::uint16_t rounded(Number value, Rounding rounding) {
    constexpr bool single = std::is_same_v<Number, float>;
    using Source = std::conditional_t<single, float, double>;
    constexpr int fraction_bits = std::numeric_limits<Source>::digits - 1;
    constexpr int source_bias = std::numeric_limits<Source>::max_exponent - 1;
    constexpr std::uint64_t sign_bit = std::uint64_t{1} << (8 * sizeof(Source) - 1);
    using Word = std::conditional_t<single, std::uint32_t, std::uint64_t>;
    const auto bits = std::bit_cast<Word>(static_cast<Source>(value));
    const std::uint64_t sign = bits >= sign_bit ? 0x8000 : 0;
    const std::uint64_t fraction = bits % (std::uint64_t{1} << fraction_bits);
    const auto exponent = static_cast<int>(bits % sign_bit >> fraction_bits);
    if (exponent == 2 * source_bias + 1) {
      if (single && fraction != 0) return 0x7fff;
      const std::uint64_t quiet = fraction != 0 ? 1U << (FractionBits - 1) : 0;
      return static_cast<std::uint16_t>(sign | infinity | quiet | fraction >> (fraction_bits - FractionBits));
    }

    // The significand's leading bit adds the last 1 to the exponent, and so does a carry out of the fraction.
    const std::uint64_t significand = fraction + (exponent > 0 ? std::uint64_t{1} << fraction_bits : 0);
    const int above_least = (exponent > 0 ? exponent : 1) - source_bias + bias - 1;
    const int dropped = fraction_bits - FractionBits - (above_least < 0 ? above_least : 0);
    const std::uint64_t unit = std::uint64_t{1} << (dropped < 60 ? dropped : 60);
    const std::uint64_t rest = significand % unit;
    std::uint64_t result = significand / unit + (above_least > 0 ? above_least << FractionBits : 0);
    const bool nearest = rounding == Rounding::nearest;
    const bool away = rounding == (sign != 0 ? Rounding::down : Rounding::up);
    if (nearest ? 2 * rest + result % 2 > unit : away && rest != 0) ++result;
    const std::uint64_t limit = nearest || away ? infinity : infinity - 1;
    return static_cast<std::uint16_t>(sign | (result < limit ? result : limit));
  }

  std::uint16_t bits_;
};

// They have the size, alignment and bits of CUDA's __half and __nv_bfloat16.
using Half = BasicFloat16<10>;
using BFloat16 = BasicFloat16<7>;

namespace detail {

template <class T>
concept Is16Bit = std::is_same_v<std::remove_const_t<T>, Half> || std::is_same_v<std::remove_const_t<T>, BFloat16>;

}  // namespace detail

template <>
struct detail::ElementTraits<Half> : ElementOf<GABBRO_HALF, float> {};
template <>
struct detail::ElementTraits<BFloat16> : ElementOf<GABBRO_BFLOAT16, float> {};

template <detail::Is16Bit T>
inline constexpr bool is_complex<T> = false;

// A coefficient keeps the precision that the routine computes in.
template <detail::Is16Bit T>
class Coefficient<T> : public Coefficient<float> {
 public:
  using Coefficient<float>::Coefficient;
  Coefficient(T value) : Coefficient<float>(static_cast<float>(value)) {}
};

}  // namespace gabbro

// NOLINTBEGIN(readability-identifier-naming, bugprone-std-namespace-modification): the standard asks for this
template <int FractionBits>
class std::numeric_limits<gabbro::BasicFloat16<FractionBits>> : public std::numeric_limits<float> {
  using Number = gabbro::BasicFloat16<FractionBits>;
  static constexpr bool is_half = FractionBits == 10;

 public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = FractionBits + 1;
  static constexpr int digits10 = is_half ? 3 : 2;
  static constexpr int max_digits10 = is_half ? 5 : 4;
  static constexpr int min_exponent = is_half ? -13 : -125;
  static constexpr int min_exponent10 = is_half ? -4 : -37;
  static constexpr int max_exponent = is_half ? 16 : 128;
  static constexpr int max_exponent10 = is_half ? 4 : 38;

  // The brackets keep Windows's macros away.
  static constexpr Number(min)() noexcept { return Number::from_bits(1U << FractionBits); }
  static constexpr Number(max)() noexcept { return Number::from_bits(is_half ? 0x7bff : 0x7f7f); }
  static constexpr Number lowest() noexcept { return Number::from_bits(is_half ? 0xfbff : 0xff7f); }
  static constexpr Number epsilon() noexcept { return 1.0 / (1U << FractionBits); }
  static constexpr Number round_error() noexcept { return 0.5; }
  static constexpr Number infinity() noexcept { return Number::from_bits(is_half ? 0x7c00 : 0x7f80); }
  static constexpr Number quiet_NaN() noexcept { return Number::from_bits(0x7fff); }
  static constexpr Number signaling_NaN() noexcept { return Number::from_bits(is_half ? 0x7d00 : 0x7fa0); }
  static constexpr Number denorm_min() noexcept { return Number::from_bits(1); }
};
// NOLINTEND(readability-identifier-naming, bugprone-std-namespace-modification)
