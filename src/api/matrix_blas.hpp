// Levels 2 and 3 behind the C API, with every check. A vector is a matrix of one column, and a null coefficient is 1.
#pragma once

#include <gabbro/modes.hpp>

#include "api/aliasing.hpp"
#include "api/batch_operands.hpp"
#include "runtime/pool.hpp"

namespace gabbro::impl {

// Runs body(queue) under guard.
template <class Body>
gabbro_status on_queue(const char* routine, gabbro_queue* queue, const Body& body) {
  return guarded(routine, [&] {
    const Pool::Reuse reuse(not_null(queue, "queue").pool());
    body(*queue);
  });
}

// Refuses an operand unless op of it has this shape, which `other` sets.
void check_shape(const Named& operand, Op op, Index rows, Index cols, const Named& other);
void check_square(const Named& operand);

void general_product(Queue& queue, Op op_a, Op op_b, const gabbro_scalar_view& alpha, const Named& a, const Named& b,
                     const gabbro_scalar_view* beta, const Named& c);

// In these three, `mirror` is the op that leaves the matrix as it is: the transpose, or for a Hermitian one the
// adjoint.
void mirrored_product(Queue& queue, Op mirror, Side side, Triangle triangle, const gabbro_scalar_view& alpha,
                      const Named& a, const Named& b, const gabbro_scalar_view& beta, const Named& c);
void rank_update(Queue& queue, Op mirror, Triangle triangle, Op op, const gabbro_scalar_view& alpha, const Named& a,
                 const gabbro_scalar_view* beta, const Named& c);
void double_rank_update(Queue& queue, Op mirror, Triangle triangle, Op op, const gabbro_scalar_view& alpha,
                        const Named& a, const Named& b, const gabbro_scalar_view* beta, const Named& c);

struct TriangularModes {
  Side side;
  Triangle triangle;
  Op op;
  Diagonal diagonal;
};

void triangular_product(Queue& queue, const TriangularModes& modes, const gabbro_scalar_view* alpha, const Named& a,
                        const Named& b);
void triangular_solve(Queue& queue, const TriangularModes& modes, const gabbro_scalar_view* alpha, const Named& a,
                      const Named& b);

}  // namespace gabbro::impl
