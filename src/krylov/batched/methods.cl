// One round of each method: A d = r from d = 0, until every team of the group has stopped. At the start p and
// the shadow residual are r, and z is r after Jacobi. Nothing that differs between threads may branch before a method's
// loop: PoCL 3.1 would send the whole group the way of its first thread.

// Six barriers an iteration, and those of the triangular solves. A p takes z's place.
FUNCTION void run_cg(const Team* team, const System* system, Course* course) {
  real rho = 0;
  real curvature = 0;
  i32 stop = course->stop;
  bool more = true;
  do {
    solve_with_factors(team, system, stop == ROUND_RUNNING);
    scalar sums[2] = {ZERO, ZERO};
    FOR_LANE(i, 0, rows_if_running(system, stop)) {
      sums[0] += SCALAR(abs_squared(system->r[i]), 0);
      sums[1] += conj_mul(system->r[i], system->z[i]);
    }
    team_sums(team, sums, 2);
    if (stop == ROUND_RUNNING && rho != 0) stop = stop_at(course, real_part(sums[0]));
    if (stop == ROUND_RUNNING) stop = stop_for_sign(real_part(sums[1]), rho);
    const real beta = rho == 0 ? 0 : real_part(sums[1]) / rho;
    rho = real_part(sums[1]);
    FOR_LANE(i, 0, rows_if_running(system, stop)) system->p[i] = system->z[i] + beta * system->p[i];
    more = in_any_team(team, stop == ROUND_RUNNING);

    real p_dot_q = 0;
    FOR_LANE(i, 0, rows_if_running(system, stop)) {
      const scalar q = row_times(system, i, system->p);
      system->z[i] = q;
      p_dot_q += real_part(conj_mul(system->p[i], q));
    }
    p_dot_q = team_real_sum(team, p_dot_q);
    if (stop == ROUND_RUNNING) stop = stop_for_sign(p_dot_q, curvature);
    if (stop == ROUND_RUNNING) ++course->iterations;
    curvature = p_dot_q;
    const real alpha = rho / curvature;
    FOR_LANE(i, 0, rows_if_running(system, stop)) {
      const scalar residual = system->r[i] - alpha * system->z[i];
      system->d[i] += alpha * system->p[i];
      system->r[i] = residual;
      system->z[i] = after_jacobi(system, i, residual);
    }
  } while (more);
  course->stop = stop;
}

// Preconditioned on the right. Nine barriers an iteration, and those of the triangular solves. s lives in r.
FUNCTION void run_bicgstab(const Team* team, const System* system, Course* course, real r_dot_r) {
  VECTOR_SPACE const scalar* const shadow = system->shadow;
  VECTOR_SPACE scalar* const v = system->shadow + system->order;
  VECTOR_SPACE scalar* const t = v + system->order;
  State state = initial_state(0);
  state.rho = SCALAR(r_dot_r, 0);
  state.progress.stop = course->stop;
  bool more = true;
  do {
    solve_with_factors(team, system, state.progress.stop == ROUND_RUNNING);
    scalar shadow_dot_v = ZERO;
    FOR_LANE(i, 0, rows_if_running(system, state.progress.stop)) {
      v[i] = row_times(system, i, system->z);
      shadow_dot_v += conj_mul(shadow[i], v[i]);
    }
    shadow_dot_v = team_sum(team, shadow_dot_v);
    if (state.progress.stop == ROUND_RUNNING) state = with_alpha(state, shadow_dot_v);
    FOR_LANE(i, 0, rows_if_running(system, state.progress.stop)) {
      const scalar s = mul_add(-state.alpha, v[i], system->r[i]);
      system->d[i] = mul_add(state.alpha, system->z[i], system->d[i]);
      system->r[i] = s;
      system->z[i] = after_jacobi(system, i, s);
    }

    solve_with_factors(team, system, state.progress.stop == ROUND_RUNNING);
    scalar with_t[2] = {ZERO, ZERO};
    FOR_LANE(i, 0, rows_if_running(system, state.progress.stop)) {
      t[i] = row_times(system, i, system->z);
      with_t[0] += conj_mul(system->r[i], t[i]);
      with_t[1] += SCALAR(abs_squared(t[i]), 0);
    }
    team_sums(team, with_t, 2);
    if (state.progress.stop == ROUND_RUNNING) {
      ++course->iterations;
      state = with_omega(state, with_t[0], real_part(with_t[1]));
    }
    scalar with_r[2] = {ZERO, ZERO};
    FOR_LANE(i, 0, rows_if_running(system, state.progress.stop)) {
      const scalar residual = mul_add(-state.omega, t[i], system->r[i]);
      system->d[i] = mul_add(state.omega, system->z[i], system->d[i]);
      system->r[i] = residual;
      with_r[0] += SCALAR(abs_squared(residual), 0);
      with_r[1] += conj_mul(shadow[i], residual);
    }
    team_sums(team, with_r, 2);
    if (state.progress.stop == ROUND_RUNNING) state.progress.stop = stop_at(course, real_part(with_r[0]));
    if (state.progress.stop == ROUND_RUNNING) state = with_beta(state, with_r[1], real_part(with_r[0]));
    FOR_LANE(i, 0, rows_if_running(system, state.progress.stop)) {
      const scalar direction = mul_add(state.beta, mul_add(-state.omega, v[i], system->p[i]), system->r[i]);
      system->p[i] = direction;
      system->z[i] = after_jacobi(system, i, direction);
    }
    more = in_any_team(team, state.progress.stop == ROUND_RUNNING);
  } while (more);
  course->stop = state.progress.stop;
}
