/* All that magma_v2.h declares in one precision. */
#include "batched.h"
#include "blas.h"
#include "dense.h"
