// The roots of 1 + sum w_i^2 / (d_i - lambda), and their vectors after Gu and Eisenstat. A team has a root, or a pole,
// and passes over all of its merge's. Division bounds these kernels.

// From then on only bisection is used, which needs fewer rounds than are left.
enum { interpolating_rounds = 40, most_secular_rounds = 120 };

// The search for the distance x > 0 of a root from its origin. It goes in the `direction` of 1 or -1, and times that
// the secular function rises with x.
typedef struct {
  real origin;
  real direction;
  real x;
  real low;
  real high;
  real gap;  // To the pole beyond the root. For the last root, to the one behind the origin, and negative.
  real weight;  // The origin's.
  real value;   // Of the round before.
  i32 fixes_weight;
  i32 done;
} Search;

// The poles from `first` to `split`, and from there to `end`: each side's sum, and then its derivative. The small terms
// come first.
FUNCTION void sum_poles(GLOBAL const real* poles, GLOBAL const real* weights, i32 first, i32 split, i32 end, i32 lanes,
                        real origin, real offset, real* sums) {
  for (i32 i = first + TEAM_LANE; i < split; i += lanes) {
    const real ratio = weights[i] / ((poles[i] - origin) - offset);
    sums[0] += ratio * weights[i];
    sums[1] += ratio * ratio;
  }
  for (i32 i = end - 1 - TEAM_LANE; i >= split; i -= lanes) {
    const real ratio = weights[i] / ((poles[i] - origin) - offset);
    sums[2] += ratio * weights[i];
    sums[3] += ratio * ratio;
  }
}

// The root of c - s / x + t / (gap - x), whose poles have these slopes at x. It is found as a distance and not as a
// step, because it may be far smaller than x.
FUNCTION real interpolated_root(real x, real gap, real value, real near_slope, real far_slope) {
  const real s = x * (x * near_slope);
  const real t = (gap - x) * ((gap - x) * far_slope);
  const real c = value + x * near_slope - (gap - x) * far_slope;
  const real b = (value + x * near_slope) * gap + s - x * ((gap - x) * far_slope);
  const real apart = b - 2 * s;
  const real sum = b + copysign(sqrt(apart * apart + 4 * s * t), b);
  return (sum > 0) == (gap > 0) ? 2 * s / sum * gap : sum / (2 * c);
}

// The origin stands for all poles on its side (Li's middle way), or for itself alone (the fixed weight). Each is slow
// where the other is fast, so they change places after a poor round.
FUNCTION void advance_search(Search* search, const real* sums, bool interpolates) {
  const real value = search->direction * (1 + sums[0] + sums[2]);
  const real x = search->x;
  search->low = value < 0 ? x : search->low;
  search->high = value < 0 ? search->high : x;
  const bool origin_is_left = search->direction > 0 && search->gap > 0;
  const real near_slope = origin_is_left ? sums[1] : sums[3];
  const real far_slope = origin_is_left ? sums[3] : sums[1];
  if (value * search->value > 0 && 10 * fabs(value) > fabs(search->value)) search->fixes_weight ^= 1;
  search->value = value;
  const real own_slope = smaller(search->weight / x * (search->weight / x), near_slope);
  const real kept_slope = search->fixes_weight != 0 ? own_slope : near_slope;
  // The last root has all other poles behind it, and the one that stands for them lies where it has their sum too.
  const real gap = search->gap < 0 && far_slope > 0 ? smaller(x + sums[0] / far_slope, search->gap) : search->gap;
  const real next = interpolated_root(x, gap, value, kept_slope, far_slope + (near_slope - kept_slope));
  const bool inside = next > search->low && next < search->high;
  if (fabs(value) <= 4 * EPSILON * (1 + fabs(sums[0]) + fabs(sums[2])) ||
      search->high - search->low <= 2 * EPSILON * search->high) {
    search->done = 1;
    search->x = inside ? next : x;
  } else if (inside && interpolates) {
    search->x = next;
  } else {
    const bool wide = search->high > 4 * search->low;
    search->x = wide ? sqrt(search->low) * sqrt(search->high) : (search->low + search->high) / 2;
  }
}

// The poles of the merge that an item lies in. None if the item is not one of them.
#define POLES_AROUND(item)                                                        \
  const i32 merge = HALF_OF(smaller(item, n - 1)) / 2;                            \
  const i32 first = START_OF_HALF(2 * merge);                                     \
  const i32 beyond = first + counts[(i64)merge * counts_each + count_of_poles]; \
  const i32 end = (item) < beyond ? beyond : first

// The first round looks at the middle between two poles, which tells the nearer one. The group's teams make their
// rounds together, until all have their root.
KERNEL(find_roots, LEVEL REALS VALUE(i32, lanes) IN(real, beside) OUT(i32, failed)) {
  GLOBAL const real* const poles = REAL_LIST(poles);
  GLOBAL const real* const weights = REAL_LIST(weights);
  i64 round_start = FIRST_ROUND;
  do {
    const i32 root = TEAM_ITEM(round_start);
    POLES_AROUND(root);
    const bool is_last = root == end - 1;
    Search search;
    search.origin = search.x = search.low = search.high = search.weight = search.value = 0;
    search.fixes_weight = 0;
    search.direction = 1;
    search.gap = -1;
    search.done = root < end ? 0 : 1;
    if (root < end) {
      search.origin = poles[root];
      if (end - first > 1) search.gap = poles[is_last ? root - 1 : root + 1] - search.origin;
      // The squares of the weights add up to twice the coupling.
      search.high = is_last ? 4 * fabs(beside[START_OF_HALF(2 * merge + 1) - 1]) : search.gap / 2;
      search.x = is_last ? search.high / 4 : search.high;
    }
    i32 rounds = 0;
    real searching = 0;
    do {
      real sums[most_team_values] = {0, 0, 0, 0};
      if (search.done == 0) {
        sum_poles(poles, weights, first, is_last ? root : root + 1, end, lanes, search.origin,
                  search.direction * search.x, sums);
      }
      join_team(group, lanes, false, sums, 4);
      if (search.done == 0 && rounds == 0) {
        const i32 nearer = !is_last && 1 + sums[0] + sums[2] < 0 ? root + 1 : root;
        search.origin = poles[nearer];
        search.direction = nearer == root ? 1 : -1;
        search.weight = weights[nearer];
        search.low = search.weight * search.weight / (2 * (1 + fabs(sums[0]) + fabs(sums[2])));
      }
      if (search.done == 0) advance_search(&search, sums, rounds < interpolating_rounds);
      searching = search.done == 0 ? 1 : 0;
      group_sums(group, &searching, 1);
    } while (++rounds < most_secular_rounds && searching > 0);
    if (TEAM_LANE == 0 && root < end) {
      if (search.done == 0) raise_flag(failed);
      REAL_LIST(origins)[root] = search.origin;
      REAL_LIST(offsets)[root] = search.direction * search.x;
    }
    round_start += ROUND_STEP;
  } while (round_start < n);
}

// The weights for which the roots are exact, by Loewner's formula. With them the vectors are orthogonal.
KERNEL(fit_weights, LEVEL REALS VALUE(i32, lanes)) {
  GLOBAL const real* const poles = REAL_LIST(poles);
  i64 round_start = FIRST_ROUND;
  do {
    const i32 pole = TEAM_ITEM(round_start);
    POLES_AROUND(pole);
    const real own = pole < end ? poles[pole] : 0;
    real square = 1;
    for (i32 j = first + TEAM_LANE; j < end; j += lanes) {
      square *= ((REAL_LIST(origins)[j] - own) + REAL_LIST(offsets)[j]) / (j == pole ? 1 : poles[j] - own);
    }
    join_team(group, lanes, true, &square, 1);
    if (TEAM_LANE == 0 && pole < end) REAL_LIST(weights)[pole] = copysign(sqrt(square), REAL_LIST(weights)[pole]);
    round_start += ROUND_STEP;
  } while (round_start < n);
}

// Each root's length, and the two rows that later merges need. So the values never depend on the products.
KERNEL(measure_roots, LEVEL REALS INTEGERS VALUE(i32, lanes) OUT(i32, failed)) {
  i64 round_start = FIRST_ROUND;
  do {
    const i32 root = TEAM_ITEM(round_start);
    POLES_AROUND(root);
    const real origin = root < end ? REAL_LIST(origins)[root] : 0;
    const real offset = root < end ? REAL_LIST(offsets)[root] : 0;
    real sums[most_team_values] = {0, 0, 0, 0};
    for (i32 i = first + TEAM_LANE; i < end; i += lanes) {
      const real entry = REAL_LIST(weights)[i] / ((REAL_LIST(poles)[i] - origin) - offset);
      sums[0] += entry * entry;
      sums[1] += entry * REAL_LIST(pole_tops)[i];
      sums[2] += entry * REAL_LIST(pole_bottoms)[i];
    }
    join_team(group, lanes, false, sums, 3);
    if (TEAM_LANE == 0 && root < end) {
      const real scale = finite_or_flagged(1 / sqrt(finite_or_flagged(sums[0], failed)), failed);
      const i32 column = INTEGER_LIST(columns)[root];
      REAL_LIST(scales)[root] = scale;
      REAL_LIST(values)[column] = finite_or_flagged(origin + offset, failed);
      REAL_LIST(tops)[column] = finite_or_flagged(scale * sums[1], failed);
      REAL_LIST(bottoms)[column] = finite_or_flagged(scale * sums[2], failed);
    }
    round_start += ROUND_STEP;
  } while (round_start < n);
}

KERNEL(list_in_order, VALUE(i32, n) REALS INTEGERS OUT(real, sorted)) {
  FOR_EACH(i, n) sorted[i] = REAL_LIST(values)[INTEGER_LIST(order)[i]];
}

// Multiplies ascending values by 2^exponent. `findings` has a flag for overflow, and then the counts of the values up
// to `low` and up to `high`. All three start as 0.
KERNEL(restore_values, VALUE(i64, n) IN(real, scaled) VALUE(i32, exponent) VALUE(real, low) VALUE(real, high)
                       OUT(real, values) OUT(i32, findings)) {
  FOR_EACH(i, n) {
    const real value = (real)ldexp(scaled[i], exponent);
    const real next = i + 1 < n ? (real)ldexp(scaled[i + 1], exponent) : value;
    values[i] = value;
    if (!is_finite(value)) raise_flag(findings);
    if (value <= low && (i + 1 == n || next > low)) findings[1] = (i32)i + 1;
    if (value <= high && (i + 1 == n || next > high)) findings[2] = (i32)i + 1;
  }
}
