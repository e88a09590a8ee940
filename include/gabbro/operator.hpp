// Linear operators: a sparse matrix, or a function that multiplies.
#pragma once

#include <gabbro/operator.h>

#include <exception>
#include <functional>
#include <gabbro/held_view.hpp>
#include <gabbro/sparse.hpp>
#include <optional>
#include <utility>

namespace gabbro {
namespace detail {

// An exception cannot cross the C API, so a callback's waits here until the call that ran it has returned.
inline std::exception_ptr& parked_exception() {
  thread_local std::exception_ptr exception;
  return exception;
}

template <class Body>
std::int32_t run_callback(Body body) noexcept {
  try {
    return body();
  } catch (...) {
    parked_exception() = std::current_exception();
    return 1;
  }
}

// As check, for a call that may run callbacks.
template <class Call>
void check_callbacks(Call call) {
  parked_exception() = nullptr;  // A call through the C API may have left one.
  const gabbro_status status = call();
  if (auto exception = std::exchange(parked_exception(), nullptr)) std::rethrow_exception(exception);
  check(status);
}

}  // namespace detail

template <class T>
struct MatrixFreeOptions {
  bool hermitian = false;                 // A promise that lets the automatic choice try CG.
  std::optional<HeldView<T>> diagonal{};  // For Jacobi. Making the operator copies it.
  std::function<void(const Queue&, VectorView<const T>, VectorView<T>)> adjoint{};  // Puts y = A^H x on the queue.
};

// A shared handle.
template <class T>
class Operator {
 public:
  using value_type = T;
  using Handle = detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release>;
  using Updater = std::function<void(const Queue&, VectorView<const T>)>;

  // Wraps a square operator of type T that the C API made. Handle::share(pointer) is one more reference to it. One that
  // has values brings the way to update them.
  Operator(Queue queue, Index order, Handle handle, Updater update = {})
      : queue_(std::move(queue)), rows_(order), cols_(order), update_(std::move(update)), handle_(std::move(handle)) {}

  Operator(const SparseMatrix<T>& matrix)
      : queue_(matrix.queue()),
        rows_(matrix.rows()),
        cols_(matrix.cols()),
        update_([a = matrix](const Queue& queue, VectorView<const T> values) mutable { a.update(queue, values); }) {
    detail::check(gabbro_operator_from_sparse(matrix.handle(), handle_.out()));
  }

  // apply(queue, x, y) puts y = A x on the queue; x and y are contiguous views on its device. An exception that it
  // throws ends the solve and reaches the caller.
  template <class Apply>
    requires std::is_invocable_v<Apply&, const Queue&, VectorView<const T>, VectorView<T>>
  Operator(Queue queue, Index rows, Index cols, Apply apply, const MatrixFreeOptions<T>& options = {})
      : queue_(std::move(queue)), rows_(rows), cols_(cols) {
    auto description = detail::sized<gabbro_matrix_free>();
    description.type = type_tag<T>;
    description.hermitian = options.hermitian ? 1 : 0;
    description.rows = rows;
    description.cols = cols;
    if (options.diagonal) description.diagonal = options.diagonal->c_view();
    using Both = Functions<Apply>;
    description.apply = call<Both, &Both::apply>;
    if (options.adjoint) description.apply_adjoint = call<Both, &Both::adjoint>;
    description.destroy = [](void* user) { delete static_cast<Both*>(user); };
    description.user = static_cast<void*>(new Both{std::move(apply), options.adjoint});
    const gabbro_status status = gabbro_operator_from_function(queue_.handle(), &description, handle_.out());
    if (status != GABBRO_OK) description.destroy(description.user);
    detail::check(status);
  }

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] gabbro_operator* handle() const { return handle_.get(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  // The same operator, with a null space that solvers project out: the constant vector, or the span of these columns.
  // `left` is the adjoint's, where that differs.
  [[nodiscard]] Operator with_constant_null_space() const { return with_spaces({}, {}); }
  [[nodiscard]] Operator with_null_space(MatrixView<const T> basis) const { return with_spaces(basis.c_view(), {}); }
  [[nodiscard]] Operator with_null_space(MatrixView<const T> right, MatrixView<const T> left) const {
    return with_spaces(right.c_view(), left.c_view());
  }

  // As SparseMatrix::update, for an operator that is a matrix.
  void update(const Queue& queue, VectorView<const T> values) {
    if (!update_) throw Error(Status::invalid_argument, "update: a matrix-free operator has no values");
    update_(queue, values);
  }

 private:
  template <class Apply>
  struct Functions {
    Apply apply;
    decltype(MatrixFreeOptions<T>::adjoint) adjoint;
  };

  template <class Both, auto Which>
  static std::int32_t call(void* user, gabbro_queue* on, gabbro_vector_view x, gabbro_vector_view y) {
    return detail::run_callback([&] {
      (static_cast<Both*>(user)->*Which)(Queue::share(on), VectorView<const T>(Pointer<const T>(x.data), x.size),
                                         VectorView<T>(Pointer<T>(y.data), y.size));
      return 0;
    });
  }

  [[nodiscard]] Operator with_spaces(const gabbro_matrix_view& right, const gabbro_matrix_view& left) const {
    Operator result = *this;
    result.handle_ = Handle();
    detail::check(gabbro_operator_with_null_space(queue_.handle(), handle(), right, left, result.handle_.out()));
    return result;
  }

  Queue queue_;
  Index rows_;
  Index cols_;
  Updater update_;
  Handle handle_;
};

}  // namespace gabbro
