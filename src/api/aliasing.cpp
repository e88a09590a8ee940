#include "api/aliasing.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace gabbro::impl {
namespace {

std::uint64_t position(const gabbro_address& address) {
  return reinterpret_cast<std::uintptr_t>(address.handle) + static_cast<std::uint64_t>(address.offset);
}

// A cl_mem is no number to add an offset to; every other handle is.
bool same_place(const gabbro_address& a, const gabbro_address& b) {
  const auto backend = [](const gabbro_address& address) {
    return address.device == nullptr ? Backend::cpu : static_cast<const Device*>(address.device)->traits().backend;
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

// A matrix as `count` equal lines in rising order, each `step` bytes after the one before.
struct Lines {
  gabbro_vector_view first;
  Index count;
  Index step;

  // A vector is a line for each element if they lie `other_step` bytes apart, as a row beside a block does.
  explicit Lines(const gabbro_matrix_view& view, Index other_step = 0) {
    const Index bytes = element_bytes(view.type);
    std::pair<Index, Index> inner{view.rows == 1 ? 0 : std::abs(view.row_stride), view.rows};
    std::pair<Index, Index> outer{view.cols == 1 ? 0 : std::abs(view.col_stride), view.cols};
    if (outer < inner) std::swap(inner, outer);
    if (inner.first == 0 && outer.first * bytes != other_step) std::swap(inner, outer);
    first = {view.type, extent(view).data, inner.first == 0 ? 1 : inner.second, inner.first};
    count = outer.first == 0 ? 1 : outer.second;
    step = outer.first * bytes;
  }

  [[nodiscard]] gabbro_vector_view line(Index k) const {
    return {first.type, (Pointer<char>(first.data) + k * step).address(), first.size, first.stride};
  }

  // `other` runs forwards, in the same memory. Only the lines within its reach are tried.
  [[nodiscard]] bool meets(const gabbro_vector_view& other) const {
    if (count == 1) return overlap(first, other);
    const auto span = [](const gabbro_vector_view& x) { return ((x.size - 1) * x.stride + 1) * element_bytes(x.type); };
    const auto distance = static_cast<Index>(position(other.data) - position(first.data));
    const Index end = std::min(count, (distance + span(other)) / step + 1);
    for (Index k = std::max<Index>(0, (distance - span(first)) / step); k < end; ++k) {
      if (overlap(line(k), other)) return true;
    }
    return false;
  }
};

bool same_strides(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  return (a.rows <= 1 || a.row_stride == b.row_stride) && (a.cols <= 1 || a.col_stride == b.col_stride);
}

}  // namespace

bool identical(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  return same_place(a.data, b.data) && same_strides(a, b);
}

bool overlap(const gabbro_matrix_view& a, const gabbro_matrix_view& b) {
  if (a.rows == 0 || a.cols == 0 || b.rows == 0 || b.cols == 0 || !overlap(extent(a), extent(b))) return false;
  const Lines of_a(a, Lines(b).step);
  const Lines of_b(b, of_a.step);
  // With equal steps, whether two lines meet depends only on how many lie between them.
  if (of_a.step == of_b.step) return of_a.meets(of_b.first) || of_b.meets(of_a.first);
  for (Index k = 0; k < of_a.count; ++k) {
    if (of_b.meets(of_a.line(k))) return true;
  }
  return false;
}

void check_apart(std::initializer_list<Named> outputs, std::initializer_list<Named> inputs) {
  const auto check = [](const Named& output, const Named& other) {
    require(!overlap(output.view, other.view), other.name, " and ", output.name, " overlap, and the call writes ",
            output.name, "; copy one of them first");
  };
  for (const Named* output = outputs.begin(); output != outputs.end(); ++output) {
    for (const Named* earlier = outputs.begin(); earlier != output; ++earlier) check(*output, *earlier);
    for (const Named& input : inputs) check(*output, input);
  }
}

void check_coefficient_apart(const gabbro_scalar_view& coefficient, const char* name, const gabbro_vector_view& output,
                             const char* output_name) {
  require(coefficient.data.device == nullptr || !overlap(as_vector(coefficient), output), name, " lies within ",
          output_name, ", which the call overwrites; copy it to a scalar of its own first");
}

}  // namespace gabbro::impl
