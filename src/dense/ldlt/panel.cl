// A panel of LDL^T with Bunch and Kaufman's pivoting. What lies beyond it is updated only afterwards, by L W^T, where W
// is L D, conjugated for a Hermitian matrix. So a column is brought up to date when it is looked at. Latency bounds it.
//
// The work goes down the diagonal of a lower triangle, with a `way` of 1, and up that of an upper one, with -1. Each
// column takes three stages, whatever the pivots are, so that the host need not know them. With several groups a
// launch takes one stage, and each group leaves its best row as a ballot for the next.
// Shared memory holds a row of W, and the group's ballots.
#include "dense/multiplier.cl"
#include "dense/pivoting.cl"
#include "dense/ldlt/solve_pair.cl"

enum { own_column, rival_column, elimination, stages };

// The bound on the growth is least with (1 + sqrt(17)) / 8.
#define ALPHA ((real)0.6403882F)

// `own` and `rival` are the columns k and r, up to date. L and W have `pitch` rows.
typedef struct {
  GLOBAL scalar* a;
  GLOBAL scalar* l;
  GLOBAL scalar* w;
  GLOBAL scalar* own;
  GLOBAL scalar* rival;
  i64 down;
  i64 across;
  i64 pitch;
  i32 n;
  i32 way;
  real sign;
  bool hermitian;
} Panel;

FUNCTION bool is_beyond(const Panel* p, i64 i, i64 j) { return p->way > 0 ? i > j : i < j; }
FUNCTION GLOBAL scalar* at(const Panel* p, i64 i, i64 j) { return p->a + i * p->down + j * p->across; }

FUNCTION scalar element(const Panel* p, i64 i, i64 j) {
  const bool stored = !is_beyond(p, j, i);
  return mirrored(*at(p, stored ? i : j, stored ? j : i), stored ? 1 : p->sign);
}

FUNCTION void refresh_rows(const Panel* p, i32 count, i32 i, i32 j, LOCAL const scalar* weights, i32 depth,
                           GLOBAL scalar* column, real* size, i32* row) {
  scalar sums[run];
  for (i32 r = 0; r < count; ++r) sums[r] = element(p, i + r, j);
  subtract_columns(sums, count, p->l + i, p->pitch, weights, depth);
  for (i32 r = 0; r < count; ++r) {
    column[i + r] = i + r == j && p->hermitian ? SCALAR(real_part(sums[r]), 0) : sums[r];
    if (i + r != j) consider(sums[r], i + r, size, row);
  }
}

// Brings column j up to date from row k on, and looks for its largest element off the diagonal.
FUNCTION void refresh(Group group, const Panel* p, i32 k, i32 j, LOCAL const scalar* weights, i32 depth,
                      GLOBAL scalar* column, real* size, i32* row) {
  const i64 top = p->way > 0 ? k : 0;
  const i64 rows = p->way > 0 ? p->n - k : k + 1;
  const i64 share = (rows + GROUP_COUNT - 1) / GROUP_COUNT;
  const i64 bottom = top + smaller((GROUP_ID + 1) * share, rows);
  i64 i = top + GROUP_ID * share + THREAD_ID;
  for (; run > 1 && i + run <= bottom; i += run) refresh_rows(p, run, (i32)i, j, weights, depth, column, size, row);
  for (; i < bottom; i += GROUP_SIZE) refresh_rows(p, 1, (i32)i, j, weights, depth, column, size, row);
  (void)group;
}

// Whether the diagonal element is not good enough by its own column alone, whose largest other element is in row r.
FUNCTION bool has_rival(const Panel* p, i32 k, i32 r) {
  return r != no_row && is_finite(p->own[r]) && pivot_size(p->own[k]) < ALPHA * pivot_size(p->own[r]);
}

// Exchanges rows `last` and `partner` of the columns before k. Nothing needs row `last` of L and W again, but that of W
// must be zero: the second column of a pair may lie beyond the panel, where the update must leave it as it is.
FUNCTION void exchange_before(Group group, const Panel* p, i32 k, i32 depth, i32 last, i32 partner) {
  const i64 first = p->way > 0 ? 0 : k + 1;
  const i64 before = p->way > 0 ? k : p->n - 1 - k;
  FOR_EACH(d, depth) {
    p->l[partner + d * p->pitch] = p->l[last + d * p->pitch];
    p->w[partner + d * p->pitch] = p->w[last + d * p->pitch];
    p->w[last + d * p->pitch] = ZERO;
  }
  FOR_EACH(j, partner == last ? 0 : before) {
    const scalar kept = *at(p, last, first + j);
    *at(p, last, first + j) = *at(p, partner, first + j);
    *at(p, partner, first + j) = kept;
  }
  (void)group;
}

FUNCTION void keep(const Panel* p, i64 i, i32 j, i32 depth, scalar factor, scalar product) {
  *at(p, i, j) = factor;
  p->l[i + depth * p->pitch] = factor;
  p->w[i + depth * p->pitch] = mirrored(product, p->sign);
}

// The pivot takes the columns from k to `last`, and `partner` is exchanged with `last`.
FUNCTION void eliminate(Group group, const Panel* p, i32 k, i32 depth, i32 last, i32 partner, GLOBAL scalar* e,
                        GLOBAL i32* pivots, GLOBAL i32* info) {
  const bool pair = last != k;
  GLOBAL const scalar* const column = partner == k ? p->own : p->rival;
  const scalar pivot = column[partner];
  const scalar inverse = safe_inverse(pivot);
  const scalar corner = p->own[k];
  const scalar coupling = p->own[partner];
  exchange_before(group, p, k, depth, last, partner);

  FOR_EACH(t, p->way > 0 ? p->n - 1 - last : last) {
    const i64 i = p->way > 0 ? last + 1 + t : t;
    const i64 source = i == partner ? last : i;
    const scalar product = column[source];
    if (partner != last && i != partner) {
      const bool stored = is_beyond(p, i, partner);
      *at(p, stored ? i : partner, stored ? partner : i) = mirrored(*at(p, i, last), stored ? 1 : p->sign);
    }
    scalar factor = product;
    if (pair) {
      scalar other = p->own[source];
      solve_pair(corner, coupling, mirrored(coupling, p->sign), pivot, &other, &factor);
      keep(p, i, k, depth, other, p->own[source]);
    } else {
      factor = multiplier(product, pivot, inverse);
    }
    keep(p, i, last, pair ? depth + 1 : depth, factor, product);
  }

  if (GROUP_ID != 0 || THREAD_ID != 0) return;
  *at(p, partner, partner) = *at(p, last, last);
  *at(p, last, last) = pivot;
  e[last] = ZERO;
  pivots[last] = pair ? -partner - 1 : partner + 1;
  if (pair) {
    *at(p, k, k) = corner;
    *at(p, last, k) = ZERO;
    e[k] = coupling;
    pivots[k] = -k - 1;
  } else if (*info == 0 && (is_zero(pivot) || isnan(abs_sum(pivot)))) {
    *info = k + 1;
  }
}

// Takes the stages from `first` up to `end` of the panel that starts at column `start`. `work` holds L and W, of
// `width` columns each, and two more columns. `rival_row` carries r from one stage to the next.
KERNEL(take_stages, VALUE(i32, n) VALUE(i32, way) VALUE(i32, hermitian) OUT(scalar, a) VALUE(i64, down)
                    VALUE(i64, across) OUT(scalar, e) OUT(i32, pivots) OUT(i32, info) OUT(scalar, work)
                    VALUE(i64, pitch) VALUE(i32, width) OUT(i32, rival_row) VALUE(i32, start) VALUE(i32, first)
                    VALUE(i32, end) IN(i32, ballots) OUT(i32, next_ballots)) {
  Panel panel;
  panel.a = a;
  panel.l = work;
  panel.w = work + width * pitch;
  panel.own = panel.w + width * pitch;
  panel.rival = panel.own + pitch;
  panel.down = down;
  panel.across = across;
  panel.pitch = pitch;
  panel.n = n;
  panel.way = way;
  panel.sign = hermitian != 0 ? -1 : 1;
  panel.hermitian = hermitian != 0;
  const Panel* const p = &panel;
  LOCAL scalar* const weights = SHARED(scalar);

  real size = -1;
  i32 row = no_row;
  GLOBAL const scalar* const searched = first % stages == rival_column ? p->own : p->rival;
  for (i64 g = THREAD_ID; g < (first % stages == own_column ? 0 : GROUP_COUNT); g += GROUP_SIZE) {
    if (ballots[g] != no_row) keep_better(pivot_size(searched[ballots[g]]), ballots[g], &size, &row);
  }

  i32 count = first;
  do {
    const i32 found = best_of_group(weights + width, size, row);
    const i32 stage = count % stages;
    const i32 depth = count / stages;
    const i32 k = start + way * depth;
    // The second column of a pair is done with the first.
    const bool due = k == (way > 0 ? 0 : n - 1) || is_zero(e[k - way]);
    const i32 r = !due || stage == own_column ? (i32)no_row : stage == rival_column ? found : *rival_row;
    const bool contested = has_rival(p, k, r);
    const i32 j = stage == own_column ? k : r;
    const bool refreshes = due && (stage == own_column || (stage == rival_column && contested));
    for (i32 d = THREAD_ID; d < (refreshes ? depth : 0); d += GROUP_SIZE) weights[d] = p->w[j + d * pitch];
    if (stage == rival_column && GROUP_ID == 0 && THREAD_ID == 0) *rival_row = r;
    BARRIER();

    size = -1;
    row = no_row;
    if (refreshes) refresh(group, p, k, j, weights, depth, stage == own_column ? p->own : p->rival, &size, &row);
    if (due && stage == elimination) {
      i32 last = k;
      i32 partner = k;
      if (contested) {
        const real diagonal = pivot_size(p->own[k]);
        const real in_own = pivot_size(p->own[r]);
        const real in_rival = fmax(in_own, pivot_size(p->rival[found]));
        // The bound may underflow to 0.
        if (diagonal == 0 || diagonal < ALPHA * in_own * (in_own / in_rival)) {
          partner = r;
          if (pivot_size(p->rival[r]) < ALPHA * in_rival) last = k + way;
        }
      }
      eliminate(group, p, k, depth, last, partner, e, pivots, info);
    }
  } while (++count < end);

  row = best_of_group(weights + width, size, row);
  if (THREAD_ID == 0) next_ballots[GROUP_ID] = row;
}
