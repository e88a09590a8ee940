// What the hash tables of the tuned products share. A table has a power of two of slots, and is probed linearly.
#pragma once

#include "runtime/kernel/number.hpp"

namespace gabbro::impl::spgemm {

inline constexpr i32 empty_slot = -1;

// Fibonacci hashing, as grids' strides are often powers of two. The table has 2^bits slots.
GABBRO_INLINE u32 home_slot(i32 column, int bits) { return (static_cast<u32>(column) * 0x9E3779B1U) >> (32 - bits); }

// For CUDA. Filling takes the rows that have from least_entries to most_entries. Counting takes all rows if
// least_entries is 0, and else those that have overflowed a smaller table.
template <class T>
struct HashArguments {
  const i32* a_offsets;
  const i32* a_columns;
  const T* a_values;
  const i32* b_offsets;
  const i32* b_columns;
  const T* b_values;
  i32* counts;
  i32* overflow;
  const i32* offsets;
  i32* columns;
  T* values;
  i32 rows;
  i32 least_entries;
  i32 most_entries;  // A power of two: half of the slots.
  i32 has_columns;
  i32 team_bits;  // 2^this lanes read a row of B.
};

inline constexpr i32 overflowed = -1;
inline constexpr int hash_threads = 256;
inline constexpr int merge_threads = 128;

}  // namespace gabbro::impl::spgemm
