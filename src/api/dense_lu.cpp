#include <gabbro/dense_lu.h>

#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "dense/lu/lu.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_getrf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view pivots,
                           gabbro_scalar_view info) {
  return factor_routine("getrf", queue, a, "a", [&]<class T>(FactorCall& call, T) {
    const auto matrix = call.matrix<T>(a, "a");
    const auto swaps = call.array<i32>(pivots, "pivots", std::min(a.rows, a.cols));
    dense::getrf(call.queue(), matrix, swaps, call.info(info));
  });
}

gabbro_status gabbro_getrs(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view lu, gabbro_vector_view pivots,
                           gabbro_matrix_view b) {
  return factor_routine("getrs", queue, lu, "lu", [&]<class T>(FactorCall& call, T) {
    const gabbro::Op how = op_operand(op, "op");
    const auto factors = call.square<const T>(lu, "lu");
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    dense::getrs(call.queue(), how, factors, swaps, call.sides<T>(b, "b", lu.rows));
  });
}

gabbro_status gabbro_getri(gabbro_queue* queue, gabbro_matrix_view lu, gabbro_vector_view pivots,
                           gabbro_matrix_view inverse) {
  return factor_routine("getri", queue, lu, "lu", [&]<class T>(FactorCall& call, T) {
    const auto factors = call.square<const T>(lu, "lu");
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    dense::getri(call.queue(), factors, swaps, call.inverse<T>(inverse, lu.rows));
  });
}

gabbro_status gabbro_getrf_log_determinant(gabbro_queue* queue, gabbro_matrix_view lu, gabbro_vector_view pivots,
                                           gabbro_scalar_view sign, gabbro_scalar_view logarithm) {
  return factor_routine("getrf_log_determinant", queue, lu, "lu", [&]<class T>(FactorCall& call, T) {
    const auto factors = call.square<const T>(lu, "lu");
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    dense::getrf_log_determinant(call.queue(), factors, swaps, call.determinant<T>(sign, logarithm));
  });
}
