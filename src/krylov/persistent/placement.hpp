// Chooses how a matrix is dealt to a persistent kernel's threads (arguments.hpp), by a model of an iteration's time.
#pragma once

#include <optional>
#include <vector>

#include "krylov/persistent/arguments.hpp"
#include "krylov/persistent/persistent.hpp"

namespace gabbro::impl {

struct Placement {
  const KernelId* kernel = nullptr;
  Grid grid;
  OnChipLayout layout{};  // Without its pointer.
  std::vector<i32> strip_starts;
};

// Empty if the matrix does not fit, or if a loop of launches would be faster. It waits for the device.
std::optional<Placement> place_on_chip(Queue& queue, const Array<i32>& offsets, Index nnz, Index scalar_bytes,
                                       const PersistentMethod& method);

}  // namespace gabbro::impl
