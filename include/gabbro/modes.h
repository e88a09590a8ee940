/* Which part of a matrix a routine uses, and where it stands in a product. */
#ifndef GABBRO_MODES_H
#define GABBRO_MODES_H

#include <gabbro/base.h>

/* The triangle that is read or written, with the diagonal. The other is not touched. */
typedef int32_t gabbro_triangle;
enum { GABBRO_LOWER = 0, GABBRO_UPPER = 1 };

/* A unit diagonal is taken to be all ones, and is not read. */
typedef int32_t gabbro_diagonal;
enum { GABBRO_DIAGONAL_STORED = 0, GABBRO_DIAGONAL_UNIT = 1 };

typedef int32_t gabbro_side;
enum { GABBRO_LEFT = 0, GABBRO_RIGHT = 1 };

/* LU without pivoting is stable only for special matrices, such as diagonally dominant ones. */
typedef int32_t gabbro_pivoting;
enum { GABBRO_PIVOTING_PARTIAL = 0, GABBRO_PIVOTING_NONE = 1 };

#endif
