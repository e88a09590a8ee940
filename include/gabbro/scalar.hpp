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

  [[nodiscard]] const Queue& queue() const { return element_.queue(); }
  [[nodiscard]] ScalarView<T> view() { return ScalarView<T>(element_.data()); }
  [[nodiscard]] ScalarView<const T> view() const { return ScalarView<const T>(element_.data()); }
  operator ScalarView<T>() & { return view(); }

  // These wait for the queue.
  [[nodiscard]] T value() const { return element_.to_host().front(); }
  explicit operator T() const { return value(); }

 private:
  explicit Scalar(Vector<T> element) : element_(std::move(element)) {}

  Vector<T> element_;
};

}  // namespace gabbro
