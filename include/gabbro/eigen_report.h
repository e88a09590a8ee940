/* What the dense eigenvalue and singular value routines have in common.
 *
 * - Matrices and vectors lie on the queue's device, and have any strides. Real results have A's real type.
 * - A is not changed, unless the call says that a result may take its place. Results overlap nothing else.
 * - A result that is given by a pointer may be NULL, and is then not computed.
 * - GABBRO_OK means that the routine ran: the report says how it ended. Unless that is GABBRO_CONVERGED, the values are
 *   NaN, and the vectors are undefined. The call returns when its results are complete.
 */
#ifndef GABBRO_EIGEN_REPORT_H
#define GABBRO_EIGEN_REPORT_H

#include <gabbro/outcome.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

typedef struct gabbro_eigen_report {
  size_t size;
  /* GABBRO_CONVERGED; GABBRO_NOT_FINITE if the input holds a NaN or an infinity, or a value overflows;
   * GABBRO_NOT_POSITIVE_DEFINITE or GABBRO_SINGULAR for a generalized problem's B;
   * GABBRO_NOT_CONVERGED if an iteration gave up. */
  gabbro_outcome outcome;
  int32_t on_host;    /* 1 if an iteration ran on the host for a queue of another device. */
  int64_t count;      /* The values that were found. */
  int64_t rank;       /* From the routines on singular values; else -1. */
  int64_t row;        /* The row at fault, from 0; else -1. */
  int64_t iterations; /* Polar steps, randomized passes or nonsymmetric QR steps, where known; else 0. */
} gabbro_eigen_report;

#endif
