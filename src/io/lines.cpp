#include "io/lines.hpp"

#include <algorithm>

#include "runtime/error.hpp"

namespace gabbro::impl {

void fail_at(const std::string& name, Index line, const std::string& cause) {
  fail(Status::bad_input, name, ", line ", line, ": ", cause);
}

bool LineReader::next(std::string& block, std::size_t bytes) {
  // A block that shrank here would have to be zeroed as it grows again.
  std::size_t held = rest_.size();
  block.replace(0, held, rest_);
  rest_.clear();
  for (std::size_t searched = 0;; searched = held = block.size()) {
    block.resize(held + bytes);
    block.resize(held + text_->read(std::span(block).subspan(held)));
    unify_line_ends(std::span(block).subspan(held));

    // A later line lies within one read, and so within the limit.
    const std::size_t first_end = block.find('\n', searched);
    if (std::min(first_end, block.size()) > longest_) {
      throw LineFault{text("the line is longer than the limit of ", longest_, " bytes")};
    }
    if (block.size() == held) {
      if (!block.empty() && block.back() != '\n') block.push_back('\n');
      return !block.empty();
    }
    if (first_end != std::string::npos) {
      const std::size_t whole = block.rfind('\n') + 1;
      rest_.assign(block, whole);
      block.resize(whole);
      return true;
    }
  }
}

void LineReader::unify_line_ends(std::span<char> bytes) {
  if (bytes.empty()) return;
  if (after_return_ && bytes.front() == '\n') bytes.front() = ' ';
  after_return_ = bytes.back() == '\r';
  const std::string_view view(bytes.data(), bytes.size());
  for (std::size_t i = view.find('\r'); i != std::string_view::npos; i = view.find('\r', i + 1)) {
    bytes[i] = i + 1 < bytes.size() && bytes[i + 1] == '\n' ? ' ' : '\n';
  }
}

std::optional<std::string_view> Lines::next() {
  constexpr std::size_t block_bytes = std::size_t{1} << 16;
  while (true) {
    ++number_;
    if (at_ == block_.size()) {
      at_ = 0;
      if (!reader_.next(block_, block_bytes)) {
        --number_;
        return std::nullopt;
      }
    }
    const std::string_view line = std::string_view(block_).substr(at_, block_.find('\n', at_) - at_);
    at_ += line.size() + 1;
    allowance_ -= std::ssize(line) + 1;
    if (allowance_ < 0) {
      throw LineFault{text("the text is longer than the limit of ", free_text_bytes, " bytes plus ",
                           text_bytes_per_entry, " for each entry")};
    }
    if (line.find_first_not_of(" \t") != std::string_view::npos) return line.substr(0, line.find_last_not_of(' ') + 1);
  }
}

}  // namespace gabbro::impl
