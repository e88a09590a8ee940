/* MAGMA's interface for sparse problems, served by Gabbro. docs/magma.md lists it, and how it differs. */
#ifndef GABBRO_MAGMA_SPARSE_H
#define GABBRO_MAGMA_SPARSE_H

#include "magma_v2.h"

/* An array under its name for the host and its name for the device. C has such unions only from C11 on. */
#ifdef __GNUC__
#define GABBRO_MAGMA_UNION __extension__ union
#else
#define GABBRO_MAGMA_UNION union
#endif
#define GABBRO_MAGMA_ARRAY(type, name) \
  GABBRO_MAGMA_UNION {                 \
    type* name;                        \
    type* d##name;                     \
  }

GABBRO_MAGMA_BEGIN
#define GABBRO_EACH "sparse.h"
#include "gabbro_magma/each_precision.h"
GABBRO_MAGMA_END

#undef GABBRO_MAGMA_ARRAY
#undef GABBRO_MAGMA_UNION

#endif
