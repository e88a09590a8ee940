// Reflectors and rotations on a team's own copy of a matrix. A lane has whole columns or whole strips of rows, so no
// sum crosses lanes. The including file includes teams.cl.

// Columns are padded with zeros to whole strips, which the CPU takes as vectors.
enum { strip = GROUP_SIZE == 1 ? STRIP_BYTES / (i32)sizeof(scalar) : 1 };

typedef struct {
  GLOBAL scalar* data;
  i64 leading;
  i32 rows;
  i32 cols;
} Block;

FUNCTION Block block_of(GLOBAL scalar* data, i64 leading, i32 rows, i32 cols) {
  Block block;
  block.data = data;
  block.leading = leading;
  block.rows = rows;
  block.cols = cols;
  return block;
}

FUNCTION GLOBAL scalar* column_of(Block a, i32 j) { return a.data + j * a.leading; }
FUNCTION i32 strip_start(i32 row) { return row / strip * strip; }
FUNCTION i64 padded(i32 rows) { return ((i64)rows + strip - 1) / strip * strip; }

// Each lane finds H = I - tau v v^H with H^H x = (beta, 0, ..., 0), for x's elements from `head` up to `length`. A sign
// of -1 conjugates x. It returns tau, and the lanes write all of v, with zeros before its head.
FUNCTION scalar find_reflector(Team team, GLOBAL const scalar* x, i64 stride, real sign, i32 head, i32 length,
                               GLOBAL scalar* v, real* beta) {
  *beta = 0;
  if (head >= length) return ZERO;
  const scalar alpha = mirrored(x[head * stride], sign);
  real tail = 0;
  for (i32 i = head + 1; i < length; ++i) tail += abs_squared(x[i * stride]);
  const real squares = abs_squared(alpha) + tail;
  scalar tau = ZERO;
  scalar factor = ZERO;
  *beta = real_part(alpha);
  // The matrix has been scaled, so squares near underflow are far below its rounding errors.
  if ((tail != 0 || imag_part(alpha) != 0) && squares >= LEAST_NORMAL / EPSILON) {
    *beta = -copysign(sqrt(squares), real_part(alpha));
    const scalar gap = alpha - SCALAR(*beta, 0);
    tau = -gap / *beta;
    factor = conjugate(gap) / abs_squared(gap);
  }
  for (i64 i = team.lane; i < padded(length); i += team.width) {
    scalar element = i == head ? ONE : ZERO;
    if (i > head && i < length) element = mul(mirrored(x[i * stride], sign), factor);
    v[i] = element;
  }
  return tau;
}

FUNCTION void copy_column(Team team, GLOBAL const scalar* from, GLOBAL scalar* to, i32 rows) {
  for (i64 i = team.lane; i < padded(rows); i += team.width) to[i] = from[i];
}

// y += x weight, for one strip.
FUNCTION void add_to_strip(GLOBAL scalar* y, const scalar* x, scalar weight) {
  scalar sums[strip];
  for (i32 k = 0; k < strip; ++k) sums[k] = mul_add(x[k], weight, y[k]);
  for (i32 k = 0; k < strip; ++k) y[k] = sums[k];
}

// A = (I - tau v v^H) A in the columns from `first_col` on, where v is zero before `head`.
FUNCTION void reflect_columns(Team team, Block a, i32 first_col, GLOBAL const scalar* v, i32 head, scalar tau) {
  if (is_zero(tau)) return;
  for (i32 j = first_col + team.lane; j < a.cols; j += team.width) {
    GLOBAL scalar* const column = column_of(a, j);
    scalar sums[strip];
    for (i32 k = 0; k < strip; ++k) sums[k] = ZERO;
    for (i64 i = strip_start(head); i < a.rows; i += strip) {
      for (i32 k = 0; k < strip; ++k) sums[k] = mul_add(conjugate(v[i + k]), column[i + k], sums[k]);
    }
    scalar sum = sums[0];
    for (i32 k = 1; k < strip; ++k) sum += sums[k];
    const scalar weight = -mul(tau, sum);
    for (i64 i = strip_start(head); i < a.rows; i += strip) {
      scalar part[strip];
      for (i32 k = 0; k < strip; ++k) part[k] = v[i + k];
      add_to_strip(column + i, part, weight);
    }
  }
}

// A = A (I - tau v v^H) in the rows from `head` on, and in a few before, where v is zero before `head`.
FUNCTION void reflect_rows(Team team, Block a, GLOBAL const scalar* v, i32 head, scalar tau) {
  if (is_zero(tau)) return;
  for (i64 i = strip_start(head) + team.lane * strip; i < a.rows; i += (i64)team.width * strip) {
    scalar sums[strip];
    for (i32 k = 0; k < strip; ++k) sums[k] = ZERO;
    for (i32 j = head; j < a.cols; ++j) {
      for (i32 k = 0; k < strip; ++k) sums[k] = mul_add(column_of(a, j)[i + k], v[j], sums[k]);
    }
    for (i32 k = 0; k < strip; ++k) sums[k] = -mul(tau, sums[k]);
    for (i32 j = head; j < a.cols; ++j) add_to_strip(column_of(a, j) + i, sums, conjugate(v[j]));
  }
}

// Overwrites `count` reflectors with the first columns of their product. That of column k has its head in row
// k + offset. No team of the group has more than `most_cols` columns.
FUNCTION void form_product(Team team, Block q, i32 count, i32 offset, GLOBAL const scalar* taus, GLOBAL scalar* v,
                           i32 most_cols) {
  i32 j = most_cols - 1;
  do {
    const i32 k = j - offset;
    const bool reflects = j < q.cols && k >= 0 && k < count;
    if (reflects) copy_column(team, column_of(q, k), v, q.rows);
    const i64 rows = j >= 0 && j < q.cols ? padded(q.rows) : 0;
    for (i64 i = team.lane; i < rows; i += team.width) column_of(q, j)[i] = i == j ? ONE : ZERO;
    BARRIER();
    if (reflects) reflect_columns(team, q, j, v, j, taus[k]);
    BARRIER();
  } while (--j >= 0);
}

// Rotates columns j and j + 1, for each j from `first` up to `last`. Each element is read once and written once.
FUNCTION void rotate_columns(Team team, Block a, i32 first, i32 last, GLOBAL const real* turns) {
  if (first >= last || a.cols == 0) return;
  for (i64 i = (i64)team.lane * strip; i < a.rows; i += (i64)team.width * strip) {
    GLOBAL scalar* at = column_of(a, first) + i;
    scalar carried[strip];
    for (i32 k = 0; k < strip; ++k) carried[k] = at[k];
    for (i64 j = first; j < last; ++j, at += a.leading) {
      const real cosine = turns[2 * j];
      const real sine = turns[2 * j + 1];
      scalar next[strip];
      for (i32 k = 0; k < strip; ++k) next[k] = at[a.leading + k];
      for (i32 k = 0; k < strip; ++k) at[k] = cosine * carried[k] + sine * next[k];
      for (i32 k = 0; k < strip; ++k) carried[k] = cosine * next[k] - sine * carried[k];
    }
    for (i32 k = 0; k < strip; ++k) at[k] = carried[k];
  }
}
