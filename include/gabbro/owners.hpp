// The memory behind the containers, for the objects that refer to it.
#pragma once

#include <gabbro/matrix.hpp>
#include <gabbro/scalar.hpp>
#include <memory>

namespace gabbro::detail {

struct Owners {
  template <class T>
  static const BufferHandle& memory(const Vector<T>& x) {
    return x.buffer_.handle();
  }
  template <class T>
  static const BufferHandle& memory(const Scalar<T>& x) {
    return memory(x.element_);
  }
  template <class T>
  static const BufferHandle& memory(const Matrix<T>& a) {
    return memory(a.elements_);
  }
  template <class T>
  static std::weak_ptr<const void> lifetime(const Matrix<T>& a) {
    return a.lifetime_;
  }
};

}  // namespace gabbro::detail
