/* Routines that move or set the elements of a dense matrix. None waits. */
#ifndef GABBRO_ELEMENTWISE_H
#define GABBRO_ELEMENTWISE_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* B = op(A). A square A may be B itself. */
GABBRO_API gabbro_status gabbro_transpose(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view a,
                                          gabbro_matrix_view b);

/* Copies a triangle of A, or a trapezoid if A is not square, with the diagonal. The rest of B is not touched. */
GABBRO_API gabbro_status gabbro_copy_triangle(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                                              gabbro_matrix_view b);

/* Exchanges rows k and pivots[k] - 1 of A for each k in turn, which multiplies A by a permutation P. The other ops
 * multiply by its transpose, which undoes that. The pivots are contiguous GABBRO_INT32, and at most as many as A has
 * rows. One that names no row exchanges nothing. */
GABBRO_API gabbro_status gabbro_laswp(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view a,
                                      gabbro_vector_view pivots);

/* Of a real number, or of each part of a complex one. */
typedef int32_t gabbro_distribution;
enum {
  GABBRO_DISTRIBUTION_UNIFORM = 0,        /* In [0, 1). */
  GABBRO_DISTRIBUTION_UNIFORM_SIGNED = 1, /* In [-1, 1). */
  GABBRO_DISTRIBUTION_NORMAL = 2          /* With mean 0 and variance 1. */
};

/* Element (i, j) depends on the distribution, the seed, i and j, and not on A's shape or strides. Uniform values are
 * the same on every device, and normal ones up to rounding. */
GABBRO_API gabbro_status gabbro_fill_random(gabbro_queue* queue, gabbro_distribution distribution, uint64_t seed,
                                            gabbro_matrix_view a);

#endif
