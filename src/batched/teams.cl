// A group splits into teams, and each works on one matrix, in shared memory if it fits. teams.hpp picks the shape.
// Barriers are the whole group's, so a team that has nothing to do still goes through every step.

#define TEAM_PARAMETERS VALUE(i32, team_width) VALUE(i32, team_along) VALUE(i32, team_room)
#define THIS_TEAM team_of(group, team_width, team_along, team_room)

typedef struct {
  LOCAL scalar* tile;
  LOCAL scalar* values;  // One for each lane.
  LOCAL i32* numbers;    // Likewise.
  i32 room;              // Elements in the tile.
  i32 id;
  i32 per_group;
  i32 lane;
  i32 width;
  // The lanes also form a grid of `along` rows and `across` columns.
  i32 row;
  i32 along;
  i32 col;
  i32 across;
} Team;

FUNCTION Team team_of(Group group, i32 width, i32 along, i32 room) {
  Team team;
  // The CPU's loops vectorise only if their steps are known.
  team.width = GROUP_SIZE == 1 ? 1 : width;
  team.along = GROUP_SIZE == 1 ? 1 : along;
  team.room = room;
  team.per_group = GROUP_SIZE / team.width;
  team.id = THREAD_ID / team.width;
  team.lane = THREAD_ID % team.width;
  team.across = team.width / team.along;
  team.row = team.lane % team.along;
  team.col = team.lane / team.along;
  team.values = SHARED(scalar) + team.id * team.width;
  team.tile = SHARED(scalar) + GROUP_SIZE + team.id * room;
  team.numbers = (LOCAL i32*)(SHARED(scalar) + GROUP_SIZE + team.per_group * room) + team.id * team.width;
  return team;
}

FUNCTION i64 share_of_group(Group group, Team team, i64 items) {
  const i64 teams = GROUP_COUNT * team.per_group;
  return (items + teams - 1) / teams * team.per_group;
}

// Each round gives the group's teams the items from `first` on. The last round may reach beyond the items.
#define FOR_EACH_ROUND(first, team, items)                                                     \
  for (i64 share = share_of_group(group, team, items), first = GROUP_ID * share,               \
           last = smaller(first + share, items);                                               \
       first < last; first += (team).per_group)

// How many steps the whole group must take for a team that needs `own`.
FUNCTION i32 common_steps(Team team, i32 own, i32 bound) { return team.per_group == 1 ? own : bound; }

// A matrix that a team works on: where it lies, or its staged copy.
typedef struct {
  GLOBAL scalar* home;
  LOCAL scalar* copy;
  i64 row_stride;
  i64 col_stride;
  i32 rows;
  i32 cols;
  i32 leading;  // Of the copy. It is odd, so that a row's elements lie in different banks.
  bool staged;
} Tile;

FUNCTION Tile tile_of(Team team, GLOBAL scalar* home, Located place, i32 rows, i32 cols) {
  Tile tile;
  tile.home = home;
  tile.copy = team.tile;
  tile.row_stride = place.row_stride;
  tile.col_stride = place.col_stride;
  tile.rows = rows;
  tile.cols = cols;
  tile.leading = rows | 1;
  tile.staged = (i64)tile.leading * cols <= team.room;
  return tile;
}

FUNCTION scalar get(Tile tile, i64 i, i64 j) {
  return tile.staged ? tile.copy[(i32)i + (i32)j * tile.leading] : tile.home[i * tile.row_stride + j * tile.col_stride];
}

FUNCTION void put(Tile tile, i64 i, i64 j, scalar value) {
  if (tile.staged) {
    tile.copy[(i32)i + (i32)j * tile.leading] = value;
  } else {
    tile.home[i * tile.row_stride + j * tile.col_stride] = value;
  }
}

FUNCTION void swap_in_column(Tile tile, i64 j, i64 first, i64 second) {
  const scalar kept = get(tile, first, j);
  put(tile, first, j, get(tile, second, j));
  put(tile, second, j, kept);
}

// Between home and copy, in the order of the home's memory.
FUNCTION void transfer(Team team, Tile tile, bool only_lower, bool inward) {
  if (!tile.staged) return;
  const bool by_rows = tile.row_stride > tile.col_stride && tile.cols > 1;
  const i64 home_step = by_rows ? tile.col_stride : tile.row_stride;
  const i32 copy_step = by_rows ? tile.leading : 1;
  for (i32 line = team.col; line < (by_rows ? tile.rows : tile.cols); line += team.across) {
    GLOBAL scalar* const home = tile.home + line * (by_rows ? tile.row_stride : tile.col_stride);
    LOCAL scalar* const copy = tile.copy + line * (by_rows ? 1 : tile.leading);
    const i32 row_length = only_lower ? line + 1 : tile.cols;
    const i32 end = by_rows ? row_length : tile.rows;
    for (i32 k = (only_lower && !by_rows ? line : 0) + team.row; k < end; k += team.along) {
      if (inward) {
        copy[k * copy_step] = home[k * home_step];
      } else {
        home[k * home_step] = copy[k * copy_step];
      }
    }
  }
}

// Factorizations update what lies beyond a panel once for this many columns.
enum { panel_width = 4 };

// Adds `depth` columns from `source` on, times their weights, to rows first, first + step, ... of column j.
FUNCTION void add_columns(Tile tile, i64 j, i64 source, const scalar* weights, i32 depth, i64 first, i32 step) {
  if (tile.staged) {
    LOCAL scalar* const to = tile.copy + (i32)j * tile.leading;
    LOCAL const scalar* const from = tile.copy + (i32)source * tile.leading;
    for (i32 i = (i32)first; i < tile.rows; i += step) {
      scalar sum = to[i];
      UNROLL
      for (i32 d = 0; d < depth; ++d) sum = mul_add(from[i + d * tile.leading], weights[d], sum);
      to[i] = sum;
    }
  } else {
    GLOBAL scalar* const to = tile.home + j * tile.col_stride;
    GLOBAL const scalar* const from = tile.home + source * tile.col_stride;
    for (i64 i = first; i < tile.rows; i += step) {
      scalar sum = to[i * tile.row_stride];
      UNROLL
      for (i32 d = 0; d < depth; ++d) sum = mul_add(from[i * tile.row_stride + d * tile.col_stride], weights[d], sum);
      to[i * tile.row_stride] = sum;
    }
  }
}
