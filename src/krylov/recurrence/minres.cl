// MINRES's scalars. The stored Lanczos vector v has the norm nu in M's inner product. Each new one is divided by
// |A M v| / |v| as it is made, so that no inner product holds more than the square of the operator's norm.

// Takes the next v's inner products. A negative definite M counts as its opposite.
FUNCTION i32 take_lanczos_vector(GLOBAL scalar* c, real v_dot_z, real v_squared) {
  if (!isfinite(v_dot_z) || !isfinite(v_squared)) return ROUND_NOT_FINITE;
  const real nu_squared = get(c, PRECOND_SIGN) * v_dot_z;
  if (nu_squared < 0) return ROUND_INDEFINITE;
  c[NU_BEFORE] = c[NU];
  put(c, NU, sqrt(nu_squared));
  put(c, V_SQUARED, v_squared);
  return ROUND_RUNNING;
}

FUNCTION i32 minres_begin(GLOBAL scalar* c, real v_dot_z, real v_squared) {
  if (v_dot_z == 0) return ROUND_INDEFINITE;
  put(c, PRECOND_SIGN, copysign((real)1, v_dot_z));
  put(c, COSINE, -1);
  const i32 stop = take_lanczos_vector(c, v_dot_z, v_squared);
  c[PHI_BAR] = c[NU];
  return stop;
}

// The weights of q = A z, v and the v before in the next v.
FUNCTION i32 minres_lanczos(GLOBAL scalar* c, real z_dot_q, real q_squared) {
  if (!isfinite(z_dot_q) || !isfinite(q_squared)) return ROUND_NOT_FINITE;
  const real nu = get(c, NU);
  if (nu == 0 || q_squared == 0) return ROUND_BREAKDOWN;
  const real shrunk_by = sqrt(q_squared) / sqrt(get(c, V_SQUARED));
  const real beta = get(c, BETA);
  put(c, ALPHA, z_dot_q / nu / nu);
  put(c, SHRUNK_BY, shrunk_by);
  put(c, OF_PRODUCT, get(c, PRECOND_SIGN) / shrunk_by / nu);
  put(c, OF_CURRENT, get(c, ALPHA) / shrunk_by / nu);
  put(c, OF_PREVIOUS, beta == 0 ? 0 : beta / shrunk_by / get(c, NU_BEFORE));
  return ROUND_RUNNING;
}

// Reflects the tridiagonal matrix's new column, which then is (theta, delta, gamma).
FUNCTION i32 minres_rotate(GLOBAL scalar* c, real v_dot_z, real v_squared) {
  const i32 stop = take_lanczos_vector(c, v_dot_z, v_squared);
  if (stop != ROUND_RUNNING) return stop;
  const real alpha = get(c, ALPHA);
  const real beta = get(c, SHRUNK_BY) * get(c, NU);
  const real theta = get(c, THETA);
  const real delta = get(c, COSINE) * get(c, DELTA_BAR) + get(c, SINE) * alpha;
  const real gamma_bar = get(c, SINE) * get(c, DELTA_BAR) - get(c, COSINE) * alpha;
  const real gamma = hypot(gamma_bar, beta);
  put(c, OPERATOR_NORM, fmax(get(c, OPERATOR_NORM), hypot(alpha, beta)));
  if (!(gamma > 4 * EPSILON * get(c, OPERATOR_NORM))) return ROUND_BREAKDOWN;

  put(c, BETA, beta);
  put(c, THETA, get(c, SINE) * beta);
  put(c, DELTA_BAR, -get(c, COSINE) * beta);
  put(c, COSINE, gamma_bar / gamma);
  put(c, SINE, beta / gamma);
  put(c, PHI, get(c, COSINE) * get(c, PHI_BAR));
  put(c, PHI_BAR, get(c, SINE) * get(c, PHI_BAR));

  put(c, OF_NEW, get(c, PRECOND_SIGN) / gamma / get(c, NU_BEFORE));
  put(c, OF_LAST, delta / gamma);
  put(c, OF_OLDER, theta / gamma);
  put(c, KEPT, get(c, SINE) * get(c, SINE));
  put(c, ETA, get(c, PHI) * (get(c, SHRUNK_BY) / gamma));
  put(c, RESIDUAL_SQUARED, get(c, PHI_BAR) * get(c, PHI_BAR));
  return ROUND_RUNNING;
}
