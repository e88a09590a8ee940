// One counted reference to an object of the C API.
#pragma once

#include <utility>

namespace gabbro::detail {

template <class Object, void (*Retain)(Object*), void (*Release)(Object*)>
class Handle {
 public:
  Handle() = default;
  Handle(const Handle& other) : Handle(share(other.object_)) {}
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() { Release(object_); }

  static Handle share(Object* object) {
    Handle handle;
    Retain(object);
    handle.object_ = object;
    return handle;
  }

  [[nodiscard]] Object* get() const { return object_; }

  // For the C call that fills an empty handle.
  Object** out() { return &object_; }

 private:
  Object* object_ = nullptr;
};

}  // namespace gabbro::detail
