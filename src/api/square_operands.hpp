// The checks that batched routines on square systems share.
#pragma once

#include "api/batch_operands.hpp"

namespace gabbro::impl {

template <class T>
BatchView<T> square_operand(BatchedCall& call, const gabbro_batch_view* view, const char* name) {
  const BatchView<T> checked = call.batch<T>(view, name);
  check_agree({rows_of(checked, name), cols_of(checked, name)});
  return checked;
}

template <class T>
void check_order(const BatchView<T>& square, const char* name, const Extent& other) {
  check_agree({rows_of(square, name), other});
  check_agree({cols_of(square, name), other});
}

template <class T, class Square>
BatchView<T> right_hand_sides(BatchedCall& call, const gabbro_batch_view* view, const Square& a, const char* a_name) {
  const BatchView<T> b = call.batch<T>(view, "b");
  check_order(a, a_name, rows_of(b, "b"));
  return b;
}

}  // namespace gabbro::impl
