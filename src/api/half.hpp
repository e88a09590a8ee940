// What the C API's routines do with the 16-bit types, with every check. Each hands over as soon as it sees one.
#pragma once

#include <gabbro/batch_view.h>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"
#include "blas/half/half.hpp"

namespace gabbro::impl::half {

// Those that return a status guard themselves.
gabbro_status checked_swap(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_vector_view& y);
gabbro_status checked_rot(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_vector_view& y,
                          const gabbro_scalar_view& c, const gabbro_scalar_view& s);
gabbro_status checked_iamax(gabbro_queue* queue, const gabbro_vector_view& x, const gabbro_scalar_view& result);
gabbro_status checked_reduce(const char* routine, gabbro_queue* queue, Reduction kind, const gabbro_vector_view& x,
                             const gabbro_vector_view& y, const gabbro_scalar_view& result);

gabbro_status checked_axpby(const char* routine, gabbro_queue* queue, const gabbro_scalar_view& alpha,
                            const gabbro_vector_view& x, const gabbro_scalar_view& beta, const Named& y);

gabbro_status checked_batched_gemm(gabbro_queue* queue, gabbro_op op_a, gabbro_op op_b, const gabbro_scalar_view& alpha,
                                   const gabbro_batch_view& a, const gabbro_batch_view* b,
                                   const gabbro_scalar_view& beta, const gabbro_batch_view* c,
                                   const gabbro_vector_view& info, const gabbro_batched_options* options);

// As general_product of api/matrix_blas.hpp.
void checked_product(Queue& queue, Op op_a, Op op_b, const gabbro_scalar_view& alpha, const Named& a, const Named& b,
                     const gabbro_scalar_view* beta, const Named& c);

// A float, which must not lie in the output if it is on the device.
Factor<float> coefficient_operand(const Queue& queue, const gabbro_scalar_view& view, const char* name,
                                  const Named& output);

}  // namespace gabbro::impl::half
