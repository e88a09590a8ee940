#include <gabbro/dense_lu.h>

#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "dense/large/large.hpp"
#include "dense/lu/lu.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_getrf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view pivots,
                           gabbro_scalar_view info) {
  return factor_routine("getrf", queue, a, "a", [&]<class T>(FactorCall& call, T) {
    const bool streams = call.streams(a);
    const auto matrix = call.matrix<T>(a, "a");
    const gabbro::Index count = std::min(a.rows, a.cols);
    const auto swaps = call.array<i32>(pivots, "pivots", count);
    if (!streams) return dense::getrf(call.queue(), matrix, swaps, call.info(info));
    call.set_info(info, [&] { return dense::large::getrf({{queue}}, a, column_at(swaps, count)); });
  });
}

gabbro_status gabbro_getrs(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view lu, gabbro_vector_view pivots,
                           gabbro_matrix_view b) {
  return factor_routine("getrs", queue, lu, "lu", [&]<class T>(FactorCall& call, T) {
    const gabbro::Op how = op_operand(op, "op");
    const bool streams = call.streams(lu);
    const auto factors = call.square<const T>(lu, "lu");
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    const auto sides = call.sides<T>(b, "b", lu.rows);
    if (streams) return dense::large::getrs(call.queue(), how, lu, column_at(swaps, lu.rows), b);
    dense::getrs(call.queue(), how, factors, swaps, sides);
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
    const bool streams = call.streams(lu);
    const auto factors = call.square<const T>(lu, "lu");
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    const auto result = call.determinant<T>(sign, logarithm);
    if (!streams) return dense::getrf_log_determinant(call.queue(), factors, swaps, result);
    const Packed<T> diagonal(call.queue(), factors.diagonal());
    const Packed<i32> reached(call.queue(), {swaps, lu.rows});
    dense::log_determinant<T>(call.queue(), {{diagonal.data(), lu.rows}}, reached.data(), result);
  });
}
