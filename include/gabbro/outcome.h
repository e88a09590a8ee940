/* The numerical outcomes that solvers, preconditioners and factorizations report. */
#ifndef GABBRO_OUTCOME_H
#define GABBRO_OUTCOME_H

#include <gabbro/base.h>

/* How a solve ended. 0 is no outcome, so that a report that was never filled in does not read as success. */
typedef int32_t gabbro_outcome;
enum {
  GABBRO_CONVERGED = 1,
  GABBRO_NOT_CONVERGED = 2,         /* The iteration cap was reached. */
  GABBRO_STAGNATED = 3,             /* The true residual stopped falling. */
  GABBRO_BREAKDOWN = 4,             /* The method met a zero divisor, and restarting did not help. */
  GABBRO_NOT_POSITIVE_DEFINITE = 5, /* CG met a curvature, or Cholesky a pivot, that is not positive. */
  GABBRO_ZERO_DIAGONAL = 6,         /* The preconditioner cannot invert the diagonal entry of `row`. */
  GABBRO_NOT_FINITE = 7,            /* The system holds a NaN or an infinity, or the iteration overflowed. */
  GABBRO_CANCELLED = 8,
  GABBRO_SINGULAR = 9,         /* The matrix is singular to working precision, and x misses the tolerance. */
  GABBRO_PRECISION_LIMIT = 10, /* x is backward stable, but rounding errors alone make it miss the tolerance. */
  GABBRO_NOT_SYMMETRIC = 11,   /* The matrix lacks the symmetry that the method needs. */
  GABBRO_ABANDONED = 12        /* Of an attempt only: the automatic choice left it for a likelier method. */
};

/* As the command line has it, or NULL for a number that is none. */
GABBRO_API const char* gabbro_outcome_name(gabbro_outcome outcome);

#endif
