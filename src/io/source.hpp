// The bytes of an input, unpacked and decoded as they are read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace gabbro::impl {

class Source {
 public:
  explicit Source(std::string name) : name_(std::move(name)) {}
  virtual ~Source() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  // Fills all of `to`, unless the input ends first.
  std::size_t read(std::span<char> to);

  // The next bytes, which read() will still return.
  std::string_view peek(std::size_t count);

  void put_back(std::string_view bytes) { ahead_.insert(0, bytes); }

  // Exactly so many bytes, of a part that `what` names.
  std::string take(std::size_t count, const char* what);

  // Reads to the end.
  void drain();

  // How much of the file itself has been read, before any unpacking.
  [[nodiscard]] virtual double stored_bytes() const = 0;

  // Reads on a little, and throws if a checksum shows that the file is damaged.
  virtual void check_integrity() {}

 private:
  // Some bytes, or none at the end.
  virtual std::size_t produce(std::span<char> to) = 0;

  std::string name_;
  std::string ahead_;
};

std::unique_ptr<Source> open_source(File file, const std::string& name);

// Of at most 8 bytes.
inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i > 0; --i) value = value << 8 | static_cast<unsigned char>(bytes[i - 1]);
  return value;
}

// UTF-8 without a byte-order mark, from that or from UTF-16.
std::unique_ptr<Source> decode_text(std::unique_ptr<Source> bytes);

}  // namespace gabbro::impl
