#include "batched/cholesky/cholesky.hpp"
#include "dense/cholesky/cholesky.hpp"

namespace gabbro::impl::dense {

template <class T>
void potrf_lower(Queue& queue, MatrixView<T> a, Pointer<i32> info, Arithmetic /*arithmetic*/) {
  batched::potrf_lower<T>(queue, {1, info}, {a, 1, 0});
}

#define GABBRO_INSTANTIATE(T) template void potrf_lower(Queue&, MatrixView<T>, Pointer<i32>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
