// What comes before a merge's secular equation: tearing, sorting and deflation.

// Blocks of order 1, each less its share of the couplings.
KERNEL(tear, VALUE(i32, n) REALS IN(real, diagonal) IN(real, beside) OUT(i32, failed)) {
  FOR_EACH(i, n) {
    const real couplings = (i > 0 ? fabs(beside[i - 1]) : 0) + (i + 1 < n ? fabs(beside[i]) : 0);
    REAL_LIST(values)[i] = finite_or_flagged(diagonal[i] - couplings, failed);
    REAL_LIST(tops)[i] = 1;
    REAL_LIST(bottoms)[i] = 1;
  }
}

// A team counts the values that come before its own. That is less work than one pass of the secular equation.
KERNEL(sort_columns, HALVES REALS INTEGERS VALUE(i32, lanes)) {
  GLOBAL const real* const values = REAL_LIST(values);
  i64 round_start = FIRST_ROUND;
  do {
    const i32 column = smaller(TEAM_ITEM(round_start), n - 1);
    const i32 upper = HALF_OF(column) / 2 * 2;
    const i32 first = START_OF_HALF(upper);
    const i32 end = START_OF_HALF(upper + 2);
    const real own = values[column];
    i32 before = 0;
    for (i32 other = first + TEAM_LANE; other < column; other += lanes) before += values[other] <= own ? 1 : 0;
    for (i32 other = column + TEAM_LANE; other < end; other += lanes) before += values[other] < own ? 1 : 0;
    real place = (real)before;
    join_team(group, lanes, false, &place, 1);
    if (TEAM_LANE == 0 && TEAM_ITEM(round_start) < n) INTEGER_LIST(order)[first + (i32)place] = column;
    round_start += ROUND_STEP;
  } while (round_start < n);
}

// The pole that may yet be rotated into the next, and what has been listed so far.
typedef struct {
  real value;
  real weight;
  real top;
  real bottom;
  i32 column;  // -1 before the first.
  i32 in_upper;
  i32 in_lower;
  i32 poles;
  i32 upper_terms;
  i32 lower_terms;
  i32 rotations;
} Scan;

FUNCTION void list_pole(Scan* scan, i32 n, GLOBAL real* reals, GLOBAL i32* integers, i32 first, i32 middle) {
  if (scan->column < 0) return;
  const i32 pole = first + scan->poles++;
  REAL_LIST(poles)[pole] = scan->value;
  REAL_LIST(weights)[pole] = scan->weight;
  REAL_LIST(pole_tops)[pole] = scan->top;
  REAL_LIST(pole_bottoms)[pole] = scan->bottom;
  INTEGER_LIST(columns)[pole] = scan->column;
  if (scan->in_upper != 0) INTEGER_LIST(terms)[first + scan->upper_terms++] = pole;
  if (scan->in_lower != 0) INTEGER_LIST(terms)[middle + scan->lower_terms++] = pole;
}

// A staged column has these four reals. The tile's column numbers follow all of them.
enum { staged_value, staged_weight, staged_top, staged_bottom, staged_reals };

// Lists the waiting pole, or deflates it by a rotation that moves its weight to this column, which then waits.
FUNCTION void take_column(Scan* scan, i32 n, GLOBAL real* reals, GLOBAL i32* integers, i32 first, i32 middle,
                          real tolerance, LOCAL const real* staged, i32 column) {
  real value = staged[staged_value];
  real weight = staged[staged_weight];
  real top = staged[staged_top];
  real bottom = staged[staged_bottom];
  const real gap = value - scan->value;
  const real squares = weight * weight + scan->weight * scan->weight;
  if (scan->column >= 0 && fabs(gap * weight * scan->weight) <= tolerance * squares) {
    const real length = sqrt(squares);
    const real cosine = weight / length;
    const real sine = scan->weight / length;
    const i32 rotation = first + scan->rotations++;
    REAL_LIST(cosines)[rotation] = cosine;
    REAL_LIST(sines)[rotation] = sine;
    INTEGER_LIST(rotated_out)[rotation] = scan->column;
    INTEGER_LIST(rotated_in)[rotation] = column;
    REAL_LIST(values)[scan->column] = scan->value + gap * sine * sine;
    REAL_LIST(tops)[scan->column] = cosine * scan->top - sine * top;
    REAL_LIST(bottoms)[scan->column] = cosine * scan->bottom - sine * bottom;
    value = larger(value - gap * sine * sine, scan->value);
    weight = length;
    top = sine * scan->top + cosine * top;
    bottom = sine * scan->bottom + cosine * bottom;
  } else {
    list_pole(scan, n, reals, integers, first, middle);
    scan->in_upper = 0;
    scan->in_lower = 0;
  }
  scan->value = value;
  scan->weight = weight;
  scan->top = top;
  scan->bottom = bottom;
  scan->column = column;
  scan->in_upper |= column < middle ? 1 : 0;
  scan->in_lower |= column < middle ? 0 : 1;
}

// A group has a merge. Each decision depends on the one before, so one thread makes them, on tiles of sorted columns
// that all bring to shared memory. The tolerance is never below the whole matrix's rounding errors, which keeps the
// secular equation far from underflow.
KERNEL(deflate, LEVEL REALS INTEGERS IN(real, beside) VALUE(i32, tile)) {
  const i32 upper = 2 * (i32)GROUP_ID;
  const i32 first = START_OF_HALF(upper);
  const i32 middle = START_OF_HALF(upper + 1);
  const i32 last = START_OF_HALF(upper + 2) - 1;
  const bool merges = first < middle && middle <= last;
  const i32 end = merges ? last + 1 : first;
  GLOBAL const i32* const order = INTEGER_LIST(order);
  const real coupling = merges ? beside[middle - 1] : 0;
  const real extent = merges ? fmax(-REAL_LIST(values)[order[first]], REAL_LIST(values)[order[last]]) : 0;
  const real tolerance = 2 * EPSILON * fmax(fmax(extent, 2 * fabs(coupling)), (real)1);
  const real root = sqrt(fabs(coupling));
  LOCAL i32* const staged_columns = (LOCAL i32*)(SHARED(real) + (i64)staged_reals * tile);

  Scan scan;
  scan.value = scan.weight = scan.top = scan.bottom = 0;
  scan.in_upper = scan.in_lower = scan.poles = scan.upper_terms = scan.lower_terms = scan.rotations = 0;
  scan.column = -1;
  i32 start = first;
  do {
    const i32 count = smaller(end - start, tile);
    for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) {
      const i32 column = order[start + k];
      const real top = REAL_LIST(tops)[column];
      const real bottom = REAL_LIST(bottoms)[column];
      const real weight = column < middle ? root * bottom : copysign(root, coupling) * top;
      LOCAL real* const staged = SHARED(real) + (i64)staged_reals * k;
      staged[staged_value] = REAL_LIST(values)[column];
      staged[staged_weight] = weight;
      staged[staged_top] = REAL_LIST(tops)[column] = column < middle ? top : 0;
      staged[staged_bottom] = REAL_LIST(bottoms)[column] = column < middle ? 0 : bottom;
      staged_columns[k] = fabs(weight) * root > tolerance ? column : -1;
    }
    BARRIER();
    for (i32 k = 0; k < (THREAD_ID == 0 ? count : 0); ++k) {
      if (staged_columns[k] < 0) continue;
      take_column(&scan, n, reals, integers, first, middle, tolerance, SHARED(real) + (i64)staged_reals * k,
                  staged_columns[k]);
    }
    BARRIER();
    start += tile;
  } while (start < end);

  if (THREAD_ID == 0) {
    list_pole(&scan, n, reals, integers, first, middle);
    GLOBAL i32* const own = counts + GROUP_ID * counts_each;
    own[count_of_poles] = scan.poles;
    own[count_of_upper_terms] = scan.upper_terms;
    own[count_of_lower_terms] = scan.lower_terms;
    own[count_of_rotations] = scan.rotations;
  }
}
