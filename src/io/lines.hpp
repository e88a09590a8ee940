// Text in blocks of whole lines, which threads can parse independently.
#pragma once

#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "io/source.hpp"

namespace gabbro::impl {

inline constexpr std::size_t longest_line = std::size_t{1} << 20;

// A file's text may be this long, plus so much for each entry in it. That stops an endless stream of filler.
inline constexpr Index free_text_bytes = Index{64} << 20;
inline constexpr Index text_bytes_per_entry = 1024;

// What is wrong with a line, thrown by code that does not know the line's number.
struct LineFault {
  std::string cause;
};

[[noreturn]] void fail_at(const std::string& name, Index line, const std::string& cause);

class LineReader {
 public:
  explicit LineReader(Source& text, std::size_t longest = longest_line) : text_(&text), longest_(longest) {}

  // Replaces `block` with the next lines, about `bytes` of them, which is at most the longest. Each ends in '\n',
  // whatever the file has; a CR beside an LF becomes a blank. False at the end. A LineFault is about the next line.
  bool next(std::string& block, std::size_t bytes);

  // Makes the end of the latest block the start of the next.
  void put_back(std::string_view lines) { rest_.insert(0, lines); }

 private:
  void unify_line_ends(std::span<char> bytes);

  Source* text_;
  std::size_t longest_;
  std::string rest_;
  bool after_return_ = false;
};

// The lines that are not blank, one at a time. What cannot be read is a LineFault.
class Lines {
 public:
  explicit Lines(Source& text, std::size_t longest = longest_line) : reader_(text, longest) {}

  // Without its end or trailing spaces; it lasts until the next call. Nothing at the end of the text.
  std::optional<std::string_view> next();

  // Of the latest line, from 1.
  [[nodiscard]] Index number() const { return number_; }

  // Each entry that the text holds lets it be longer.
  void count_entries(Index count) { allowance_ += count * text_bytes_per_entry; }

 private:
  LineReader reader_;
  std::string block_;
  std::size_t at_ = 0;
  Index number_ = 0;
  Index allowance_ = free_text_bytes;
};

}  // namespace gabbro::impl
