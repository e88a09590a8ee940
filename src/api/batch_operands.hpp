// From the C API's batches to typed ones, with every check that the host can make.
#pragma once

#include <gabbro/batch_view.hpp>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include "api/boundary.hpp"
#include "api/operands.hpp"
#include "batched/batch.hpp"

namespace gabbro::impl {

// One dimension of an operand, for the checks that operands fit each other.
struct Extent {
  const char* operand;
  const char* dimension;
  Index size;
  bool varies;
};

template <class T>
Extent rows_of(const BatchView<T>& view, const char* name) {
  return {name, "rows", view.rows(), view.rows_vary()};
}

template <class T>
Extent cols_of(const BatchView<T>& view, const char* name) {
  return {name, "columns", view.cols(), view.cols_vary()};
}

// The extents are equal, unless one varies: then the device judges each problem.
void check_agree(std::initializer_list<Extent> extents);

// The checks of one batched call. Its operands must all have `count` problems, and outputs must lie apart.
class BatchedCall {
 public:
  BatchedCall(const Queue& queue, Index count, const gabbro_batched_options* options);

  // T is const for an input.
  template <class T>
  BatchView<T> batch(const gabbro_batch_view* view, const char* name) {
    check_batch(not_null(view, name), type_tag<T>, !std::is_const_v<T>, name);
    return BatchView<T>(*view);
  }

  // Pivots and the like: a column with room for `length` values, or for each problem's own number where that varies.
  template <class T>
  BatchView<T> column(const gabbro_batch_view* view, const char* name, Index length, bool length_varies) {
    const BatchView<T> checked = batch<T>(view, name);
    check_column(*view, name, length_varies ? 0 : length);
    return checked;
  }

  // One value for each problem.
  template <class T>
  VectorView<T> values(const gabbro_vector_view& view, const char* name) {
    const VectorView<T> checked = vector_operand<T>(queue_, view, name, count_);
    note(view, !std::is_const_v<T>, name);
    return checked;
  }

  // Called after the operands. An info that is not `needed` may be left out if the device has nothing to check.
  [[nodiscard]] Problems problems(const gabbro_vector_view& info, bool needed = true);

  [[nodiscard]] Pivoting pivoting() const { return static_cast<Pivoting>(options_.pivoting); }

 private:
  // Elements that an operand is known to have.
  struct Claim {
    gabbro_vector_view elements;
    bool written;
    const char* name;
  };

  // A batch, whose elements the host may not know.
  struct Given {
    gabbro_batch_view view;
    bool written;
    const char* name;
  };

  void check_batch(const gabbro_batch_view& view, gabbro_type type, bool output, const char* name);
  void check_column(const gabbro_batch_view& view, const char* name, Index length) const;
  void check_table(const gabbro_address& table, gabbro_type type, const char* name, const char* member);
  void note(const gabbro_vector_view& elements, bool written, const char* name);
  void note_starts(const gabbro_batch_view& view, bool written, const char* name);

  const Queue& queue_;
  Index count_;
  gabbro_batched_options options_;
  bool device_checks_ = false;
  std::vector<Claim> claims_;
  std::vector<Given> batches_;
};

// Runs body(queue, call, T{}) under guard, with the type and the count of the batch that is called `name`.
template <class Body>
gabbro_status batched_routine(const char* routine, gabbro_queue* queue, const gabbro_batch_view* first,
                              const char* name, const gabbro_batched_options* options, const Body& body) {
  return guarded(routine, [&] {
    Queue& on = not_null(queue, "queue");
    BatchedCall call(on, not_null(first, name).count, options);
    with_scalar_type(first->type, name, [&](auto type) { body(on, call, type); });
  });
}

Op op_operand(gabbro_op op, const char* name);
Triangle triangle_operand(gabbro_triangle triangle);
Diagonal diagonal_operand(gabbro_diagonal diagonal);
Side side_operand(gabbro_side side);

}  // namespace gabbro::impl
