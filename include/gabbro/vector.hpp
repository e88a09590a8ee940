// A vector that owns its memory on a device.
#pragma once

#include <gabbro/blas.h>

#include <concepts>
#include <gabbro/memory.hpp>
#include <initializer_list>
#include <utility>
#include <vector>

namespace gabbro {

// Copying one copies its elements, as with std::vector.
template <Element T>
class Vector {
 public:
  using value_type = T;

  // A template, so that {5} is never taken for a size, as clang would for a complex T.
  template <std::convertible_to<Index> Size>
  Vector(const Queue& queue, Size size, T value = T{}) : Vector(Uninitialized{}, queue, static_cast<Index>(size)) {
    detail::check(gabbro_fill(queue_.handle(), ScalarView<const T>(value).c_view(), view().c_view()));
  }

  // A copy of elements on the host or on the queue's device.
  Vector(const Queue& queue, VectorView<const T> elements) : Vector(Uninitialized{}, queue, elements.size()) {
    assign(elements);
  }
  Vector(const Queue& queue, std::initializer_list<T> elements) : Vector(queue, VectorView<const T>(elements)) {}

  [[nodiscard]] static Vector uninitialized(const Queue& queue, Index size) { return {Uninitialized{}, queue, size}; }

  Vector(const Vector& other) : Vector(other.queue_, other.view()) {}
  Vector(Vector&& other) noexcept
      : queue_(std::move(other.queue_)), buffer_(std::move(other.buffer_)), size_(std::exchange(other.size_, 0)) {}

  // From as many elements on the same queue it copies in place, so that views and captured graphs stay valid.
  // Otherwise this becomes a new vector on the other's queue.
  Vector& operator=(const Vector& other) {
    if (this == &other) return *this;
    if (size_ == other.size_ && queue_.handle() == other.queue_.handle()) {
      assign(other);
    } else {
      *this = Vector(other);
    }
    return *this;
  }
  Vector& operator=(Vector&& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(buffer_, other.buffer_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Vector() = default;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Pointer<T> data() { return buffer_.data(); }
  [[nodiscard]] Pointer<const T> data() const { return buffer_.data(); }

  [[nodiscard]] VectorView<T> view() { return {data(), size_}; }
  [[nodiscard]] VectorView<const T> view() const { return {data(), size_}; }
  operator VectorView<T>() & { return view(); }
  operator VectorView<const T>() const& { return view(); }

  // Overwrites the elements in place, from as many on the host or on the device.
  void assign(VectorView<const T> elements) { copy(queue_, elements, view()); }

  [[nodiscard]] std::vector<T> to_host() const { return gabbro::to_host(queue_, view()); }

 private:
  struct Uninitialized {};
  Vector(Uninitialized /*tag*/, const Queue& queue, Index size) : queue_(queue), buffer_(queue, size), size_(size) {}

  Queue queue_;
  detail::Buffer<T> buffer_;
  Index size_;
};

template <ReadableVector Elements>
Vector(Queue, const Elements&) -> Vector<detail::ValueOf<Elements>>;

}  // namespace gabbro
