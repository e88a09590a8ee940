// What the host works out once for a pattern, and the numbers that it shares with the kernels.
#ifndef GABBRO_KRYLOV_BATCHED_PLAN_H
#define GABBRO_KRYLOV_BATCHED_PLAN_H

// NOLINTBEGIN(modernize-macro-to-enum, modernize-use-using): OpenCL C reads this too
// As solve.h and batch_view.h have them.
#define METHOD_CG 1
#define PRECOND_AUTO 0
#define PRECOND_NONE 1
#define PRECOND_JACOBI 2
#define PRECOND_ILU0 3
#define OUTCOME_OPEN 0
#define OUTCOME_CONVERGED 1
#define OUTCOME_NOT_CONVERGED 2
#define OUTCOME_STAGNATED 3
#define OUTCOME_BREAKDOWN 4
#define OUTCOME_NOT_POSITIVE_DEFINITE 5
#define OUTCOME_ZERO_DIAGONAL 6
#define OUTCOME_NOT_FINITE 7
#define BAD_TOLERANCE (-6)

#define CG_VECTORS 6
#define BICGSTAB_VECTORS 9

// What a Step does last, unless it names a factor to multiply by.
#define THEN_NOTHING (-1)
#define THEN_INVERT (-2)

#ifdef __cplusplus
#include "runtime/kernel/number.hpp"
namespace gabbro::impl {
using std::ilogb;
using std::ldexp;
#endif

// Row i's entries are in slots first, first + KrylovPlan::slot_step, and so on before end.
typedef struct RowSlots {
  i32 first;
  i32 end;
  i32 diagonal;
} RowSlots;

// y[target] -= factors[term.factor] y[term.operand] for each of its terms. y is the factors themselves, or a vector.
typedef struct EliminationStep {
  i32 target;
  i32 first_term;
  i32 end_term;
  i32 then;
} EliminationStep;

typedef struct EliminationTerm {
  i32 factor;
  i32 operand;
} EliminationTerm;

// Lengths count scalars.
typedef struct KrylovPlan {
  i32 method;
  i32 precond;
  i32 order;
  i32 given;    // Values of a system, as the caller has them.
  i32 entries;  // With duplicates summed, and every diagonal entry present.
  i32 slots;    // With padding.
  i32 slot_step;
  i32 factor_levels;  // The levels of the factorization. The rest are those of the triangular solves.
  i32 levels;
  i32 lanes;           // Threads of a team, which has one system.
  i32 strands;         // Those of them that do the first half of a sum.
  i64 vectors_length;  // Of each team.
  i64 matrix_length;
  i64 workspace_length;  // Of each group.
} KrylovPlan;

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif
// NOLINTEND(modernize-macro-to-enum, modernize-use-using)

#endif
