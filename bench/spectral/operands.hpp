// The arrays of a spectral case, made on the device, and the library's call on them.
#pragma once

#include <gabbro/matrix.hpp>

#include "spectral/errors.hpp"

namespace gabbro::bench {

class SpectralOperands {
 public:
  SpectralOperands(Queue queue, const SpectralWork& work);

  [[nodiscard]] const SpectralArrays& arrays() const { return arrays_; }

  // So that a run which writes nothing cannot pass on what the one before left.
  void spoil_results();

  // It throws if the library reports a failure.
  void run_library() const;

 private:
  void make_deficient();
  void run_batched() const;

  Queue queue_;
  SpectralWork work_;
  Matrix<double> a_;
  // A complex number takes two elements.
  Vector<double> values_;
  Vector<double> left_;
  Vector<double> right_;
  Vector<std::int32_t> info_;
  SpectralArrays arrays_;
};

}  // namespace gabbro::bench
