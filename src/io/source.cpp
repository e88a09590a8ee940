#include "io/source.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include "io/progress.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

class FileSource final : public Source {
 public:
  FileSource(File file, const std::string& name) : Source(name), file_(std::move(file)) {
    if (watch_ != nullptr) watch_->bytes = bytes_left(file_.get());
  }

  [[nodiscard]] double stored_bytes() const override { return read_; }

 private:
  std::size_t produce(std::span<char> to) override {
    while (std::feof(file_.get()) == 0) {
      stop_if_asked();
      // A pipe that stalls must not hold up a stop.
      const std::size_t wanted =
          watch_ != nullptr && watch_->bytes == 0 ? bytes_ready(file_.get(), to.size()) : to.size();
      const std::size_t count = std::fread(to.data(), 1, wanted, file_.get());
      if (std::ferror(file_.get()) != 0) {
        if (errno != EINTR) fail(Status::bad_input, name(), ": cannot read it: ", system_cause());
        std::clearerr(file_.get());
      }
      read_ += static_cast<double>(count);
      if (watch_ != nullptr) watch_->bytes_read += count;
      if (count > 0) return count;
    }
    return 0;
  }

  File file_;
  Watch* watch_ = current_watch();
  double read_ = 0;
};

class Utf16Source final : public Source {
 public:
  Utf16Source(std::unique_ptr<Source> bytes, bool big_endian)
      : Source(bytes->name()), bytes_(std::move(bytes)), high_(big_endian ? 0 : 1) {}

  [[nodiscard]] double stored_bytes() const override { return bytes_->stored_bytes(); }
  void check_integrity() override { bytes_->check_integrity(); }

 private:
  std::size_t produce(std::span<char> to) override {
    if (taken_ == decoded_.size()) decode();
    const std::size_t count = decoded_.copy(to.data(), to.size(), taken_);
    taken_ += count;
    return count;
  }

  void decode() {
    std::array<char, 16384> units{};
    const std::size_t count = bytes_->read(units);
    if (count % 2 != 0) fail(Status::bad_input, name(), ": its UTF-16 text ends within a character; it is truncated");
    decoded_.clear();
    taken_ = 0;
    const auto byte = [&](std::size_t i) { return unsigned{static_cast<unsigned char>(units[i])}; };
    for (std::size_t i = 0; i < count; i += 2) append(byte(i + high_) << 8 | byte(i + 1 - high_));
  }

  // Characters beyond 16 bits can only be in comments and titles, and become replacement characters.
  void append(unsigned unit) {
    const unsigned code = (unit & 0xf800) == 0xd800 ? 0xfffd : unit;
    const auto put = [&](unsigned byte) { decoded_.push_back(static_cast<char>(byte)); };
    if (code < 0x80) {
      put(code);
      return;
    }
    if (code >= 0x800) put(0xe0 | code >> 12);
    put(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6);
    put(0x80 | (code & 0x3f));
  }

  std::unique_ptr<Source> bytes_;
  std::size_t high_;  // Which byte of a pair is the high one.
  std::string decoded_;
  std::size_t taken_ = 0;
};

}  // namespace

std::size_t Source::read(std::span<char> to) {
  std::size_t count = ahead_.copy(to.data(), to.size());
  ahead_.erase(0, count);
  while (count < to.size()) {
    stop_if_asked();
    const std::size_t more = produce(to.subspan(count));
    if (more == 0) break;
    count += more;
  }
  return count;
}

std::string_view Source::peek(std::size_t count) {
  std::string next(count, '\0');
  next.resize(read(next));
  ahead_.insert(0, next);
  return std::string_view(ahead_).substr(0, next.size());
}

std::string Source::take(std::size_t count, const char* what) {
  std::string bytes(count, '\0');
  if (read(bytes) < count) fail(Status::bad_input, name(), ": it ends within ", what, "; it is truncated");
  return bytes;
}

void Source::drain() {
  std::array<char, 16384> ignored{};
  while (read(ignored) > 0) {
  }
}

std::unique_ptr<Source> open_source(File file, const std::string& name) {
  return std::make_unique<FileSource>(std::move(file), name);
}

std::unique_ptr<Source> decode_text(std::unique_ptr<Source> bytes) {
  const std::string start(bytes->peek(2));
  // With no mark, the first character is taken to be ASCII.
  const bool one_zero = start.size() == 2 && (start[0] == 0) != (start[1] == 0);
  const bool big_endian = start == "\xfe\xff" || (one_zero && start[0] == 0);
  if (big_endian || start == "\xff\xfe" || one_zero) {
    bytes = std::make_unique<Utf16Source>(std::move(bytes), big_endian);
  }
  if (std::array<char, 3> mark{}; bytes->peek(mark.size()) == "\xef\xbb\xbf") bytes->read(mark);
  return bytes;
}

}  // namespace gabbro::impl
