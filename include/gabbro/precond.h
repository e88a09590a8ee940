/* Preconditioners: operators M that come near to the inverse of a square matrix. */
#ifndef GABBRO_PRECOND_H
#define GABBRO_PRECOND_H

#include <gabbro/modes.h>
#include <gabbro/operator.h>
#include <gabbro/outcome.h>

typedef int32_t gabbro_precond;
enum {
  GABBRO_PRECOND_AUTO = 0,
  GABBRO_PRECOND_NONE = 1,
  GABBRO_PRECOND_JACOBI = 2,
  GABBRO_PRECOND_ILU0 = 3, /* Incomplete LU with no fill. */
  GABBRO_PRECOND_IC0 = 4,  /* Incomplete Cholesky with no fill. */
  GABBRO_PRECOND_AMG = 5,  /* Algebraic multigrid, by smoothed aggregation. */
  GABBRO_PRECOND_BLOCK_JACOBI = 6,
  GABBRO_PRECOND_CHEBYSHEV = 7,
  GABBRO_PRECOND_GAUSS_SEIDEL = 8, /* Symmetric, and in the order of a colouring. */
  GABBRO_PRECOND_ILU = 9,          /* This and IC have fill up to `fill_level`. */
  GABBRO_PRECOND_IC = 10,
  GABBRO_PRECOND_ILUT = 11,  /* Incomplete LU by thresholds, with pivoting. */
  GABBRO_PRECOND_SPAI = 12,  /* A sparse approximate inverse; in factors, if the matrix is Hermitian and definite. */
  GABBRO_PRECOND_CUSTOM = 13 /* In reports only: the caller's own factors or operator. */
};

/* As the command line has it, or NULL for a number that is none. They are numbered from 0 without gaps. */
GABBRO_API const char* gabbro_precond_name(gabbro_precond precond);

/* What a preconditioner does once its matrix has new values. */
typedef int32_t gabbro_on_update;
enum {
  GABBRO_ON_UPDATE_REFRESH = 0, /* It takes the new values, and keeps what it found out about the pattern. */
  GABBRO_ON_UPDATE_KEEP = 1,    /* It stays as it is. The new system is solved all the same. */
  GABBRO_ON_UPDATE_REBUILD = 2
};

/* A zero means the default. Each kind reads only the members that name it. */
typedef struct gabbro_precond_options {
  size_t size;
  gabbro_on_update on_update;
  int32_t full_precision; /* AMG: 1 forbids cycles in single precision. */
  int64_t block_size;     /* Block Jacobi: the blocks' order. AMG: the unknowns of a node, which are neighbours. */
  int64_t degree;         /* Chebyshev, and AMG's smoother: of the polynomial. */
  int64_t fill_level;     /* ILU and IC. The default is 1. */
  int64_t sweeps;         /* Triangular factors apply by this many Jacobi sweeps. By default they apply exactly. */
  double drop_tolerance;  /* ILUT drops entries below this share of their row's norm. */
  double fill_factor;     /* ILUT's factors have at most about this many times the matrix's entries. */
  double relaxation;      /* Gauss-Seidel: above 0 and below 2. The default is 1. */
  double strength;        /* AMG: a link counts as strong from this share of the strongest near it. At most 1. */
  int64_t coarse_size;    /* AMG inverts a grid of at most this order. */
  /* AMG: columns that A nearly annihilates, such as an elastic body's rigid motions. They lie on the host or the
   * device, and are copied. The default is a constant for each of a node's unknowns. */
  gabbro_matrix_view near_null_space;
} gabbro_precond_options;

typedef struct gabbro_preconditioner gabbro_preconditioner;

/* Sets one up for A, whose updates it follows. Jacobi and Chebyshev also take a matrix-free A with its diagonal.
 * GABBRO_OK means that the set-up ran: its info says how it ended. */
GABBRO_API gabbro_status gabbro_preconditioner_create(gabbro_queue* queue, gabbro_operator* a, gabbro_precond kind,
                                                      const gabbro_precond_options* options,
                                                      gabbro_preconditioner** result);

/* M = (L U)^-1, from the lower triangle of one matrix and the upper triangle of the other, which may be the same. If
 * `upper` is NULL, U is the adjoint of L. */
GABBRO_API gabbro_status gabbro_preconditioner_from_factors(gabbro_queue* queue, gabbro_sparse* lower,
                                                            gabbro_diagonal lower_diagonal, gabbro_sparse* upper,
                                                            const gabbro_precond_options* options,
                                                            gabbro_preconditioner** result);

/* M is the operator itself: a matrix that is near A's inverse, or a function. */
GABBRO_API gabbro_status gabbro_preconditioner_from_operator(gabbro_operator* m, gabbro_preconditioner** result);

GABBRO_API void gabbro_preconditioner_retain(gabbro_preconditioner* m);
GABBRO_API void gabbro_preconditioner_release(gabbro_preconditioner* m);

/* z = op(M) r, on the device. r and z must not overlap. It is refused if the set-up failed. Unless the matrix has new
 * values, it does not wait. */
GABBRO_API gabbro_status gabbro_preconditioner_apply(gabbro_queue* queue, gabbro_op op, gabbro_preconditioner* m,
                                                     gabbro_vector_view r, gabbro_vector_view z);

/* Sets up again for the matrix's present values, as `how` says, whatever its options say. */
GABBRO_API gabbro_status gabbro_preconditioner_update(gabbro_queue* queue, gabbro_preconditioner* m,
                                                      gabbro_on_update how);

typedef struct gabbro_preconditioner_info {
  size_t size;
  gabbro_precond kind;
  gabbro_outcome outcome;   /* GABBRO_CONVERGED if it can be applied. */
  int64_t row;              /* The row at fault, from 0; else -1. */
  int64_t nnz;              /* The entries that it keeps, in factors, blocks or coarse grids. */
  int64_t levels;           /* AMG's grids, Gauss-Seidel's colours, or the longest chain in a triangular solve. */
  double shift;             /* An incomplete factorization broke down until the diagonal had grown by this share. */
  double setup_seconds;     /* Of the latest set-up or refresh. */
  int32_t single_precision; /* 1 if it applies in single precision to a matrix in double. */
  int32_t hermitian;        /* 1 if M is Hermitian, as CG and MINRES need. */
} gabbro_preconditioner_info;

/* It first follows an update of the matrix. */
GABBRO_API gabbro_status gabbro_preconditioner_describe(gabbro_queue* queue, gabbro_preconditioner* m,
                                                        gabbro_preconditioner_info* info);

#endif
