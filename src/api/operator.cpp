#include <gabbro/operator.h>

#include "api/operands.hpp"
#include "api/operator_handle.hpp"
#include "api/sparse_handle.hpp"
#include "core/copy.hpp"
#include "solve/choice/survey.hpp"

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
    call(description_.apply, queue, {x, this->cols()}, {y, this->rows()});
  }

  [[nodiscard]] bool has_adjoint() const override {
    return description_.apply_adjoint != nullptr || (description_.hermitian != 0 && this->rows() == this->cols());
  }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    if (!has_adjoint()) return Operator<T>::apply_adjoint(queue, x, y, stop);
    call(description_.apply_adjoint != nullptr ? description_.apply_adjoint : description_.apply, queue,
         {x, this->rows()}, {y, this->cols()});
  }

  [[nodiscard]] bool hermitian(Queue& /*queue*/) const override { return description_.hermitian != 0; }
  [[nodiscard]] bool has_diagonal() const override { return has_diagonal_; }
  void copy_diagonal(Queue& queue, Pointer<T> diagonal) const override {
    queue.copy(diagonal_.data(), diagonal, diagonal_.size());
  }

 private:
  void call(decltype(gabbro_matrix_free::apply) function, Queue& queue, VectorView<const T> x, VectorView<T> y) const {
    // Solvers get their queues only from the C API.
    const std::int32_t status = function(description_.user, static_cast<gabbro_queue*>(&queue), x.c_view(), y.c_view());
    if (status != 0) fail(Status::callback_failed, "the operator's function returned ", status);
  }

  gabbro_matrix_free description_;
  bool has_diagonal_;
  Array<T> diagonal_;
};

std::shared_ptr<const solve::Subspace> read_subspace(Queue& queue, const gabbro_matrix_view& basis, gabbro_type type,
                                                     Index rows, const SharedPartition& partition, const char* name) {
  check_matrix(queue, basis, type, false, Place::device_or_host, name);
  require(basis.rows == rows, name, " has ", basis.rows, " rows, but must have ", rows);
  const Index order = partition ? partition->order() : rows;
  require(basis.cols <= order, name, " has ", basis.cols, " columns, which cannot be independent in ", order, " rows");
  return std::make_shared<const solve::Subspace>(queue, basis, name, partition);
}

solve::NullSpaces read_null_spaces(Queue& queue, const solve::Shape& a, const SharedPartition& partition,
                                   const gabbro_matrix_view& right, const gabbro_matrix_view& left) {
  require(a.square(), "the operator is ", a.rows, " x ", a.cols,
          ", but only a square one takes a null space. Least squares needs none");
  require(!queue.stream().capturing(), "it waits for the device, and so cannot be captured in a graph");
  if (partition) {
    const auto columns = [](const gabbro_matrix_view& basis) { return basis.type == 0 ? -1 : basis.cols; };
    partition->ranks().require_same(
        {{"the number of right's columns", columns(right)}, {"the number of left's columns", columns(left)}});
  }
  solve::NullSpaces spaces;
  spaces.right = right.type == 0 ? std::make_shared<const solve::Subspace>(queue, a.type, a.rows, partition)
                                 : read_subspace(queue, right, a.type, a.rows, partition, "right");
  spaces.left = left.type == 0 ? spaces.right : read_subspace(queue, left, a.type, a.rows, partition, "left");
  require(spaces.left->dimension() == spaces.right->dimension(), "left has ", spaces.left->dimension(),
          " columns and right has ", spaces.right->dimension(),
          ", but a square operator's two null spaces have one dimension");
  return spaces;
}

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

gabbro_status gabbro_operator_with_null_space(gabbro_queue* queue, gabbro_operator* a, gabbro_matrix_view right,
                                              gabbro_matrix_view left, gabbro_operator** result) {
  return guarded("with_null_space", [&] {
    const SharedPartition partition = not_null(a, "a").partition();
    std::unique_ptr<gabbro_operator> made;
    together(partition, [&] {
      not_null(result, "result");
      Queue& on = not_null(queue, "queue");
      const auto checked_shape = [&](const auto& linear) {
        check_same_device(on, &linear->device(), "the operator");
        return solve::shape_of(*linear);
      };
      const solve::Shape shape = std::visit(checked_shape, a->linear);
      made = std::make_unique<gabbro_operator>(a->linear, read_null_spaces(on, shape, partition, right, left));
    });
    *result = made.release();
  });
}

void gabbro_operator_retain(gabbro_operator* op) { retain(op); }

void gabbro_operator_release(gabbro_operator* op) { release(op); }
