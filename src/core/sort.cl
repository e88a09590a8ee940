// One pass of a least-significant-digit radix sort. A group owns a tile of the keys, and each thread a run of `items`
// in it. Every thread counts its digits in counters of its own, so there are no atomics and equal keys cost nothing
// extra. A tile has fewer than 65,536 keys, and a digit at most 8 bits.

// The group's shared memory. TileShape::shared_bytes in sort.cpp is its size.
typedef struct {
  LOCAL u16* counters;  // For each digit, for each thread.
  LOCAL u16* totals;    // One for each thread, then one for each 16 threads.
  LOCAL u16* order;     // The tile's positions, sorted by digit.
  LOCAL u8* digits;
  i64 first;
  i32 size;
  i32 bits;
  i32 run_begin;  // This thread's run.
  i32 run_end;
} Tile;

FUNCTION Tile tile_of_group(Group group, i64 n, i32 items, i32 bits) {
  const i32 capacity = GROUP_SIZE * items;
  Tile tile;
  tile.counters = SHARED(u16);
  tile.totals = tile.counters + GROUP_SIZE * ((1 << bits) + 2);
  tile.order = tile.totals + GROUP_SIZE + 16;
  tile.digits = (LOCAL u8*)(tile.order + capacity);
  tile.first = GROUP_ID * capacity;
  tile.size = (i32)smaller(n - tile.first, (i64)capacity);
  tile.bits = bits;
  tile.run_begin = THREAD_ID * items;
  tile.run_end = smaller(tile.run_begin + items, tile.size);
  return tile;
}

// Each thread scans 2^bits consecutive counters. A word of padding after each such strip spreads them over the banks.
FUNCTION LOCAL u16* counter_of(Tile tile, i32 digit, i32 thread) {
  const i32 slot = digit * GROUP_SIZE + thread;
  return tile.counters + (GROUP_SIZE == 1 ? slot : slot + 2 * (slot >> tile.bits));
}

// The sum of the earlier threads' values.
FUNCTION i32 sum_before(Tile tile, i32 value) {
  LOCAL u16* const of_sixteen = tile.totals + GROUP_SIZE;
  tile.totals[THREAD_ID] = (u16)value;
  BARRIER();
  i32 sum = 0;
  for (i32 t = THREAD_ID & ~15; t < THREAD_ID; ++t) sum += tile.totals[t];
  if (THREAD_ID % 16 == 15) of_sixteen[THREAD_ID >> 4] = (u16)(sum + value);
  BARRIER();
  for (i32 k = 0; k < (THREAD_ID >> 4); ++k) sum += of_sixteen[k];
  return sum;
}

// Leaves in each counter the place in the sorted tile of that thread's first key with that digit.
FUNCTION void rank_tile(Tile tile, GLOBAL const index_t* keys, i32 shift) {
  const i32 radix = 1 << tile.bits;
  LOCAL u16* const strip = tile.counters + THREAD_ID * (radix + 2);
  for (i32 k = 0; k < radix; ++k) strip[k] = 0;
  for (i32 k = THREAD_ID; k < tile.size; k += GROUP_SIZE) {
    tile.digits[k] = (u8)((keys[tile.first + k] >> shift) & (radix - 1));
  }
  BARRIER();
  for (i32 k = tile.run_begin; k < tile.run_end; ++k) ++*counter_of(tile, tile.digits[k], THREAD_ID);
  BARRIER();
  i32 in_strip = 0;
  for (i32 k = 0; k < radix; ++k) in_strip += strip[k];
  i32 place = sum_before(tile, in_strip);
  for (i32 k = 0; k < radix; ++k) {
    const i32 count = strip[k];
    strip[k] = (u16)place;
    place += count;
  }
  BARRIER();
}

// Counts are stored digit by digit, so that their prefix sums say where each tile's keys of each digit go.
KERNEL(count_digits, VALUE(i64, n) VALUE(i32, items) VALUE(i32, shift) VALUE(i32, bits) IN(index_t, keys)
                     OUT(index_t, counts)) {
  const Tile tile = tile_of_group(group, n, items, bits);
  rank_tile(tile, keys, shift);
  for (i32 digit = THREAD_ID; digit < (1 << bits); digit += GROUP_SIZE) {
    const i32 end = digit + 1 < (1 << bits) ? *counter_of(tile, digit + 1, 0) : tile.size;
    counts[digit * GROUP_COUNT + GROUP_ID] = end - *counter_of(tile, digit, 0);
  }
}

// The tile is sorted in shared memory first, so that neighbouring threads write neighbouring elements.
KERNEL(move_pairs, VALUE(i64, n) VALUE(i32, items) VALUE(i32, shift) VALUE(i32, bits) IN(index_t, keys)
                   IN(index_t, values) IN(index_t, offsets) OUT(index_t, moved_keys) OUT(index_t, moved_values)) {
  const Tile tile = tile_of_group(group, n, items, bits);
  rank_tile(tile, keys, shift);
  for (i32 k = tile.run_begin; k < tile.run_end; ++k) {
    tile.order[(*counter_of(tile, tile.digits[k], THREAD_ID))++] = (u16)k;
  }
  BARRIER();
  for (i32 place = THREAD_ID; place < tile.size; place += GROUP_SIZE) {
    const i32 k = tile.order[place];
    const i32 digit = tile.digits[k];
    // The last thread's counter has now reached the end of its digit's keys, as the next offset has in the result.
    const i64 to = offsets[digit * GROUP_COUNT + GROUP_ID + 1] - (*counter_of(tile, digit, GROUP_SIZE - 1) - place);
    moved_keys[to] = keys[tile.first + k];
    moved_values[to] = values[tile.first + k];
  }
}

KERNEL(number_positions, VALUE(i64, n) OUT(index_t, positions)) {
  FOR_EACH(k, n) positions[k] = (index_t)k;
}
