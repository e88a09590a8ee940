// Products and triangular solves on batches. A transpose is a view, so only conjugation is a mode here.
#pragma once

#include "batched/batch.hpp"
#include "core/factor.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

// The system that a matrix stands for, with L its lower triangle and U its upper one.
enum class Form : unsigned char {
  lower,          // L
  upper,          // U
  lu,             // P^T L U, where L has a unit diagonal
  lu_transposed,  // L U P, where U has a unit diagonal
  cholesky,       // L L^H, where only the real part of the diagonal is read
};

struct Factors {
  Form form;
  bool conjugated = false;               // Each element stands for its conjugate.
  Diagonal diagonal = Diagonal::stored;  // For a single triangle.
};

// Overwrites B with the solution for alpha B. With two factors, it first checks their diagonal and any pivots.
template <class T>
void solve_with_factors(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                        BatchView<const i32> pivots, BatchView<T> b);

template <class T>
void trsm(Queue& queue, const Problems& problems, Side side, Triangle triangle, Op op, Diagonal diagonal,
          Factor<T> alpha, BatchView<const T> a, BatchView<T> b) {
  // X op(A) = B is op(A)^T X^T = B^T.
  const bool turned = (op != Op::none) != (side == Side::right);
  const Form form = (triangle == Triangle::lower) != turned ? Form::lower : Form::upper;
  solve_with_factors<T>(queue, problems, {form, op == Op::adjoint, diagonal}, alpha, turned ? a.transposed() : a, {},
                        side == Side::right ? b.transposed() : b);
}

// The part of C that a product reads and writes. With a triangle, C is square.
enum class Part : unsigned char { all, lower, upper };

struct Product {
  bool conjugate_a = false;
  bool conjugate_b = false;
  Part part = Part::all;
  bool real_diagonal = false;  // The imaginary parts on C's diagonal are not read, and become 0.
};

// C = alpha A B + beta C
template <class T>
void multiply(Queue& queue, const Problems& problems, Product product, Factor<T> alpha, BatchView<const T> a,
              BatchView<const T> b, Factor<T> beta, BatchView<T> c);

}  // namespace gabbro::impl::batched
