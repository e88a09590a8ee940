// Parts of vectors that know their queue, so that they can stand on either side of an expression.
#pragma once

#include <gabbro/formula.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace gabbro {

// A view with its queue. One of a Vector keeps the memory alive. Assigning to it writes the elements.
template <class T>
class Slice {
 public:
  using value_type = std::remove_const_t<T>;

  Slice(Queue queue, VectorView<T> elements) : queue_(std::move(queue)), view_(elements) {}
  explicit Slice(std::conditional_t<std::is_const_v<T>, const Vector<value_type>, Vector<value_type>>& whole)
      : queue_(whole.queue()), view_(whole.view()), memory_(detail::Owners::memory(whole)) {}

  Slice(const Slice&) = default;
  ~Slice() = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment, cert-oop54-cpp): any overlap is safe
  Slice& operator=(const Slice& source) {
    source.store(queue_, writable());
    return *this;
  }
  template <detail::Storable<value_type> Source>
  Slice& operator=(const Source& source) {
    source.store(queue_, writable());
    return *this;
  }
  Slice& operator=(const Vector<value_type>& source) {
    Slice<const value_type>(source).store(queue_, writable());
    return *this;
  }
  Slice& operator=(value_type value) {
    detail::check(gabbro_fill(queue_.handle(), ScalarView<const value_type>(value).c_view(), writable().c_view()));
    return *this;
  }

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] Index size() const { return view_.size(); }
  [[nodiscard]] VectorView<T> view() const { return view_; }
  template <class U>
    requires std::is_convertible_v<VectorView<T>, VectorView<U>>
  operator VectorView<U>() const {
    return view_;
  }

  [[nodiscard]] Slice slice(Index first, Index count, Index step = 1) const {
    Slice part = *this;
    part.view_ = view_.slice(first, count, step);
    return part;
  }
  [[nodiscard]] Slice range(Index first, Index last) const {
    detail::check_range("range", first, 0, size());
    return slice(first, last < 0 ? last : last - first);
  }
  [[nodiscard]] ElementRef<T> operator[](Index i) const { return ElementRef<T>(slice(i, 1)); }

  [[nodiscard]] std::vector<value_type> to_host() const { return gabbro::to_host(queue_, view_); }

  // What assignment calls. Integers are copied, and then the two sides must be apart.
  void store(const Queue& queue, VectorView<value_type> to) const {
    detail::Formula formula;
    add_to(formula);
    if constexpr (std::is_integral_v<T>) {
      formula.check_queue(queue.handle());
      copy(queue, view_, to);
    } else {
      formula.evaluate(queue, to.c_view());
    }
  }
  void add_to(detail::Formula& formula) const { formula.add_vector(queue_, view_.c_view(), memory_); }

 private:
  friend class ElementRef<T>;

  [[nodiscard]] VectorView<value_type> writable() const {
    static_assert(!std::is_const_v<T>, "this is a part of a const vector");
    return view_;
  }

  Queue queue_;
  VectorView<T> view_;
  detail::BufferHandle memory_;
};

// One element of a vector or a matrix. As a number it waits for the queue. Beside a vector in an expression, or as a
// routine's coefficient, it stays on the device.
template <class T>
class ElementRef {
 public:
  using value_type = std::remove_const_t<T>;

  explicit ElementRef(const Slice<T>& one) : one_(one) {}
  ElementRef(const ElementRef&) = default;
  ~ElementRef() = default;

  ElementRef& operator=(const ElementRef& source) = default;
  ElementRef& operator=(value_type value) {
    one_ = value;
    return *this;
  }
  ElementRef& operator=(const Scalar<value_type>& source) {
    one_ = Slice<const value_type>(source.queue(), {source.view().data(), 1});
    return *this;
  }

  [[nodiscard]] const Queue& queue() const { return one_.queue(); }
  [[nodiscard]] ScalarView<T> view() const { return one_.view().at(0); }
  [[nodiscard]] value_type value() const { return one_.to_host().front(); }
  operator value_type() const { return value(); }

  void add_to(detail::Formula& formula) const { formula.add_scalar(queue(), view().c_view(), one_.memory_); }

 private:
  Slice<T> one_;
};

}  // namespace gabbro
