// The rival libraries of the spectral cases. They work on the same arrays as the library.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "spectral/errors.hpp"

namespace gabbro::bench {

// Only `run` is timed.
struct SpectralCall {
  std::string name;
  gabbro_matrix_view input{};  // Where it wants a copy of A, which it overwrites.
  std::function<void()> run{};
  std::function<void()> unpack{};  // If there is one, it brings the results into the library's form.
};

class SpectralPeer {
 public:
  virtual ~SpectralPeer() = default;

  // Each way in which the peer does the work. Workspace is allocated here.
  [[nodiscard]] virtual std::vector<SpectralCall> prepare(const SpectralWork& work, const SpectralArrays& arrays) = 0;
};

// Empty if OpenBLAS is not installed.
std::unique_ptr<SpectralPeer> openblas_spectral_peer(int threads);

std::unique_ptr<SpectralPeer> cuda_spectral_peer(const Queue& queue);

}  // namespace gabbro::bench
