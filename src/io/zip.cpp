#include "io/zip.hpp"

#include <algorithm>

#include "io/gzip.hpp"
#include "io/words.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

constexpr std::string_view member_mark = "PK\x03\x04";
constexpr std::string_view directory_mark = "PK\x01\x02";
constexpr std::uint64_t see_extra_field = 0xffffffff;
constexpr std::uint64_t wide_field = 1;
constexpr std::uint64_t wide_version = 45;

struct Number {
  std::uint64_t value;
  int bytes;
};

std::string record(std::string_view mark, std::initializer_list<Number> numbers) {
  std::string bytes(mark);
  for (const auto& [value, count] : numbers) {
    for (int i = 0; i < count; ++i) bytes.push_back(static_cast<char>(value >> (8 * i)));
  }
  return bytes;
}

}  // namespace

std::unique_ptr<ZipMember> ZipMember::next(Source& archive) {
  const std::string mark = archive.take(4, "the zip archive");
  if (mark == directory_mark) return nullptr;
  if (mark != member_mark) fail(Status::bad_input, archive.name(), ": the zip archive is corrupt");
  return std::make_unique<ZipMember>(archive, archive.take(26, "a zip header"));
}

ZipMember::ZipMember(Source& archive, std::string_view header) : Source(archive.name()), archive_(&archive) {
  constexpr std::uint64_t stored = 0;
  constexpr std::uint64_t deflated = 8;
  const auto number = [&](std::size_t at, std::size_t bytes) { return little_endian(header.substr(at, bytes)); };
  const std::uint64_t flags = number(2, 2);
  const std::uint64_t method = number(4, 2);
  if ((flags & 1) != 0 || (method != stored && method != deflated)) {
    fail(Status::bad_input, name(), ": the zip archive is encrypted, or packed in another way than with deflate");
  }
  described_after_ = (flags & 8) != 0;
  declared_checksum_ = static_cast<std::uint32_t>(number(10, 4));
  declared_size_ = number(18, 4);
  path_ = archive.take(static_cast<std::size_t>(number(22, 2)), "a zip header");

  const std::string extra = archive.take(static_cast<std::size_t>(number(24, 2)), "a zip header");
  for (std::size_t at = 0; at + 4 <= extra.size(); at += 4 + little_endian(extra.substr(at + 2, 2))) {
    if (little_endian(extra.substr(at, 2)) != wide_field) continue;
    wide_ = true;
    if (declared_size_ == see_extra_field) declared_size_ = little_endian(extra.substr(at + 4, 8));
  }
  if (method == deflated) unpacked_ = inflate_member(archive);
}

std::size_t ZipMember::produce(std::span<char> to) {
  if (!described_after_)
    to = to.first(static_cast<std::size_t>(std::min<std::uint64_t>(to.size(), declared_size_ - size_)));
  const std::size_t count = (unpacked_ ? *unpacked_ : *archive_).read(to);
  checksum_ = checksum_of({to.data(), count}, checksum_);
  size_ += count;
  return count;
}

void ZipMember::finish() {
  const bool more = unpacked_ && !unpacked_->peek(1).empty();
  if (described_after_ && !more) {
    if (archive_->peek(4) == "PK\x07\x08") archive_->take(4, "the zip archive");
    const std::size_t width = wide_ ? 8 : 4;
    const std::string description = archive_->take(4 + 2 * width, "the zip archive");
    declared_checksum_ = static_cast<std::uint32_t>(little_endian(description.substr(0, 4)));
    declared_size_ = little_endian(description.substr(4 + width));
  }
  if (more || size_ != declared_size_ || checksum_ != declared_checksum_) {
    fail(Status::bad_input, name(), ": ", excerpt(path_), " is corrupt; its length or checksum is wrong");
  }
}

void ZipWriter::add(std::string_view path, std::string_view start, std::string_view rest) {
  constexpr std::uint64_t first_day = 0x21;  // 1 January 1980, so that the bytes depend only on the contents.
  const std::uint64_t size = start.size() + rest.size();
  // The version needed, flags, method and time; the date, checksum and sizes; the name's length.
  const std::string common = record("", {{wide_version, 2},
                                         {0, 6},
                                         {first_day, 2},
                                         {checksum_of(rest, checksum_of(start)), 4},
                                         {see_extra_field, 4},
                                         {see_extra_field, 4},
                                         {path.size(), 2}});
  // After the extra field's length: no comment, disk or attributes; the member's place.
  directory_ += text(record(directory_mark, {{wide_version, 2}}), common,
                     record("", {{28, 2}, {0, 6}, {0, 4}, {see_extra_field, 4}}), path,
                     record("", {{wide_field, 2}, {24, 2}, {size, 8}, {size, 8}, {written_, 8}}));
  const std::string header = text(member_mark, common, record("", {{20, 2}}), path,
                                  record("", {{wide_field, 2}, {16, 2}, {size, 8}, {size, 8}}));
  for (const std::string_view bytes : {std::string_view(header), start, rest}) file_->write(bytes);
  written_ += header.size() + size;
  ++members_;
}

// The directory, its 64-bit summary, the place of that, and the older summary.
void ZipWriter::finish() {
  const std::uint64_t size = directory_.size();
  file_->write(directory_);
  file_->write(record(
      "PK\x06\x06",
      {{44, 8}, {wide_version, 2}, {wide_version, 2}, {0, 8}, {members_, 8}, {members_, 8}, {size, 8}, {written_, 8}}));
  file_->write(record("PK\x06\x07", {{0, 4}, {written_ + size, 8}, {1, 4}}));
  file_->write(
      record("PK\x05\x06",
             {{0, 4}, {members_, 2}, {members_, 2}, {size, 4}, {std::min(written_, see_extra_field), 4}, {0, 2}}));
}

}  // namespace gabbro::impl
