#include "api/batch_operands.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace gabbro::impl {
namespace {

bool is_used(const gabbro_address& table) { return table.handle != nullptr; }

bool is_left_out(const gabbro_vector_view& view) { return view.size == 0 && view.data.handle == nullptr; }

// Whether the matrices of a strided batch lie apart: each stride must pass over all that the smaller ones span.
bool strides_nest(const gabbro_batch_view& view) {
  struct Axis {
    Index stride;
    Index size;
  };
  std::array<Axis, 3> axes{{{view.row_stride, view.rows}, {view.col_stride, view.cols}, {view.stride, view.count}}};
  std::ranges::sort(axes, {}, &Axis::stride);
  Index span = 1;
  for (const Axis& axis : axes) {
    if (axis.size <= 1) continue;
    if (axis.stride < span) return false;
    span += axis.stride * (axis.size - 1);
  }
  return true;
}

// Whether each problem's two matrices start at one place.
bool start_together(const gabbro_batch_view& a, const gabbro_batch_view& b) {
  const auto same = [](const gabbro_address& p, const gabbro_address& q) {
    return is_used(p) && is_used(q) && overlap({GABBRO_INT32, p, 1, 1}, {GABBRO_INT32, q, 1, 1});
  };
  if (is_used(a.pointers) || is_used(b.pointers)) return same(a.pointers, b.pointers);
  if (is_used(a.offsets) || is_used(b.offsets)) return same(a.offsets, b.offsets) && same(a.data, b.data);
  return same(a.data, b.data) && (a.count == 1 || a.stride == b.stride);
}

void check_strides(const gabbro_batch_view& view, const char* name) {
  require(view.row_stride >= 0 && view.col_stride >= 0 && view.stride >= 0, name, " has a negative stride");
  if (is_used(view.each_leading)) {
    require(std::min(view.row_stride, view.col_stride) == 0 && std::max(view.row_stride, view.col_stride) == 1, name,
            " has each_leading, so one of row_stride and col_stride must be 0 and the other 1");
    return;
  }
  if (view.rows == 0 || view.cols == 0) return;
  constexpr Index longest_span = Index{1} << 55;
  require(view.row_stride <= longest_span / view.rows && view.col_stride <= longest_span / view.cols, name,
          " has strides that are beyond any memory");
  gabbro_batch_view one = view;
  one.count = 1;
  require(strides_nest(one), name, " has ", view.rows, " x ", view.cols, " elements at strides of ", view.row_stride,
          " and ", view.col_stride, ": its leading dimension is too short");
}

}  // namespace

void check_agree(std::initializer_list<Extent> extents) {
  if (std::ranges::any_of(extents, &Extent::varies)) return;
  const Extent& first = *extents.begin();
  for (const Extent& other : extents) {
    require(other.size == first.size, other.operand, " has ", other.size, ' ', other.dimension, ", but must have ",
            first.size, " to match the ", first.dimension, " of ", first.operand);
  }
}

BatchedCall::BatchedCall(const Queue& queue, Index count, const gabbro_batched_options* options)
    : queue_(queue), count_(count), options_(read_struct(options, "options")) {
  require(count >= 0, "the batch has a negative count, ", count);
  require(options_.pivoting == GABBRO_PIVOTING_PARTIAL || options_.pivoting == GABBRO_PIVOTING_NONE,
          "options.pivoting is ", options_.pivoting, ", which is no gabbro_pivoting");
}

void BatchedCall::check_batch(const gabbro_batch_view& view, gabbro_type type, bool output, const char* name) {
  // An empty view has its type and its sizes' signs checked.
  check_matrix(queue_, {view.type, {}, std::min<Index>(view.rows, 0), std::min<Index>(view.cols, 0), 1, 1}, type,
               output, Place::device, name);
  require(view.count == count_, name, " has ", view.count, " problems, but must have ", count_);
  require(std::max(view.rows, view.cols) <= std::numeric_limits<i32>::max(), name, " has ", view.rows, " x ", view.cols,
          " elements, but a batch's sizes must be below 2^31");
  check_strides(view, name);
  if (count_ == 0) return;

  require(!is_used(view.pointers) || !is_used(view.offsets), name, " has both pointers and offsets; give one of them");
  if (is_used(view.pointers) && (queue_.traits().backend == Backend::opencl || sizeof(void*) != sizeof(i64))) {
    fail(Status::unsupported, name, " is an array of pointers, which ", queue_.device().label(),
         " does not have. Put the matrices in one buffer, and give their offsets");
  }
  check_table(view.offsets, GABBRO_INT64, name, ".offsets");
  check_table(view.pointers, GABBRO_INT64, name, ".pointers");
  check_table(view.each_rows, GABBRO_INT32, name, ".each_rows");
  check_table(view.each_cols, GABBRO_INT32, name, ".each_cols");
  check_table(view.each_leading, GABBRO_INT32, name, ".each_leading");
  const bool own_shapes = is_used(view.each_rows) || is_used(view.each_cols) || is_used(view.each_leading);
  device_checks_ = device_checks_ || own_shapes || is_used(view.pointers);
  if (view.rows == 0 || view.cols == 0) return;
  if (is_used(view.pointers)) return note_starts(view, output, name);

  const gabbro_vector_view starts{type, view.data, is_used(view.offsets) ? 1 : count_, view.stride};
  check_matrix(queue_, as_matrix(starts), type, false, Place::device, name);
  note_starts(view, output, name);
  if (is_used(view.offsets)) return;
  require(!output || (is_used(view.each_leading) ? count_ == 1 || view.stride > 0 : strides_nest(view)), name,
          " is written, but its matrices overlap at a stride of ", view.stride);
  if (!own_shapes) note({type, view.data, view.rows, view.row_stride}, output, name);
}

void BatchedCall::check_column(const gabbro_batch_view& view, const char* name, Index length) const {
  if (count_ == 0) return;
  require(view.cols == 1 || (view.cols == 0 && length == 0), name, " has ", view.cols, " columns, but must have 1");
  require(view.rows >= length, name, " has ", view.rows, " values for each problem, but must have at least ", length);
}

void BatchedCall::check_table(const gabbro_address& table, gabbro_type type, const char* name, const char* member) {
  if (!is_used(table)) return;
  const gabbro_vector_view values{type, table, count_, 1};
  check_matrix(queue_, as_matrix(values), type, false, Place::device, text(name, member).c_str());
  note(values, false, name);
}

Problems BatchedCall::problems(const gabbro_vector_view& info, bool needed) {
  Problems checked{.count = count_};
  if (!is_left_out(options_.active)) {
    const auto active = values<const i32>(options_.active, "options.active");
    require(active.contiguous(), "options.active must be contiguous");
    checked.active = active.data();
  }
  if (is_left_out(info)) {
    require(count_ == 0 || !(needed || device_checks_), "info is missing; give ", count_,
            " int32 on the device, for each problem's status");
    return checked;
  }
  const auto statuses = values<i32>(info, "info");
  require(statuses.contiguous(), "info must be contiguous");
  checked.info = statuses.data();
  return checked;
}

// Finds an operand that was given twice, in any layout.
void BatchedCall::note_starts(const gabbro_batch_view& view, bool written, const char* name) {
  for (const Given& other : batches_) {
    require(!(written || other.written) || !start_together(view, other.view), other.name, " and ", name,
            " overlap, and the call writes ", written ? name : other.name);
  }
  batches_.push_back({view, written, name});
}

// Of a batch only the first matrix's first column is noted, where the host knows it.
void BatchedCall::note(const gabbro_vector_view& elements, bool written, const char* name) {
  for (const Claim& other : claims_) {
    require(!(written || other.written) || !overlap(elements, other.elements), other.name, " and ", name,
            " overlap, and the call writes ", written ? name : other.name);
  }
  claims_.push_back({elements, written, name});
}

Op op_operand(gabbro_op op, const char* name) {
  require(op >= GABBRO_OP_NONE && op <= GABBRO_OP_ADJOINT, name, " is ", op, ", which is no gabbro_op");
  return static_cast<Op>(op);
}

Triangle triangle_operand(gabbro_triangle triangle) {
  require(triangle == GABBRO_LOWER || triangle == GABBRO_UPPER, "triangle is ", triangle,
          ", which is no gabbro_triangle");
  return static_cast<Triangle>(triangle);
}

Diagonal diagonal_operand(gabbro_diagonal diagonal) {
  require(diagonal == GABBRO_DIAGONAL_STORED || diagonal == GABBRO_DIAGONAL_UNIT, "diagonal is ", diagonal,
          ", which is no gabbro_diagonal");
  return static_cast<Diagonal>(diagonal);
}

Side side_operand(gabbro_side side) {
  require(side == GABBRO_LEFT || side == GABBRO_RIGHT, "side is ", side, ", which is no gabbro_side");
  return static_cast<Side>(side);
}

}  // namespace gabbro::impl
