// Text in blocks of whole lines, which threads can parse independently.
#pragma once

#include <gabbro/types.hpp>
#include <string>
#include <string_view>

#include "io/source.hpp"

namespace gabbro::impl {

inline constexpr std::size_t longest_line = std::size_t{1} << 20;

// What is wrong with a line, thrown by code that does not know the line's number.
struct LineFault {
  std::string cause;
};

[[noreturn]] void fail_at(const std::string& name, Index line, const std::string& cause);

class LineReader {
 public:
  explicit LineReader(Source& text) : text_(&text) {}

  // Replaces `block` with the next lines, about `bytes` of them, which is at most longest_line. Each ends in '\n',
  // whatever the file has; a CR beside an LF becomes a blank. False at the end. A LineFault is about the next line.
  bool next(std::string& block, std::size_t bytes);

  // Makes the end of the latest block the start of the next.
  void put_back(std::string_view lines) { rest_.insert(0, lines); }

 private:
  void unify_line_ends(std::span<char> bytes);

  Source* text_;
  std::string rest_;
  bool after_return_ = false;
};

}  // namespace gabbro::impl
