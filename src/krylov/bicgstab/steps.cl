// BiCGSTAB's scalar recurrences, for the loop and the persistent kernel alike.

typedef struct {
  scalar rho;
  scalar alpha;
  scalar omega;
  scalar beta;
  RoundProgress progress;
} State;

FUNCTION State initial_state(i64 iterations) {
  const State state = {ONE, ZERO, ONE, ZERO, {ROUND_RUNNING, 0, iterations}};
  return state;
}

// From rho = <shadow, r>. The shadow residual has a norm near 1.
FUNCTION State with_beta(State state, scalar rho, real residual_squared) {
  state.beta = mul(divide(rho, state.rho), divide(state.alpha, state.omega));
  state.rho = rho;
  const real relative = abs_sum(rho) / EPSILON / EPSILON;
  if (!is_finite(state.beta) || relative * relative <= residual_squared) state.progress.stop = ROUND_BREAKDOWN;
  return state;
}

FUNCTION State with_alpha(State state, scalar shadow_dot_v) {
  state.alpha = divide(state.rho, shadow_dot_v);
  if (!is_finite(state.alpha)) state.progress.stop = ROUND_BREAKDOWN;
  if (!is_finite(shadow_dot_v)) state.progress.stop = ROUND_NOT_FINITE;
  return state;
}

// With t = 0 the half step stands: it has either converged, or with_beta reports the breakdown.
FUNCTION State with_omega(State state, scalar s_dot_t, real t_dot_t) {
  state.omega = t_dot_t == 0 ? ZERO : conjugate(s_dot_t) / t_dot_t;
  if (!isfinite(t_dot_t)) state.progress.stop = ROUND_NOT_FINITE;
  return state;
}
