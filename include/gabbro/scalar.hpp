// One number on a device, so that a reduction's result can feed later work without a wait.
#pragma once

#include <gabbro/vector.hpp>
#include <utility>

namespace gabbro {

template <Element T>
class Scalar {
 public:
  using value_type = T;

  explicit Scalar(const Queue& queue, T value = T{}) : element_(queue, 1, value) {}
  [[nodiscard]] static Scalar uninitialized(const Queue& queue) { return Scalar(Vector<T>::uninitialized(queue, 1)); }

  Scalar(const Scalar&) = default;
  Scalar(Scalar&&) noexcept = default;
  // There is no moving assignment: on one queue even a temporary is copied in place, so that a captured graph carries
  // the value from one replay to the next.
  Scalar& operator=(const Scalar&) = default;
  Scalar& operator=(T value) {
    detail::check(gabbro_fill(queue().handle(), ScalarView<const T>(value).c_view(), element_.view().c_view()));
    return *this;
  }
  ~Scalar() = default;

  [[nodiscard]] const Queue& queue() const { return element_.queue(); }
  [[nodiscard]] ScalarView<T> view() { return ScalarView<T>(element_.data()); }
  [[nodiscard]] ScalarView<const T> view() const { return ScalarView<const T>(element_.data()); }
  operator ScalarView<T>() & { return view(); }

  // These wait for the queue.
  [[nodiscard]] T value() const { return element_.to_host().front(); }
  explicit operator T() const { return value(); }

 private:
  friend struct detail::Owners;
  explicit Scalar(Vector<T> element) : element_(std::move(element)) {}

  Vector<T> element_;
};

}  // namespace gabbro
