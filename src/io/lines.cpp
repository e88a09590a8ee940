#include "io/lines.hpp"

#include <algorithm>

#include "runtime/error.hpp"

namespace gabbro::impl {

void fail_at(const std::string& name, Index line, const std::string& cause) {
  fail(Status::bad_input, name, ", line ", line, ": ", cause);
}

bool LineReader::next(std::string& block, std::size_t bytes) {
  block.assign(rest_);
  rest_.clear();
  while (true) {
    const std::size_t held = block.size();
    block.resize(held + bytes);
    block.resize(held + text_->read(std::span(block).subspan(held)));
    unify_line_ends(std::span(block).subspan(held));

    // A later line lies within one read, and so within the limit.
    const std::size_t first_end = block.find('\n');
    if (std::min(first_end, block.size()) > longest_line) {
      throw LineFault{text("the line is longer than the limit of ", longest_line, " bytes")};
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

}  // namespace gabbro::impl
