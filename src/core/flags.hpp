// Yes-or-no findings of a kernel: any thread calls raise_flag on one, and the host reads them all at once.
#pragma once

#include <array>
#include <cstddef>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

template <std::size_t Count>
class Flags {
 public:
  explicit Flags(Queue& queue) : queue_(queue), flags_(queue, Count) { queue.zero(flags_.data(), Count); }

  [[nodiscard]] Pointer<i32> operator[](Index which) const { return flags_.data() + which; }

  // Waits for the device.
  [[nodiscard]] std::array<bool, Count> read() const {
    std::array<i32, Count> stored{};
    queue_.download(flags_.data(), stored.data(), Count);
    std::array<bool, Count> raised{};
    for (std::size_t k = 0; k < Count; ++k) raised[k] = stored[k] != 0;
    return raised;
  }

 private:
  Queue& queue_;
  Array<i32> flags_;
};

}  // namespace gabbro::impl
