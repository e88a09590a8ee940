#include "batched/multi/chunk.hpp"

#include <algorithm>
#include <cstring>

namespace gabbro::impl::batched {
namespace {

template <class T>
const T* table(const gabbro_address& address) {
  return address.handle == nullptr ? nullptr : Pointer<const T>(address).raw();
}

bool is_direct(const gabbro_batch_view& view) {
  for (const gabbro_address& any : {view.offsets, view.pointers, view.each_rows, view.each_cols, view.each_leading}) {
    if (any.handle != nullptr) return false;
  }
  const bool by_columns = view.row_stride == 1 && (view.cols == 1 || view.col_stride == view.rows);
  return by_columns || (view.col_stride == 1 && view.row_stride == view.cols);
}

void copy_matrix(const gabbro_matrix_view& from, const gabbro_matrix_view& to) {
  const Index size = bytes_of_element(to.type);
  const Index run = from.row_stride == 1 && to.row_stride == 1 ? to.rows : 1;
  const auto at = [size](const gabbro_matrix_view& a, Index i, Index j) {
    return Pointer<char>(a.data).raw() + (i * a.row_stride + j * a.col_stride) * size;
  };
  for (Index j = 0; j < to.cols; ++j) {
    for (Index i = 0; i < to.rows; i += run) {
      std::memcpy(at(to, i, j), at(from, i, j), static_cast<std::size_t>(run * size));
    }
  }
}

}  // namespace

Located locate(const gabbro_batch_view& view, Index problem) {
  gabbro_matrix_view a{view.type, view.data, view.rows, view.cols, view.row_stride, view.col_stride};
  if (const auto* pointers = table<void*>(view.pointers)) {
    a.data = {nullptr, pointers[problem], 0};
  } else {
    const auto* offsets = table<Index>(view.offsets);
    a.data.offset += (offsets != nullptr ? offsets[problem] : problem * view.stride) * bytes_of_element(view.type);
  }
  if (const auto* rows = table<i32>(view.each_rows)) a.rows = rows[problem];
  if (const auto* cols = table<i32>(view.each_cols)) a.cols = cols[problem];
  if (std::min(a.rows, a.cols) < 0 || a.rows > view.rows || a.cols > view.cols) return {a, GABBRO_INFO_BAD_SIZE};
  if (const auto* leading = table<i32>(view.each_leading)) {
    const bool by_columns = view.col_stride == 0;
    (by_columns ? a.col_stride : a.row_stride) = leading[problem];
    if (leading[problem] < (by_columns ? a.rows : a.cols)) return {a, GABBRO_INFO_SHORT_LEADING};
  }
  return {a, 0};
}

// Sizes that vary may cut every operand, so none then crosses whole.
Chunk::Chunk(Queue& queue, const HostBatch& batch, Index capacity)
    : batch_(batch), info_(queue, capacity), active_(queue, capacity) {
  const bool sizes_vary = std::ranges::any_of(batch.operands, [](const HostOperand& operand) {
    return operand.view.each_rows.handle != nullptr || operand.view.each_cols.handle != nullptr;
  });
  for (const HostOperand& operand : batch.operands) {
    const gabbro_batch_view& view = operand.view;
    const Index bytes = capacity * view.rows * view.cols * bytes_of_element(view.type);
    const bool direct = !sizes_vary && is_direct(view);
    operands_.push_back({queue.allocate(bytes, 1),
                         {queue, view.each_rows.handle != nullptr ? capacity : 0},
                         {queue, view.each_cols.handle != nullptr ? capacity : 0},
                         direct,
                         std::vector<char>(static_cast<std::size_t>(direct ? 0 : bytes))});
  }
}

gabbro_matrix_view Chunk::used_part(std::size_t k, Index problem) const {
  const auto located = [&](const HostOperand& operand) { return locate(operand.view, problem).matrix; };
  gabbro_matrix_view first = located(batch_.operands.front());
  if (batch_.operands.front().role == Role::square) {
    for (const HostOperand& other : batch_.operands) {
      if (other.role == Role::sides) first.rows = std::min(first.rows, located(other).rows);
    }
    first.rows = first.cols = std::min(first.rows, first.cols);
  }
  if (k == 0) return first;
  gabbro_matrix_view part = located(batch_.operands[k]);
  const bool longer = batch_.operands[k].role == Role::long_sides;
  part.rows = std::min(part.rows, longer ? std::max(first.rows, first.cols) : std::min(first.rows, first.cols));
  return part;
}

// Faults in a problem's place are found here, since the device sees only the copy.
void Chunk::upload(Mover& mover, Index first, Index count) {
  first_ = first;
  count_ = count;
  host_info_.assign(batch_.info + first, batch_.info + first + count);
  host_active_.assign(static_cast<std::size_t>(count), 1);
  if (batch_.active != nullptr) std::copy_n(batch_.active + first, count, host_active_.begin());
  const auto refuse_where = [&](const auto& fault_of) {
    for (std::size_t k = 0; k < operands_.size(); ++k) {
      for (Index i = 0; i < count && !operands_[k].direct; ++i) {
        const i32 fault = host_active_[i] != 0 ? fault_of(k, first + i) : 0;
        if (fault == 0) continue;
        host_info_[i] = fault;
        host_active_[i] = 0;
      }
    }
  };
  refuse_where([&](std::size_t k, Index problem) { return locate(batch_.operands[k].view, problem).fault; });
  refuse_where([&](std::size_t k, Index problem) {
    const gabbro_matrix_view part = used_part(k, problem);
    return part.data.handle == nullptr && part.rows > 0 && part.cols > 0 ? i32{GABBRO_INFO_NULL_POINTER} : 0;
  });
  all_active_ = std::ranges::count(host_active_, 0) == 0;

  for (std::size_t k = 0; k < operands_.size(); ++k) {
    const gabbro_batch_view& view = batch_.operands[k].view;
    repack(k, Mover::Way::up);
    move_elements(mover, k);
    if (const auto* rows = table<i32>(view.each_rows)) move_integers(mover, rows + first, operands_[k].rows);
    if (const auto* cols = table<i32>(view.each_cols)) move_integers(mover, cols + first, operands_[k].cols);
  }
  if (all_active_) return;
  move_integers(mover, host_info_.data(), info_);
  move_integers(mover, host_active_.data(), active_);
}

void Chunk::run(Queue& queue, const BatchRoutine& routine) const {
  std::vector<gabbro_batch_view> views;
  for (std::size_t k = 0; k < operands_.size(); ++k) {
    const gabbro_batch_view& host = batch_.operands[k].view;
    const Operand& operand = operands_[k];
    views.push_back({.type = host.type,
                     .data = operand.elements.address(),
                     .count = count_,
                     .rows = host.rows,
                     .cols = host.cols,
                     .row_stride = operand.direct ? host.row_stride : 1,
                     .col_stride = operand.direct ? host.col_stride : host.rows,
                     .stride = host.rows * host.cols,
                     .offsets = {},
                     .pointers = {},
                     .each_rows = operand.rows.data().address(),
                     .each_cols = operand.cols.data().address(),
                     .each_leading = {}});
  }
  routine(queue, views, info_.view().slice(0, count_).c_view(),
          all_active_ ? gabbro_vector_view{} : active_.view().slice(0, count_).c_view());
}

void Chunk::download(Mover& mover) {
  move_integers(mover, host_info_.data(), info_);
  for (std::size_t k = 0; k < operands_.size(); ++k) {
    if (batch_.operands[k].written) move_elements(mover, k);
  }
  mover.finish();
  for (std::size_t k = 0; k < operands_.size(); ++k) {
    if (batch_.operands[k].written) repack(k, Mover::Way::down);
  }
  std::ranges::copy(host_info_, batch_.info + first_);
}

// As a matrix with a column for each problem.
void Chunk::move_elements(Mover& mover, std::size_t k) {
  const gabbro_batch_view& view = batch_.operands[k].view;
  Operand& operand = operands_[k];
  const Index each = view.rows * view.cols;
  const gabbro_matrix_view packed{view.type, {nullptr, operand.packed.data(), 0}, each, count_, 1, each};
  const gabbro_matrix_view all{view.type, view.data, each, view.count, 1, view.stride};
  mover.move(operand.direct ? block_of(all, 0, first_, each, count_) : packed,
             {view.type, operand.elements.address(), each, count_, 1, each});
}

void Chunk::move_integers(Mover& mover, const i32* host, const Array<i32>& device) const {
  mover.move(MatrixView(Pointer(host), count_, 1).c_view(), MatrixView(device.data(), count_, 1).c_view());
}

void Chunk::repack(std::size_t k, Mover::Way way) {
  if (operands_[k].direct) return;
  const gabbro_batch_view& view = batch_.operands[k].view;
  const gabbro_matrix_view places{view.type, {nullptr, operands_[k].packed.data(), 0}, 0, 0, 1, view.rows};
  for (Index i = 0; i < count_; ++i) {
    if (host_active_[i] == 0 || (way == Mover::Way::down && host_info_[i] < 0)) continue;
    const gabbro_matrix_view given = used_part(k, first_ + i);
    const gabbro_matrix_view packed = block_of(places, 0, i * view.cols, given.rows, given.cols);
    way == Mover::Way::up ? copy_matrix(given, packed) : copy_matrix(packed, given);
  }
}

}  // namespace gabbro::impl::batched
