// BLAS on checked views of the 16-bit types, computed in float. blas/level1.hpp and blas/level3.hpp have the rules.
#pragma once

#include "core/factor.hpp"
#include "core/half/convert.hpp"

namespace gabbro::impl::half {

void axpby(Queue& queue, Factor<float> alpha, const gabbro_vector_view& x, Factor<float> beta,
           const gabbro_vector_view& y);

enum class Reduction : unsigned char { dot, asum, nrm2 };

// Only dot reads y.
void reduce(Queue& queue, Reduction kind, const gabbro_vector_view& x, const gabbro_vector_view& y,
            Pointer<float> result);

// C = alpha A B + beta C by the product in single precision, on panels that are widened for it. C may hold floats.
void multiply_panels(Queue& queue, Factor<float> alpha, const gabbro_matrix_view& a, const gabbro_matrix_view& b,
                     Factor<float> beta, const gabbro_matrix_view& c);

}  // namespace gabbro::impl::half
