// The shapes of the portable product's tiles. A group of 256 threads is 16 x 16, so its large tile is 128 x 128.
#ifndef GABBRO_BLAS_TILING_H
#define GABBRO_BLAS_TILING_H

// The real numbers of C that a thread has in registers: multiples of 4. It has half as many complex ones each way.
enum {
  large_tile_rows_each = 8,
  large_tile_cols_each = 8,
  small_tile_rows_each = 4,
  small_tile_cols_each = 4,
};

// The terms that a slab adds to each sum between two barriers: a power of two. Two slabs are in shared memory, and the
// large tile's take 33 KiB of the 43 that NVIDIA's OpenCL leaves.
enum { deepest_slab = 8 };

// Groups go through C in bands of this many tiles down, so that those which run together share operands in the cache.
enum { tiles_in_band = 16 };

// For the choice of a tile and of the slices along k.
enum {
  large_tile_speed = 10,  // Relative.
  small_tile_speed = 6,
  large_tiles_per_unit = 1,
  small_tiles_per_unit = 2,
  least_terms_for_large_tile = 48,
  least_terms_in_slice = 128,
  terms_for_a_write = 32,  // Writing a tile takes as long as this many terms.
};

#endif
