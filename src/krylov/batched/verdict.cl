// The true residual, and what follows from it. The rules are those of rounds.cpp.

// The norm is scaled * 2^exponent, which holds norms beyond the range of `real`.
typedef struct {
  real scaled;
  i16 exponent;
} Norm;

// r = b - A x. Each row has its diagonal entry, so an x that is not finite shows.
FUNCTION void find_residual(const Team* team, const System* system, i32 rows, GLOBAL const scalar* b, i64 stride) {
  FOR_LANE(i, 0, rows) {
    Accumulator total = starting_at(b[i * stride]);
    u32 count = 0;
    FOR_SLOTS(slot, i) {
      total = minus_product(total, system->values[slot], system->x[system->columns[slot]]);
      if (++count % 64 == 0) {
        total.re = renormalized(total.re);
        total.im = renormalized(total.im);
      }
    }
    system->r[i] = rounded(total, 1);
  }
}

// Finds r's norm, and scales r by 2^-exponent, which brings it near 1.
FUNCTION Norm normalize_residual(const Team* team, const System* system, i32 rows) {
  real size = 0;
  FOR_LANE(i, 0, rows) size += abs_sum(system->r[i]);
  size = team_real_sum(team, size);
  const i32 exponent = ilogb(fmin(fmax(size, LEAST_NORMAL), 1 / LEAST_NORMAL));
  const real scale = ldexp((real)1, -exponent);
  Compensated squares = {0, 0, 0};
  FOR_LANE(i, 0, rows) {
    const scalar value = scale * system->r[i];
    system->r[i] = value;
    squares = renormalized(plus(squares, abs_squared(value), 0));
  }
  const Norm norm = {sqrt(team_real_sum(team, squares.sum)), (i16)exponent};
  return norm;
}

// The largest residual that will do, in r's scale. The margin covers the rounding of the two norms themselves.
FUNCTION real goal_for(Norm r, Norm b, real tolerance, real absolute_tolerance) {
  const real relative = ldexp(fmin(tolerance * b.scaled, LARGEST), b.exponent - r.exponent);
  return fmax(relative, ldexp(absolute_tolerance, -r.exponent)) * (1 - 32 * EPSILON);
}

FUNCTION real relative_to(Norm r, Norm b) {
  return b.scaled == 0 ? r.scaled : ldexp(r.scaled / b.scaled, r.exponent - b.exponent);
}

// How far a system has come.
typedef struct {
  real best;    // The least relative residual so far.
  real aim;     // The share of the goal to aim for: less, each time that the method's estimate has proved too hopeful.
  real target;  // For the square of r's norm, in this round.
  i32 outcome;
  i32 stop;  // Why the latest round ended. It is ROUND_RUNNING before the first.
  i32 iterations;
  i32 iterations_before;  // This round.
  i32 max_iterations;
  i32 stalls;
} Course;

// After a round that fell short of the goal, and left a finite `residual`.
FUNCTION i32 outcome_of_shortfall(Course* course, real residual) {
  const i32 most_stalls = 4;
  if (course->stop == ROUND_INDEFINITE) return OUTCOME_NOT_POSITIVE_DEFINITE;
  if (course->stop == ROUND_NOT_FINITE) return OUTCOME_NOT_FINITE;
  if (course->iterations >= course->max_iterations) return OUTCOME_NOT_CONVERGED;
  const bool reached = course->stop == ROUND_REACHED;
  const real least_gain = reached ? BY_PRECISION(0.1F, 0.1) : BY_PRECISION(1e-4F, 1e-4);
  course->stalls = residual < (1 - least_gain) * course->best ? 0 : course->stalls + 1;
  if (reached) course->aim /= 2;
  if (course->iterations > course->iterations_before && course->stalls < most_stalls) return OUTCOME_OPEN;
  return course->stop == ROUND_BREAKDOWN ? OUTCOME_BREAKDOWN : OUTCOME_STAGNATED;
}

// After an iteration.
FUNCTION i32 stop_at(const Course* course, real residual_squared) {
  const i32 stop = stop_for(residual_squared, course->target);
  return stop == ROUND_RUNNING && course->iterations >= course->max_iterations ? ROUND_CYCLE_ENDED : stop;
}

FUNCTION i32 rows_if_running(const System* system, i32 stop) { return stop == ROUND_RUNNING ? system->order : 0; }
