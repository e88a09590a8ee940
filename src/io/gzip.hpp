// gzip and deflate, through zlib.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/source.hpp"

namespace gabbro::impl {

// Unpacks gzip, which it tells by the contents. Anything else is returned as it is.
std::unique_ptr<Source> gunzip(std::unique_ptr<Source> bytes);

// The bare deflate stream that comes next in an archive, which is left at the stream's end.
std::unique_ptr<Source> inflate_member(Source& archive);

// The CRC-32 of some bytes, given that of those before them.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before = 0);

// A piece of a gzip file. Pieces are packed independently, so that threads can share the work, and still join into one
// member, which every reader takes.
struct GzipPiece {
  std::string packed;
  std::uint32_t checksum = 0;
  std::size_t length = 0;
};

GzipPiece gzip_piece(std::string_view text);

// A file is header(), each piece's packed bytes, and trailer() once each piece has been counted in that order.
class GzipFrame {
 public:
  static std::string_view header();
  void count(const GzipPiece& piece);
  [[nodiscard]] std::string trailer() const;

 private:
  std::uint32_t checksum_ = 0;
  std::uint32_t length_ = 0;  // Modulo 2^32, as the format has it.
};

}  // namespace gabbro::impl
