// One system in its team's memory: loading it, products, and the preconditioners. A lane owns every LANES-th row.

typedef struct {
  GLOBAL const RowSlots* rows;
  GLOBAL const i32* columns;
  GLOBAL const i32* level_starts;
  GLOBAL const EliminationStep* steps;
  GLOBAL const EliminationTerm* terms;
  MATRIX_SPACE scalar* values;
  MATRIX_SPACE scalar* factors;  // L below the diagonal, U above it, and on it the inverses of U's.
  VECTOR_SPACE scalar* x;
  VECTOR_SPACE scalar* d;  // This round's correction of x, scaled as r is.
  VECTOR_SPACE scalar* r;
  VECTOR_SPACE scalar* p;
  VECTOR_SPACE scalar* z;  // What is being preconditioned.
  VECTOR_SPACE scalar* inverse_diagonal;
  VECTOR_SPACE scalar* shadow;  // Only BiCGSTAB has it, and two more vectors after it.
  i32 order;
  i32 slot_step;
  i32 factor_levels;
  i32 levels;
  bool ilu0;
  bool jacobi;
} System;

#define FOR_SLOTS(slot, row)                                                        \
  for (i32 slot = system->rows[row].first, end = system->rows[row].end; slot < end; \
       slot += GROUP_SIZE == 1 ? 1 : system->slot_step)

// Entry k is the sum of the caller's values sources[starts[k]] and on; without `starts` it is value k. Returns whether
// all that this lane loaded is finite.
FUNCTION bool load_values(const Team* team, const System* system, i32 entries, GLOBAL const scalar* given, i64 stride,
                          GLOBAL const i32* starts, GLOBAL const i32* sources, GLOBAL const i32* slot_of_entry) {
  bool finite = true;
  FOR_LANE(k, 0, entries) {
    scalar value = ZERO;
    if (starts) {
      for (i32 source = starts[k]; source < starts[k + 1]; ++source) value += given[sources[source] * stride];
    } else {
      value = given[k * stride];
    }
    if (!is_finite(value)) finite = false;
    system->values[slot_of_entry[k]] = value;
    if (system->ilu0) system->factors[slot_of_entry[k]] = value;
  }
  return finite;
}

FUNCTION scalar row_times(const System* system, i32 row, VECTOR_SPACE const scalar* vector) {
  scalar sum = ZERO;
  FOR_SLOTS(slot, row) sum = mul_add(system->values[slot], vector[system->columns[slot]], sum);
  return sum;
}

// Zero if there is no finite one.
FUNCTION scalar inverse_of(scalar pivot) {
  const scalar inverse = divide(ONE, pivot);
  return is_finite(inverse) ? inverse : ZERO;
}

// ILU(0), with a lane for each entry of a level and a barrier after it. Here and in the solves the first level is empty
// and is there without ILU(0) too: its barrier publishes what came before.
FUNCTION void factorize(const Team* team, const System* system, bool working) {
  MATRIX_SPACE scalar* const factors = system->factors;
  i32 level = 0;
  do {
    const i32 end = working ? system->level_starts[level + 1] : 0;
    FOR_LANE(k, system->level_starts[level], end) {
      GLOBAL const EliminationStep* const step = system->steps + k;
      scalar value = factors[step->target];
      for (i32 term = step->first_term; term < step->end_term; ++term) {
        value = mul_add(-factors[system->terms[term].factor], factors[system->terms[term].operand], value);
      }
      if (step->then >= 0) value = mul(value, factors[step->then]);
      if (step->then == THEN_INVERT) value = inverse_of(value);
      factors[step->target] = value;
    }
    BARRIER();
  } while (++level < system->factor_levels);
}

// z = (L U)^-1 z
FUNCTION void solve_with_factors(const Team* team, const System* system, bool working) {
  i32 level = system->factor_levels;
  do {
    const i32 end = working ? system->level_starts[level + 1] : 0;
    FOR_LANE(k, system->level_starts[level], end) {
      GLOBAL const EliminationStep* const step = system->steps + k;
      scalar value = system->z[step->target];
      for (i32 term = step->first_term; term < step->end_term; ++term) {
        value = mul_add(-system->factors[system->terms[term].factor], system->z[system->terms[term].operand], value);
      }
      system->z[step->target] = step->then >= 0 ? mul(value, system->factors[step->then]) : value;
    }
    BARRIER();
  } while (++level < system->levels);
}

// Of the matrix, or of U. Returns whether each of this lane's entries has an inverse.
FUNCTION bool invert_diagonal(const Team* team, const System* system, i32 rows) {
  bool invertible = true;
  FOR_LANE(i, 0, rows) {
    const i32 slot = system->rows[i].diagonal;
    const scalar inverse = system->ilu0 ? system->factors[slot] : inverse_of(system->values[slot]);
    system->inverse_diagonal[i] = inverse;
    if (is_zero(inverse)) invertible = false;
  }
  return invertible;
}

FUNCTION i32 first_singular_row(const System* system) {
  i32 row = 0;
  while (!is_zero(system->inverse_diagonal[row])) ++row;
  return row;
}

FUNCTION scalar after_jacobi(const System* system, i32 row, scalar value) {
  return system->jacobi ? mul(system->inverse_diagonal[row], value) : value;
}
