/* Expressions over vectors and scalars, evaluated element by element in as few kernels as they fit. */
#ifndef GABBRO_EXPRESSION_H
#define GABBRO_EXPRESSION_H

#include <gabbro/queue.h>
#include <gabbro/sparse.h>
#include <gabbro/view.h>

typedef int32_t gabbro_term_kind;
enum {
  /* These give a value. */
  GABBRO_TERM_VECTOR = 1,
  GABBRO_TERM_SCALAR = 2, /* It stands for every element. */

  /* These replace the latest value, a vector x, with op(A) x. */
  GABBRO_TERM_DENSE_PRODUCT = 3,
  GABBRO_TERM_SPARSE_PRODUCT = 4,

  /* These replace the latest two values, of which the earlier is on the left. */
  GABBRO_TERM_ADD = 16,
  GABBRO_TERM_SUBTRACT = 17,
  GABBRO_TERM_MULTIPLY = 18,
  GABBRO_TERM_DIVIDE = 19,
  GABBRO_TERM_POW = 20,
  GABBRO_TERM_MINIMUM = 21, /* These two take real values, and give NaN if either is. */
  GABBRO_TERM_MAXIMUM = 22,

  /* These replace the latest value. */
  GABBRO_TERM_NEGATE = 64,
  GABBRO_TERM_CONJ = 65,
  GABBRO_TERM_REAL = 66, /* These three give a real value. */
  GABBRO_TERM_IMAG = 67,
  GABBRO_TERM_ABS = 68,
  GABBRO_TERM_SQRT = 69,
  GABBRO_TERM_EXP = 70,
  GABBRO_TERM_LOG = 71,
  GABBRO_TERM_LOG10 = 72,
  GABBRO_TERM_SIN = 73,
  GABBRO_TERM_COS = 74,
  GABBRO_TERM_TAN = 75,
  GABBRO_TERM_SINH = 76,
  GABBRO_TERM_COSH = 77,
  GABBRO_TERM_TANH = 78,
  GABBRO_TERM_ASIN = 79, /* These five take a real value. */
  GABBRO_TERM_ACOS = 80,
  GABBRO_TERM_ATAN = 81,
  GABBRO_TERM_FLOOR = 82,
  GABBRO_TERM_CEIL = 83
};

/* Only the members that its kind names are read. */
typedef struct gabbro_term {
  size_t size;
  gabbro_term_kind kind;
  gabbro_op op; /* Of a product. */
  gabbro_vector_view vector;
  gabbro_scalar_view scalar;
  gabbro_matrix_view dense;
  const gabbro_sparse* sparse;
} gabbro_term;

/* result = the expression whose terms are given in postfix order: x + a y is x, a, y, MULTIPLY, ADD.
 *
 * All terms have the same `size`, and all operands the precision of the result. Real and complex values mix, but a
 * complex one needs a complex result, and a complex x a complex matrix. The result may overlap the operands in any way.
 * The call does not wait. */
GABBRO_API gabbro_status gabbro_evaluate(gabbro_queue* queue, const gabbro_term* terms, int64_t count,
                                         gabbro_vector_view result);

#endif
