// gzip, through zlib.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/source.hpp"

namespace gabbro::impl {

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> packed);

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
