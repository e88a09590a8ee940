#include "dense/determinant/determinant.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(determinant);

namespace dense {
namespace {

template <class T>
struct DeterminantKernels {
  GABBRO_PORTABLE_KERNELS(determinant, T, i32);
#include "dense/determinant/determinant.cl"
};

template <class T>
void multiply_out(Queue& queue, const BlockDiagonal<T>& d, bool squared, Pointer<const i32> pivots,
                  LogDeterminant<T> result) {
  using Multiply = typename DeterminantKernels<T>::multiply_blocks;
  const Index groups = groups_for<Multiply>(queue, d.diagonal.size());
  const Index bytes = (queue.traits().group_size + 1) * Index{sizeof(i64) + sizeof(T)};
  const Array<T> products(queue, groups);
  const Array<i64> exponents(queue, groups);
  launch(queue, {.groups = groups, .shared_bytes = bytes},
         Multiply{.n = d.diagonal.size(),
                  .diagonal = d.diagonal.data(),
                  .stride = d.diagonal.stride(),
                  .couplings = d.couplings,
                  .hermitian = d.hermitian ? 1 : 0,
                  .squared = squared ? 1 : 0,
                  .pivots = pivots,
                  .products = products.data(),
                  .exponents = exponents.data()});
  launch(queue, {.shared_bytes = bytes},
         typename DeterminantKernels<T>::finish_determinant{.count = groups,
                                                            .products = products.data(),
                                                            .exponents = exponents.data(),
                                                            .sign = result.sign,
                                                            .logarithm = result.logarithm});
}

}  // namespace

template <class T>
void log_determinant(Queue& queue, const BlockDiagonal<T>& d, Pointer<const i32> pivots, LogDeterminant<T> result) {
  multiply_out(queue, d, false, pivots, result);
}

template <class T>
void log_determinant_of_square(Queue& queue, VectorView<const T> diagonal, LogDeterminant<T> result) {
  multiply_out<T>(queue, {.diagonal = diagonal, .hermitian = true}, true, {}, result);
}

template <class T>
void inertia(Queue& queue, const BlockDiagonal<T>& d, Pointer<i64> counts) {
  launch(queue, {},
         typename DeterminantKernels<T>::count_signs{.n = d.diagonal.size(),
                                                     .diagonal = d.diagonal.data(),
                                                     .stride = d.diagonal.stride(),
                                                     .couplings = d.couplings,
                                                     .result = counts});
}

#define GABBRO_INSTANTIATE(T)                                                                            \
  template void log_determinant(Queue&, const BlockDiagonal<T>&, Pointer<const i32>, LogDeterminant<T>); \
  template void log_determinant_of_square(Queue&, VectorView<const T>, LogDeterminant<T>);               \
  template void inertia(Queue&, const BlockDiagonal<T>&, Pointer<i64>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
