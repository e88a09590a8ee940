// The bytes of an input, unpacked and decoded as they are read.
#pragma once

#include <cstddef>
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

  // After a fault in the contents: reads on a little, and throws if a checksum shows that the file is damaged.
  virtual void check_integrity() {}

 private:
  // Some bytes, or none at the end.
  virtual std::size_t produce(std::span<char> to) = 0;

  std::string name_;
  std::string ahead_;
};

// Unpacks gzip, which it tells by the contents.
std::unique_ptr<Source> open_source(File file, const std::string& name);

// UTF-8 without a byte-order mark, from that or from UTF-16.
std::unique_ptr<Source> decode_text(std::unique_ptr<Source> bytes);

}  // namespace gabbro::impl
