// The scalars of LSQR and LSMR. Golub and Kahan's vectors u and v are stored with their norms, beta and alpha. NORMAL
// is the estimate of |A^H r| / |r|.

// The weights of A^H u and v in the next v. With u = 0 the system is solved, and v vanishes too.
FUNCTION i32 bidiagonal_beta(GLOBAL scalar* c, real u_squared) {
  if (!isfinite(u_squared)) return ROUND_NOT_FINITE;
  const real alpha = get(c, ALPHA);
  const real beta = sqrt(u_squared);
  put(c, BETA, beta);
  put(c, OF_PRODUCT, beta == 0 ? 0 : 1 / beta);
  put(c, OF_CURRENT, alpha == 0 ? 0 : beta / alpha);
  return ROUND_RUNNING;
}

// Ends at a least-squares solution, or else finds the weights of A v and u in the next u.
FUNCTION i32 bidiagonal_go_on(GLOBAL scalar* c) {
  const real alpha = get(c, ALPHA);
  put(c, OPERATOR_NORM, fmax(get(c, OPERATOR_NORM), fmax(alpha, get(c, RHO))));
  if (get(c, NORMAL) <= fmax(get(c, NORMAL_TARGET), EPSILON * get(c, OPERATOR_NORM))) return ROUND_REACHED;
  put(c, OF_PRODUCT, 1 / alpha);
  put(c, OF_CURRENT, alpha / get(c, BETA));
  return ROUND_RUNNING;
}

FUNCTION i32 bidiagonal_begin(GLOBAL scalar* c, real v_squared, real normal_reduction) {
  if (!isfinite(v_squared)) return ROUND_NOT_FINITE;
  const real alpha = sqrt(v_squared);
  put(c, ALPHA, alpha);
  put(c, ALPHA_BAR, alpha);
  put(c, NORMAL, alpha);
  put(c, NORMAL_TARGET, normal_reduction * alpha);
  put(c, ZETA_BAR, alpha * get(c, BETA));
  c[PHI_BAR] = c[BETA];
  c[COSINE_BAR] = ONE;
  c[RHO_DOT] = ONE;
  return bidiagonal_go_on(c);
}

// Rotates the lower bidiagonal matrix into an upper one, of rho and theta, and the right-hand side into phi.
FUNCTION i32 lsqr_rotate(GLOBAL scalar* c, real v_squared) {
  if (!isfinite(v_squared)) return ROUND_NOT_FINITE;
  const real alpha = sqrt(v_squared);
  const real rho = hypot(get(c, ALPHA_BAR), get(c, BETA));
  if (rho == 0) return ROUND_BREAKDOWN;
  const real cosine = get(c, ALPHA_BAR) / rho;
  const real sine = get(c, BETA) / rho;
  put(c, ALPHA, alpha);
  put(c, RHO, rho);
  put(c, THETA, sine * alpha);
  put(c, ALPHA_BAR, cosine * alpha);
  put(c, PHI, cosine * get(c, PHI_BAR));
  put(c, PHI_BAR, -sine * get(c, PHI_BAR));

  put(c, OF_LAST, get(c, THETA) / rho);
  put(c, STEP_LENGTH, get(c, PHI) / rho);
  put(c, RESIDUAL_SQUARED, get(c, PHI_BAR) * get(c, PHI_BAR));
  put(c, NORMAL, fabs(get(c, ALPHA_BAR)));
  return ROUND_RUNNING;
}

// How far LSMR's residual is from LSQR's, to which that difference is orthogonal (Fong and Saunders 2011).
FUNCTION real lsmr_excess(GLOBAL scalar* c, real zeta_before) {
  const real rho_tilde = hypot(get(c, RHO_DOT), get(c, THETA_BAR));
  const real cosine = get(c, RHO_DOT) / rho_tilde;
  const real sine = get(c, THETA_BAR) / rho_tilde;
  put(c, TAU_TILDE, (zeta_before - get(c, THETA_TILDE) * get(c, TAU_TILDE)) / rho_tilde);
  put(c, THETA_TILDE, sine * get(c, RHO_BAR));
  put(c, RHO_DOT, cosine * get(c, RHO_BAR));
  put(c, PHI_DOT, cosine * get(c, PHI) - sine * get(c, PHI_DOT));
  return get(c, PHI_DOT) - (get(c, ZETA) - get(c, THETA_TILDE) * get(c, TAU_TILDE)) / get(c, RHO_DOT);
}

// A second rotation, of that upper bidiagonal matrix's transpose, minimizes |A^H r|.
FUNCTION i32 lsmr_rotate(GLOBAL scalar* c, real v_squared) {
  const real rho_before = get(c, RHO);
  const real zeta_before = get(c, ZETA);
  const i32 stop = lsqr_rotate(c, v_squared);
  if (stop != ROUND_RUNNING) return stop;
  const real rho = get(c, RHO);
  const real rho_bar = hypot(get(c, COSINE_BAR) * rho, get(c, THETA));
  if (rho_bar == 0) return ROUND_BREAKDOWN;
  put(c, THETA_BAR, get(c, SINE_BAR) * rho);
  put(c, OF_OLDER, rho_before == 0 ? 0 : get(c, THETA_BAR) / get(c, RHO_BAR) * (rho / rho_before));
  put(c, RHO_BAR, rho_bar);
  put(c, COSINE_BAR, get(c, COSINE_BAR) * rho / rho_bar);
  put(c, SINE_BAR, get(c, THETA) / rho_bar);
  put(c, ZETA, get(c, COSINE_BAR) * get(c, ZETA_BAR));
  put(c, ZETA_BAR, -get(c, SINE_BAR) * get(c, ZETA_BAR));
  put(c, STEP_LENGTH, get(c, ZETA) / rho / rho_bar);

  const real residual = hypot(get(c, PHI_BAR), lsmr_excess(c, zeta_before));
  put(c, RESIDUAL_SQUARED, residual * residual);
  put(c, NORMAL, residual == 0 ? 0 : fabs(get(c, ZETA_BAR)) / residual);
  return ROUND_RUNNING;
}
