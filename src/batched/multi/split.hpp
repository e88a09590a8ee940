// A batched routine on a batch that lies on the host, by several queues.
#pragma once

#include <gabbro/batch_view.h>

#include <functional>
#include <span>

#include "core/transfer/shares.hpp"

namespace gabbro::impl::batched {

// It says how far an operand without sizes of its own is cut.
enum class Role : unsigned char {
  square,
  sides,      // As many rows as the square one.
  matrix,     // Of any shape.
  scalars,    // One for each element of the first operand's diagonal.
  long_sides  // As many rows as the first operand's longer side.
};

struct HostOperand {
  gabbro_batch_view view;
  Role role;
  bool written;
};

// Everything is checked, and lies on the host with no device in its address. The first operand is the matrix.
struct HostBatch {
  std::vector<HostOperand> operands;
  Index count = 0;
  i32* info = nullptr;
  const i32* active = nullptr;
};

// Runs the routine on operands that the queue can reach. `active` may be empty.
using BatchRoutine = std::function<void(Queue& queue, std::span<const gabbro_batch_view> operands,
                                        const gabbro_vector_view& info, const gabbro_vector_view& active)>;

// Of one problem at the operands' bounds.
Index bytes_of_problem(const HostBatch& batch);

// Each queue gets a run of problems. It waits.
void split_batch(const Team& team, const HostBatch& batch, const BatchRoutine& routine);

}  // namespace gabbro::impl::batched
