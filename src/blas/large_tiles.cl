#include "blas/tiling.h"

enum { real_rows_each = large_tile_rows_each, real_cols_each = large_tile_cols_each };

#include "blas/tiled.cl"
