// Builds sliced storage from CSR with 32-bit indices.
#include "sparse/sliced_layout.h"

#define ROW_ENDED 0x7fffffff

// Merges a slice's rows by column - row, and returns how many distinct values that takes, giving up above `most`.
// Writes the first `room` of them as slots of BY_DIAGONALS.
FUNCTION i32 merge_diagonals(i64 slice, i64 rows, GLOBAL const i32* offsets, GLOBAL const i32* columns, i32 most,
                             GLOBAL i32* slots, i32 room) {
  i32 cursor[SLICE_ROWS];
  i32 head[SLICE_ROWS];
  i32 least = ROW_ENDED;
  for (i32 lane = 0; lane < SLICE_ROWS; ++lane) {
    const i64 row = slice * SLICE_ROWS + lane;
    cursor[lane] = row < rows ? offsets[row] : 0;
    head[lane] = row < rows && cursor[lane] < offsets[row + 1] ? columns[cursor[lane]] - (i32)row : ROW_ENDED;
    least = smaller(least, head[lane]);
  }
  i64 count = 0;
  for (; least != ROW_ENDED && count <= most; ++count) {
    const i32 distance = least;
    u32 present = 0;
    least = ROW_ENDED;
    for (i32 lane = 0; lane < SLICE_ROWS; ++lane) {
      if (head[lane] == distance) {
        const i64 row = slice * SLICE_ROWS + lane;
        present |= 1U << lane;
        ++cursor[lane];
        head[lane] = cursor[lane] < offsets[row + 1] ? columns[cursor[lane]] - (i32)row : ROW_ENDED;
      }
      least = smaller(least, head[lane]);
    }
    if (count < room) {
      slots[2 * count] = distance;
      slots[2 * count + 1] = (i32)present;
    }
  }
  return (i32)count;
}

// A thread per slice: its slots under each encoding, and what rules an encoding out. Merging is most of a
// plan's cost, so each slice keeps its diagonals in the draft, as far as there is room.
KERNEL(survey_slices, VALUE(i64, rows) VALUE(i64, slices) VALUE(i32, widest_allowed) IN(i32, offsets) IN(i32, columns)
                      OUT(i32, widths) OUT(i32, diagonal_counts) OUT(i32, too_wide) OUT(i32, too_far)
                      OUT(i32, too_scattered) VALUE(i32, room) OUT(i32, draft)) {
  FOR_EACH(slice, slices) {
    i32 width = 0;
    i32 reach = 0;
    for (i64 row = slice * SLICE_ROWS; row < smaller(rows, (slice + 1) * SLICE_ROWS); ++row) {
      const i32 begin = offsets[row];
      const i32 end = offsets[row + 1];
      width = larger(width, end - begin);
      if (end > begin) reach = larger(reach, larger((i32)row - columns[begin], columns[end - 1] - (i32)row));
    }
    // A slice with half as many diagonals again as its longest row is cheaper with a column for each value.
    const i32 most = smaller(width, widest_allowed) / 2 * 3 + 5;
    const i32 count = width > widest_allowed
                          ? most + 1
                          : merge_diagonals(slice, rows, offsets, columns, most, draft + 2 * slice * room, room);
    widths[slice] = width;
    diagonal_counts[slice] = smaller(count, most);
    if (width > widest_allowed) raise_flag(too_wide);
    if (reach > LARGEST_DELTA) raise_flag(too_far);
    if (count > most) raise_flag(too_scattered);
  }
}

KERNEL(write_diagonals, VALUE(i64, rows) VALUE(i64, slices) IN(i32, offsets) IN(i32, columns) IN(i32, slot_starts)
                        VALUE(i32, room) IN(i32, draft) OUT(i32, pattern)) {
  FOR_EACH(slice, slices) {
    const i32 count = slot_starts[slice + 1] - slot_starts[slice];
    GLOBAL i32* const slots = pattern + 2 * (i64)slot_starts[slice];
    if (count > room) {
      merge_diagonals(slice, rows, offsets, columns, count, slots, count);
    } else {
      for (i32 k = 0; k < 2 * count; ++k) slots[k] = draft[2 * slice * room + k];
    }
  }
}

// A thread per row, the last slice's missing ones included.
KERNEL(write_columns, VALUE(i64, rows) VALUE(i64, slices) VALUE(i32, encoding) IN(i32, offsets) IN(i32, columns)
                      IN(i32, slot_starts) OUT(i32, pattern)) {
  FOR_EACH(row, slices * SLICE_ROWS) {
    i64 entry = offsets[smaller(row, rows)];
    const i64 end = offsets[smaller(row + 1, rows)];
    for (i64 slot = slot_starts[row / SLICE_ROWS]; slot < slot_starts[row / SLICE_ROWS + 1]; ++slot, ++entry) {
      const i64 at = slot * SLICE_ROWS + row % SLICE_ROWS;
      if (encoding == BY_COLUMNS) {
        pattern[at] = entry < end ? columns[entry] : NO_COLUMN;
      } else {
        ((GLOBAL i16*)pattern)[at] = (i16)(entry < end ? columns[entry] - row : NO_DELTA);
      }
    }
  }
}
