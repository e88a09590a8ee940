// A vector that owns its memory on a device.
#pragma once

#include <gabbro/blas.h>

#include <concepts>
#include <gabbro/memory.hpp>
#include <initializer_list>
#include <utility>
#include <vector>

namespace gabbro {

// These two, and the operators, are in expression.hpp.
template <class T>
class Slice;
template <class T>
class ElementRef;

namespace detail {

// In owners.hpp.
struct Owners;

// An Expression or a Slice whose elements a vector of T can take.
template <class Source, class T>
concept Storable = requires(const Source& source, const Queue& queue, VectorView<T> to) { source.store(queue, to); };

}  // namespace detail

// Copying one copies its elements, as with std::vector.
template <Element T>
class Vector {
 public:
  using value_type = T;

  // A template, so that {5} is never taken for a size, as clang would for a complex T.
  template <std::integral Size>
  Vector(const Queue& queue, Size size, T value = T{}) : Vector(Uninitialized{}, queue, static_cast<Index>(size)) {
    detail::check(gabbro_fill(queue_.handle(), ScalarView<const T>(value).c_view(), view().c_view()));
  }

  // A copy of elements on the host or on the queue's device.
  Vector(const Queue& queue, VectorView<const T> elements) : Vector(Uninitialized{}, queue, elements.size()) {
    assign(elements);
  }
  Vector(const Queue& queue, std::initializer_list<T> elements) : Vector(queue, VectorView<const T>(elements)) {}

  template <detail::Storable<T> Source>
  Vector(const Source& source) : Vector(Uninitialized{}, source.queue(), source.size()) {
    source.store(queue_, view());
  }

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
  // In place, so the sizes must agree.
  template <detail::Storable<T> Source>
  Vector& operator=(const Source& source) {
    source.store(queue_, view());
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

  // Elements first, first + step, and so on; and those from first up to, but without, last.
  [[nodiscard]] Slice<T> slice(Index first, Index count, Index step = 1) {
    return Slice<T>(*this).slice(first, count, step);
  }
  [[nodiscard]] Slice<const T> slice(Index first, Index count, Index step = 1) const {
    return Slice<const T>(*this).slice(first, count, step);
  }
  [[nodiscard]] Slice<T> range(Index first, Index last) { return Slice<T>(*this).range(first, last); }
  [[nodiscard]] Slice<const T> range(Index first, Index last) const { return Slice<const T>(*this).range(first, last); }

  // For debugging: reading one waits for the queue.
  [[nodiscard]] ElementRef<T> operator[](Index i) { return Slice<T>(*this)[i]; }
  [[nodiscard]] ElementRef<const T> operator[](Index i) const { return Slice<const T>(*this)[i]; }

  // Overwrites the elements in place, from as many on the host or on the device.
  void assign(VectorView<const T> elements) { copy(queue_, elements, view()); }

  [[nodiscard]] std::vector<T> to_host() const { return gabbro::to_host(queue_, view()); }

 private:
  friend struct detail::Owners;
  struct Uninitialized {};
  Vector(Uninitialized /*tag*/, const Queue& queue, Index size) : queue_(queue), buffer_(queue, size), size_(size) {}

  Queue queue_;
  detail::Buffer<T> buffer_;
  Index size_;
};

template <ReadableVector Elements>
Vector(Queue, const Elements&) -> Vector<detail::ValueOf<Elements>>;
template <class Source>
  requires detail::Storable<Source, typename Source::value_type>
Vector(const Source&) -> Vector<typename Source::value_type>;

}  // namespace gabbro
