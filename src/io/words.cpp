#include "io/words.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

std::string_view without_plus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

// Whether a number that no double holds is too small rather than too large.
bool is_tiny(std::string_view number) {
  const std::size_t mark = std::min(number.find('e'), number.size());
  const std::string_view digits = number.substr(0, mark);
  const std::string_view power = without_plus(number.substr(std::min(mark + 1, number.size())));
  int exponent = 0;
  if (std::from_chars(power.data(), power.data() + power.size(), exponent).ec == std::errc::result_out_of_range) {
    return power.front() == '-';
  }
  const auto point = static_cast<Index>(std::min(digits.find('.'), digits.size()));
  return exponent + point < static_cast<Index>(digits.find_first_of("123456789"));
}

const char* advice(std::string_view word) {
  if (word.find_first_of(",;") != std::string_view::npos) {
    return "; separate numbers with blanks, and write them with a decimal point and no other marks";
  }
  const bool ascii = std::ranges::all_of(word, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return ascii ? "" : "; it holds a character outside ASCII, perhaps a typographic minus or a no-break space";
}

}  // namespace

std::string excerpt(std::string_view word) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string shown = "'";
  for (const char c : word.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte >= ' ' && byte <= '~' ? std::string{c} : std::string{'\\', 'x', hex[byte / 16], hex[byte % 16]};
  }
  return shown + (word.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view word) {
  while (!word.empty() && (word.front() == ' ' || word.front() == '\t')) word.remove_prefix(1);
  while (!word.empty() && (word.back() == ' ' || word.back() == '\t')) word.remove_suffix(1);
  return word;
}

void split_at_blanks(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  std::size_t first = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] != ' ' && line[i] != '\t') continue;
    if (i > first) words.push_back(line.substr(first, i - first));
    first = i + 1;
  }
}

std::string_view Words::word() {
  skip_blanks();
  const char* first = at_;
  while (!ends_word(*at_)) ++at_;
  return {first, at_};
}

std::string_view Words::required_word(const char* what) {
  if (line_done()) throw LineFault{text("the ", what, " is missing")};
  return word();
}

Index Words::unusual_whole_number(const char* what) { return to_whole_number(required_word(what), what); }

double Words::unusual_number(const char* what) { return to_number(required_word(what), what); }

Index to_whole_number(std::string_view word, const char* what) {
  const std::string_view digits = without_plus(word);
  Index value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const auto fault = [&](const auto&... cause) { return LineFault{text("the ", what, " ", excerpt(word), cause...)}; };
  if (digits.empty() || end != digits.data() + digits.size()) throw fault(" is not a whole number", advice(word));
  if (error != std::errc{}) throw fault(" does not fit in 64 bits");
  if (value < 0) throw fault(" is negative");
  return value;
}

std::optional<double> as_number(std::string_view word, const char* what) {
  double value = 0;
  const auto usual = parse_double(word.data(), word.data() + word.size(), value);
  if (usual.ec == std::errc{} && usual.ptr == word.data() + word.size() && !std::isinf(value)) return value;

  std::string plain = lower_case(without_plus(word));
  std::ranges::replace(plain, 'd', 'e');  // Fortran's 1.0D+03
  const auto result = parse_double(plain.data(), plain.data() + plain.size(), value);
  if (result.ec == std::errc::invalid_argument || result.ptr != plain.data() + plain.size()) return std::nullopt;
  // Older releases of fast_float overflow to infinity without an error.
  const bool overflowed = std::isinf(value) && plain.find("inf") == std::string::npos;
  if (result.ec == std::errc{} && !overflowed) return value;
  if (!is_tiny(plain)) throw LineFault{text("the ", what, " ", excerpt(word), " is too large for double precision")};
  return plain.front() == '-' ? -0.0 : 0.0;
}

double to_number(std::string_view word, const char* what) {
  if (const auto value = as_number(word, what)) return *value;
  throw LineFault{text("the ", what, " ", excerpt(word), " is not a number", advice(word))};
}

}  // namespace gabbro::impl
