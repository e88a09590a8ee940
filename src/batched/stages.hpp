// For routines of several stages on square problems. A fault in any operand is found before the first stage writes,
// and the workspace stays within its limit, since the stages run on one slice of the batch after another.
#pragma once

#include <functional>

#include "batched/batch.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

// All but `a` may be left out.
template <class T>
struct SquareOperands {
  BatchView<const T> a{};
  BatchView<const T> other{};  // Square too.
  BatchView<const i32> pivots{};
  BatchView<const T> b{};
  bool holds_factors = false;  // Then a problem that LU's factors in `a` cannot solve fails too.
  Index workspace_bytes = 0;   // What the stages allocate for each problem.
};

struct Slice {
  Index first;
  Problems problems;                  // Those that failed are not active.
  VectorView<const i32> orders = {};  // Where sizes vary.

  template <class T>
  [[nodiscard]] BatchView<T> of(const BatchView<T>& whole) const {
    return is_given(whole) ? whole.slice(first, problems.count) : whole;
  }

  // A stage does not see all operands, so it must be told the order that they agree on.
  template <class T>
  [[nodiscard]] BatchView<T> with_orders(const BatchView<T>& part) const {
    return orders.size() > 0 ? part.with_rows(orders).with_cols(orders) : part;
  }

  template <class T>
  [[nodiscard]] BatchView<T> square(const BatchView<T>& whole) const {
    return with_orders(of(whole));
  }
};

template <class T>
void in_stages(Queue& queue, const Problems& problems, const SquareOperands<T>& operands,
               const std::function<void(const Slice&)>& stages);

enum class Filling : unsigned char { copy, identity, shifted };

// A stage that makes `to` a copy of `from`, the identity, or I - gamma from. It checks nothing.
template <class T>
void fill_squares(Queue& queue, const Problems& problems, Filling filling, BatchView<T> to,
                  BatchView<const T> from = {}, VectorView<const T> gamma = {});

}  // namespace gabbro::impl::batched
