/* MAGMA's interface for dense and batched problems, served by Gabbro. docs/magma.md lists it, and how it differs. */
#ifndef GABBRO_MAGMA_V2_H
#define GABBRO_MAGMA_V2_H

#include "magma_auxiliary.h"

GABBRO_MAGMA_BEGIN

#define GABBRO_EACH "precisions.h"
#include "gabbro_magma/each_precision.h"

void magma_iset_pointer(magma_int_t** pointers, magma_int_t* first, magma_int_t ld, magma_int_t row, magma_int_t col,
                        magma_int_t stride, magma_int_t count, magma_queue_t queue);

GABBRO_MAGMA_END

#endif
