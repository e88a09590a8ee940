#include <gabbro/blas2.h>

#include "api/matrix_blas.hpp"

using namespace gabbro::impl;
using gabbro::Op;
using gabbro::Side;

gabbro_status gabbro_gemv(gabbro_queue* queue, gabbro_op op, gabbro_scalar_view alpha, gabbro_matrix_view a,
                          gabbro_vector_view x, gabbro_scalar_view beta, gabbro_vector_view y) {
  return on_queue("gemv", queue, [&](Queue& on) {
    general_product(on, op_operand(op, "op"), Op::none, alpha, {a, "a"}, {x, "x"}, &beta, {y, "y"});
  });
}

gabbro_status gabbro_symv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_matrix_view a,
                          gabbro_vector_view x, gabbro_scalar_view beta, gabbro_vector_view y) {
  return on_queue("symv", queue, [&](Queue& on) {
    mirrored_product(on, Op::transpose, Side::left, triangle_operand(triangle), alpha, {a, "a"}, {x, "x"}, beta,
                     {y, "y"});
  });
}

gabbro_status gabbro_hemv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_matrix_view a,
                          gabbro_vector_view x, gabbro_scalar_view beta, gabbro_vector_view y) {
  return on_queue("hemv", queue, [&](Queue& on) {
    mirrored_product(on, Op::adjoint, Side::left, triangle_operand(triangle), alpha, {a, "a"}, {x, "x"}, beta,
                     {y, "y"});
  });
}

gabbro_status gabbro_trmv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_diagonal diagonal,
                          gabbro_matrix_view a, gabbro_vector_view x) {
  return on_queue("trmv", queue, [&](Queue& on) {
    triangular_product(on, {Side::left, triangle_operand(triangle), op_operand(op, "op"), diagonal_operand(diagonal)},
                       nullptr, {a, "a"}, {x, "x"});
  });
}

gabbro_status gabbro_trsv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_diagonal diagonal,
                          gabbro_matrix_view a, gabbro_vector_view x) {
  return on_queue("trsv", queue, [&](Queue& on) {
    triangular_solve(on, {Side::left, triangle_operand(triangle), op_operand(op, "op"), diagonal_operand(diagonal)},
                     nullptr, {a, "a"}, {x, "x"});
  });
}

gabbro_status gabbro_ger(gabbro_queue* queue, gabbro_scalar_view alpha, gabbro_vector_view x, gabbro_vector_view y,
                         gabbro_matrix_view a) {
  return on_queue("ger", queue, [&](Queue& on) {
    general_product(on, Op::none, Op::adjoint, alpha, {x, "x"}, {y, "y"}, nullptr, {a, "a"});
  });
}

gabbro_status gabbro_geru(gabbro_queue* queue, gabbro_scalar_view alpha, gabbro_vector_view x, gabbro_vector_view y,
                          gabbro_matrix_view a) {
  return on_queue("geru", queue, [&](Queue& on) {
    general_product(on, Op::none, Op::transpose, alpha, {x, "x"}, {y, "y"}, nullptr, {a, "a"});
  });
}

gabbro_status gabbro_syr(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_vector_view x,
                         gabbro_matrix_view a) {
  return on_queue("syr", queue, [&](Queue& on) {
    rank_update(on, Op::transpose, triangle_operand(triangle), Op::none, alpha, {x, "x"}, nullptr, {a, "a"});
  });
}

gabbro_status gabbro_her(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_vector_view x,
                         gabbro_matrix_view a) {
  return on_queue("her", queue, [&](Queue& on) {
    rank_update(on, Op::adjoint, triangle_operand(triangle), Op::none, alpha, {x, "x"}, nullptr, {a, "a"});
  });
}

gabbro_status gabbro_syr2(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_vector_view x,
                          gabbro_vector_view y, gabbro_matrix_view a) {
  return on_queue("syr2", queue, [&](Queue& on) {
    double_rank_update(on, Op::transpose, triangle_operand(triangle), Op::none, alpha, {x, "x"}, {y, "y"}, nullptr,
                       {a, "a"});
  });
}

gabbro_status gabbro_her2(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha, gabbro_vector_view x,
                          gabbro_vector_view y, gabbro_matrix_view a) {
  return on_queue("her2", queue, [&](Queue& on) {
    double_rank_update(on, Op::adjoint, triangle_operand(triangle), Op::none, alpha, {x, "x"}, {y, "y"}, nullptr,
                       {a, "a"});
  });
}
