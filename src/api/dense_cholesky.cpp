#include <gabbro/dense_cholesky.h>

#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "dense/cholesky/cholesky.hpp"
#include "dense/large/large.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_potrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                           gabbro_scalar_view info) {
  return factor_routine("potrf", queue, a, "a", [&]<class T>(FactorCall& call, T) {
    const gabbro::Triangle stored = triangle_operand(triangle);
    const bool streams = call.streams(a);
    const auto matrix = call.square<T>(a, "a");
    if (!streams) return dense::potrf(call.queue(), stored, matrix, call.info(info));
    call.set_info(info, [&] { return dense::large::potrf({{queue}}, stored, a); });
  });
}

gabbro_status gabbro_potrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factor,
                           gabbro_matrix_view b) {
  return factor_routine("potrs", queue, factor, "factor", [&]<class T>(FactorCall& call, T) {
    const gabbro::Triangle stored = triangle_operand(triangle);
    const bool streams = call.streams(factor);
    const auto root = call.square<const T>(factor, "factor");
    const auto sides = call.sides<T>(b, "b", factor.rows);
    if (streams) return dense::large::potrs(call.queue(), stored, factor, b);
    dense::potrs(call.queue(), stored, root, sides);
  });
}

gabbro_status gabbro_potri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factor,
                           gabbro_matrix_view inverse) {
  return factor_routine("potri", queue, factor, "factor", [&]<class T>(FactorCall& call, T) {
    const gabbro::Triangle stored = triangle_operand(triangle);
    const auto root = call.square<const T>(factor, "factor");
    dense::potri(call.queue(), stored, root, call.inverse<T>(inverse, factor.rows));
  });
}

gabbro_status gabbro_potrf_log_determinant(gabbro_queue* queue, gabbro_matrix_view factor,
                                           gabbro_scalar_view logarithm) {
  return factor_routine("potrf_log_determinant", queue, factor, "factor", [&]<class T>(FactorCall& call, T) {
    const bool streams = call.streams(factor);
    const auto root = call.square<const T>(factor, "factor");
    const dense::LogDeterminant<T> result{.sign = {}, .logarithm = call.logarithm<T>(logarithm)};
    if (!streams) return dense::potrf_log_determinant<T>(call.queue(), root, result);
    const Packed<T> diagonal(call.queue(), root.diagonal());
    dense::log_determinant_of_square<T>(call.queue(), {diagonal.data(), factor.rows}, result);
  });
}
