#include <gabbro/half_number.hpp>

#include "api/half.hpp"
#include "api/matrix_blas.hpp"
#include "batched/half/multiply.hpp"

namespace gabbro::impl::half {
namespace {

// A stride that is never taken may be anything, so it gets a value that is safe to compute with.
gabbro_batch_view batch_of_one(const gabbro_matrix_view& a) {
  gabbro_batch_view batch{};
  batch.type = a.type;
  batch.data = a.data;
  batch.count = 1;
  batch.rows = a.rows;
  batch.cols = a.cols;
  const bool empty = a.rows == 0 || a.cols == 0;
  batch.row_stride = a.rows > 1 && !empty ? a.row_stride : 0;
  batch.col_stride = a.cols > 1 && !empty ? a.col_stride : 0;
  return batch;
}

BatchView<const u16> operated(const gabbro_batch_view& given, Op op) {
  const BatchView<const u16> view(given);
  return op == Op::none ? view : view.transposed();
}

// Rows or columns of op(A), named as A has them.
Extent extent(const gabbro_batch_view& given, Op op, bool rows, const char* name) {
  const BatchView<const u16> view(given);
  return rows == (op == Op::none) ? rows_of(view, name) : cols_of(view, name);
}

template <class T>
void check_batches(BatchedCall& call, const gabbro_batch_view& a, const gabbro_batch_view* b,
                   const gabbro_batch_view* c) {
  call.batch<const T>(&a, "a");
  call.batch<const T>(b, "b");
  if (not_null(c, "c").type == GABBRO_FLOAT) {
    call.batch<float>(c, "c");
  } else {
    call.batch<T>(c, "c");
  }
}

}  // namespace

void checked_product(Queue& queue, Op op_a, Op op_b, const gabbro_scalar_view& alpha, const Named& a, const Named& b,
                     const gabbro_scalar_view* beta, const Named& c) {
  const gabbro_type type = a.view.type;
  check_matrix(queue, a.view, type, false, Place::device, a.name);
  check_matrix(queue, b.view, type, false, Place::device, b.name);
  check_matrix(queue, c.view, c.view.type == GABBRO_FLOAT ? c.view.type : type, true, Place::device, c.name);
  check_apart({c}, {a, b});
  const auto left = operated(batch_of_one(a.view), op_a);
  const auto right = operated(batch_of_one(b.view), op_b);
  check_shape(b, op_b, left.cols(), right.cols(), a);
  check_shape(c, Op::none, left.rows(), c.view.cols, a);
  check_shape(c, Op::none, c.view.rows, right.cols(), b);
  multiply(queue, {.problems = {.count = 1},
                   .alpha = coefficient_operand(queue, alpha, "alpha", c),
                   .a = left,
                   .b = right,
                   .beta = beta == nullptr ? Factor<float>{1} : coefficient_operand(queue, *beta, "beta", c),
                   .c = BatchView<u16>(batch_of_one(c.view))});
}

gabbro_status checked_batched_gemm(gabbro_queue* queue, gabbro_op op_a, gabbro_op op_b, const gabbro_scalar_view& alpha,
                                   const gabbro_batch_view& a, const gabbro_batch_view* b,
                                   const gabbro_scalar_view& beta, const gabbro_batch_view* c,
                                   const gabbro_vector_view& info, const gabbro_batched_options* options) {
  return on_queue("batched_gemm", queue, [&](Queue& on) {
    BatchedCall call(on, a.count, options);
    const Op of_a = op_operand(op_a, "op_a");
    const Op of_b = op_operand(op_b, "op_b");
    (a.type == GABBRO_HALF ? check_batches<Half> : check_batches<BFloat16>)(call, a, b, c);
    check_agree({extent(a, of_a, false, "a"), extent(*b, of_b, true, "b")});
    check_agree({extent(a, of_a, true, "a"), extent(*c, Op::none, true, "c")});
    check_agree({extent(*b, of_b, false, "b"), extent(*c, Op::none, false, "c")});
    multiply(on, {.problems = call.problems(info, false),
                  .alpha = Factor<float>::at(scalar_operand<const float>(on, alpha, "alpha")),
                  .a = operated(a, of_a),
                  .b = operated(*b, of_b),
                  .beta = Factor<float>::at(scalar_operand<const float>(on, beta, "beta")),
                  .c = BatchView<u16>(*c)});
  });
}

}  // namespace gabbro::impl::half
