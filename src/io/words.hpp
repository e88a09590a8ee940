// The words and numbers of lines, whatever the locale.
#pragma once

#include <charconv>
#include <cmath>
#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#ifdef GABBRO_USE_FAST_FLOAT
#include <fast_float/fast_float.h>
#endif

#include "io/lines.hpp"
#include "io/quick_numbers.hpp"

namespace gabbro::impl {

inline auto parse_double(const char* first, const char* last, double& value) {
#ifdef GABBRO_USE_FAST_FLOAT
  return fast_float::from_chars(first, last, value);
#else
  return std::from_chars(first, last, value);
#endif
}

// A piece of a file, fit for a message: in quotes, short, and with bytes that do not print spelled out.
std::string excerpt(std::string_view word);

std::string lower_case(std::string_view word);

std::string_view trimmed(std::string_view word);

// Replaces `words` with the runs of characters between blanks.
void split_at_blanks(std::string_view line, std::vector<std::string_view>& words);

// Nothing if the word is no number. A number that is too large is a LineFault.
std::optional<double> as_number(std::string_view word, const char* what);

// These throw a LineFault for any other word. A whole number is not negative.
double to_number(std::string_view word, const char* what);
Index to_whole_number(std::string_view word, const char* what);

// A cursor in lines that each end in '\n'. What cannot be read is a LineFault; `what` names the thing expected.
class Words {
 public:
  explicit Words(std::string_view lines) : at_(lines.data()), end_(lines.data() + lines.size()) {}

  [[nodiscard]] bool exhausted() const { return at_ == end_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  // Whether the line has no more words before its end, or before a comment.
  bool line_done() {
    skip_blanks();
    return *at_ == '\n' || *at_ == '%';
  }

  void next_line() {
    if (*at_ != '\n') at_ += rest().find('\n');
    ++at_;
  }

  // Empty at the end of the line.
  std::string_view word();

  // Not negative.
  Index whole_number(const char* what) {
    skip_blanks();
    if (end_ - at_ < quick::margin) return unusual_whole_number(what);
    auto [value, count] = quick::Eight(at_).leading_digits();
    const char* const end = count == 8 ? quick::add_digits(at_ + 8, 10, value) : at_ + count;
    if (count == 0 || !ends_word(*end)) return unusual_whole_number(what);
    at_ = end;
    return static_cast<Index>(value);
  }

  double number(const char* what) {
    skip_blanks();
    double value = 0;
    const char* const end = end_ - at_ < quick::margin ? nullptr : quick::read_number(at_, value);
    if (end == nullptr || !ends_word(*end)) return unusual_number(what);
    at_ = end;
    return value;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }
  static bool ends_word(char c) { return is_blank(c) || c == '\n'; }
  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  std::string_view required_word(const char* what);
  Index unusual_whole_number(const char* what);
  double unusual_number(const char* what);

  const char* at_;
  const char* end_;
};

}  // namespace gabbro::impl
