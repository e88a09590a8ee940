// Hermitian eigenproblems and singular value decompositions of batches. batched_eigen.h defines each operation.
#pragma once

#include <gabbro/batched_eigen.h>

#include <gabbro/batch_view.hpp>
#include <gabbro/queue.hpp>
#include <optional>

namespace gabbro::batched {

// Vectors that are given as {} are not computed.
template <ReadableBatch A>
void eigh(const Queue& queue, Triangle triangle, const A& a, Vectors<Real<detail::ValueOf<A>>> values,
          std::optional<BatchView<detail::ValueOf<A>>> vectors, Info info, const Options& options = {}) {
  const BatchView<const detail::ValueOf<A>> matrices = a;
  const auto found = values.for_problems(matrices.count());
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_eigh(queue.handle(), static_cast<gabbro_triangle>(triangle), &matrices.c_view(),
                                    &found.c_view(), vectors ? &vectors->c_view() : nullptr, info.c_view(), &given));
}

template <ReadableBatch A>
void svd(const Queue& queue, const A& a, Vectors<Real<detail::ValueOf<A>>> values,
         std::optional<BatchView<detail::ValueOf<A>>> u, std::optional<BatchView<detail::ValueOf<A>>> v, Info info,
         const Options& options = {}) {
  const BatchView<const detail::ValueOf<A>> matrices = a;
  const auto found = values.for_problems(matrices.count());
  const auto given = detail::c_options(options);
  detail::check(gabbro_batched_svd(queue.handle(), &matrices.c_view(), &found.c_view(), u ? &u->c_view() : nullptr,
                                   v ? &v->c_view() : nullptr, info.c_view(), &given));
}

}  // namespace gabbro::batched
