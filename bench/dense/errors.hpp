// The checks of the dense cases. Each takes O(n^2) steps: both sides of an equation multiply a random vector.
#pragma once

#include "dense/panels.hpp"
#include "dense/work.hpp"

namespace gabbro::bench {

// On the device, by columns and with no gaps. What a routine does not use is empty.
struct DenseArrays {
  gabbro_matrix_view a{};       // The input, which is never written.
  gabbro_matrix_view b{};       // A product's second factor.
  gabbro_matrix_view result{};  // A product, or factors.
  gabbro_vector_view rhs{};
  gabbro_vector_view x{};
  gabbro_vector_view tau{};
  gabbro_vector_view pivots{};
  gabbro_vector_view info{};
};

// The relative error of the result. It throws if that is too large, or if the result is not of the promised form.
double check_dense(PanelReader& reader, const DenseWork& work, const DenseArrays& arrays);

}  // namespace gabbro::bench
