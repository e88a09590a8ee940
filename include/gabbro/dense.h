/* All routines for one dense matrix: BLAS 2 and 3, factorizations in place and as objects, and least squares. */
#ifndef GABBRO_DENSE_H
#define GABBRO_DENSE_H

#include <gabbro/blas2.h>
#include <gabbro/blas3.h>
#include <gabbro/dense_band.h>
#include <gabbro/dense_cholesky.h>
#include <gabbro/dense_ldlt.h>
#include <gabbro/dense_lu.h>
#include <gabbro/dense_qr.h>
#include <gabbro/elementwise.h>
#include <gabbro/factorization.h>
#include <gabbro/least_squares.h>
#include <gabbro/norm.h>

#endif
