#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "api/queue_list.hpp"
#include "dense/large/large.hpp"

namespace gabbro::impl {
namespace {

template <class View>
View on_host(View view, const char* name) {
  view.data = host_address(view.data, name);
  return view;
}

// Runs body(call, team, A, T{}) under guard. An element crosses a few times for about as many operations as the order.
template <class Body>
gabbro_status shared_routine(const char* routine, const gabbro_queue_list* queues, const gabbro_matrix_view& a,
                             const Body& body) {
  return guarded(routine, [&] {
    QueueList list(queues, a.type);
    FactorCall call(list.host());
    with_scalar_type(a.type, "a", [&](auto type) {
      const double order = static_cast<double>(std::max<Index>(std::min(a.rows, a.cols), 1));
      body(call, list.team(order / (2 * sizeof type)), on_host(a, "a"), type);
    });
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_multi_getrf(const gabbro_queue_list* queues, gabbro_matrix_view a, gabbro_vector_view pivots,
                                 gabbro_scalar_view info) {
  return shared_routine("multi_getrf", queues, a, [&]<class T>(FactorCall& call, const Team& team, auto matrix, T) {
    call.matrix<T>(matrix, "a");
    const gabbro::Index count = std::min(a.rows, a.cols);
    const auto swaps = call.array<i32>(on_host(pivots, "pivots"), "pivots", count);
    call.set_info(on_host(info, "info"), [&] { return dense::large::getrf(team, matrix, column_at(swaps, count)); });
  });
}

gabbro_status gabbro_multi_potrf(const gabbro_queue_list* queues, gabbro_triangle triangle, gabbro_matrix_view a,
                                 gabbro_scalar_view info) {
  return shared_routine("multi_potrf", queues, a, [&]<class T>(FactorCall& call, const Team& team, auto matrix, T) {
    const gabbro::Triangle stored = triangle_operand(triangle);
    call.square<T>(matrix, "a");
    call.set_info(on_host(info, "info"), [&] { return dense::large::potrf(team, stored, matrix); });
  });
}

gabbro_status gabbro_multi_geqrf(const gabbro_queue_list* queues, gabbro_matrix_view a, gabbro_vector_view tau) {
  return shared_routine("multi_geqrf", queues, a, [&]<class T>(FactorCall& call, const Team& team, auto matrix, T) {
    call.matrix<T>(matrix, "a");
    gabbro_matrix_view weights = as_matrix(on_host(tau, "tau"));
    weights.rows = std::min(a.rows, a.cols);
    require(tau.size >= weights.rows, "tau has ", tau.size, " elements, but a has ", weights.rows, " reflectors");
    call.matrix<T>(weights, "tau");
    dense::large::geqrf(team, matrix, weights);
  });
}
