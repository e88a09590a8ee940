// Keeping only a run of a matrix's rows.
#pragma once

#include <algorithm>
#include <gabbro/types.hpp>

namespace gabbro::impl {

struct RowRun {
  Index first = 0;
  Index count = 0;

  [[nodiscard]] Index end() const { return first + count; }
  [[nodiscard]] bool holds(Index row) const { return row >= first && row < end(); }
};

// As gabbro_read_options describes it, checked.
struct RowPart {
  Index index = 0;
  Index count = 1;
  Index block = 1;
  bool spares_one_row = false;  // That row may stand for a column.

  [[nodiscard]] RowRun of(Index rows) const {
    if (spares_one_row && rows == 1) return {0, 1};
    const Index blocks = rows / block;
    const auto start = [&](Index k) {
      return k == count ? rows : (k * (blocks / count) + std::min(k, blocks % count)) * block;
    };
    return {start(index), start(index + 1) - start(index)};
  }

  // About how much of the whole it is.
  [[nodiscard]] double share() const { return 1 / static_cast<double>(count); }
};

}  // namespace gabbro::impl
