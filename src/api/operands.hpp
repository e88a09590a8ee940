// From the C API's views to typed ones, with every check. Each error names the argument.
#pragma once

#include <gabbro/view.hpp>
#include <type_traits>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

enum class Place : unsigned char {
  device,          // The queue's device; for a queue on the CPU that includes the host.
  device_or_host,  // Such a view says on_host() if its device is null, on any queue.
};

// 0 for a tag that is no type.
Index element_bytes(gabbro_type type);

// Refuses double precision on a device without it, naming the devices that have it.
void check_precision(const Queue& queue, gabbro_type type);

// An operand on another device is refused with both names.
void check_same_device(const Queue& queue, const gabbro_device* device, const char* name);

// Checks type, shape, strides, place and alignment. No two elements of an output may coincide.
void check_matrix(const Queue& queue, const gabbro_matrix_view& view, gabbro_type type, bool output, Place place,
                  const char* name);

inline gabbro_matrix_view as_matrix(const gabbro_vector_view& view) {
  return {view.type, view.data, view.size, 1, view.stride, 0};
}

// Whether two checked views share an element's bytes. Views that interleave without touching do not.
bool overlap(const gabbro_vector_view& a, const gabbro_vector_view& b);

// T is const for an input.
template <class T>
MatrixView<T> matrix_operand(const Queue& queue, const gabbro_matrix_view& view, const char* name,
                             Place place = Place::device) {
  check_matrix(queue, view, type_tag<T>, !std::is_const_v<T>, place, name);
  return {Pointer<T>(view.data), view.rows, view.cols, view.row_stride, view.col_stride};
}

template <class T>
VectorView<T> vector_operand(const Queue& queue, const gabbro_vector_view& view, const char* name,
                             Place place = Place::device) {
  check_matrix(queue, as_matrix(view), type_tag<T>, !std::is_const_v<T>, place, name);
  return {Pointer<T>(view.data), view.size, view.stride};
}

template <class T>
VectorView<T> vector_operand(const Queue& queue, const gabbro_vector_view& view, const char* name, Index size,
                             Place place = Place::device) {
  require(view.size == size, name, " has ", view.size, " elements, but must have ", size);
  return vector_operand<T>(queue, view, name, place);
}

template <class T>
Pointer<T> scalar_operand(const Queue& queue, const gabbro_scalar_view& view, const char* name) {
  return vector_operand<T>(queue, {view.type, view.data, 1, 1}, name, Place::device_or_host).data();
}

}  // namespace gabbro::impl
