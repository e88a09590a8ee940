// The rival libraries of the batched cases. They work on the same arrays as the library, and on its queue.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "batched/operands.hpp"

namespace gabbro::bench {

class BatchedPeer {
 public:
  virtual ~BatchedPeer() = default;

  [[nodiscard]] virtual std::string name(Routine routine) const = 0;

  // Does what is not timed, and returns what is. The problems have one order.
  [[nodiscard]] virtual std::function<void()> prepare(const Workload& work, const Arrays& arrays) = 0;

  // Whether a run leaves an info for each problem.
  [[nodiscard]] virtual bool writes_info(Routine routine) const = 0;
};

// Empty if OpenBLAS is not installed.
std::unique_ptr<BatchedPeer> openblas_peer(int threads);

std::unique_ptr<BatchedPeer> cuda_batched_peer(BatchStorage& storage);

}  // namespace gabbro::bench
