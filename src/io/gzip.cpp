#include "io/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>
#include <vector>

#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16;

void check_start(int result) {
  if (result == Z_MEM_ERROR) throw std::bad_alloc();
  if (result != Z_OK) fail(Status::internal_error, "zlib did not start: ", zError(result));
}

class GzipSource final : public Source {
 public:
  explicit GzipSource(std::unique_ptr<Source> packed) : Source(packed->name()), packed_(std::move(packed)) {
    constexpr int gzip_only = 16;
    check_start(inflateInit2(&stream_, gzip_only + MAX_WBITS));
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  void check_integrity() override {
    constexpr int most_buffers = 1024;
    std::vector<char> ignored(buffer_bytes);
    for (int i = 0; i < most_buffers && read(ignored) > 0;) ++i;
  }

 private:
  std::size_t produce(std::span<char> to) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(to.size(), 1U << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(to.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (between_members_ && !find_member()) break;
      const bool more_input = refill();
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result == Z_MEM_ERROR) throw std::bad_alloc();
      if (result == Z_BUF_ERROR && !more_input) {
        fail(Status::bad_input, name(), ": the gzip data ends too early; the file is truncated");
      }
      if (result != Z_OK && result != Z_STREAM_END) {
        fail(Status::bad_input, name(), ": the gzip data is corrupt (",
             stream_.msg != nullptr ? stream_.msg : zError(result), ")");
      }
      between_members_ = result == Z_STREAM_END;
    }
    return room - stream_.avail_out;
  }

  // A file may hold several members, and be padded with zeros.
  bool find_member() {
    for (; refill(); ++stream_.next_in, --stream_.avail_in) {
      if (*stream_.next_in == 0) continue;
      inflateReset(&stream_);
      return true;
    }
    return false;
  }

  bool refill() {
    if (stream_.avail_in == 0) {
      stream_.avail_in = static_cast<uInt>(packed_->read(buffer_));
      stream_.next_in = reinterpret_cast<const Bytef*>(buffer_.data());
    }
    return stream_.avail_in > 0;
  }

  std::unique_ptr<Source> packed_;
  std::vector<char> buffer_ = std::vector<char>(buffer_bytes);
  z_stream stream_{};
  bool between_members_ = false;
};

}  // namespace

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> packed) {
  return std::make_unique<GzipSource>(std::move(packed));
}

GzipPiece gzip_piece(std::string_view text) {
  constexpr int level = 4;
  constexpr int memory_level = 8;
  constexpr std::size_t flush_bytes = 16;
  const auto* bytes = reinterpret_cast<const Bytef*>(text.data());
  const auto length = static_cast<uInt>(text.size());
  GzipPiece piece{.packed = std::string(deflateBound(nullptr, length) + flush_bytes, '\0'),
                  .checksum = static_cast<std::uint32_t>(crc32(0, bytes, length)),
                  .length = length};
  z_stream stream{};
  check_start(deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, memory_level, Z_DEFAULT_STRATEGY));
  stream.next_in = bytes;
  stream.avail_in = length;
  stream.next_out = reinterpret_cast<Bytef*>(piece.packed.data());
  stream.avail_out = static_cast<uInt>(piece.packed.size());
  // A flush ends the piece on a byte, without ending the stream.
  const bool complete = deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
  deflateEnd(&stream);
  if (!complete) fail(Status::internal_error, "zlib did not pack all of a piece");
  piece.packed.resize(stream.total_out);
  return piece;
}

// Deflate, with no name and no time, from an unknown system.
std::string_view GzipFrame::header() { return {"\x1f\x8b\x08\0\0\0\0\0\0\xff", 10}; }

void GzipFrame::count(const GzipPiece& piece) {
  checksum_ = static_cast<std::uint32_t>(crc32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.length)));
  length_ += static_cast<std::uint32_t>(piece.length);
}

std::string GzipFrame::trailer() const {
  std::string bytes("\x03\0", 2);  // An empty last block.
  for (const std::uint32_t word : {checksum_, length_}) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(word >> shift));
  }
  return bytes;
}

}  // namespace gabbro::impl
