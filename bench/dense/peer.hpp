// The rival libraries of the dense cases. They work on the same arrays as the library.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "dense/errors.hpp"

namespace gabbro::bench {

class DensePeer {
 public:
  virtual ~DensePeer() = default;

  [[nodiscard]] virtual std::string name(const DenseWork& work) const = 0;

  // Does what is not timed, and returns what is: a product or a factorization, on the peer's queue.
  [[nodiscard]] virtual std::function<void()> prepare(const DenseWork& work, const DenseArrays& arrays) = 0;

  // The flops a second in double precision without tensor cores, at the highest clock; 0 if that is not known.
  [[nodiscard]] virtual double plain_rate() const { return 0; }
};

// Empty if OpenBLAS is not installed.
std::unique_ptr<DensePeer> openblas_dense_peer(int threads);

std::unique_ptr<DensePeer> cuda_dense_peer(const Queue& queue);

}  // namespace gabbro::bench
