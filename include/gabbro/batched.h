/* All routines for batches of small problems. */
#ifndef GABBRO_BATCHED_H
#define GABBRO_BATCHED_H

#include <gabbro/batch_view.h>
#include <gabbro/batched_band.h>
#include <gabbro/batched_blas.h>
#include <gabbro/batched_cholesky.h>
#include <gabbro/batched_eigen.h>
#include <gabbro/batched_failures.h>
#include <gabbro/batched_lu.h>
#include <gabbro/batched_qr.h>
#include <gabbro/batched_sparse.h>

#endif
