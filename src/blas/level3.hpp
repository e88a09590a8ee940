// The products and triangular solves that all dense algorithms stand on. Views are checked, and have any strides.
// Nothing here waits. Each routine picks its kernel by shape, so a matrix of one column is as fast as a vector.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// With `reduced`, a product in single precision may round its factors to 11 bits, where tensor cores then take it.
enum class Arithmetic : unsigned char { full, reduced };

struct GemmMode {
  Part part = Part::all;
  bool real_diagonal = false;  // The imaginary parts on C's diagonal are not read, and become 0.
  Arithmetic arithmetic = Arithmetic::full;
};

// C = alpha A B + beta C. With beta = 0, C is not read, and with alpha = 0, A and B are not.
template <class T>
void gemm(Queue& queue, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Input<T>> b, Like<Factor<T>> beta,
          MatrixView<T> c, GemmMode mode = {});

// C = A B
template <class T>
void multiply(Queue& queue, Like<Input<T>> a, Like<Input<T>> b, MatrixView<T> c, GemmMode mode = {}) {
  gemm(queue, constant<T>(1), a, b, constant<T>(0), c, mode);
}

// C -= A B
template <class T>
void subtract_product(Queue& queue, Like<Input<T>> a, Like<Input<T>> b, MatrixView<T> c, GemmMode mode = {}) {
  gemm(queue, constant<T>(-1), a, b, constant<T>(1), c, mode);
}

// Overwrites B with the X of A X = B. It substitutes and never inverts, so it is backward stable.
template <class T>
void solve_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b, Arithmetic arithmetic = Arithmetic::full);

// Overwrites B with the X of X A = B.
template <class T>
void solve_from_right(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b, Arithmetic arithmetic = Arithmetic::full) {
  solve_from_left(queue, a.transposed(), b.transposed(), arithmetic);
}

// B = A B
template <class T>
void multiply_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b);

// B = B A
template <class T>
void multiply_from_right(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b) {
  multiply_from_left(queue, a.transposed(), b.transposed());
}

}  // namespace gabbro::impl
