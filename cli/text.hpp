// Putting messages together.
#pragma once

#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string>
#include <string_view>

namespace gabbro::cli {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(3);
  (out << ... << parts);
  return out.str();
}

inline std::string gibibytes(double bytes) { return text(std::fixed, std::setprecision(1), bytes / 0x1p30, " GiB"); }

inline std::string counted(std::int64_t count, const char* one, const char* many) {
  return text(count, ' ', count == 1 ? one : many);
}

inline void add_line(std::string& lines, const std::string& line) {
  lines += lines.empty() || line.empty() ? line : '\n' + line;
}

inline std::string lower_case(std::string words) {
  for (char& letter : words) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return words;
}

inline constexpr const char* replacement = "\xef\xbf\xbd";  // U+FFFD.

// With the replacement for each control character that is not `kept`.
inline std::string printable(const std::string& words, std::string_view kept = "") {
  std::string shown;
  for (std::size_t k = 0; k < words.size(); ++k) {
    const auto byte = static_cast<unsigned char>(words[k]);
    const bool of_two_bytes = byte == 0xc2 && (static_cast<unsigned char>(words[k + 1]) & 0xe0U) == 0x80;
    const bool control = of_two_bytes || byte < ' ' || byte == 0x7f;
    control&& kept.find(words[k]) == std::string_view::npos ? shown += replacement : shown += words[k];
    if (of_two_bytes) ++k;
  }
  return shown;
}

// Where the UTF-8 character that holds this byte begins.
inline std::size_t start_of_character(const std::string& words, std::size_t at) {
  for (int back = 0; back < 3 && at > 0 && (static_cast<unsigned char>(words[at]) & 0xc0U) == 0x80; ++back) --at;
  return at;
}

// To about so many bytes, at least 12. A path's end says the most.
inline std::string shortened(const std::string& words, std::size_t most) {
  if (words.size() <= most) return words;
  constexpr std::size_t head = 8;
  return words.substr(0, start_of_character(words, head)) + "..." +
         words.substr(start_of_character(words, words.size() - (most - head - 3)));
}

// The library starts a message with the name of its own call, which the user did not make.
inline std::string without_operation(std::string_view message) {
  const std::size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
  return std::string(end != std::string_view::npos && message.substr(end).starts_with(": ") ? message.substr(end + 2)
                                                                                            : message);
}

// The library counts rows from 0, and says so.
inline void count_from_1(std::string& words) {
  const std::string mark = " (counting from 0)";
  for (std::size_t end = words.find(mark); end != std::string::npos && end > 0; end = words.find(mark, end)) {
    const std::size_t first = words.find_last_not_of("0123456789", end - 1) + 1;
    if (first == end) return;
    words.replace(first, end + mark.size() - first, std::to_string(std::stoll(words.substr(first, end - first)) + 1));
    end = first;
  }
}

}  // namespace gabbro::cli
