/* Eigenvalues and eigenvectors of any dense square matrix. eigen_report.h has the rules. */
#ifndef GABBRO_EIG_H
#define GABBRO_EIG_H

#include <gabbro/eigen_report.h>

typedef struct gabbro_eig_options {
  size_t size;
  int32_t no_balancing; /* 1 neither permutes A nor scales its rows and columns. */
  int32_t reserved;
} gabbro_eig_options;

/* A v = lambda v for the columns v of `right`, and u^H A = lambda u^H for the columns u of `left`. All three results
 * are of the complex type of A's precision, and of A's order.
 *
 * The values ascend by their real parts, and then by their imaginary parts. For a real A, ties go by the size of the
 * imaginary part instead: a value with a negative one is directly followed by its exact conjugate, and so are its
 * vectors. Each vector has unit length, and its largest element is real and positive. */
GABBRO_API gabbro_status gabbro_eig(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                                    const gabbro_matrix_view* right, const gabbro_matrix_view* left,
                                    const gabbro_eig_options* options, gabbro_eigen_report* report);

#endif
