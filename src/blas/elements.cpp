#include "blas/elements.hpp"

#include "blas/region.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(elements);

namespace {

template <class T>
struct ElementKernels {
  GABBRO_PORTABLE_KERNELS(elements, T, i32);
#include "blas/elements.cl"
};

template <class T>
void set_region(Queue& queue, Region region, T off_diagonal, T diagonal, MatrixView<T> a,
                Pointer<const T> if_zero = {}) {
  if (!by_columns(a)) {
    a = a.transposed();
    region = region.transposed();
  }
  const typename ElementKernels<T>::set_elements kernel{.if_zero = if_zero,
                                                        .off_diagonal = off_diagonal,
                                                        .diagonal = diagonal,
                                                        .a = a.data(),
                                                        .a_down = a.row_stride(),
                                                        .a_across = a.col_stride()};
  launch_on_tiles(queue, kernel, region);
}

}  // namespace

template <class T>
void set_part(Queue& queue, Part part, Like<T> off_diagonal, Like<T> diagonal, MatrixView<T> a) {
  set_region(queue, Region::of(a, part), off_diagonal, diagonal, a);
}

template <class T>
void clear_triangle(Queue& queue, Triangle triangle, MatrixView<T> a) {
  set_region(queue, Region::of(a, part_of(triangle)).without_diagonal(), T{}, T{}, a);
}

template <class T>
void clear_if_zero(Queue& queue, Like<Pointer<const T>> value, MatrixView<T> a) {
  set_region(queue, Region::of(a), T{}, T{}, a, value);
}

template <class T>
void add_part(Queue& queue, Part part, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Factor<T>> beta, MatrixView<T> b,
              bool real_diagonal) {
  if (is_constant(alpha, 0) && is_constant(beta, 1) && !real_diagonal) return;
  if (!by_columns(b)) {
    a = a.transposed();
    b = b.transposed();
    part = transposed(part);
  }
  const typename ElementKernels<T>::add_elements kernel{.conjugated = a.conjugated ? 1 : 0,
                                                        .real_diagonal = real_diagonal ? 1 : 0,
                                                        .alpha_value = alpha.value,
                                                        .alpha_on_device = alpha.on_device,
                                                        .a = a.view.data(),
                                                        .a_down = a.view.row_stride(),
                                                        .a_across = a.view.col_stride(),
                                                        .beta_value = beta.value,
                                                        .beta_on_device = beta.on_device,
                                                        .b = b.data(),
                                                        .b_down = b.row_stride(),
                                                        .b_across = b.col_stride()};
  launch_on_tiles(queue, kernel, Region::of(b, part), !by_columns(a.view));
}

template <class T>
void transpose_in_place(Queue& queue, MatrixView<T> a, bool conjugated) {
  if (!by_columns(a)) a = a.transposed();
  const typename ElementKernels<T>::reflect_elements kernel{
      .conjugated = conjugated ? 1 : 0, .a = a.data(), .a_down = a.row_stride(), .a_across = a.col_stride()};
  launch_on_tiles(queue, kernel, Region::of(a, Part::lower), true);
}

#define GABBRO_INSTANTIATE(T)                                                                   \
  template void set_part<T>(Queue&, Part, T, T, MatrixView<T>);                                 \
  template void clear_triangle<T>(Queue&, Triangle, MatrixView<T>);                             \
  template void clear_if_zero<T>(Queue&, Pointer<const T>, MatrixView<T>);                      \
  template void add_part<T>(Queue&, Part, Factor<T>, Input<T>, Factor<T>, MatrixView<T>, bool); \
  template void transpose_in_place<T>(Queue&, MatrixView<T>, bool);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
