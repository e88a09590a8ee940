#include <gabbro/batched_cholesky.h>

#include "api/square_operands.hpp"
#include "batched/cholesky/cholesky.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_batched_potrf(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                   gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine("batched_potrf", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = square_operand<T>(call, a, "a");
    batched::potrf(on, call.problems(info), triangle_operand(triangle), matrices);
  });
}

gabbro_status gabbro_batched_potrs(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* factor,
                                   const gabbro_batch_view* b, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  return batched_routine("batched_potrs", queue, factor, "factor", options,
                         [&]<class T>(Queue& on, BatchedCall& call, T) {
                           const auto factors = square_operand<const T>(call, factor, "factor");
                           const auto sides = right_hand_sides<T>(call, b, factors, "factor");
                           batched::potrs(on, call.problems(info), triangle_operand(triangle), factors, sides);
                         });
}

gabbro_status gabbro_batched_posv(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                  const gabbro_batch_view* b, gabbro_vector_view info,
                                  const gabbro_batched_options* options) {
  return batched_routine("batched_posv", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = square_operand<T>(call, a, "a");
    const auto sides = right_hand_sides<T>(call, b, matrices, "a");
    batched::posv(on, call.problems(info), triangle_operand(triangle), matrices, sides);
  });
}
