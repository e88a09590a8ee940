#include <gabbro/batched_lu.h>

#include "api/square_operands.hpp"
#include "batched/lu/lu.hpp"

namespace gabbro::impl {
namespace {

// Without pivoting, none are read, and they are written only if they were given. `cut` says whether another operand
// has sizes of its own that the matrices are cut to.
template <class I, class T>
BatchView<I> pivots_operand(BatchedCall& call, const gabbro_batch_view* pivots, const BatchView<T>& a,
                            bool cut = false) {
  if (call.pivoting() == Pivoting::none && (std::is_const_v<I> || pivots == nullptr || pivots->rows == 0)) return {};
  return call.column<I>(pivots, "pivots", std::min(a.rows(), a.cols()), cut || a.sizes_vary());
}

template <class T, class Square>
BatchView<T> same_order(BatchedCall& call, const gabbro_batch_view* view, const char* name, const Square& a,
                        const char* a_name) {
  const BatchView<T> checked = square_operand<T>(call, view, name);
  check_order(a, a_name, rows_of(checked, name));
  check_order(a, a_name, cols_of(checked, name));
  return checked;
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_batched_getrf(gabbro_queue* queue, const gabbro_batch_view* a, const gabbro_batch_view* pivots,
                                   gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine("batched_getrf", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = call.batch<T>(a, "a");
    const auto swaps = pivots_operand<i32>(call, pivots, matrices);
    batched::getrf(on, call.problems(info), call.pivoting(), matrices, swaps);
  });
}

gabbro_status gabbro_batched_getrf_shifted(gabbro_queue* queue, gabbro_vector_view gamma, const gabbro_batch_view* j,
                                           const gabbro_batch_view* lu, const gabbro_batch_view* pivots,
                                           gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine(
      "batched_getrf_shifted", queue, j, "j", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
        const auto shifts = call.values<const T>(gamma, "gamma");
        const auto jacobians = square_operand<const T>(call, j, "j");
        const auto factors = same_order<T>(call, lu, "lu", jacobians, "j");
        const auto swaps = pivots_operand<i32>(call, pivots, jacobians, factors.sizes_vary());
        batched::getrf_shifted(on, call.problems(info), call.pivoting(), shifts, jacobians, factors, swaps);
      });
}

gabbro_status gabbro_batched_getrs(gabbro_queue* queue, gabbro_op op, const gabbro_batch_view* lu,
                                   const gabbro_batch_view* pivots, const gabbro_batch_view* b, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  return batched_routine("batched_getrs", queue, lu, "lu", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto factors = square_operand<const T>(call, lu, "lu");
    const auto sides = right_hand_sides<T>(call, b, factors, "lu");
    const auto swaps = pivots_operand<const i32>(call, pivots, factors, sides.rows_vary());
    batched::getrs(on, call.problems(info), op_operand(op, "op"), factors, swaps, sides);
  });
}

gabbro_status gabbro_batched_gesv(gabbro_queue* queue, const gabbro_batch_view* a, const gabbro_batch_view* pivots,
                                  const gabbro_batch_view* b, gabbro_vector_view info,
                                  const gabbro_batched_options* options) {
  return batched_routine("batched_gesv", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = square_operand<T>(call, a, "a");
    const auto sides = right_hand_sides<T>(call, b, matrices, "a");
    const auto swaps = pivots_operand<i32>(call, pivots, matrices, sides.rows_vary());
    batched::gesv(on, call.problems(info), call.pivoting(), matrices, swaps, sides);
  });
}

gabbro_status gabbro_batched_solve(gabbro_queue* queue, const gabbro_batch_view* a, const gabbro_batch_view* b,
                                   gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine("batched_solve", queue, a, "a", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto matrices = square_operand<const T>(call, a, "a");
    const auto sides = right_hand_sides<T>(call, b, matrices, "a");
    batched::solve(on, call.problems(info), call.pivoting(), matrices, sides);
  });
}

gabbro_status gabbro_batched_getri(gabbro_queue* queue, const gabbro_batch_view* lu, const gabbro_batch_view* pivots,
                                   const gabbro_batch_view* inverse, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  return batched_routine("batched_getri", queue, lu, "lu", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto factors = square_operand<const T>(call, lu, "lu");
    const auto inverses = same_order<T>(call, inverse, "inverse", factors, "lu");
    const auto swaps = pivots_operand<const i32>(call, pivots, factors, inverses.sizes_vary());
    batched::getri(on, call.problems(info), factors, swaps, inverses);
  });
}

gabbro_status gabbro_batched_determinant(gabbro_queue* queue, const gabbro_batch_view* lu,
                                         const gabbro_batch_view* pivots, gabbro_vector_view determinant,
                                         gabbro_vector_view info, const gabbro_batched_options* options) {
  return batched_routine("batched_determinant", queue, lu, "lu", options,
                         [&]<class T>(Queue& on, BatchedCall& call, T) {
                           const auto factors = square_operand<const T>(call, lu, "lu");
                           const auto swaps = pivots_operand<const i32>(call, pivots, factors);
                           const auto values = call.values<T>(determinant, "determinant");
                           batched::determinant(on, call.problems(info), factors, swaps, values);
                         });
}

gabbro_status gabbro_batched_log_determinant(gabbro_queue* queue, const gabbro_batch_view* lu,
                                             const gabbro_batch_view* pivots, gabbro_vector_view sign,
                                             gabbro_vector_view logarithm, gabbro_vector_view info,
                                             const gabbro_batched_options* options) {
  return batched_routine("batched_log_determinant", queue, lu, "lu", options,
                         [&]<class T>(Queue& on, BatchedCall& call, T) {
                           const auto factors = square_operand<const T>(call, lu, "lu");
                           const auto swaps = pivots_operand<const i32>(call, pivots, factors);
                           const auto signs = call.values<T>(sign, "sign");
                           const auto logarithms = call.values<RealOf<T>>(logarithm, "logarithm");
                           batched::determinant(on, call.problems(info), factors, swaps, signs, logarithms);
                         });
}
