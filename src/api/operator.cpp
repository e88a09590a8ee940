#include <gabbro/operator.h>

#include "api/operands.hpp"
#include "api/operator_handle.hpp"
#include "api/sparse_handle.hpp"
#include "core/copy.hpp"

namespace gabbro::impl {
namespace {

template <class T>
class MatrixFree final : public Operator<T> {
 public:
  MatrixFree(Queue& queue, const gabbro_matrix_free& description)
      : Operator<T>(queue, description.rows, description.cols),
        description_(description),
        has_diagonal_(description.diagonal.type != 0) {
    description_.destroy = nullptr;
    if (!has_diagonal_) return;
    const auto diagonal = vector_operand<const T>(queue, description.diagonal, "diagonal",
                                                  std::min(description.rows, description.cols), Place::device_or_host);
    diagonal_ = {queue, diagonal.size()};
    copy(queue, diagonal, diagonal_.view());
    queue.finish();
  }
  MatrixFree(const MatrixFree&) = delete;
  MatrixFree& operator=(const MatrixFree&) = delete;
  ~MatrixFree() override {
    if (description_.destroy != nullptr) description_.destroy(description_.user);
  }

  // Called last, once nothing can fail any more.
  void take_ownership(void (*destroy)(void*)) { description_.destroy = destroy; }

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag /*stop*/) const override {
    // Solvers get their queues only from the C API.
    const std::int32_t status =
        description_.apply(description_.user, static_cast<gabbro_queue*>(&queue),
                           VectorView<const T>(x, this->cols()).c_view(), VectorView<T>(y, this->rows()).c_view());
    if (status != 0) fail(Status::callback_failed, "the operator's function returned ", status);
  }

  [[nodiscard]] bool hermitian(Queue& /*queue*/) const override { return description_.hermitian != 0; }
  [[nodiscard]] bool has_diagonal() const override { return has_diagonal_; }
  void copy_diagonal(Queue& queue, Pointer<T> diagonal) const override {
    queue.copy(diagonal_.data(), diagonal, diagonal_.size());
  }

 private:
  gabbro_matrix_free description_;
  bool has_diagonal_;
  Array<T> diagonal_;
};

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_operator_from_sparse(gabbro_sparse* matrix, gabbro_operator** result) {
  return guarded("Operator", [&] {
    auto& made = not_null(result, "result");
    const auto wrap = []<class T>(const gabbro_sparse::Of<T>& a) {
      return new gabbro_operator(gabbro_operator::Of<T>(a));
    };
    made = std::visit(wrap, not_null(matrix, "matrix").matrix);
  });
}

gabbro_status gabbro_operator_from_function(gabbro_queue* queue, const gabbro_matrix_free* description,
                                            gabbro_operator** result) {
  return guarded("Operator", [&] {
    auto& made = not_null(result, "result");
    Queue& on = not_null(queue, "queue");
    const auto given = read_struct(&not_null(description, "description"), "description");
    require(given.apply != nullptr, "description.apply is null");
    check_sparse_shape(given.rows, given.cols);
    check_precision(on, given.type);
    made = with_scalar_type(given.type, "the operator", [&]<class T>(T) {
      const auto matrix_free = std::make_shared<MatrixFree<T>>(on, given);
      auto* const handle = new gabbro_operator(gabbro_operator::Of<T>(matrix_free));
      matrix_free->take_ownership(given.destroy);
      return handle;
    });
  });
}

void gabbro_operator_retain(gabbro_operator* op) { retain(op); }

void gabbro_operator_release(gabbro_operator* op) { release(op); }
