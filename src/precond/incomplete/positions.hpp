// What an incomplete factorization looks up once in its pattern, so that a refresh need not search.
#pragma once

#include "sparse/triangular/levels.hpp"

namespace gabbro::impl {

struct Mirrors {
  Array<i32> positions;  // For each entry (i, j), that of (j, i), or -1.
  bool all_present;
};

// It waits.
Mirrors find_mirrors(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns);

// For each entry below the diagonal, in the order of `levels`: the columns that the rest of its row shares with the
// rest of its pivot's row. The low 32 bits mark them in the first, and the high ones in the second. If either is too
// long for that, it is 1, which no overlap is.
Array<u64> find_overlaps(Queue& queue, const LevelOrder& levels, const Array<i32>& offsets, const Array<i32>& columns,
                         const Array<i32>& diagonal);

// A pass over the entries gives each row 2 to this power threads.
inline i32 row_shift(const Queue& queue) { return queue.traits().is_processor ? 0 : 3; }

}  // namespace gabbro::impl
