/* A few eigenpairs of a sparse or matrix-free Hermitian operator, and the largest singular triplets of any operator.
 *
 * A pair has converged when its true residual, computed afresh, satisfies
 *     |A v - lambda v| <= max(tolerance |lambda|, absolute_tolerance, 50 eps |A|)
 * in the Euclidean norm. The last term is what rounding allows. A triplet must meet that bound with both |A v - sigma
 * u| and |A^H u - sigma v|. A call has converged when all have, and no value was passed over, repeated ones included.
 *
 * - The size of `values`, which have A's real type, is the number that is wanted. Vectors are orthonormal columns.
 * - Results lie on the host or the device, and have any strides. One that is given by a pointer may be NULL.
 * - GABBRO_OK means that the routine ran: the report says how it ended. The call returns when its results are complete.
 * - An iteration that falls short leaves its best approximations. After any other failure the values are NaN, and the
 *   vectors are not written.
 */
#ifndef GABBRO_SPARSE_EIGEN_H
#define GABBRO_SPARSE_EIGEN_H

#include <gabbro/precond.h>

/* An end of the spectrum, by sign and not by magnitude. */
typedef int32_t gabbro_which;
enum { GABBRO_WHICH_SMALLEST = 0, GABBRO_WHICH_LARGEST = 1 };

typedef int32_t gabbro_eigen_method;
enum {
  GABBRO_EIGEN_METHOD_AUTO = 0,
  GABBRO_EIGEN_METHOD_LOBPCG = 1,
  GABBRO_EIGEN_METHOD_LANCZOS = 2, /* With thick restarts. For singular values it is the bidiagonalization. */
  GABBRO_EIGEN_METHOD_DENSE = 3    /* In reports only: the order is too small against the count for any other. */
};

/* As the command line has it, or NULL for a number that is none. They are numbered from 0 without gaps. */
GABBRO_API const char* gabbro_eigen_method_name(gabbro_eigen_method method);

/* A zero means the default. */
typedef struct gabbro_sparse_eigh_options {
  size_t size;
  gabbro_which which;
  gabbro_eigen_method method;
  double tolerance; /* With neither tolerance given: 1e-8, or 1e-5 in single precision. */
  double absolute_tolerance;
  int64_t max_iterations; /* LOBPCG's steps and Lanczos's restarts, all told. The default is 10,000. */
  /* The vectors beyond the count in LOBPCG's block or Lanczos's basis. The default is a quarter of the count but at
   * least 3 for LOBPCG, and the count but at least 30 for Lanczos. */
  int64_t extra_vectors;
  /* Guesses for some or all of the vectors, on the host or the device. They need not be independent, and may be the
   * very view that gets the result. */
  gabbro_matrix_view start;
  /* Called after each iteration, with the largest residual among the pairs being sought. Returns 0 to go on, or
   * anything else to cancel. */
  int32_t (*monitor)(void* user, int64_t iteration, double residual);
  void* user;
  uint64_t seed;          /* Of the random starting vectors. */
  gabbro_precond precond; /* For LOBPCG, made from A. It is left out if A turns out not to be definite. */
  int32_t reserved;
  const gabbro_precond_options* precond_options;
  /* One that is already made, in place of `precond`. It must be definite, and is best near the inverse of A - s I for
   * an s just beyond the wanted end. */
  gabbro_preconditioner* preconditioner;
} gabbro_sparse_eigh_options;

/* Each member is as above. */
typedef struct gabbro_sparse_svd_options {
  size_t size;
  double tolerance;
  double absolute_tolerance;
  int64_t max_iterations;
  int64_t extra_vectors;
  gabbro_matrix_view start; /* For the right vectors. */
  int32_t (*monitor)(void* user, int64_t iteration, double residual);
  void* user;
  uint64_t seed;
} gabbro_sparse_svd_options;

typedef struct gabbro_sparse_eigen_report {
  size_t size;
  /* GABBRO_CONVERGED. With approximations: GABBRO_NOT_CONVERGED, GABBRO_STAGNATED, GABBRO_CANCELLED, or
   * GABBRO_PRECISION_LIMIT if A is so badly scaled that rounding hides the values. Without: GABBRO_NOT_FINITE,
   * GABBRO_NOT_SYMMETRIC, or how the set-up of a preconditioner that was asked for has failed. */
  gabbro_outcome outcome;
  gabbro_eigen_method method; /* The one that was chosen last; auto if none was. */
  gabbro_precond precond;     /* Likewise, but none. */
  int32_t reserved;
  int64_t converged_count; /* The pairs that meet the bound. Only GABBRO_CONVERGED says that they are the right ones. */
  int64_t iterations;
  int64_t products;    /* Of A or its adjoint with one vector. */
  double residual;     /* The largest true residual, which is not relative; NaN without values. */
  double norm;         /* The estimate of |A| in the bound, from below. */
  const char* message; /* The outcome in a sentence. It lasts until the next such call on the queue, or its release. */
} gabbro_sparse_eigen_report;

/* A v = lambda v. The values ascend, whichever end they are from. An operator's null space is not read. */
GABBRO_API gabbro_status gabbro_sparse_eigh(gabbro_queue* queue, gabbro_operator* a, gabbro_vector_view values,
                                            const gabbro_matrix_view* vectors,
                                            const gabbro_sparse_eigh_options* options,
                                            gabbro_sparse_eigen_report* report);

/* A v = sigma u and A^H u = sigma v, for the largest values, which descend. A function needs its adjoint. */
GABBRO_API gabbro_status gabbro_sparse_svd(gabbro_queue* queue, gabbro_operator* a, gabbro_vector_view values,
                                           const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                           const gabbro_sparse_svd_options* options,
                                           gabbro_sparse_eigen_report* report);

#endif
