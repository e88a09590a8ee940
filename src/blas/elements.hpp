// Work on each element of a matrix, or of a part of one. Views have any strides. Nothing here waits or allocates.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

template <class T>
void set_part(Queue& queue, Part part, Like<T> off_diagonal, Like<T> diagonal, MatrixView<T> a);

// Zeros the triangle without its diagonal.
template <class T>
void clear_triangle(Queue& queue, Triangle triangle, MatrixView<T> a);

// Zeros A if the value, which lies on the device, is zero.
template <class T>
void clear_if_zero(Queue& queue, Like<Pointer<const T>> value, MatrixView<T> a);

// B = alpha A + beta B on the part. With beta = 0, B is not read, and with alpha = 0, A is not. A may be B itself.
// With `real_diagonal` the imaginary parts on the diagonals are not read, and B's become 0.
template <class T>
void add_part(Queue& queue, Part part, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Factor<T>> beta, MatrixView<T> b,
              bool real_diagonal = false);

// B = A on the part. A transposed or adjoint A is as fast.
template <class T>
void copy_part(Queue& queue, Part part, Like<Input<T>> a, MatrixView<T> b) {
  add_part(queue, part, constant<T>(1), a, constant<T>(0), b);
}

// A = alpha A on the part. With alpha = 0, A is not read.
template <class T>
void scale_part(Queue& queue, Part part, Like<Factor<T>> alpha, MatrixView<T> a, bool real_diagonal = false) {
  add_part(queue, part, constant<T>(0), a, alpha, a, real_diagonal);
}

// Fills a square matrix's other triangle from the stored one. A Hermitian matrix's diagonal becomes real.
template <class T>
void mirror(Queue& queue, bool hermitian, Triangle stored, MatrixView<T> a) {
  add_part(queue, part_of(opposite(stored)), constant<T>(1), {a.transposed(), hermitian}, constant<T>(0), a, hermitian);
}

// A is square.
template <class T>
void transpose_in_place(Queue& queue, MatrixView<T> a, bool conjugated);

}  // namespace gabbro::impl
