// The C API's views, from the tuples of _views.py.
#pragma once

#include <gabbro/batch_view.h>
#include <nanobind/nanobind.h>

#include <array>
#include <cstdint>

namespace gabbro::python {

namespace nb = nanobind;

template <class T>
T* to_pointer(std::uintptr_t number) {
  return reinterpret_cast<T*>(number);  // NOLINT(performance-no-int-to-ptr): Python holds addresses as numbers
}

inline std::uintptr_t to_number(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// Up to three axes, for problems, rows and columns. An operand that is left out has no type.
struct View {
  gabbro_type type = 0;
  gabbro_address data{};
  std::array<std::int64_t, 3> shape{};
  std::array<std::int64_t, 3> strides{};
  std::size_t axes = 0;
  gabbro_address orders{};  // Of square matrices that fill only a corner of their place.

  [[nodiscard]] bool given() const { return type != 0; }
  [[nodiscard]] gabbro_scalar_view scalar() const { return {type, data}; }
  [[nodiscard]] gabbro_vector_view vector() const { return {type, data, shape[0], strides[0]}; }

  // A vector is one column.
  [[nodiscard]] gabbro_matrix_view matrix() const {
    return {type, data, shape[0], axes == 1 ? 1 : shape[1], strides[0], axes == 1 ? shape[0] : strides[1]};
  }

  // Two axes are a batch of columns.
  [[nodiscard]] gabbro_batch_view batch() const {
    gabbro_batch_view view{};
    view.type = type;
    view.data = data;
    view.count = shape[0];
    view.stride = strides[0];
    view.rows = shape[1];
    view.row_stride = strides[1];
    view.cols = axes == 2 ? 1 : shape[2];
    view.col_stride = axes == 2 ? shape[1] : strides[2];
    view.each_rows = view.each_cols = orders;
    return view;
  }
};

inline gabbro_address address_in(const nb::tuple& fields) {
  return {to_pointer<const gabbro_device>(nb::cast<std::uintptr_t>(fields[1])),
          to_pointer<void>(nb::cast<std::uintptr_t>(fields[2])), nb::cast<std::int64_t>(fields[3])};
}

inline View view_of(nb::handle object) {
  View view;
  const auto fields = nb::cast<nb::tuple>(object);
  view.type = nb::cast<gabbro_type>(fields[0]);
  view.data = address_in(fields);
  const auto shape = nb::cast<nb::tuple>(fields[4]);
  const auto strides = nb::cast<nb::tuple>(fields[5]);
  view.axes = shape.size();
  if (const nb::object orders = fields[7]; !orders.is_none()) view.orders = address_in(nb::cast<nb::tuple>(orders));
  for (std::size_t axis = 0; axis < view.axes; ++axis) {
    view.shape.at(axis) = nb::cast<std::int64_t>(shape[axis]);
    view.strides.at(axis) = nb::cast<std::int64_t>(strides[axis]);
  }
  return view;
}

// The first four fields of a View, and its size.
inline nb::tuple fields_of(const gabbro_vector_view& view) {
  return nb::make_tuple(view.type, to_number(view.data.device), to_number(view.data.handle), view.data.offset,
                        view.size);
}

}  // namespace gabbro::python

template <>
struct nanobind::detail::type_caster<gabbro::python::View> {
  NB_TYPE_CASTER(gabbro::python::View, const_name("View"))

  template <class Flags>
  bool from_python(handle source, Flags /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    try {
      value = gabbro::python::view_of(source);
      return true;
    } catch (...) {
      return false;
    }
  }
};
