// QR and LQ factorizations in place. dense_qr.h defines each operation.
#pragma once

#include <gabbro/dense_qr.h>

#include <cstdint>
#include <gabbro/modes.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::dense {

template <WritableMatrix A>
void geqrf(const Queue& queue, A&& a, VectorView<detail::ValueOf<A>> tau) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_geqrf(queue.handle(), matrix.c_view(), tau.c_view()));
}

template <WritableMatrix A>
void geqp3(const Queue& queue, A&& a, VectorView<std::int32_t> columns, VectorView<detail::ValueOf<A>> tau) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_geqp3(queue.handle(), matrix.c_view(), columns.c_view(), tau.c_view()));
}

template <WritableMatrix C>
void apply_q(const Queue& queue, Side side, Op op, MatrixView<const detail::ValueOf<C>> a,
             VectorView<const detail::ValueOf<C>> tau, C&& c) {
  const MatrixView<detail::ValueOf<C>> product = c;
  detail::check(gabbro_apply_q(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_op>(op), a.c_view(),
                               tau.c_view(), product.c_view()));
}

template <WritableMatrix Q>
void form_q(const Queue& queue, MatrixView<const detail::ValueOf<Q>> a, VectorView<const detail::ValueOf<Q>> tau,
            Q&& q) {
  const MatrixView<detail::ValueOf<Q>> formed = q;
  detail::check(gabbro_form_q(queue.handle(), a.c_view(), tau.c_view(), formed.c_view()));
}

template <WritableMatrix A>
void gelqf(const Queue& queue, A&& a, VectorView<detail::ValueOf<A>> tau) {
  const MatrixView<detail::ValueOf<A>> matrix = a;
  detail::check(gabbro_gelqf(queue.handle(), matrix.c_view(), tau.c_view()));
}

template <WritableMatrix C>
void apply_q_of_lq(const Queue& queue, Side side, Op op, MatrixView<const detail::ValueOf<C>> a,
                   VectorView<const detail::ValueOf<C>> tau, C&& c) {
  const MatrixView<detail::ValueOf<C>> product = c;
  detail::check(gabbro_apply_q_of_lq(queue.handle(), static_cast<gabbro_side>(side), static_cast<gabbro_op>(op),
                                     a.c_view(), tau.c_view(), product.c_view()));
}

template <WritableMatrix Q>
void form_q_of_lq(const Queue& queue, MatrixView<const detail::ValueOf<Q>> a, VectorView<const detail::ValueOf<Q>> tau,
                  Q&& q) {
  const MatrixView<detail::ValueOf<Q>> formed = q;
  detail::check(gabbro_form_q_of_lq(queue.handle(), a.c_view(), tau.c_view(), formed.c_view()));
}

}  // namespace gabbro::dense
