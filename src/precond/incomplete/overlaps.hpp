// What an incomplete factorization looks up once in its pattern, so that a refresh need not search.
#pragma once

#include "sparse/triangular/levels.hpp"

namespace gabbro::impl {

// For each entry below the diagonal, in the order of `levels`: the columns that the rest of its row shares with the
// rest of its pivot's row. The low 32 bits mark them in the first, and the high ones in the second. If either is too
// long for that, it is 1, which no overlap is.
Array<u64> find_overlaps(Queue& queue, const LevelOrder& levels, const Array<i32>& offsets, const Array<i32>& columns,
                         const Array<i32>& diagonal);

}  // namespace gabbro::impl
