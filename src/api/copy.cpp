#include "core/copy.hpp"

#include <gabbro/blas.h>
#include <gabbro/memory.h>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"
#include "api/operands.hpp"

namespace gabbro::impl {
namespace {

void check_type(gabbro_type type, const char* name) {
  require(element_bytes(type) > 0, name, " holds an unknown type (", type, "); use one of base.h's type tags");
}

// Returns whether there is anything to do: a view may be copied onto itself.
bool check_copy(const Queue& queue, const gabbro_matrix_view& from, const gabbro_matrix_view& to) {
  check_type(from.type, "from");
  check_matrix(queue, from, from.type, false, Place::device_or_host, "from");
  check_matrix(queue, to, from.type, true, Place::device_or_host, "to");
  if (to.rows == 0 || to.cols == 0 || identical(from, to)) return false;
  require(!overlap(from, to), "from and to overlap; copy through a temporary");
  return true;
}

bool check_copy(const Queue& queue, const gabbro_vector_view& from, const gabbro_vector_view& to) {
  require(from.size == to.size, "from has ", from.size, " elements, but to has ", to.size);
  return check_copy(queue, as_matrix(from), as_matrix(to));
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_copy_vector(gabbro_queue* queue, gabbro_vector_view from, gabbro_vector_view to) {
  return guarded("copy", [&] {
    if (check_copy(not_null(queue, "queue"), from, to)) copy_elements(*queue, as_matrix(from), as_matrix(to));
  });
}

gabbro_status gabbro_copy_matrix(gabbro_queue* queue, gabbro_matrix_view from, gabbro_matrix_view to) {
  return guarded("copy", [&] {
    require(from.rows == to.rows && from.cols == to.cols, "from is ", from.rows, " x ", from.cols, ", but to is ",
            to.rows, " x ", to.cols);
    if (check_copy(not_null(queue, "queue"), from, to)) copy_elements(*queue, from, to);
  });
}

gabbro_status gabbro_copy_async(gabbro_queue* queue, gabbro_vector_view from, gabbro_vector_view to) {
  return guarded("copy_async", [&] {
    if (!check_copy(not_null(queue, "queue"), from, to)) return;
    require(from.stride == 1 || from.size == 1, "from has stride ", from.stride, " and is not contiguous; use copy");
    require(to.stride == 1 || to.size == 1, "to has stride ", to.stride, " and is not contiguous; use copy");
    queue->copy_bytes(from.data, to.data, to.size * element_bytes(to.type));
  });
}

gabbro_status gabbro_fill(gabbro_queue* queue, gabbro_scalar_view value, gabbro_vector_view x) {
  return guarded("fill", [&] {
    check_type(x.type, "x");
    check_matrix(not_null(queue, "queue"), as_matrix(x), x.type, true, Place::device, "x");
    check_matrix(*queue, as_matrix(as_vector(value)), x.type, false, Place::device_or_host, "value");
    check_coefficient_apart(value, "value", x, "x");
    fill_elements(*queue, value.data, x);
  });
}
