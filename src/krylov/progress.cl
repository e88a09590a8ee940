// Deciding when a round stops, and telling the host.

FUNCTION i32 stop_for(real residual_squared, real target_squared) {
  if (!isfinite(residual_squared)) return ROUND_NOT_FINITE;
  return residual_squared <= target_squared ? ROUND_REACHED : ROUND_RUNNING;
}

FUNCTION void log_residual(GLOBAL real* history, i64 iteration, real residual_squared) {
  history[iteration & (LOG_LENGTH - 1)] = residual_squared;
}

FUNCTION scalar preconditioned(GLOBAL const scalar* inverse_diagonal, i64 i, scalar value) {
  return inverse_diagonal ? mul(inverse_diagonal[i], value) : value;
}
