// Memory for a kernel: of exactly the size asked for, and full of NaN.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "emulator/sanitizer.hpp"

namespace gabbro::emulator {

class Block {
 public:
  Block() = default;
  explicit Block(std::size_t bytes) : bytes_(bytes) {
    void* data = nullptr;
    if (posix_memalign(&data, alignment, bytes + guard_bytes) != 0) throw std::bad_alloc();
    data_.reset(static_cast<char*>(data));
    poison();
  }

  [[nodiscard]] char* data() const { return data_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  // All bits set is NaN in both precisions, and -1 as an index.
  void poison() const { std::memset(data(), all_bits, bytes_ + guard_bytes); }

  [[nodiscard]] bool overrun() const {
    const char* const end = data() + bytes_;
    return std::any_of(end, end + guard_bytes, [](char byte) { return byte != all_bits; });
  }

 private:
  static constexpr std::size_t alignment = 256;
  static constexpr char all_bits = ~char{0};
  // A poisoned tail shows a write just past the end, and spoils a read there. The sanitizer does better without it.
#ifdef GABBRO_ADDRESS_SANITIZER
  static constexpr std::size_t guard_bytes = 0;
#else
  static constexpr std::size_t guard_bytes = 256;
#endif

  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  std::unique_ptr<char, Free> data_;
  std::size_t bytes_ = 0;
};

}  // namespace gabbro::emulator
