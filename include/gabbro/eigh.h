/* Eigenvalues and eigenvectors of a dense symmetric or Hermitian matrix. eigen_report.h has the rules. */
#ifndef GABBRO_EIGH_H
#define GABBRO_EIGH_H

#include <gabbro/eigen_report.h>
#include <gabbro/modes.h>

typedef int32_t gabbro_eigen_range;
enum {
  GABBRO_RANGE_ALL = 0,
  GABBRO_RANGE_BY_POSITION = 1, /* `count` values from position `first`, counting from 0 in ascending order. */
  GABBRO_RANGE_BY_VALUE = 2     /* Those above `low` and at most `high`. Either may be infinite. */
};

typedef struct gabbro_eigh_options {
  size_t size;
  gabbro_triangle triangle; /* The one that is read. The diagonal's imaginary parts are not. */
  gabbro_eigen_range range;
  int64_t first;
  int64_t count;
  double low;
  double high;
} gabbro_eigh_options; /* The members of another kind of range must be 0. */

/* A v = lambda v. The values ascend, and the vectors are orthonormal columns. Both need room for as many as the range
 * can hold, which for a range by value is A's order. `vectors` may be the very view that A is. */
GABBRO_API gabbro_status gabbro_eigh(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                                     const gabbro_matrix_view* vectors, const gabbro_eigh_options* options,
                                     gabbro_eigen_report* report);

/* With LAPACK's numbers. */
typedef int32_t gabbro_pencil_form;
enum {
  GABBRO_PENCIL_A_B = 1, /* A v = lambda B v, with V^H B V = I. */
  GABBRO_PENCIL_AB = 2,  /* A B v = lambda v, with V^H B V = I. */
  GABBRO_PENCIL_BA = 3   /* B A v = lambda v, with V^H B^-1 V = I. */
};

/* The same with a Hermitian and positive definite B. */
GABBRO_API gabbro_status gabbro_eigh_generalized(gabbro_queue* queue, gabbro_pencil_form form, gabbro_matrix_view a,
                                                 gabbro_matrix_view b, gabbro_vector_view values,
                                                 const gabbro_matrix_view* vectors, const gabbro_eigh_options* options,
                                                 gabbro_eigen_report* report);

#endif
