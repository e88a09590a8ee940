// Cuts a matrix into blocks of columns, deals them to the queues, and groups them in passes that the devices can hold.
#pragma once

#include <optional>

#include "core/transfer/shares.hpp"
#include "dense/large/steps.hpp"

namespace gabbro::impl::dense::large {

// A device works on one factored block from the host while the next arrives.
inline constexpr Index slab_count = 2;

// A device keeps the order of the host's elements, so that blocks cross as they are.
AnyView stored_like(const Queue& queue, const AnyView& host, const gabbro_address& data, Index rows, Index cols);

// Of such a matrix, rounded so that another may follow it.
Index stored_bytes(const Queue& queue, const AnyView& host, Index rows, Index cols);

struct Plan {
  struct Pass {
    Index first;
    Index end;
  };

  // Of one queue.
  struct Needs {
    Index shelf_bytes = 0;  // For its blocks of a pass.
    Index shelf_cols = 0;
    Index slab_bytes = 0;
    Index workspace_bytes = 0;
  };

  [[nodiscard]] Index blocks() const { return std::ssize(owners); }
  [[nodiscard]] Index start(Index block) const { return std::min(block * width, cols); }
  [[nodiscard]] Index width_of(Index block) const { return start(block + 1) - start(block); }

  // The blocks that meet the diagonal, and how much of it one has.
  [[nodiscard]] Index steps() const { return (order + width - 1) / width; }
  [[nodiscard]] Index depth(Index step) const { return std::min(width, order - start(step)); }

  Index cols;
  Index order;
  Index width;
  std::vector<Index> owners{};
  std::vector<Pass> passes{};
  std::vector<Needs> needs{};
};

// From the sizes and each queue's room alone. Empty if one has no room for a few columns.
std::optional<Plan> make_plan(const Team& team, const Problem& problem, const std::vector<Index>& rooms);

}  // namespace gabbro::impl::dense::large
