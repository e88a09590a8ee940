// Copies between strided views, on the device or across to the host.
#pragma once

#include <gabbro/view.hpp>
#include <type_traits>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// The views are checked, of one type and shape, and apart. It waits if a side is on the host.
void copy_elements(Queue& queue, const gabbro_matrix_view& from, const gabbro_matrix_view& to);

template <class T>
void copy(Queue& queue, std::type_identity_t<MatrixView<const T>> from, MatrixView<T> to) {
  copy_elements(queue, from.c_view(), to.c_view());
}

template <class T>
void copy(Queue& queue, std::type_identity_t<VectorView<const T>> from, VectorView<T> to) {
  copy(queue, {from.data(), from.size(), 1, from.stride(), 0}, MatrixView<T>(to.data(), to.size(), 1, to.stride(), 0));
}

// Sets each element of x, on the device, to the one at `value`, on the device or on the host. It does not wait.
void fill_elements(Queue& queue, const gabbro_address& value, const gabbro_vector_view& x);

template <class T>
void fill(Queue& queue, std::type_identity_t<T> value, VectorView<T> x) {
  fill_elements(queue, Pointer<T>(&value).address(), x.c_view());
}

// A view's elements where a kernel can read them one after the other: the view itself if it allows, else a copy.
template <class T>
class Packed {
 public:
  Packed(Queue& queue, VectorView<const T> view) : data_(view.data()) {
    if (view.contiguous() && (!view.data().on_host() || queue.traits().backend == Backend::cpu)) return;
    copy_ = Array<T>(queue, view.size());
    copy(queue, view, copy_.view());
    data_ = copy_.data();
  }

  [[nodiscard]] Pointer<const T> data() const { return data_; }

 private:
  Array<T> copy_;
  Pointer<const T> data_;
};

// The same for a view that a kernel also writes.
template <class T>
class PackedOutput {
 public:
  PackedOutput(Queue& queue, VectorView<T> view) : view_(view), packed_(queue, view) {}

  [[nodiscard]] Pointer<T> data() const { return reinterpret<T>(packed_.data()); }

  void write_back(Queue& queue) const {
    const gabbro_address from = data().address();
    const gabbro_address to = view_.data().address();
    if (from.handle == to.handle && from.offset == to.offset) return;
    copy(queue, VectorView<const T>(data(), view_.size()), view_);
  }

 private:
  VectorView<T> view_;
  Packed<T> packed_;
};

}  // namespace gabbro::impl
