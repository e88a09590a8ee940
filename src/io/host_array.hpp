// Large arrays on the host, and what fits there.
#pragma once

#include <cstddef>
#include <gabbro/types.hpp>
#include <gabbro/view.hpp>
#include <limits>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

namespace gabbro::impl {

// Zeroed memory straight from the system: a page costs nothing until it is touched, and goes back at once when it is
// freed. malloc promises neither, and the reader's peak memory rests on both.
void* allocate_pages(std::size_t bytes);
void release_pages(void* pages, std::size_t bytes) noexcept;

// Refuses a job that needs more than the machine's memory, or than this process may have of it.
void check_fits_on_host(double bytes, const std::string& what);

// A zeroed array of plain values.
template <class T>
class HostArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  HostArray() = default;
  explicit HostArray(Index size)
      : bytes_(bytes_for(size)), data_(static_cast<T*>(allocate_pages(bytes_))), size_(size) {}
  HostArray(HostArray&& other) noexcept
      : bytes_(other.bytes_), data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  HostArray& operator=(HostArray other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~HostArray() { release_pages(data_, bytes_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  T& operator[](Index i) const { return data_[i]; }
  [[nodiscard]] VectorView<T> view() const { return {Pointer<T>(data_), size_}; }

  void truncate(Index size) { size_ = size; }

 private:
  static std::size_t bytes_for(Index size) {
    if (size > std::numeric_limits<std::ptrdiff_t>::max() / Index{sizeof(T)}) throw std::bad_alloc();
    return static_cast<std::size_t>(size) * sizeof(T);
  }

  std::size_t bytes_ = 0;
  T* data_ = nullptr;
  Index size_ = 0;
};

}  // namespace gabbro::impl
