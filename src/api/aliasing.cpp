#include "api/aliasing.hpp"

#include <algorithm>
#include <cstdint>

namespace gabbro::impl {
namespace {

// A cl_mem is no number to add an offset to; every other handle is.
bool same_place(const gabbro_address& a, const gabbro_address& b) {
  const auto backend = [](const gabbro_address& address) {
    return address.device == nullptr ? Backend::cpu : static_cast<const Device*>(address.device)->traits().backend;
  };
  const auto position = [](const gabbro_address& address) {
    return reinterpret_cast<std::uintptr_t>(address.handle) + static_cast<std::uintptr_t>(address.offset);
  };
  if (backend(a) != backend(b)) return false;
  return backend(a) == Backend::opencl ? a.handle == b.handle && a.offset == b.offset : position(a) == position(b);
}

gabbro_address advanced(const gabbro_matrix_view& view, Index elements) {
  return (Pointer<char>(view.data) + elements * element_bytes(view.type)).address();
}

// From the view's lowest element to its highest.
gabbro_vector_view extent(const gabbro_matrix_view& view) {
  const Index down = (view.rows - 1) * view.row_stride;
  const Index across = (view.cols - 1) * view.col_stride;
  const Index lowest = std::min<Index>(down, 0) + std::min<Index>(across, 0);
  const Index highest = std::max<Index>(down, 0) + std::max<Index>(across, 0);
  return {view.type, advanced(view, lowest), highest - lowest + 1, 1};
}

// Row or column k, whichever kind is longer.
gabbro_vector_view line(const gabbro_matrix_view& view, Index k) {
  if (view.rows >= view.cols) return {view.type, advanced(view, k * view.col_stride), view.rows, view.row_stride};
  return {view.type, advanced(view, k * view.row_stride), view.cols, view.col_stride};
}

bool same_strides(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  return (a.rows <= 1 || a.row_stride == b.row_stride) && (a.cols <= 1 || a.col_stride == b.col_stride);
}

}  // namespace

bool identical(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  return same_place(a.data, b.data) && same_strides(a, b);
}

bool overlap(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  const Index lines = std::min(a.rows, a.cols);
  if (lines == 0 || !overlap(extent(a), extent(b))) return false;
  // With equal strides, whether two lines meet depends only on how many lie between them.
  const Index first_lines = same_strides(a, b) ? 1 : lines;
  for (Index first = 0; first < first_lines; ++first) {
    for (Index k = first; k < lines; ++k) {
      if (overlap(line(a, first), line(b, k)) || overlap(line(a, k), line(b, first))) return true;
    }
  }
  return false;
}

void check_coefficient_apart(const gabbro_scalar_view& coefficient, const char* name, const gabbro_vector_view& output,
                             const char* output_name) {
  require(coefficient.data.device == nullptr || !overlap(as_vector(coefficient), output), name, " lies within ",
          output_name, ", which the call overwrites; copy it to a scalar of its own first");
}

}  // namespace gabbro::impl
