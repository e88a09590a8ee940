#include <gabbro/dense_ldlt.h>

#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "dense/ldlt/ldlt.hpp"

namespace gabbro::impl {
namespace {

struct Given {
  bool hermitian;
  gabbro_triangle triangle;
  gabbro_matrix_view matrix;
  gabbro_vector_view e;
  const gabbro_vector_view* pivots = nullptr;
};

template <class T>
dense::Ldlt<T> ldlt_operand(FactorCall& call, const Given& given, const char* name) {
  using Pivot = std::conditional_t<std::is_const_v<T>, const i32, i32>;
  const Index n = given.matrix.rows;
  return {given.hermitian, triangle_operand(given.triangle), call.square<T>(given.matrix, name),
          call.array<T>(given.e, "e", n),
          given.pivots != nullptr ? call.array<Pivot>(*given.pivots, "pivots", n) : Pointer<Pivot>()};
}

gabbro_status factor(const char* routine, gabbro_queue* queue, const Given& given, const gabbro_scalar_view& info) {
  return factor_routine(routine, queue, given.matrix, "a", [&]<class T>(FactorCall& call, T) {
    const auto ldlt = ldlt_operand<T>(call, given, "a");
    dense::ldlt_factor(call.queue(), ldlt, call.info(info));
  });
}

gabbro_status solve(const char* routine, gabbro_queue* queue, gabbro_op op, const Given& given,
                    const gabbro_matrix_view& b) {
  return factor_routine(routine, queue, given.matrix, "factors", [&]<class T>(FactorCall& call, T) {
    const Op how = op_operand(op, "op");
    const auto ldlt = ldlt_operand<const T>(call, given, "factors");
    dense::ldlt_solve(call.queue(), how, ldlt, call.sides<T>(b, "b", ldlt.a.rows()));
  });
}

gabbro_status invert(const char* routine, gabbro_queue* queue, const Given& given, const gabbro_matrix_view& inverse) {
  return factor_routine(routine, queue, given.matrix, "factors", [&]<class T>(FactorCall& call, T) {
    const auto ldlt = ldlt_operand<const T>(call, given, "factors");
    dense::ldlt_invert(call.queue(), ldlt, call.inverse<T>(inverse, ldlt.a.rows()));
  });
}

gabbro_status determinant(const char* routine, gabbro_queue* queue, const Given& given, const gabbro_scalar_view& sign,
                          const gabbro_scalar_view& logarithm) {
  return factor_routine(routine, queue, given.matrix, "factors", [&]<class T>(FactorCall& call, T) {
    const auto ldlt = ldlt_operand<const T>(call, given, "factors");
    dense::log_determinant(call.queue(), ldlt.d(), {}, call.determinant<T>(sign, logarithm));
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_hetrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a, gabbro_vector_view e,
                           gabbro_vector_view pivots, gabbro_scalar_view info) {
  return factor("hetrf", queue, {true, triangle, a, e, &pivots}, info);
}

gabbro_status gabbro_sytrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a, gabbro_vector_view e,
                           gabbro_vector_view pivots, gabbro_scalar_view info) {
  return factor("sytrf", queue, {false, triangle, a, e, &pivots}, info);
}

gabbro_status gabbro_hetrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_matrix_view factors,
                           gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view b) {
  return solve("hetrs", queue, op, {true, triangle, factors, e, &pivots}, b);
}

gabbro_status gabbro_sytrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op, gabbro_matrix_view factors,
                           gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view b) {
  return solve("sytrs", queue, op, {false, triangle, factors, e, &pivots}, b);
}

gabbro_status gabbro_hetri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                           gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view inverse) {
  return invert("hetri", queue, {true, triangle, factors, e, &pivots}, inverse);
}

gabbro_status gabbro_sytri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                           gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view inverse) {
  return invert("sytri", queue, {false, triangle, factors, e, &pivots}, inverse);
}

gabbro_status gabbro_hetrf_log_determinant(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                           gabbro_vector_view e, gabbro_scalar_view sign,
                                           gabbro_scalar_view logarithm) {
  return determinant("hetrf_log_determinant", queue, {true, triangle, factors, e}, sign, logarithm);
}

gabbro_status gabbro_sytrf_log_determinant(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                           gabbro_vector_view e, gabbro_scalar_view sign,
                                           gabbro_scalar_view logarithm) {
  return determinant("sytrf_log_determinant", queue, {false, triangle, factors, e}, sign, logarithm);
}

gabbro_status gabbro_hetrf_inertia(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                   gabbro_vector_view e, gabbro_vector_view counts) {
  return factor_routine("hetrf_inertia", queue, factors, "factors", [&]<class T>(FactorCall& call, T) {
    const auto ldlt = ldlt_operand<const T>(call, {true, triangle, factors, e}, "factors");
    dense::inertia(call.queue(), ldlt.d(), call.result<i64>(counts, "counts", 3));
  });
}
