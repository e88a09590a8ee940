/* Solving A x = b. A solve has converged when the true residual, computed afresh from A, x and b, satisfies
 * |b - A x| <= max(tolerance |b|, absolute_tolerance) in the Euclidean norm. A rectangular A gets the shortest x of
 * least residual r, and has also converged when |A^H r| <= tolerance |A| |r|, with A's Frobenius norm. That
 * is the least that success promises: a large A is held to a tighter bound for as long as the residual falls. */
#ifndef GABBRO_SOLVE_H
#define GABBRO_SOLVE_H

#include <gabbro/precond.h>

typedef int32_t gabbro_method;
enum {
  GABBRO_METHOD_AUTO = 0,
  GABBRO_METHOD_CG = 1,
  GABBRO_METHOD_BICGSTAB = 2,
  GABBRO_METHOD_GMRES = 3,
  /* The direct methods factor a dense copy of the matrix, and refine. They read no guess. */
  GABBRO_METHOD_LU = 4,
  GABBRO_METHOD_CHOLESKY = 5,
  GABBRO_METHOD_LDLT = 6,
  GABBRO_METHOD_QR = 7, /* For any shape and rank. */
  GABBRO_METHOD_MINRES = 8,
  GABBRO_METHOD_FGMRES = 9, /* Flexible: the preconditioner may differ from call to call. */
  GABBRO_METHOD_IDR = 10,
  GABBRO_METHOD_BICG = 11,
  GABBRO_METHOD_CGS = 12,
  GABBRO_METHOD_QMR = 13,
  GABBRO_METHOD_TFQMR = 14,
  GABBRO_METHOD_LSQR = 15, /* This and LSMR are for any shape and rank. */
  GABBRO_METHOD_LSMR = 16,
  GABBRO_METHOD_REFINEMENT = 17, /* x += M (b - A x), for a preconditioner M that is nearly the inverse. */
  GABBRO_METHOD_SPARSE_LU = 18   /* A direct method for a sparse matrix, which factors on the host. */
};

/* What became of mixed precision. */
typedef int32_t gabbro_mixed;
enum {
  GABBRO_MIXED_UNUSED = 0,    /* It was not asked for, or the method has none. */
  GABBRO_MIXED_REFINED = 1,   /* Classical refinement on the low-precision factors was enough. */
  GABBRO_MIXED_GMRES = 2,     /* GMRES, preconditioned by those factors, was needed. */
  GABBRO_MIXED_FELL_BACK = 3, /* The matrix was factored again, in its own precision. */
  GABBRO_MIXED_ON_HOST = 4    /* The device, which lacks double precision, worked in single, and the host refined. */
};

/* Names as the command line has them, or NULL for a number that is none. Methods are numbered from 0 without gaps. */
GABBRO_API const char* gabbro_method_name(gabbro_method method);
GABBRO_API const char* gabbro_mixed_name(gabbro_mixed mixed);

typedef struct gabbro_solver_options {
  size_t size;
  gabbro_method method;
  gabbro_precond precond;
  double tolerance; /* With neither tolerance given: 1e-8, or 1e-5 in single precision. */
  double absolute_tolerance;
  int64_t max_iterations; /* The default is 10 times the order, but at least 1000 and at most 100,000. */
  int64_t restart;        /* GMRES's cycle. The default is 30. */
  /* For QR, singular values below about this fraction of the largest count as zero. It is at least 0 and below 1. By
   * default only those count as zero that rounding errors could have made. */
  double rank_threshold;
  /* 0 or 1. With 1, LU and Cholesky factor in single precision, on tensor cores with 11 bits where there are some, and
   * refine until the backward error is that of the matrix's own precision. */
  int32_t mixed_precision;
  int32_t forbid_direct;                         /* 1 keeps the automatic choice to iterative methods. */
  int64_t shadow_vectors;                        /* IDR's s. The default is 4. */
  const gabbro_precond_options* precond_options; /* For the preconditioner that the solver makes. They are copied. */
  gabbro_preconditioner* preconditioner; /* One that is already made, in place of `precond`. The solver retains it. */
} gabbro_solver_options;

/* What can differ from one solve to the next. */
typedef struct gabbro_solve_options {
  size_t size;
  double tolerance; /* With neither tolerance given: the solver's. */
  double absolute_tolerance;
  int64_t max_iterations;
  /* May be x itself. The default is zero. For a rectangular A it is read only if LSQR or LSMR is named, and x is then
   * the solution nearest to it. */
  gabbro_vector_view guess;
  /* Called whenever the host looks at a running solve, with the latest entry of its history. Returns 0 to go on, or
   * anything else to cancel. */
  int32_t (*monitor)(void* user, int64_t iteration, double residual);
  void* user;
  int64_t check_interval; /* The most iterations between two looks. The default suits the device. */
  /* x gets the last finite iterate, not the one with the least residual. CG's error falls even while its residual
   * rises, so this suits a solve that is capped on purpose, or that will be resumed. */
  int32_t last_iterate;
  gabbro_op op; /* Solves op(A) x = b, on the same set-up. */
} gabbro_solve_options;

/* Its pointers last until the solver's next solve, or its release. Of several columns it has the first failure, and
 * the worst of each measure. GABBRO_PRECISION_LIMIT counts only if no column failed in another way. */
typedef struct gabbro_report {
  size_t size;
  gabbro_outcome outcome;
  gabbro_method method;   /* The one that ran last, never auto. */
  gabbro_precond precond; /* Likewise. */
  int64_t iterations;     /* For a direct method, the steps of refinement. */
  double residual;        /* The true |b - A x| / |b| of the x returned; 0 for b = 0. */
  double setup_seconds;   /* Of the set-up that this solve used. */
  double solve_seconds;
  int64_t row;           /* The row at fault, from 0; else -1. */
  const char* message;   /* The outcome in a sentence, with what to try. */
  const double* history; /* iterations + 1 relative residuals: the method's estimates, and true ones at restarts. */
  int64_t column;        /* The column of B whose failure this is, from 0; else -1. */
  /* The direct methods find the next six. What is not known is NaN, or -1. */
  double normal_residual; /* |A^H r| / (|A| |r|), for a rectangular A. */
  double backward_error;  /* x is exact for an A and a b that differ by no more than this, relative to their norms. */
  double condition;       /* An estimate in the 1-norm; with QR, that of R. It may be infinite. */
  int64_t rank;
  int32_t singular; /* 1 if A is singular, or lacks full rank, to working precision. x may converge all the same. */
  gabbro_mixed mixed;
  /* With a null space: the share of |b| that lay outside A's range and was taken out. `residual` is of the rest. */
  double removed;
  int64_t attempts; /* How many methods this solve tried. */
} gabbro_report;

/* One method with one preconditioner, within a solve. */
typedef struct gabbro_attempt {
  size_t size;
  gabbro_method method;
  gabbro_precond precond;
  gabbro_outcome outcome;
  int64_t iterations;
  double residual; /* The least true relative residual when it ended. */
  double setup_seconds;
  double solve_seconds;
  const char* reason; /* Why it was tried. It lasts until the solver's next solve, or its release. */
} gabbro_attempt;

typedef struct gabbro_solver gabbro_solver;

/* Chooses the method, and sets up the plan, the preconditioner and the workspace on the queue. */
GABBRO_API gabbro_status gabbro_solver_create(gabbro_queue* queue, gabbro_operator* a,
                                              const gabbro_solver_options* options, gabbro_solver** solver);

/* The same for a dense matrix, on the device or on the host. The solver never writes it, but refers to it: it must last
 * as long as the solver. */
GABBRO_API gabbro_status gabbro_solver_create_dense(gabbro_queue* queue, gabbro_matrix_view a,
                                                    const gabbro_solver_options* options, gabbro_solver** solver);

/* Makes the next solve set up again. Call it when the elements of a dense matrix have changed. */
GABBRO_API gabbro_status gabbro_solver_refresh(gabbro_solver* solver);

GABBRO_API void gabbro_solver_retain(gabbro_solver* solver);
GABBRO_API void gabbro_solver_release(gabbro_solver* solver);

/* GABBRO_OK means that the solve ran: the report says how it ended. x, which must not overlap b, gets the finite
 * iterate with the least true residual of those that were checked. Either may lie on the host. The call returns when x
 * is complete. */
GABBRO_API gabbro_status gabbro_solver_solve(gabbro_solver* solver, gabbro_vector_view b, gabbro_vector_view x,
                                             const gabbro_solve_options* options, gabbro_report* report);

/* The same for each column of B. A direct method takes them all at once. There is no guess. */
GABBRO_API gabbro_status gabbro_solver_solve_many(gabbro_solver* solver, gabbro_matrix_view b, gabbro_matrix_view x,
                                                  const gabbro_solve_options* options, gabbro_report* report);

/* The report on one column of the latest solve. Its history is NULL, and its message lasts until the next such call. */
GABBRO_API gabbro_status gabbro_solver_describe_column(gabbro_solver* solver, int64_t column, gabbro_report* report);

/* Attempt `index` of the latest solve, counting from 0. */
GABBRO_API gabbro_status gabbro_solver_describe_attempt(gabbro_solver* solver, int64_t index, gabbro_attempt* attempt);

#endif
