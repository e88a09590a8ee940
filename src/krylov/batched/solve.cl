// A team per system (team.cl), from loading it to its verdict. Each value is read from the caller's batch once, and an
// iteration is bound by its barriers and by the memory that holds the matrix.
//
// OpenCL 1.2 has no generic address space, so the including file says where things lie: VECTOR_SPACE and MATRIX_SPACE
// are LOCAL or GLOBAL, and VECTOR_MEMORY and MATRIX_MEMORY the group's parts of them.
#include "batched/batch.cl"
#include "sparse/compensated.cl"
#include "krylov/progress.cl"
#include "krylov/cg/steps.cl"
#include "krylov/bicgstab/steps.cl"
#include "krylov/batched/team.cl"
#include "krylov/batched/system.cl"
#include "krylov/batched/verdict.cl"
#include "krylov/batched/methods.cl"

// What a system is asked, and where its answer goes.
typedef struct {
  GLOBAL const scalar* b;
  GLOBAL scalar* x;
  i64 b_stride;
  i64 x_stride;
  real tolerance;
  real absolute_tolerance;
  bool x_is_guess;
} Request;

// Returns whether all of this lane's guess is finite.
FUNCTION bool load_vectors(const Team* team, const System* system, const Request* request, i32 rows) {
  bool finite = true;
  FOR_LANE(i, 0, rows) {
    const scalar guess = request->x_is_guess ? request->x[i * request->x_stride] : ZERO;
    if (!is_finite(guess)) finite = false;
    system->x[i] = guess;
    system->r[i] = request->b[i * request->b_stride];
  }
  return finite;
}

// Judges x by its true residual, and gives it to the caller if it is the best so far.
FUNCTION void judge(const Team* team, const System* system, const Request* request, Course* course, Norm r, Norm b,
                    bool singular) {
  const bool first = course->stop == ROUND_RUNNING;
  const bool finite = isfinite(r.scaled);
  const real residual = finite ? relative_to(r, b) : (real)NAN;
  const real goal = goal_for(r, b, request->tolerance, request->absolute_tolerance);
  if (!finite) {
    course->outcome = OUTCOME_NOT_FINITE;
  } else if (r.scaled <= goal) {
    course->outcome = OUTCOME_CONVERGED;
  } else if (singular) {
    course->outcome = OUTCOME_ZERO_DIAGONAL;
  } else if (!first) {
    course->outcome = outcome_of_shortfall(course, residual);
  }
  if (first || course->outcome == OUTCOME_CONVERGED || residual < course->best) {
    course->best = residual;
    FOR_LANE(i, 0, system->order) request->x[i * request->x_stride] = finite ? system->x[i] : ZERO;
  }
  // No round can gain more than the precision holds.
  const real target = fmax(course->aim * goal, EPSILON * r.scaled);
  course->target = target * target;
}

// Runs the method from the true residual, again and again, until every team has its outcome. r starts as b.
FUNCTION void run_rounds(const Team* team, const System* system, const Request* request, Course* course, i32 method,
                         bool finite, bool singular) {
  const Norm b = normalize_residual(team, system, course->outcome == OUTCOME_OPEN ? system->order : 0);
  if (b.scaled == 0) FOR_LANE(i, 0, system->order) system->x[i] = ZERO;
  bool x_is_zero = !request->x_is_guess || b.scaled == 0;
  for (;;) {
    BARRIER();
    const i32 rows = course->outcome == OUTCOME_OPEN && !x_is_zero ? system->order : 0;
    find_residual(team, system, rows, request->b, request->b_stride);
    Norm r = normalize_residual(team, system, rows);
    if (x_is_zero) r = b;
    if (!finite) r.scaled = (real)NAN;
    if (course->outcome == OUTCOME_OPEN) judge(team, system, request, course, r, b, singular);

    course->stop = course->outcome == OUTCOME_OPEN ? ROUND_RUNNING : ROUND_CYCLE_ENDED;
    course->iterations_before = course->iterations;
    const i32 open_rows = rows_if_running(system, course->stop);
    FOR_LANE(i, 0, open_rows) {
      system->d[i] = ZERO;
      system->p[i] = system->r[i];
      if (method != METHOD_CG) system->shadow[i] = system->r[i];
      system->z[i] = after_jacobi(system, i, system->r[i]);
    }
    if (!in_any_team(team, course->outcome == OUTCOME_OPEN)) break;
    if (method == METHOD_CG) {
      run_cg(team, system, course);
    } else {
      run_bicgstab(team, system, course, r.scaled * r.scaled);
    }
    const real unscale = ldexp((real)1, (i32)r.exponent);
    FOR_LANE(i, 0, open_rows) system->x[i] += unscale * system->d[i];
    x_is_zero = false;
  }
}

FUNCTION bool is_tolerance(real value) { return value >= 0 && isfinite(value); }

// Loops that a driver cuts short end only their own systems; see `cut_short`.
#undef CHECK_LOOPS
#define CHECK_LOOPS

// Systems `first` and on, before `end`. In each of its turns a group takes one for each team.
KERNEL(solve, VALUE(KrylovPlan, plan) IN(RowSlots, rows) IN(i32, columns) IN(i32, starts) IN(i32, sources)
              IN(i32, slot_of_entry) IN(i32, level_starts) IN(EliminationStep, steps) IN(EliminationTerm, terms)
              VALUE(i64, first) VALUE(i64, end) VALUE(i64, turns) IN(i32, active) BATCH_IN(scalar, values)
              BATCH_IN(scalar, b) BATCH_OUT(scalar, x) VALUE(i32, x_is_guess) VALUE(i32, max_iterations)
              VALUE(real, tolerance) VALUE(real, absolute_tolerance) IN(real, tolerances)
              IN(real, absolute_tolerances) OUT(i32, outcomes) OUT(i32, iterations) OUT(real, residuals)
              OUT(i32, singular_rows) OUT(scalar, workspace)) {
  (void)workspace;
  const i32 teams = GROUP_SIZE / plan.lanes;
  const i32 team_id = THREAD_ID / plan.lanes;
  Team team;
  team.of_first = VECTOR_MEMORY;
  team.own = team.of_first + team_id * plan.vectors_length;
  team.length = plan.vectors_length;
  team.lanes = plan.lanes;
  team.lane = THREAD_ID % plan.lanes;
  team.strands = plan.strands;

  System system;
  system.rows = rows;
  system.columns = columns;
  system.level_starts = level_starts;
  system.steps = steps;
  system.terms = terms;
  system.values = MATRIX_MEMORY + team_id * plan.matrix_length;
  system.factors = system.values + plan.slots;
  system.x = team.own + 1 + 2 * (plan.lanes + plan.strands);
  system.d = system.x + plan.order;
  system.r = system.d + plan.order;
  system.p = system.r + plan.order;
  system.z = system.p + plan.order;
  system.inverse_diagonal = system.z + plan.order;
  system.shadow = system.inverse_diagonal + plan.order;
  system.order = plan.order;
  system.slot_step = plan.slot_step;
  system.factor_levels = plan.factor_levels;
  system.levels = plan.levels;
  system.ilu0 = plan.precond == PRECOND_ILU0;

  i64 of_group = first + GROUP_ID * turns * teams;
  const i64 group_end = smaller(of_group + turns * teams, end);
  do {
    const i64 problem = smaller(of_group + team_id, end - 1);
    const bool wanted = of_group + team_id < end && is_active(active, problem);
    const Located at_values = LOCATE(values, problem);
    const Located at_b = LOCATE(b, problem);
    const Located at_x = LOCATE(x, problem);
    i32 fault = first_fault(misfit(at_b, plan.order, 1), misfit(at_x, plan.order, 1));
    fault = first_fault(misfit(at_values, plan.given, 1), fault);

    Request request;
    request.b = FIRST_ELEMENT(const scalar, b, at_b);
    request.x = FIRST_ELEMENT(scalar, x, at_x);
    request.b_stride = at_b.row_stride;
    request.x_stride = at_x.row_stride;
    request.x_is_guess = x_is_guess != 0;
    request.tolerance = tolerances ? tolerances[problem] : 0;
    request.absolute_tolerance = absolute_tolerances ? absolute_tolerances[problem] : 0;
    if (request.tolerance == 0 && request.absolute_tolerance == 0) {
      request.tolerance = tolerance;
      request.absolute_tolerance = absolute_tolerance;
    }
    if (fault == 0 && !(is_tolerance(request.tolerance) && is_tolerance(request.absolute_tolerance))) {
      fault = BAD_TOLERANCE;
    }
    const bool working = wanted && fault == 0;

    const bool finite_values =
        load_values(&team, &system, working ? plan.entries : 0, FIRST_ELEMENT(const scalar, values, at_values),
                    at_values.row_stride, starts, sources, slot_of_entry);
    const bool finite_guess = load_vectors(&team, &system, &request, working ? plan.order : 0);
    factorize(&team, &system, working);
    const bool invertible = invert_diagonal(&team, &system, working && plan.precond != PRECOND_NONE ? plan.order : 0);
    scalar findings[2] = {finite_values && finite_guess ? ZERO : ONE, invertible ? ZERO : ONE};
    team_sums(&team, findings, 2);
    system.jacobi = plan.precond == PRECOND_JACOBI || (plan.precond == PRECOND_AUTO && is_zero(findings[1]));
    const bool singular = !is_zero(findings[1]) && plan.precond != PRECOND_AUTO;
    const i32 singular_row = singular && team.lane == 0 ? first_singular_row(&system) : -1;

    Course course = {0, 1, 0, working ? OUTCOME_OPEN : OUTCOME_NOT_CONVERGED, ROUND_RUNNING, 0, 0, max_iterations, 0};
    run_rounds(&team, &system, &request, &course, plan.method, is_zero(findings[0]), singular);

    // llvmpipe cuts every loop short once a thread has done 65,535 rounds in all. Then this sum comes out too small.
    const bool cut_short = team_real_sum(&team, 1) != (real)plan.lanes;
    if (cut_short) course.outcome = OUTCOME_NOT_CONVERGED;
    if (wanted && team.lane == 0) outcomes[problem] = working ? course.outcome : fault;
    if (working && team.lane == 0) {
      if (iterations) iterations[problem] = course.iterations;
      if (residuals) residuals[problem] = cut_short ? (real)NAN : course.best;
      if (singular_rows) singular_rows[problem] = course.outcome == OUTCOME_ZERO_DIAGONAL ? singular_row : -1;
    }
    of_group += teams;
  } while (of_group < group_end);
}

#undef VECTOR_SPACE
#undef VECTOR_MEMORY
#undef MATRIX_SPACE
#undef MATRIX_MEMORY
