#include "api/half.hpp"

#include <gabbro/half.h>

#include "blas/level1.hpp"
#include "core/copy.hpp"

namespace gabbro::impl::half {
namespace {

// The host's doubles are only moved and read as bits, so a device without fp64 takes them.
gabbro_matrix_view as_bits(gabbro_matrix_view view) {
  if (view.type == GABBRO_DOUBLE && view.data.device == nullptr) view.type = GABBRO_INT64;
  return view;
}

void check_side(const Queue& queue, const gabbro_matrix_view& view, bool output, const char* name) {
  require(is_16_bit(view.type) || view.type == GABBRO_FLOAT || view.type == GABBRO_DOUBLE, name, " holds ",
          type_name(view.type), "; use half, bfloat16, float or double");
  const gabbro_matrix_view checked = queue.traits().fp64 ? view : as_bits(view);
  check_matrix(queue, checked, checked.type, output, Place::device_or_host, name);
}

// The device converts, so a side on the host crosses as it is.
void checked_convert(Queue& queue, const gabbro_matrix_view& from, const gabbro_matrix_view& to,
                     gabbro_rounding rounding) {
  require(rounding >= GABBRO_ROUND_NEAREST && rounding <= GABBRO_ROUND_TOWARD_ZERO, "rounding is ", rounding,
          ", which is no gabbro_rounding");
  check_side(queue, from, false, "from");
  check_side(queue, to, true, "to");
  require(is_16_bit(from.type) || is_16_bit(to.type), "from holds ", type_name(from.type), " and to holds ",
          type_name(to.type), ", but one of them must hold half or bfloat16");
  require(!overlap(from, to), "from and to overlap; convert into memory of its own");
  const bool from_host = from.data.device == nullptr;
  if (from_host == (to.data.device == nullptr) || queue.traits().backend == Backend::cpu) {
    return convert(queue, from, to, rounding);
  }
  const gabbro_matrix_view& on_host = from_host ? from : to;
  const Allocation room = queue.allocate(to.rows * to.cols, bytes_of_real(on_host.type));
  const gabbro_matrix_view stage = packed_like(on_host, on_host.type, room.address());
  if (from_host) copy_elements(queue, from, stage);
  convert(queue, from_host ? stage : from, from_host ? to : stage, rounding);
  if (from_host) return queue.finish();
  copy_elements(queue, stage, to);
}

// Checks a vector that goes with x, which may be x.
gabbro_matrix_view operand(const Queue& queue, const Named& given, const gabbro_vector_view& x, bool output) {
  require(given.view.rows == x.size, given.name, " has ", given.view.rows, " elements, but must have ", x.size);
  check_matrix(queue, given.view, x.type, output, Place::device, given.name);
  return given.view;
}

// Returns whether they are apart.
bool check_same_or_apart(const gabbro_matrix_view& x, const gabbro_matrix_view& y) {
  if (identical(x, y)) return false;
  require(!overlap(x, y), "x and y overlap in part; copy one of them first");
  return true;
}

VectorView<float> floats(const Widened& x) { return {Pointer<float>(x.vector().data), x.vector().size}; }

}  // namespace

Factor<float> coefficient_operand(const Queue& queue, const gabbro_scalar_view& view, const char* name,
                                  const Named& output) {
  const Pointer<const float> place = scalar_operand<const float>(queue, view, name);
  if (!place.on_host()) check_apart({output}, {{view, name}});
  return Factor<float>::at(place);
}

gabbro_status checked_swap(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_vector_view& y) {
  return guarded("swap", [&] {
    const gabbro_matrix_view first = operand(not_null(queue, "queue"), {x, "x"}, x, true);
    const gabbro_matrix_view second = operand(*queue, {y, "y"}, x, true);
    if (!check_same_or_apart(first, second)) return;
    const Allocation room = queue->allocate(x.size, sizeof(u16));
    const gabbro_matrix_view kept = packed_like(first, x.type, room.address());
    copy_elements(*queue, first, kept);
    convert(*queue, second, first);
    convert(*queue, kept, second);
  });
}

gabbro_status checked_rot(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_vector_view& y,
                          const gabbro_scalar_view& c, const gabbro_scalar_view& s) {
  return guarded("rot", [&] {
    Queue& on = not_null(queue, "queue");
    const Widened first(on, operand(on, {x, "x"}, x, true));
    const Widened second(on, operand(on, {y, "y"}, x, true));
    require(!overlap(x, y), "x and y overlap; a rotation needs two vectors");
    rot(on, floats(first), floats(second), Factor<float>::at(scalar_operand<const float>(on, c, "c")),
        Factor<float>::at(scalar_operand<const float>(on, s, "s")));
    first.write_back(on);
    second.write_back(on);
  });
}

gabbro_status checked_iamax(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_scalar_view& result) {
  return guarded("iamax", [&] {
    Queue& on = not_null(queue, "queue");
    const Widened elements(on, operand(on, {x, "x"}, x, false));
    iamax<float>(on, floats(elements), scalar_operand<i64>(on, result, "result"));
  });
}

gabbro_status checked_reduce(const char* routine, gabbro_queue* queue, Reduction kind, const gabbro_vector_view& x,
                             const gabbro_vector_view& y, const gabbro_scalar_view& result) {
  return guarded(routine, [&] {
    operand(not_null(queue, "queue"), {x, "x"}, x, false);
    operand(*queue, {y, "y"}, x, false);
    reduce(*queue, kind, x, y, scalar_operand<float>(*queue, result, "result"));
  });
}

gabbro_status checked_axpby(const char* routine, gabbro_queue* queue, const gabbro_scalar_view& alpha,
                            const gabbro_vector_view& x, const gabbro_scalar_view& beta, const Named& y) {
  return guarded(routine, [&] {
    const gabbro_matrix_view from = operand(not_null(queue, "queue"), {x, "x"}, x, false);
    const gabbro_matrix_view to = operand(*queue, y, x, true);
    check_same_or_apart(from, to);
    axpby(*queue, coefficient_operand(*queue, alpha, "alpha", y), x, coefficient_operand(*queue, beta, "beta", y),
          {to.type, to.data, to.rows, to.row_stride});
  });
}

}  // namespace gabbro::impl::half

using namespace gabbro::impl;

gabbro_status gabbro_convert_vector(gabbro_queue* queue, gabbro_vector_view from, gabbro_vector_view to,
                                    gabbro_rounding rounding) {
  return guarded("convert", [&] {
    require(from.size == to.size, "from has ", from.size, " elements, but to has ", to.size);
    half::checked_convert(not_null(queue, "queue"), as_matrix(from), as_matrix(to), rounding);
  });
}

gabbro_status gabbro_convert_matrix(gabbro_queue* queue, gabbro_matrix_view from, gabbro_matrix_view to,
                                    gabbro_rounding rounding) {
  return guarded("convert", [&] {
    require(from.rows == to.rows && from.cols == to.cols, "from is ", from.rows, " x ", from.cols, ", but to is ",
            to.rows, " x ", to.cols);
    half::checked_convert(not_null(queue, "queue"), from, to, rounding);
  });
}
