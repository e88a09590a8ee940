// The kernels for band matrices in LAPACK's layout.
#include "batched/band/band_shape.h"
#include "batched/shape.h"

#include "batched/batch.cl"
#include "batched/teams.cl"

#include "batched/band/locate.cl"
#include "batched/columns.cl"

#include "batched/band/gbtrf.cl"
#include "batched/band/gbtrs.cl"
