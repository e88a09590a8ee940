// GMRES's small problem, worked by one group, for the loop and the persistent kernel alike.
//
// The basis Q comes from classical Gram-Schmidt with delayed reorthogonalization (Bielich et al. 2022), which needs
// one reduction a step. Step j has Q's first j columns, a vector u that was projected once, and w = A u. With a = Q^H u
// and c = Q^H w it finishes column j, q = (u - Q a) / nu, and starts the next, u = (w - Q c - q <q, w>) / |w|.
// The search directions are the vectors u / |w| themselves. `directions` holds them in terms of Q, and `hessenberg`
// their images, whose columns so have norm 1. Step j completes iteration j.

typedef struct {
  i32 m;
  GLOBAL scalar* totals;    // <v, u> and <v, w> for each v of Q, then u, then w.
  GLOBAL scalar* last_row;  // Of the product of the rotations so far: all that the residual needs.
  GLOBAL scalar* cosines;
  GLOBAL scalar* sines_and_inverse_pivots;
  GLOBAL scalar* rotated_rhs;
  GLOBAL scalar* weights;  // The solution, in terms of Q.
  GLOBAL scalar* hessenberg;
  GLOBAL scalar* directions;
} Projected;

typedef struct {
  scalar q_dot_w;
  real inverse_nu;
  real inverse_w_norm;
  real residual;  // With a sign.
  real unused;
  RoundProgress progress;
} Cycle;

#define PROJECTED_SCALARS(m) (2 * (i64)(m) * (m) + 8 * ((i64)(m) + 2))

FUNCTION Projected projected_at(GLOBAL scalar* memory, i32 m) {
  const i64 line = (i64)m + 2;
  const Projected p = {m, memory, memory + 2 * line, memory + 3 * line, memory + 4 * line, memory + 6 * line,
                       memory + 7 * line, memory + 8 * line, memory + 8 * line + (i64)m * m};
  return p;
}

// Adds `parts` rows of `count` partial sums. Where threads outnumber the sums, several share each through `strands`.
FUNCTION void total_projections(GLOBAL const scalar* partials, i32 parts, i32 count, LOCAL scalar* strands,
                                GLOBAL scalar* totals) {
  const i32 sharing = larger(1, GROUP_SIZE / count);
  for (i32 item = THREAD_ID; item < count * sharing; item += GROUP_SIZE) {
    scalar sum = ZERO;
    for (i64 first = item; first < (i64)parts * count; first += 8 * count * sharing) {
      scalar terms[8];
      UNROLL
      for (i32 k = 0; k < 8; ++k) {
        const i64 at = first + k * count * sharing;
        terms[k] = at < (i64)parts * count ? partials[at] : ZERO;
      }
      sum += ((terms[0] + terms[1]) + (terms[2] + terms[3])) + ((terms[4] + terms[5]) + (terms[6] + terms[7]));
    }
    if (sharing == 1) {
      totals[item] = sum;
    } else {
      strands[item] = sum;
    }
  }
  BARRIER();
  if (sharing > 1 && THREAD_ID < count) {
    scalar sum = ZERO;
    for (i32 strand = 0; strand < sharing; ++strand) sum += strands[strand * count + THREAD_ID];
    totals[THREAD_ID] = sum;
  }
  BARRIER();
}

// The rotation that clears nu from under column j - 1, whose rotated diagonal entry is `pivot`.
FUNCTION Cycle rotate_last_column(Projected p, Cycle cycle, i32 j, scalar pivot, real nu) {
  const real length = sqrt(abs_squared(pivot) + nu * nu);
  if (!(length > 4 * EPSILON)) {
    cycle.progress.stop = isfinite(length) ? ROUND_BREAKDOWN : ROUND_NOT_FINITE;
    return cycle;
  }
  const real inverse = 1 / length;
  const scalar cosine = pivot * inverse;
  const real sine = nu * inverse;
  for (i32 k = THREAD_ID; k <= j; k += GROUP_SIZE) p.last_row[k] = k < j ? p.last_row[k] * -sine : cosine;
  if (THREAD_ID == 0) {
    p.cosines[j - 1] = cosine;
    p.sines_and_inverse_pivots[2 * j - 2] = SCALAR(sine, 0);
    p.sines_and_inverse_pivots[2 * j - 1] = SCALAR(inverse, 0);
    p.rotated_rhs[j - 1] = conjugate(cosine) * cycle.residual;
  }
  cycle.residual *= -sine;
  cycle.progress.iterations = j;
  return cycle;
}

// Step j, from p.totals; the last step of a cycle has no w. Entry k of any column belongs to one thread throughout.
FUNCTION Cycle arnoldi_step(Group group, Projected p, Cycle cycle, i32 j, bool last, real target_squared) {
  scalar sums[3] = {ZERO, ZERO, ZERO};
  const bool running = cycle.progress.stop == ROUND_RUNNING;
  for (i32 k = THREAD_ID; running && k < j; k += GROUP_SIZE) {
    const scalar a = p.totals[2 * k];
    const scalar entry = p.hessenberg[(i64)(j - 1) * p.m + k] + a;
    p.hessenberg[(i64)(j - 1) * p.m + k] = entry;
    sums[0] += conj_mul(a, a);
    sums[1] += conj_mul(a, p.totals[2 * k + 1]);
    sums[2] += mul(p.last_row[k], entry);
  }
  group_sums(group, sums, 3);
  if (!running) return cycle;

  const real u_squared = real_part(p.totals[2 * j]);
  const real nu_squared = u_squared - real_part(sums[0]);
  const real nu = sqrt(nu_squared < 0 ? 0 : nu_squared);
  if (j == 0) {
    cycle.residual = nu;
    if (THREAD_ID == 0) p.last_row[0] = ONE;
  } else {
    cycle = rotate_last_column(p, cycle, j, sums[2], nu);
  }
  if (cycle.progress.stop != ROUND_RUNNING) return cycle;
  cycle.progress.stop = stop_for(cycle.residual * cycle.residual, target_squared);
  // What is left of u may be rounding alone: then the Krylov space is exhausted.
  const bool exhausted = j > 0 && (nu <= 4 * EPSILON || 4 * nu_squared <= u_squared);
  if (cycle.progress.stop == ROUND_RUNNING && (last || exhausted)) cycle.progress.stop = ROUND_CYCLE_ENDED;
  if (cycle.progress.stop != ROUND_RUNNING) return cycle;

  const real w_squared = real_part(p.totals[2 * j + 3]);
  if (w_squared == 0 || !isfinite(w_squared)) {
    cycle.progress.stop = w_squared == 0 ? ROUND_BREAKDOWN : ROUND_NOT_FINITE;
    return cycle;
  }
  cycle.inverse_nu = 1 / nu;
  cycle.inverse_w_norm = 1 / sqrt(w_squared);
  cycle.q_dot_w = (p.totals[2 * j + 1] - sums[1]) * cycle.inverse_nu;
  for (i32 k = THREAD_ID; k <= j; k += GROUP_SIZE) {
    p.hessenberg[(i64)j * p.m + k] = (k < j ? p.totals[2 * k + 1] : cycle.q_dot_w) * cycle.inverse_w_norm;
    p.directions[(i64)j * p.m + k] = (k < j ? p.totals[2 * k] : SCALAR(nu, 0)) * cycle.inverse_w_norm;
  }
  return cycle;
}

// One row's share of step j: `row` is its entry of the first column. Returns its entry of the new u.
FUNCTION scalar orthogonalize_row(GLOBAL scalar* row, i64 stride, i32 j, GLOBAL const scalar* totals, Cycle cycle) {
  scalar u = row[j * stride];
  scalar w = row[(j + 1) * stride];
  for (i32 k = 0; k < j; ++k) {
    const scalar entry = row[k * stride];
    u = mul_add(-totals[2 * k], entry, u);
    w = mul_add(-totals[2 * k + 1], entry, w);
  }
  const scalar q = u * cycle.inverse_nu;
  const scalar next = mul_add(-cycle.q_dot_w, q, w) * cycle.inverse_w_norm;
  row[j * stride] = q;
  row[(j + 1) * stride] = next;
  return next;
}

// Solves the least-squares problem of the first `columns` columns into p.weights.
FUNCTION void solve_projected(Projected p, i32 columns) {
  for (i32 column = THREAD_ID; column < columns; column += GROUP_SIZE) {
    GLOBAL scalar* const entries = p.hessenberg + (i64)column * p.m;
    scalar carried = entries[0];
    for (i32 k = 0; k < column; ++k) {
      const real sine = real_part(p.sines_and_inverse_pivots[2 * k]);
      const scalar below = entries[k + 1];
      entries[k] = conj_mul(p.cosines[k], carried) + sine * below;
      carried = mul(p.cosines[k], below) - sine * carried;
    }
    p.weights[column] = ZERO;
  }
  BARRIER();
  for (i32 column = columns - 1; column >= 0; --column) {
    const scalar y = p.rotated_rhs[column] * real_part(p.sines_and_inverse_pivots[2 * column + 1]);
    for (i32 k = THREAD_ID; k <= column; k += GROUP_SIZE) {
      const scalar weight = mul_add(p.directions[(i64)column * p.m + k], y, p.weights[k]);
      if (k < column) p.rotated_rhs[k] = mul_add(-p.hessenberg[(i64)column * p.m + k], y, p.rotated_rhs[k]);
      p.weights[k] = weight;
    }
    BARRIER();
  }
}

FUNCTION scalar combine_row(GLOBAL const scalar* row, i64 stride, i32 columns, GLOBAL const scalar* weights) {
  scalar sum = ZERO;
  for (i32 k = 0; k < columns; ++k) sum = mul_add(weights[k], row[k * stride], sum);
  return sum;
}
