// Householder reflectors H = I - tau v v^H, as LAPACK has them: v starts with a 1 that is not stored. Every thread of a
// group must reach each call. The including file includes crew.cl.

// A sum of squares is that of scale * x, with a power of two that keeps it far from overflow and underflow.
FUNCTION real scale_for(real plain_sum) {
  if (plain_sum < BY_PRECISION(0x1p-80F, 0x1p-800)) return BY_PRECISION(0x1p90F, 0x1p600);
  return plain_sum > BY_PRECISION(0x1p80F, 0x1p800) ? BY_PRECISION(0x1p-90F, 0x1p-600) : 1;
}

FUNCTION void add_squares(real* scale, real* sum, real other_scale, real other_sum) {
  if (other_scale == *scale) {
    *sum += other_sum;
    return;
  }
  const real least = fmin(*scale, other_scale);
  const real mine = least / *scale;
  const real theirs = least / other_scale;
  *sum = *sum * mine * mine + other_sum * theirs * theirs;
  *scale = least;
}

// The squares of a slot's column. A barrier must follow before shared memory is written again.
FUNCTION void sum_squares(Group group, Crew crew, i32 n, GLOBAL const scalar* x, i64 stride, real* scale, real* sum) {
  *sum = real_part(lane_dot(crew, n, x, stride, -1, x, stride));
  *scale = scale_for(*sum);
  if (*scale != 1) {
    *sum = 0;
    for (i64 i = crew.lane; i < n; i += crew.lanes) *sum += abs_squared(*scale * x[i * stride]);
  }
  if (GROUP_SIZE > 1) {
    LOCAL real* const scales = SHARED(real) + (THREAD_ID - crew.lane);
    LOCAL real* const sums = scales + GROUP_SIZE;
    scales[crew.lane] = *scale;
    sums[crew.lane] = *sum;
    BARRIER();
    *scale = scales[0];
    *sum = sums[0];
    for (i32 lane = 1; lane < crew.lanes; ++lane) add_squares(scale, sum, scales[lane], sums[lane]);
  }
}

// Finds the H with H^H x = (beta, 0, ..., 0) and a real beta, leaves beta and v in x, and returns tau.
FUNCTION scalar make_reflector(Group group, Crew crew, i32 n, GLOBAL scalar* x, i64 stride) {
  const scalar alpha = n > 0 ? x[0] : ZERO;
  real scale = 1;
  real sum = 0;
  sum_squares(group, crew, n - 1, x + stride, stride, &scale, &sum);
  scalar tau = ZERO;
  if (sum != 0 || imag_part(alpha) != 0) {
    const real alpha_scale = scale_for(abs_squared(alpha));
    add_squares(&scale, &sum, alpha_scale, abs_squared(alpha_scale * alpha));
    const real beta = -copysign(sqrt(sum), real_part(alpha));
    const scalar gap = scale * alpha - SCALAR(beta, 0);
    const scalar inverse = divide(ONE, gap);
    for (i64 i = crew.member + 1; i < n; i += crew.size) x[i * stride] = mul(scale * x[i * stride], inverse);
    if (crew.member == 0) x[0] = SCALAR(beta / scale, 0);
    tau = -gap / beta;
  }
  BARRIER();
  return tau;
}

// C = (I - tau v v^H) C, for n rows and `cols` columns, of which any crew has at most `most_cols`. A sign of -1
// conjugates v.
FUNCTION void reflect(Group group, Crew crew, i32 n, GLOBAL const scalar* v, i64 stride, real sign, scalar tau,
                      GLOBAL scalar* c, i64 row_stride, i64 col_stride, i32 cols, i32 most_cols) {
  for (i64 first = 0; first < most_cols; first += crew.slots) {
    const i32 rows = first + crew.slot < cols ? n : 0;
    const bool has_head = rows > 0 && crew.lane == 0;
    GLOBAL scalar* const column = c + (first + crew.slot) * col_stride;
    scalar part = lane_dot(crew, rows - 1, v + stride, stride, -sign, column + row_stride, row_stride);
    if (has_head) part += column[0];
    const scalar weight = mul(tau, sum_over_lanes(group, crew, part));
    if (has_head) column[0] -= weight;
    lane_subtract(crew, rows - 1, v + stride, stride, sign, weight, column + row_stride, row_stride);
    BARRIER();
  }
}
