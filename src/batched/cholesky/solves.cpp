#include "batched/blas/blas.hpp"
#include "batched/cholesky/cholesky.hpp"
#include "batched/stages.hpp"

namespace gabbro::impl::batched {

template <class T>
void potrs(Queue& queue, const Problems& problems, Triangle triangle, BatchView<const T> factor, BatchView<T> b) {
  const bool upper = triangle == Triangle::upper;
  solve_with_factors<T>(queue, problems, {.form = Form::cholesky, .conjugated = upper}, {make<T>(1)},
                        upper ? factor.transposed() : factor, {}, b);
}

// potrs finds on the diagonal what potrf has reported.
template <class T>
void posv(Queue& queue, const Problems& problems, Triangle triangle, BatchView<T> a, BatchView<T> b) {
  in_stages<T>(queue, problems, {.a = a, .b = b}, [&](const Slice& slice) {
    potrf(queue, slice.problems, triangle, slice.square(a));
    potrs<T>(queue, slice.problems, triangle, slice.square(a), slice.of(b));
  });
}

#define GABBRO_INSTANTIATE(T)                                                               \
  template void potrs(Queue&, const Problems&, Triangle, BatchView<const T>, BatchView<T>); \
  template void posv(Queue&, const Problems&, Triangle, BatchView<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::batched
