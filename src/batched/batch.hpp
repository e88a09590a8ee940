// The host's side of batch.cl.
#pragma once

#include <gabbro/batch_view.hpp>

#include "batched/shape.h"
#include "core/scalar.hpp"

namespace gabbro::impl {

static_assert(BAD_SIZE == GABBRO_INFO_BAD_SIZE && SHORT_LEADING == GABBRO_INFO_SHORT_LEADING &&
              MISMATCH == GABBRO_INFO_MISMATCH && NULL_POINTER == GABBRO_INFO_NULL_POINTER &&
              BAD_PIVOT == GABBRO_INFO_BAD_PIVOT);

// What each problem has beside its operands.
struct Problems {
  Index count = 0;
  Pointer<i32> info{};  // Null only where no problem can have a fault.
  Pointer<const i32> active{};

  [[nodiscard]] Problems slice(Index first, Index length) const {
    return {length, info ? info + first : info, active ? active + first : active};
  }
};

inline BatchShape shape_of(const gabbro_batch_view& view) {
  return {.by_pointer = view.pointers.handle != nullptr ? 1 : 0,
          .stride = view.stride,
          .row_stride = view.row_stride,
          .col_stride = view.col_stride,
          .rows = static_cast<i32>(view.rows),
          .cols = static_cast<i32>(view.cols)};
}

inline Pointer<const i64> table_of(const gabbro_batch_view& view) {
  return Pointer<const i64>(view.pointers.handle != nullptr ? view.pointers : view.offsets);
}

// Whether the view is an operand at all: one that was left out, such as the pivots, has no problems.
template <class T>
bool is_given(const BatchView<T>& view) {
  return view.count() > 0;
}

}  // namespace gabbro::impl

// Among a kernel's designated initialisers, where its parameters have BATCH_IN or BATCH_OUT.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PASS_BATCH(name, view)                                                            \
  .name = (view).data(), .name##_shape = ::gabbro::impl::shape_of((view).c_view()),       \
  .name##_table = ::gabbro::impl::table_of((view).c_view()),                              \
  .name##_rows = ::gabbro::Pointer<const ::gabbro::impl::i32>((view).c_view().each_rows), \
  .name##_cols = ::gabbro::Pointer<const ::gabbro::impl::i32>((view).c_view().each_cols), \
  .name##_leading = ::gabbro::Pointer<const ::gabbro::impl::i32>((view).c_view().each_leading)
// NOLINTEND(bugprone-macro-parentheses)
