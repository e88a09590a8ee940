// The checks of the spectral cases. Each takes O(n^2) steps: both sides of an equation multiply a random vector.
#pragma once

#include "dense/panels.hpp"
#include "spectral/work.hpp"

namespace gabbro::bench {

// On the device, by columns and with no gaps; a batch's problems lie side by side. What a routine does not use is
// empty.
struct SpectralArrays {
  gabbro_matrix_view a{};       // The input, which is never written. syev reads its lower triangle.
  gabbro_vector_view values{};  // Complex for geev, as are its vectors.
  gabbro_matrix_view left{};    // U
  gabbro_matrix_view right{};   // V
  gabbro_vector_view info{};    // One for each problem.
};

// Estimates of Frobenius's norm of A V - U S over the largest value, and of V^T V - I and U^T U - I.
struct SpectralErrors {
  double residual = 0;
  double orthogonality = 0;
};

// It throws if they are too large, or if the result is not of the promised form.
SpectralErrors check_spectral(PanelReader& reader, const SpectralWork& work, const SpectralArrays& arrays);

}  // namespace gabbro::bench
