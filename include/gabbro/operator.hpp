// Linear operators: a sparse matrix, or a function that multiplies.
#pragma once

#include <gabbro/operator.h>

#include <exception>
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

inline void rethrow_parked() {
  if (auto exception = std::exchange(parked_exception(), nullptr)) std::rethrow_exception(exception);
}

}  // namespace detail

template <class T>
struct MatrixFreeOptions {
  bool hermitian = false;                         // A promise that lets the automatic choice try CG.
  std::optional<VectorView<const T>> diagonal{};  // For Jacobi. It is copied.
};

// A shared handle.
template <class T>
class Operator {
 public:
  using value_type = T;

  Operator(const SparseMatrix<T>& matrix)
      : queue_(matrix.queue()), rows_(matrix.rows()), cols_(matrix.cols()), matrix_(matrix) {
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
    description.apply = [](void* user, gabbro_queue* on, gabbro_vector_view x, gabbro_vector_view y) {
      return detail::run_callback([&] {
        (*static_cast<Apply*>(user))(Queue::share(on), VectorView<const T>(Pointer<const T>(x.data), x.size),
                                     VectorView<T>(Pointer<T>(y.data), y.size));
        return 0;
      });
    };
    description.destroy = [](void* user) { delete static_cast<Apply*>(user); };
    description.user = static_cast<void*>(new Apply(std::move(apply)));
    const gabbro_status status = gabbro_operator_from_function(queue_.handle(), &description, handle_.out());
    if (status != GABBRO_OK) description.destroy(description.user);
    detail::check(status);
  }

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] gabbro_operator* handle() const { return handle_.get(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  // As SparseMatrix::update, for an operator that is a matrix.
  void update(const Queue& queue, VectorView<const T> values) {
    if (!matrix_) throw Error(Status::invalid_argument, "update: a matrix-free operator has no values");
    matrix_->update(queue, values);
  }

 private:
  Queue queue_;
  Index rows_;
  Index cols_;
  std::optional<SparseMatrix<T>> matrix_;
  detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release> handle_;
};

}  // namespace gabbro
