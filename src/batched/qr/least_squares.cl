// The steps of least squares that are no factorization, product or triangular solve, and QR with column pivoting.
#include "batched/shape.h"

#include "batched/batch.cl"
#include "batched/teams.cl"

#include "batched/columns.cl"
#include "batched/qr/householder.cl"

// B holds the right-hand sides and then the solutions.
FUNCTION i32 system_fault(Located at_a, Located at_b) {
  return first_fault(misfit(at_a, at_a.rows, at_a.cols), misfit(at_b, larger(at_a.rows, at_a.cols), at_b.cols));
}

// Checks each problem, and leaves a mask of the tall or square ones and a mask of the wide ones.
KERNEL(sort_by_shape, VALUE(i64, count) BATCH_IN(scalar, a) BATCH_IN(scalar, b) OUT(i32, info) IN(i32, active)
                      OUT(i32, tall) OUT(i32, wide) OUT(i32, orders)) {
  (void)a;
  (void)b;
  FOR_EACH(problem, count) {
    const Located at_a = LOCATE(a, problem);
    const i32 fault = system_fault(at_a, LOCATE(b, problem));
    const bool wanted = is_active(active, problem);
    if (wanted) info[problem] = fault;
    tall[problem] = wanted && fault == 0 && at_a.rows >= at_a.cols ? 1 : 0;
    wide[problem] = wanted && fault == 0 && at_a.rows < at_a.cols ? 1 : 0;
    orders[problem] = smaller(at_a.rows, at_a.cols);
  }
}

// Leaves a mask of the tall factors whose R has no zero on its diagonal. With `extend`, their right-hand sides get
// zeros below R's order. A thread takes one of `width` columns.
KERNEL(check_rank, VALUE(i64, count) VALUE(i64, width) VALUE(i32, extend) BATCH_IN(scalar, a) BATCH_OUT(scalar, b)
                   OUT(i32, info) IN(i32, active) OUT(i32, regular)) {
  FOR_EACH(item, count * width) {
    const i64 problem = item / width;
    const i64 j = item - problem * width;
    const Located at_a = LOCATE(a, problem);
    const Located at_b = LOCATE(b, problem);
    const bool wanted = active[problem] != 0;
    i32 first_zero = 0;
    for (i32 k = wanted ? at_a.cols : 0; k > 0; --k) {
      if (is_zero(FIRST_ELEMENT(const scalar, a, at_a)[(k - 1) * (at_a.row_stride + at_a.col_stride)])) first_zero = k;
    }
    const bool solvable = wanted && first_zero == 0;
    if (j == 0) regular[problem] = solvable ? 1 : 0;
    if (j == 0 && wanted) info[problem] = first_zero;
    if (solvable && extend != 0 && j < at_b.cols) {
      for (i32 i = at_a.cols; i < at_a.rows; ++i) {
        FIRST_ELEMENT(scalar, b, at_b)[i * at_b.row_stride + j * at_b.col_stride] = ZERO;
      }
    }
  }
}

// Leaves the norms of the n rows from k on, for each column from k on. They are summed anew at each step, since
// downdated norms lose their digits just where the rank is decided.
FUNCTION void column_norms(Team team, Tile a, i32 k, i32 n, i32 most_cols, GLOBAL real* norms) {
  for (i64 left = k; left < most_cols; left += team.across) {
    const i64 j = left + team.col;
    const i32 rows = j < a.cols ? n : 0;
    i32 level = 0;
    const real sum = sum_squares(team, a, k, j, rows, &level);
    if (rows > 0 && team.row == 0) norms[j] = sqrt(sum) * scale_of(-level);
    BARRIER();
  }
}

// The first NaN, or else the first of the largest.
FUNCTION i32 longest_column(GLOBAL const real* norms, i32 first, i32 cols) {
  i32 best = first;
  for (i32 j = first + 1; j < cols; ++j) {
    if (!isnan(norms[best]) && (norms[j] > norms[best] || isnan(norms[j]))) best = j;
  }
  return best;
}

// Overwrites A with the R of A P = Q R, and B with Q^H B. Of R's rows, `kept` count. It leaves a mask of the problems
// where those are a triangle, and a mask of the rest. `norms` and `swaps` have a_shape.cols values for each problem.
KERNEL(reveal_rank, VALUE(i64, count) TEAM_PARAMETERS VALUE(real, threshold) BATCH_OUT(scalar, a)
                    BATCH_OUT(scalar, b) OUT(i32, ranks) VALUE(i64, rank_stride) OUT(i32, info) IN(i32, active)
                    OUT(real, norms) OUT(i32, swaps) OUT(i32, kept) OUT(i32, unknowns) OUT(i32, square)
                    OUT(i32, wide)) {
  const Team team = THIS_TEAM;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool exists = problem == first + team.id;
    const Located at_a = LOCATE(a, problem);
    const Located at_b = LOCATE(b, problem);
    const i32 fault = system_fault(at_a, at_b);
    const bool wanted = exists && is_active(active, problem);
    const bool sound = wanted && fault == 0;
    const i32 steps = sound ? smaller(at_a.rows, at_a.cols) : 0;
    const i32 most_steps = common_steps(team, steps, smaller(a_shape.rows, a_shape.cols));
    const i32 most_cols = common_steps(team, at_a.cols, a_shape.cols);
    const i32 most_sides = common_steps(team, at_b.cols, b_shape.cols);
    const Tile matrix = tile_of(team, FIRST_ELEMENT(scalar, a, at_a), at_a, at_a.rows, steps > 0 ? at_a.cols : 0);
    const Tile sides = tile_at_home(team, FIRST_ELEMENT(scalar, b, at_b), at_b, at_a.rows, at_b.cols);
    GLOBAL real* const own_norms = norms + problem * a_shape.cols;
    const real ratio = threshold < 0 ? ((real)larger(at_a.rows, at_a.cols) + 8) * EPSILON : threshold;
    transfer(team, matrix, false, true);
    BARRIER();

    real negligible = 0;
    i32 rank = 0;
    for (i32 k = 0; k < most_steps; ++k) {
      const i32 n = k < steps ? at_a.rows - k : 0;
      column_norms(team, matrix, k, n, most_cols, own_norms);
      if (n > 0) {
        const i32 p = longest_column(own_norms, k, at_a.cols);
        const real norm = own_norms[p];
        // Where A is not finite no column is dropped, so that the solution shows it.
        if (k == 0) negligible = isfinite(norm) ? ratio * norm : -1;
        if (rank == k && (norm > negligible || isnan(norm))) ++rank;
        if (team.lane == 0) swaps[problem * a_shape.cols + k] = p;
        for (i64 i = team.lane; i < at_a.rows; i += team.width) {
          const scalar mine = get(matrix, i, k);
          put(matrix, i, k, get(matrix, i, p));
          put(matrix, i, p, mine);
        }
      }
      BARRIER();
      const scalar tau = conjugate(make_reflector(team, matrix, k, n));
      reflect(team, matrix, k, n, 1, tau, matrix, k + 1, most_cols);
      reflect(team, matrix, k, n, 1, tau, sides, 0, most_sides);
      for (i64 i = team.lane + 1; i < n; i += team.width) put(matrix, k + i, k, ZERO);
    }

    if (exists && team.lane == 0) {
      if (wanted) info[problem] = fault;
      if (sound) ranks[problem * rank_stride] = rank;
      // A rank of 0 keeps one row, which makes x 0 unless B is not finite. Mesa would fold a product with 0.
      if (rank == 0 && steps > 0) {
        put(matrix, 0, 0, ONE);
        for (i32 j = 0; j < at_b.cols; ++j) {
          if (is_finite(get(sides, 0, j))) put(sides, 0, j, ZERO);
        }
        rank = 1;
      }
      kept[problem] = rank;
      unknowns[problem] = sound ? at_a.cols : 0;
      square[problem] = sound && rank == at_a.cols ? 1 : 0;
      wide[problem] = sound && rank < at_a.cols ? 1 : 0;
    }
    BARRIER();
    transfer(team, matrix, false, false);
    BARRIER();
  }
}

// X = P X, for the problems with unknowns. A thread takes one column.
KERNEL(restore_order, VALUE(i64, count) BATCH_IN(scalar, a) BATCH_OUT(scalar, b) IN(i32, swaps) IN(i32, unknowns)) {
  (void)a;
  FOR_EACH(item, count * b_shape.cols) {
    const i64 problem = item / b_shape.cols;
    const i64 j = item - problem * b_shape.cols;
    const Located at_b = LOCATE(b, problem);
    const Located at_a = LOCATE(a, problem);
    const i32 steps = j < at_b.cols ? smaller(at_a.rows, unknowns[problem]) : 0;
    for (i32 k = steps - 1; k >= 0; --k) {
      GLOBAL scalar* const x = FIRST_ELEMENT(scalar, b, at_b) + j * at_b.col_stride;
      const i64 other = swaps[problem * a_shape.cols + k] * at_b.row_stride;
      const scalar mine = x[k * at_b.row_stride];
      x[k * at_b.row_stride] = x[other];
      x[other] = mine;
    }
  }
}
