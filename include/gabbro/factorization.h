/* Factorization objects: a dense matrix's factors, with all that can be had from them. An object works on the queue
 * that made it. It does not check its solutions, as solve.h does. */
#ifndef GABBRO_FACTORIZATION_H
#define GABBRO_FACTORIZATION_H

#include <gabbro/memory.h>
#include <gabbro/modes.h>
#include <gabbro/solve.h>

typedef struct gabbro_factorization gabbro_factorization;

/* The layouts are those of the in-place routines, and so LAPACK's. The QR and LQ kinds take any shape. */
typedef int32_t gabbro_factor_kind;
enum {
  GABBRO_FACTOR_LU = 1,
  GABBRO_FACTOR_CHOLESKY = 2,
  GABBRO_FACTOR_LDLT = 3,
  GABBRO_FACTOR_QR = 4,
  GABBRO_FACTOR_LQ = 5,
  GABBRO_FACTOR_PIVOTED_QR = 6,
  GABBRO_FACTOR_BAND_LU = 7
};

/* A kind ignores the members that are for others. */
typedef struct gabbro_factor_options {
  size_t size;
  /* The factors overwrite A, which lies on the device and must last as long as the object. Band LU refuses this.
   * Otherwise A is copied, and may lie on the host. LU, Cholesky, QR and LQ can also keep their factors on the host,
   * and do so if A lies there and is to be overwritten, or if the device has no room for the copy. */
  int32_t in_place;
  gabbro_triangle triangle; /* The one that Cholesky and LDL^T read. */
  int32_t symmetric;        /* LDL^T takes a complex A to be symmetric, not Hermitian. */
  int32_t band_storage;     /* `a` is the storage of dense_band.h, and not a dense matrix that holds the band. */
  int64_t lower;            /* A band's diagonals below the main one. */
  int64_t upper;
  double rank_threshold; /* For pivoted QR, as in gabbro_solver_options. */
  gabbro_buffer* owner;  /* With in_place: the buffer that A lies in, for the object to retain; or NULL. */
} gabbro_factor_options;

/* GABBRO_OK means that the factorization ran: its description says how it ended. The call waits for the device. */
GABBRO_API gabbro_status gabbro_factorization_create(gabbro_queue* queue, gabbro_factor_kind kind, gabbro_matrix_view a,
                                                     const gabbro_factor_options* options,
                                                     gabbro_factorization** factorization);
GABBRO_API void gabbro_factorization_retain(gabbro_factorization* factorization);
GABBRO_API void gabbro_factorization_release(gabbro_factorization* factorization);

/* Its views and message last as long as the object. Do not write to them. A view that the kind lacks is empty. */
typedef struct gabbro_factorization_info {
  size_t size;
  gabbro_factor_kind kind;
  /* GABBRO_CONVERGED; GABBRO_SINGULAR for a pivot that is exactly zero; GABBRO_NOT_POSITIVE_DEFINITE; or
   * GABBRO_NOT_FINITE. Only a condition estimate tells of a matrix that is nearly singular. */
  gabbro_outcome outcome;
  const char* message;
  int64_t rows;
  int64_t cols;
  int64_t position; /* Of the pivot at fault, from 0; else -1. */
  int64_t rank;     /* Of pivoted QR; else -1. */
  gabbro_matrix_view factors;
  gabbro_vector_view pivots;  /* GABBRO_INT32 from 1: the interchanges, or pivoted QR's columns. */
  gabbro_vector_view scalars; /* The reflectors' tau, or the e of LDL^T. */
} gabbro_factorization_info;

/* How the factorization ended, and views of its factors. */
GABBRO_API gabbro_status gabbro_factorization_describe(const gabbro_factorization* factorization,
                                                       gabbro_factorization_info* info);

/* What a failed factorization cannot give is refused with GABBRO_NOT_SOLVED and its message. A singular one gives all
 * but solutions and inverses. Matrices and scalars lie on the device, and then the call does not wait, or on the host.
 */

/* The X of op(A) X = B. If A is square, X may be B itself. The QR and LQ kinds give the shortest X of least residual,
 * for which plain QR needs rows >= cols, and LQ rows <= cols. */
GABBRO_API gabbro_status gabbro_factorization_solve(gabbro_factorization* factorization, gabbro_op op,
                                                    gabbro_matrix_view b, gabbro_matrix_view x);

/* The inverse, or from the QR and LQ kinds the pseudo-inverse. */
GABBRO_API gabbro_status gabbro_factorization_inverse(gabbro_factorization* factorization, gabbro_matrix_view inverse);

/* The determinant as sign * exp(logarithm), with a real logarithm. Not of the QR and LQ kinds. */
GABBRO_API gabbro_status gabbro_factorization_log_determinant(gabbro_factorization* factorization,
                                                              gabbro_scalar_view sign, gabbro_scalar_view logarithm);

/* Estimates 1 / (|A| |inverse of A|) in the 1-norm; for the QR and LQ kinds, that of the square triangle. It is 0 for
 * a singular matrix. The call waits. */
GABBRO_API gabbro_status gabbro_factorization_rcond(gabbro_factorization* factorization, double* rcond);

/* How many eigenvalues are positive, negative and zero, from LDL^T of a Hermitian matrix. The call waits. */
GABBRO_API gabbro_status gabbro_factorization_inertia(gabbro_factorization* factorization, int64_t* positive,
                                                      int64_t* negative, int64_t* zero);

/* A triangular factor with its zeros and ones. The lower one is rows x min(rows, cols), and the upper one
 * min(rows, cols) x cols. Cholesky and LDL^T have both, of which one mirrors the other. Not of band LU. */
GABBRO_API gabbro_status gabbro_factorization_triangle(gabbro_factorization* factorization, gabbro_triangle triangle,
                                                       gabbro_matrix_view factor);

/* As many of Q's first columns as `q` has; from LQ, of its first rows. */
GABBRO_API gabbro_status gabbro_factorization_form_q(gabbro_factorization* factorization, gabbro_matrix_view q);

/* C = op(Q) C, or from the right C op(Q), with the whole square Q. */
GABBRO_API gabbro_status gabbro_factorization_apply_q(gabbro_factorization* factorization, gabbro_side side,
                                                      gabbro_op op, gabbro_matrix_view c);

#endif
