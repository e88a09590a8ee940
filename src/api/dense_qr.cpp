#include <gabbro/dense_qr.h>

#include <algorithm>
#include <limits>

#include "api/aliasing.hpp"
#include "api/batch_operands.hpp"
#include "core/copy.hpp"
#include "dense/large/large.hpp"
#include "dense/qr/qr.hpp"
#include "runtime/pool.hpp"

namespace gabbro::impl {
namespace {

enum class Factors : unsigned char { qr, lq };

// Runs body(queue, T{}) under guard, with A's type.
template <class Body>
gabbro_status qr_routine(const char* routine, gabbro_queue* queue, const gabbro_matrix_view& a, const Body& body) {
  return guarded(routine, [&] {
    Queue& on = not_null(queue, "queue");
    const Pool::Reuse reuse(on.pool());
    with_scalar_type(a.type, "a", [&](auto type) { body(on, type); });
  });
}

// With A on the host, the other operands may lie there too.
Place place_beside(const Queue& queue, const gabbro_matrix_view& a) {
  return dense::large::is_on_host(queue, a) ? Place::device_or_host : Place::device;
}

// The part of tau that belongs to A, which has been checked.
template <class T>
VectorView<T> tau_operand(const Queue& queue, const gabbro_vector_view& tau, const gabbro_matrix_view& a) {
  const VectorView<T> all = vector_operand<T>(queue, tau, "tau", place_beside(queue, a));
  const Index count = std::min(a.rows, a.cols);
  require(tau.size >= count, "tau has ", tau.size, " elements, but a has ", count, " reflectors");
  return all.slice(0, count);
}

Index order_of_q(Factors factors, const gabbro_matrix_view& a) { return factors == Factors::qr ? a.rows : a.cols; }

gabbro_status factor(const char* routine, Factors factors, gabbro_queue* queue, const gabbro_matrix_view& a,
                     const gabbro_vector_view& tau) {
  return qr_routine(routine, queue, a, [&]<class T>(Queue& on, T) {
    const Place place = place_beside(on, a);
    const auto matrix = matrix_operand<T>(on, a, "a", place);
    const auto weights = tau_operand<T>(on, tau, a);
    check_apart({{a, "a"}, {weights.c_view(), "tau"}});
    if (place != Place::device) {
      return (factors == Factors::qr ? dense::large::geqrf : dense::large::gelqf)({{&on}}, a,
                                                                                  as_matrix(weights.c_view()));
    }
    const PackedOutput<T> packed(on, weights);
    (factors == Factors::qr ? dense::geqrf<T> : dense::gelqf<T>)(on, matrix, packed.data());
    packed.write_back(on);
  });
}

gabbro_status apply(const char* routine, Factors factors, gabbro_queue* queue, gabbro_side side, gabbro_op op,
                    const gabbro_matrix_view& a, const gabbro_vector_view& tau, const gabbro_matrix_view& c) {
  return qr_routine(routine, queue, a, [&]<class T>(Queue& on, T) {
    const Side from = side_operand(side);
    const Op how = op_operand(op, "op");
    const Place place = place_beside(on, a);
    const auto reflectors = matrix_operand<const T>(on, a, "a", place);
    const auto weights = tau_operand<const T>(on, tau, a);
    const auto product = matrix_operand<T>(on, c, "c", place);
    const Index met = from == Side::left ? c.rows : c.cols;
    require(met == order_of_q(factors, a), "c has ", met, from == Side::left ? " rows" : " columns",
            ", but Q has the order ", order_of_q(factors, a));
    check_apart({{c, "c"}}, {{a, "a"}, {weights.c_view(), "tau"}});
    if (place != Place::device) {
      return (factors == Factors::qr ? dense::large::apply_q : dense::large::apply_q_of_lq)(
          on, from, how, a, as_matrix(weights.c_view()), c);
    }
    const Packed<T> packed(on, weights);
    (factors == Factors::qr ? dense::apply_q<T> : dense::apply_q_of_lq<T>)(on, from, how, reflectors, packed.data(),
                                                                           product);
  });
}

gabbro_status form(const char* routine, Factors factors, gabbro_queue* queue, const gabbro_matrix_view& a,
                   const gabbro_vector_view& tau, const gabbro_matrix_view& q) {
  return qr_routine(routine, queue, a, [&]<class T>(Queue& on, T) {
    const auto reflectors = matrix_operand<const T>(on, a, "a");
    const auto weights = tau_operand<const T>(on, tau, a);
    const auto formed = matrix_operand<T>(on, q, "q");
    const Index order = order_of_q(factors, a);
    require(order_of_q(factors, q) == order && std::max(q.rows, q.cols) == order, "q is ", q.rows, " x ", q.cols,
            ", but must have ", order,
            factors == Factors::qr ? " rows and at most as many columns" : " columns and at most as many rows");
    check_apart({{q, "q"}}, {{a, "a"}, {weights.c_view(), "tau"}});
    const Packed<T> packed(on, weights);
    (factors == Factors::qr ? dense::form_q<T> : dense::form_q_of_lq<T>)(on, reflectors, packed.data(), formed);
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_geqrf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau) {
  return factor("geqrf", Factors::qr, queue, a, tau);
}

gabbro_status gabbro_geqp3(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view columns,
                           gabbro_vector_view tau) {
  return qr_routine("geqp3", queue, a, [&]<class T>(Queue& on, T) {
    const auto matrix = matrix_operand<T>(on, a, "a");
    const auto weights = tau_operand<T>(on, tau, a);
    require(a.cols <= std::numeric_limits<i32>::max(), "a has ", a.cols, " columns, more than 32 bits can number");
    const auto places = vector_operand<i32>(on, columns, "columns", a.cols);
    require(places.contiguous(), "columns has a stride of ", columns.stride, ", but must be contiguous");
    check_apart({{a, "a"}, {columns, "columns"}, {weights.c_view(), "tau"}});
    const PackedOutput<T> packed(on, weights);
    dense::geqp3(on, matrix, places.data(), packed.data());
    packed.write_back(on);
  });
}

gabbro_status gabbro_apply_q(gabbro_queue* queue, gabbro_side side, gabbro_op op, gabbro_matrix_view a,
                             gabbro_vector_view tau, gabbro_matrix_view c) {
  return apply("apply_q", Factors::qr, queue, side, op, a, tau, c);
}

gabbro_status gabbro_form_q(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau, gabbro_matrix_view q) {
  return form("form_q", Factors::qr, queue, a, tau, q);
}

gabbro_status gabbro_gelqf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau) {
  return factor("gelqf", Factors::lq, queue, a, tau);
}

gabbro_status gabbro_apply_q_of_lq(gabbro_queue* queue, gabbro_side side, gabbro_op op, gabbro_matrix_view a,
                                   gabbro_vector_view tau, gabbro_matrix_view c) {
  return apply("apply_q_of_lq", Factors::lq, queue, side, op, a, tau, c);
}

gabbro_status gabbro_form_q_of_lq(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau,
                                  gabbro_matrix_view q) {
  return form("form_q_of_lq", Factors::lq, queue, a, tau, q);
}
