// LU of a tall panel, in Crout's order: a step finishes a row of U and a column of L, and brings only the next column
// up to date. Each group owns `share` rows. Latency bounds it.
//
// With several groups a launch takes one step, and each group leaves an offer for the next: its best row's number, and
// a copy of that row, because the winner's owner overwrites the original while the others need it.
// Shared memory holds a square tile with U's rows so far, and the ballots.
#include "dense/multiplier.cl"
#include "dense/pivoting.cl"

#define PANEL_PARAMETERS \
  VALUE(i32, rows) VALUE(i32, cols) VALUE(i64, share) OUT(scalar, a) VALUE(i64, down) VALUE(i64, across)

FUNCTION void search_first_column(Group group, i32 rows, i64 share, GLOBAL const scalar* a, i64 down, real* size,
                                  i32* row) {
  const i64 end = smaller((GROUP_ID + 1) * share, (i64)rows);
  for (i64 i = GROUP_ID * share + THREAD_ID; i < end; i += GROUP_SIZE) consider(a[i * down], (i32)i, size, row);
  (void)group;
}

FUNCTION void leave_offer(Group group, i32 row, i32 cols, GLOBAL const scalar* a, i64 down, i64 across,
                          GLOBAL i32* offered_rows, GLOBAL scalar* offers) {
  if (THREAD_ID == 0) offered_rows[GROUP_ID] = row;
  for (i32 j = THREAD_ID; j < (row == no_row ? 0 : cols); j += GROUP_SIZE) {
    offers[j * GROUP_COUNT + GROUP_ID] = a[row * down + j * across];
  }
  (void)group;
}

// Copies the rows of U above row k to the tile, and below them the pivot's row.
FUNCTION void stage_rows(LOCAL scalar* tile, i32 k, i32 cols, GLOBAL const scalar* a, i64 down, i64 across,
                         GLOBAL const scalar* pivot_row, i64 step) {
  const i32 lanes = GROUP_SIZE < 32 ? GROUP_SIZE : 32;
  for (i32 j = THREAD_ID; j < cols; j += GROUP_SIZE) tile[k + j * (cols | 1)] = pivot_row[j * step];
  for (i32 j = k + 1 + THREAD_ID / lanes; j < cols; j += GROUP_SIZE / lanes) {
    for (i32 d = THREAD_ID % lanes; d < k; d += lanes) tile[d + j * (cols | 1)] = a[d * down + j * across];
  }
}

// Turns the pivot's row into row k of U. Its owner also exchanges the two rows in A.
FUNCTION void finish_row(LOCAL scalar* tile, i32 k, i32 cols, bool owns, i32 chosen, GLOBAL scalar* a, i64 down,
                         i64 across) {
  const i32 pitch = cols | 1;
  for (i32 j = THREAD_ID; j < cols; j += GROUP_SIZE) {
    const scalar displaced = owns ? a[k * down + j * across] : ZERO;
    scalar value = tile[k + j * pitch];
    if (j > k) {
      for (i32 d = 0; d < k; ++d) value = mul_add(tile[k + d * pitch], -tile[d + j * pitch], value);
      tile[k + j * pitch] = value;
    }
    if (owns) {
      a[chosen * down + j * across] = displaced;
      a[k * down + j * across] = value;
    }
  }
}

// For `count` contiguous rows from row i, which starts at `a`. `weights` is column k + 1 of U, if there is one.
FUNCTION void advance_rows(i32 count, i32 i, GLOBAL scalar* a, i64 across, i32 k, bool has_next, scalar pivot,
                           scalar inverse, LOCAL const scalar* weights, real* size, i32* row) {
  GLOBAL scalar* const column = a + k * across;
  scalar factors[run];
  scalar sums[run];
  for (i32 r = 0; r < count; ++r) factors[r] = multiplier(column[r], pivot, inverse);
  if (has_next) {
    for (i32 r = 0; r < count; ++r) sums[r] = column[r + across];
    subtract_columns(sums, count, a, across, weights, k);
    const scalar weight = -weights[k];
    for (i32 r = 0; r < count; ++r) sums[r] = mul_add(factors[r], weight, sums[r]);
    for (i32 r = 0; r < count; ++r) column[r + across] = sums[r];
    for (i32 r = 0; r < count; ++r) consider(sums[r], i + r, size, row);
  }
  for (i32 r = 0; r < count; ++r) column[r] = factors[r];
}

KERNEL(offer_first_pivots, PANEL_PARAMETERS OUT(i32, offered_rows) OUT(scalar, offers)) {
  real size = -1;
  i32 row = no_row;
  search_first_column(group, rows, share, a, down, &size, &row);
  leave_offer(group, best_of_group(SHARED(scalar), size, row), cols, a, down, across, offered_rows, offers);
}

// Takes the steps from `first` up to `end`. The panel's corner is element `origin` of the matrix's diagonal.
KERNEL(eliminate_columns, PANEL_PARAMETERS VALUE(i32, first) VALUE(i32, end) VALUE(i32, origin) OUT(i32, pivots)
                          OUT(i32, info) IN(i32, offered_rows) IN(scalar, offers) OUT(i32, next_rows)
                          OUT(scalar, next_offers)) {
  const bool alone = GROUP_COUNT == 1;
  const i32 pitch = cols | 1;
  const i32 tile_size = pitch * cols;
  LOCAL scalar* const tile = SHARED(scalar);
  real size = -1;
  i32 row = no_row;
  search_first_column(group, alone ? rows : 0, share, a, down, &size, &row);
  for (i64 g = THREAD_ID; g < (alone ? 0 : GROUP_COUNT); g += GROUP_SIZE) {
    if (offered_rows[g] != no_row) keep_better(pivot_size(offers[first * GROUP_COUNT + g]), offered_rows[g], &size, &row);
  }

  i32 k = first;
  do {
    const i32 chosen = best_of_group(tile + tile_size, size, row);
    const i64 owner = alone ? 0 : chosen / share;
    stage_rows(tile, k, cols, a, down, across, alone ? a + chosen * down : offers + owner, alone ? across : GROUP_COUNT);
    BARRIER();

    const scalar pivot = tile[k + k * pitch];
    finish_row(tile, k, cols, owner == GROUP_ID, chosen, a, down, across);
    if (owner == GROUP_ID && THREAD_ID == 0) {
      pivots[origin + k] = origin + chosen + 1;
      if (is_zero(pivot) && *info == 0) *info = origin + k + 1;
    }
    BARRIER();

    size = -1;
    row = no_row;
    const scalar inverse = safe_inverse(pivot);
    const i32 next_column = (k + 1) * pitch;
    const i64 bottom = smaller((GROUP_ID + 1) * share, (i64)rows);
    i64 i = larger(GROUP_ID * share, (i64)k + 1) + THREAD_ID;
    for (; run > 1 && down == 1 && i + run <= bottom; i += run) {
      advance_rows(run, (i32)i, a + i, across, k, k + 1 < cols, pivot, inverse, tile + next_column, &size, &row);
    }
    for (; i < bottom; i += GROUP_SIZE) {
      advance_rows(1, (i32)i, a + i * down, across, k, k + 1 < cols, pivot, inverse, tile + next_column, &size, &row);
    }
  } while (++k < end);

  row = best_of_group(tile + tile_size, size, row);
  if (!alone) leave_offer(group, row, cols, a, down, across, next_rows, next_offers);
}
