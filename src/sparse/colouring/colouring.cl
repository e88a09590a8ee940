// Jones and Plassmann's colouring: a row takes the first free colour once all neighbours of higher rank have theirs.
#include "sparse/search.cl"

// A thread per row.
KERNEL(find_one_way_link, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) OUT(i32, found)) {
  FOR_EACH(row, n) {
    bool one_way = false;
    for (i32 k = offsets[row]; k < offsets[row + 1] && !one_way; ++k) {
      const i32 end = offsets[columns[k] + 1];
      const i64 mirror = first_at_least(columns, offsets[columns[k]], end, row);
      one_way = mirror == end || columns[mirror] != row;
    }
    if (one_way) raise_flag(found);
  }
}

// It looks random, which keeps the chains of waiting rows short. Each step can be undone, so no two rows tie.
FUNCTION u32 rank_of(i32 row) {
  u32 bits = (u32)row * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

// A row's neighbours are its entries, and then those of its row in the transpose.
FUNCTION i32 neighbour(GLOBAL const i32* own, i32 own_count, GLOBAL const i32* mirrored, i32 k) {
  return k < own_count ? own[k] : mirrored[k - own_count];
}

// A thread per row. A state is a colour, or -1 - k while the row waits for its neighbour k; so all rounds together pass
// over each row about twice. Without `before`, it is the first round. The transpose may be left out.
KERNEL(colour_round, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(i32, mirror_offsets) IN(i32, mirror_columns)
                     IN(i32, before) OUT(i32, after) OUT(i32, used) OUT(i32, waiting)) {
  FOR_EACH(row, n) {
    i32 state = before ? before[row] : -1;
    if (state < 0) {
      GLOBAL const i32* const own = columns + offsets[row];
      GLOBAL const i32* const mirrored = mirror_offsets ? mirror_columns + mirror_offsets[row] : own;
      const i32 own_count = offsets[row + 1] - offsets[row];
      const i32 count = own_count + (mirror_offsets ? mirror_offsets[row + 1] - mirror_offsets[row] : 0);
      const u32 rank = rank_of((i32)row);
      i32 next = -1 - state;
      for (; next < count; ++next) {
        const i32 other = neighbour(own, own_count, mirrored, next);
        if (rank_of(other) > rank && (!before || before[other] < 0)) break;
      }
      state = -1 - next;
      for (i32 base = 0; next == count && state < 0; base += 64) {
        u64 taken = 0;
        for (i32 k = 0; before && k < count; ++k) {
          const i32 colour = before[neighbour(own, own_count, mirrored, k)];
          if (colour >= base && colour - base < 64) taken |= (u64)1 << (colour - base);
        }
        const u64 lowest_taken = taken & ~(taken + 1);
        if (~taken != 0) state = base + count_bits((u32)lowest_taken) + count_bits((u32)(lowest_taken >> 32));
      }
      if (state >= 0) raise_flag(used + state);
      if (state < 0 && waiting) raise_flag(waiting);
    }
    after[row] = state;
  }
}
