#include <gabbro/blas3.h>

#include "api/matrix_blas.hpp"

using namespace gabbro::impl;
using gabbro::Op;

gabbro_status gabbro_gemm(gabbro_queue* queue, gabbro_op op_a, gabbro_op op_b, gabbro_scalar_view alpha,
                          gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("gemm", queue, [&](Queue& on) {
    general_product(on, op_operand(op_a, "op_a"), op_operand(op_b, "op_b"), alpha, {a, "a"}, {b, "b"}, &beta, {c, "c"});
  });
}

gabbro_status gabbro_symm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_scalar_view alpha,
                          gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("symm", queue, [&](Queue& on) {
    mirrored_product(on, Op::transpose, side_operand(side), triangle_operand(triangle), alpha, {a, "a"}, {b, "b"}, beta,
                     {c, "c"});
  });
}

gabbro_status gabbro_hemm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_scalar_view alpha,
                          gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("hemm", queue, [&](Queue& on) {
    mirrored_product(on, Op::adjoint, side_operand(side), triangle_operand(triangle), alpha, {a, "a"}, {b, "b"}, beta,
                     {c, "c"});
  });
}

gabbro_status gabbro_syrk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_scalar_view alpha,
                          gabbro_matrix_view a, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("syrk", queue, [&](Queue& on) {
    rank_update(on, Op::transpose, triangle_operand(triangle), op_operand(op, "op"), alpha, {a, "a"}, &beta, {c, "c"});
  });
}

gabbro_status gabbro_herk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_scalar_view alpha,
                          gabbro_matrix_view a, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("herk", queue, [&](Queue& on) {
    rank_update(on, Op::adjoint, triangle_operand(triangle), op_operand(op, "op"), alpha, {a, "a"}, &beta, {c, "c"});
  });
}

gabbro_status gabbro_syr2k(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_scalar_view alpha,
                           gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("syr2k", queue, [&](Queue& on) {
    double_rank_update(on, Op::transpose, triangle_operand(triangle), op_operand(op, "op"), alpha, {a, "a"}, {b, "b"},
                       &beta, {c, "c"});
  });
}

gabbro_status gabbro_her2k(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_scalar_view alpha,
                           gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta, gabbro_matrix_view c) {
  return on_queue("her2k", queue, [&](Queue& on) {
    double_rank_update(on, Op::adjoint, triangle_operand(triangle), op_operand(op, "op"), alpha, {a, "a"}, {b, "b"},
                       &beta, {c, "c"});
  });
}

gabbro_status gabbro_trmm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_op op,
                          gabbro_diagonal diagonal, gabbro_scalar_view alpha, gabbro_matrix_view a,
                          gabbro_matrix_view b) {
  return on_queue("trmm", queue, [&](Queue& on) {
    triangular_product(
        on, {side_operand(side), triangle_operand(triangle), op_operand(op, "op"), diagonal_operand(diagonal)}, &alpha,
        {a, "a"}, {b, "b"});
  });
}

gabbro_status gabbro_trsm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_op op,
                          gabbro_diagonal diagonal, gabbro_scalar_view alpha, gabbro_matrix_view a,
                          gabbro_matrix_view b) {
  return on_queue("trsm", queue, [&](Queue& on) {
    triangular_solve(on,
                     {side_operand(side), triangle_operand(triangle), op_operand(op, "op"), diagonal_operand(diagonal)},
                     &alpha, {a, "a"}, {b, "b"});
  });
}
