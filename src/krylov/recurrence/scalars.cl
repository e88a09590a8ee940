// What scalar steps share. A step runs in one thread, on the slots c and the totals of the latest inner products, and
// returns why the round stops, if it does.

FUNCTION real get(GLOBAL const scalar* c, i32 slot) { return real_part(c[slot]); }

FUNCTION void put(GLOBAL scalar* c, i32 slot, real value) { c[slot] = SCALAR(value, 0); }

FUNCTION i32 put_quotient(GLOBAL scalar* c, i32 slot, scalar dividend, scalar divisor) {
  if (!is_finite(dividend) || !is_finite(divisor)) return ROUND_NOT_FINITE;
  c[slot] = divide(dividend, divisor);
  return is_finite(c[slot]) ? ROUND_RUNNING : ROUND_BREAKDOWN;
}

FUNCTION i32 find_alpha(GLOBAL scalar* c, scalar pivot) { return put_quotient(c, ALPHA, c[RHO], pivot); }

// The first beta is 0.
FUNCTION i32 find_beta(GLOBAL scalar* c, scalar rho) {
  if (!is_finite(rho)) return ROUND_NOT_FINITE;
  if (is_zero(rho)) return ROUND_BREAKDOWN;
  const i32 stop = is_zero(c[RHO]) ? ROUND_RUNNING : put_quotient(c, BETA, rho, c[RHO]);
  c[BETA_SQUARED] = mul(c[BETA], c[BETA]);
  c[RHO] = rho;
  return stop;
}

// A residual may grow for a while, but only until that share of its square reaches the least one's.
FUNCTION i32 watch_growth(GLOBAL scalar* c, real squared, real share) {
  const real least = get(c, LEAST_SQUARED);
  if (least == 0 || squared < least) put(c, LEAST_SQUARED, squared);
  return share * squared > get(c, LEAST_SQUARED) ? ROUND_DIVERGED : ROUND_RUNNING;
}

// Once a peak's rounding errors are as large as the least residual, the round can gain nothing more.
FUNCTION i32 watch_peaks(GLOBAL scalar* c, real squared) { return watch_growth(c, squared, EPSILON * EPSILON); }

// 1 / tau^2 is the sum of 1 / |r|^2 over all residuals so far, and the latest has its share eta of that.
FUNCTION i32 smoothing_weights(GLOBAL scalar* c, real squared) {
  const real tau_squared = get(c, TAU_SQUARED);
  if (!isfinite(squared)) return ROUND_NOT_FINITE;
  if (tau_squared == 0) return ROUND_BREAKDOWN;
  c[KEPT_BEFORE] = c[KEPT];
  put(c, ETA, tau_squared / (tau_squared + squared));
  put(c, KEPT, squared / (tau_squared + squared));
  put(c, TAU_SQUARED, tau_squared * get(c, KEPT));
  return watch_peaks(c, squared);
}
