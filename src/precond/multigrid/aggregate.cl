// Aggregation. Each kernel has a thread per node. A strong link is positive, and a weak one negative.
#include "core/random.cl"
#include "core/reduce.cl"

#define LINKS VALUE(i64, n) IN(i32, offsets) IN(i32, columns)
#define FOR_EACH_LINK(k, node) for (i32 k = offsets[node], end = offsets[(node) + 1]; k < end; ++k)

// A node's key is one of these, or until then its priority.
#define ROOT 0xffffffffU
#define NO_ROOT 0U

// to = shift + (from, or step times the position) / divisor
KERNEL(map_indices, VALUE(i64, n) IN(i32, from) VALUE(i32, step) VALUE(i32, divisor) VALUE(i32, shift) OUT(i32, to)) {
  FOR_EACH(k, n) to[k] = shift + (from ? from[k] : step * (i32)k) / divisor;
}

KERNEL(compare_reverses, LINKS IN(real, links) OUT(real, gaps) OUT(real, totals)) {
  Sum gap = EMPTY_SUM;
  Sum total = EMPTY_SUM;
  FOR_EACH(node, n) {
    FOR_EACH_LINK(k, node) {
      i32 low = offsets[columns[k]];
      const i32 last = offsets[columns[k] + 1];
      for (i32 high = last; low < high;) {
        const i32 middle = low + (high - low) / 2;
        if (columns[middle] < node) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      const real reverse = low < last && columns[low] == node ? links[low] : 0;
      if (columns[k] != node) {
        ADD_TO(gap, fmax(links[k] - reverse, (real)0));
        ADD_TO(total, links[k]);
      }
    }
  }
  leave_two_partials(group, THREAD_TOTAL(gap), gaps, THREAD_TOTAL(total), totals);
}

KERNEL(find_strongest, LINKS IN(real, links) OUT(real, strongest)) {
  FOR_EACH(node, n) {
    real most = 0;
    FOR_EACH_LINK(k, node) most = larger(most, columns[k] == node ? 0 : links[k]);
    strongest[node] = most;
  }
}

KERNEL(mark_weak, LINKS VALUE(real, share) IN(real, strongest) OUT(real, links)) {
  FOR_EACH(node, n) {
    FOR_EACH_LINK(k, node) {
      const real link = columns[k] == node ? 0 : links[k];
      links[k] = link >= share * larger(strongest[node], strongest[columns[k]]) ? link : -link;
    }
  }
}

KERNEL(draw_keys, LINKS IN(real, links) OUT(u32, keys) OUT(u32, nearby)) {
  FOR_EACH(node, n) {
    bool linked = false;
    FOR_EACH_LINK(k, node) linked = linked || (links[k] > 0 && columns[k] != node);
    keys[node] = linked ? scrambled((u32)node + 1) : NO_ROOT;
    nearby[node] = 1;
  }
}

FUNCTION u32 largest_around(GLOBAL const i32* offsets, GLOBAL const i32* columns, GLOBAL const real* links,
                            GLOBAL const u32* keys, i64 node) {
  u32 most = keys[node];
  FOR_EACH_LINK(k, node) {
    const u32 key = keys[columns[k]];
    most = larger(most, links[k] > 0 ? key : NO_ROOT);
  }
  return most;
}

KERNEL(spread_keys, LINKS IN(real, links) IN(u32, keys) OUT(u32, nearby)) {
  FOR_EACH(node, n) {
    if (nearby[node] != ROOT && nearby[node] != NO_ROOT) nearby[node] = largest_around(offsets, columns, links, keys, node);
  }
}

// Luby's step, at a distance of two.
KERNEL(choose_roots, LINKS IN(real, links) IN(u32, nearby) OUT(u32, keys) OUT(i32, undecided)) {
  bool some_left = false;
  FOR_EACH(node, n) {
    const u32 key = keys[node];
    if (key != ROOT && key != NO_ROOT) {
      const u32 most = largest_around(offsets, columns, links, nearby, node);
      if (most == ROOT || most == key) {
        keys[node] = most == ROOT ? NO_ROOT : ROOT;
      } else {
        some_left = true;
      }
    }
  }
  if (some_left && undecided) raise_flag(undecided);
}

// First 1 for each root; then, from the offsets that those became, the roots' aggregates.
KERNEL(number_roots, VALUE(i64, n) IN(u32, keys) VALUE(i32, summed) OUT(i32, numbers)) {
  FOR_EACH(node, n) {
    const i32 is_root = keys[node] == ROOT ? 1 : 0;
    numbers[node] = summed == 0 ? is_root : is_root * (numbers[node] + 1) - 1;
  }
}

// A node that has no aggregate takes that of its strongest neighbour that has.
KERNEL(join_neighbours, LINKS IN(real, links) VALUE(i32, by_weak_too) IN(i32, before) OUT(i32, after)) {
  FOR_EACH(node, n) {
    i32 chosen = before[node];
    if (chosen < 0) {
      real most = 0;
      FOR_EACH_LINK(k, node) {
        const real link = by_weak_too != 0 ? fabs(links[k]) : links[k];
        if (link > most && before[columns[k]] >= 0) {
          most = link;
          chosen = before[columns[k]];
        }
      }
    }
    after[node] = chosen;
  }
}

// Those that have none sort last.
KERNEL(count_members, VALUE(i64, n) VALUE(i32, count) IN(i32, aggregates) OUT(i32, sizes) OUT(i32, keys)) {
  FOR_EACH(node, n) {
    keys[node] = aggregates[node] < 0 ? count : aggregates[node];
    if (aggregates[node] >= 0) atomic_add_i32(sizes + aggregates[node], 1);
  }
}

#undef LINKS
#undef FOR_EACH_LINK
#undef ROOT
#undef NO_ROOT
