// The product of two large matrices. A group has a tile of C, of which each thread keeps a share in registers. A and B
// pass through shared memory a slab at a time, and the next slab is on its way while this one is multiplied. The
// arithmetic units bound it: a thread reads 16 values of shared memory for 64 multiplications.
#include "blas/result.cl"

#ifdef __CUDACC__
// A tile needs more registers than four groups on a unit would leave.
#undef GABBRO_ENTRY_POINT
#define GABBRO_ENTRY_POINT(name, threads, groups_per_unit, parameters) \
  extern "C" __global__ void __launch_bounds__(threads) name parameters
#endif

// By the group's size, because the host needs them for the device's. Small groups come with little shared memory.
#define THREADS_DOWN(size) (1 << (((size) > 1) + ((size) > 4) + ((size) > 16) + ((size) > 64)))
#define SLAB_DEPTH(size) ((size) < 16 * deepest_slab ? ((size) + 15) / 16 : (i32)deepest_slab)

enum {
  rows_each = real_rows_each / (IS_COMPLEX ? 2 : 1),
  cols_each = real_cols_each / (IS_COMPLEX ? 2 : 1),
  piece = 16 / (i32)sizeof(scalar),  // What one read of shared memory brings.
  threads_down = THREADS_DOWN(GROUP_SIZE),
  threads_across = GROUP_SIZE / threads_down,
  tile_rows = threads_down * rows_each,
  tile_cols = threads_across * cols_each,
  depth = SLAB_DEPTH(GROUP_SIZE),
  loaders = GROUP_SIZE / depth,  // Threads that load one term of a slab.
  a_loads = (tile_rows + loaders - 1) / loaders,
  b_loads = (tile_cols + loaders - 1) / loaders,
  // The padding spreads a row's terms over the banks.
  a_pitch = tile_rows + piece,
  b_pitch = tile_cols + piece,
  slab_size = depth * (a_pitch + b_pitch)
};

FUNCTION void read_piece(LOCAL const scalar* from, scalar* to) {
#if defined(__CUDACC__)
  struct alignas(16) Piece {
    scalar at[piece];
  };
  const Piece whole = *reinterpret_cast<const Piece*>(from);
  UNROLL
  for (i32 k = 0; k < piece; ++k) to[k] = whole.at[k];
#elif defined(__cplusplus)
  for (i32 k = 0; k < piece; ++k) to[k] = from[k];
#elif IS_DOUBLE && IS_COMPLEX
  to[0] = from[0];
#elif IS_DOUBLE
  const double2 whole = *(LOCAL const double2*)from;
  to[0] = whole.x, to[1] = whole.y;
#elif IS_COMPLEX
  const float4 whole = *(LOCAL const float4*)from;
  to[0] = whole.xy, to[1] = whole.zw;
#else
  const float4 whole = *(LOCAL const float4*)from;
  to[0] = whole.x, to[1] = whole.y, to[2] = whole.z, to[3] = whole.w;
#endif
}

// A thread's rows, and its columns, come in pieces, with a piece of every other thread's between them.
FUNCTION i32 place_in_tile(i32 k, i32 threads) { return k / piece * piece * threads + k % piece; }

// A thread's share of a slab of A or B. What lies beyond `limit` is zero. The bound of the loops is a constant, so that
// every compiler keeps the values in registers.
enum { most_loads = a_loads > b_loads ? a_loads : b_loads };

FUNCTION void load_share(GLOBAL const scalar* from, i64 at, i64 stride, i32 limit, scalar* values) {
  UNROLL
  for (i32 k = 0; k < most_loads; ++k) values[k] = k * loaders < limit ? from[at + stride * loaders * k] : ZERO;
}

FUNCTION void store_share(const scalar* values, i32 count, i32 conjugated, LOCAL scalar* to) {
  UNROLL
  for (i32 k = 0; k < most_loads; ++k) {
    if (k < count) to[k * loaders] = conjugate_if(conjugated, values[k]);
  }
}

FUNCTION void multiply_slab(LOCAL const scalar* a, LOCAL const scalar* b, scalar* sums) {
  UNROLL
  for (i32 term = 0; term < depth; ++term) {
    scalar from_a[rows_each];
    scalar from_b[cols_each];
    UNROLL
    for (i32 i = 0; i < rows_each; i += piece) read_piece(a + (term * a_pitch + i * threads_down), from_a + i);
    UNROLL
    for (i32 j = 0; j < cols_each; j += piece) read_piece(b + (term * b_pitch + j * threads_across), from_b + j);
    UNROLL
    for (i32 j = 0; j < cols_each; ++j) {
      UNROLL
      for (i32 i = 0; i < rows_each; ++i) {
        sums[j * rows_each + i] = mul_add(from_a[i], from_b[j], sums[j * rows_each + i]);
      }
    }
  }
}

// Each slice of `slice` terms has its own groups, and its own C. Shared memory holds two slabs.
KERNEL(multiply_tiles, RESULT VALUE(i64, terms) VALUE(i64, slice)
                       IN(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)
                       VALUE(i32, a_by_terms) VALUE(i32, a_conjugated)
                       IN(scalar, b) VALUE(i64, b_down) VALUE(i64, b_across)
                       VALUE(i32, b_by_terms) VALUE(i32, b_conjugated)) {
  const i32 tiles_down = (i32)((rows + tile_rows - 1) / tile_rows);
  const i32 tiles_across = (i32)((cols + tile_cols - 1) / tile_cols);
  const i32 tile = (i32)GROUP_ID % (tiles_down * tiles_across);
  const i32 which_slice = (i32)GROUP_ID / (tiles_down * tiles_across);
  const i32 band_start = tile / tiles_across / tiles_in_band * tiles_in_band;
  const i32 band_height = smaller(tiles_down - band_start, (i32)tiles_in_band);
  const i32 in_band = tile - band_start * tiles_across;
  const i64 top = (i64)(band_start + in_band % band_height) * tile_rows;
  const i64 left = (i64)(in_band / band_height) * tile_cols;
  if (top + tile_rows - 1 - left < least || top - (left + tile_cols - 1) > most) return;
  BARRIER();  // For PoCL, before the threads' ways part.
  const i32 height = (i32)smaller(rows - top, (i64)tile_rows);
  const i32 width = (i32)smaller(cols - left, (i64)tile_cols);

  // A thread loads one term of every slab, for rows of A and columns of B that are `loaders` apart. Neighbouring
  // threads load neighbouring elements, whichever way those lie.
  const i32 a_term = a_by_terms != 0 ? THREAD_ID % depth : THREAD_ID / loaders;
  const i32 a_row = a_by_terms != 0 ? THREAD_ID / depth : THREAD_ID % loaders;
  const i32 b_term = b_by_terms != 0 ? THREAD_ID % depth : THREAD_ID / loaders;
  const i32 b_col = b_by_terms != 0 ? THREAD_ID / depth : THREAD_ID % loaders;
  const i64 first_term = which_slice * slice;
  i64 a_at = (top + a_row) * a_down + (first_term + a_term) * a_across;
  i64 b_at = (first_term + b_term) * b_down + (left + b_col) * b_across;
  i64 terms_left = is_zero(coefficient(alpha_value, alpha_on_device)) ? 0 : smaller(slice, terms - first_term);

  // Four neighbouring threads form a square, so that pairs of them read the same piece, which halves its cost.
  const i32 side = GROUP_SIZE < 4 ? 1 : 2;
  const i32 square = THREAD_ID / (side * side);
  const i32 own_row = (square % (threads_down / side) * side + THREAD_ID % side) * piece;
  const i32 own_col = (square / (threads_down / side) * side + THREAD_ID / side % side) * piece;

  scalar sums[cols_each * rows_each];
  UNROLL
  for (i32 k = 0; k < cols_each * rows_each; ++k) sums[k] = ZERO;

  scalar next_a[most_loads];
  scalar next_b[most_loads];
  load_share(a, a_at, a_down, a_term < terms_left ? height - a_row : 0, next_a);
  load_share(b, b_at, b_across, b_term < terms_left ? width - b_col : 0, next_b);
  i32 slab_start = 0;
  do {
    LOCAL scalar* const a_slab = SHARED(scalar) + slab_start;
    LOCAL scalar* const b_slab = a_slab + (i32)depth * a_pitch;
    if (loaders <= tile_rows || a_row < tile_rows) {
      store_share(next_a, a_loads, a_conjugated, a_slab + (a_term * a_pitch + a_row));
    }
    if (loaders <= tile_cols || b_col < tile_cols) {
      store_share(next_b, b_loads, b_conjugated, b_slab + (b_term * b_pitch + b_col));
    }
    terms_left -= depth;
    a_at += depth * a_across;
    b_at += depth * b_down;
    // Before the barrier, where no compiler moves the loads behind the arithmetic that should hide them.
    load_share(a, a_at, a_down, a_term < terms_left ? height - a_row : 0, next_a);
    load_share(b, b_at, b_across, b_term < terms_left ? width - b_col : 0, next_b);
    BARRIER();
    multiply_slab(a_slab + own_row, b_slab + own_col, sums);
    slab_start = slab_size - slab_start;
  } while (terms_left > 0);

  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  UNROLL
  for (i32 j = 0; j < cols_each; ++j) {
    // The column's rows, counted from this thread's first.
    const i64 col = left + own_col + place_in_tile(j, threads_across);
    const i64 diagonal = col - (top + own_row);
    const i32 first = (i32)smaller(larger(diagonal + least, (i64)0), (i64)tile_rows);
    const i32 end = col < cols ? (i32)larger(smaller(diagonal + most + 1, (i64)height - own_row), (i64)0) : 0;
    const i64 c_at = which_slice * rows * cols + (top + own_row) * c_down + col * c_across;
    scalar old[rows_each];
    UNROLL
    for (i32 i = 0; i < rows_each; ++i) {
      const i32 row = place_in_tile(i, threads_down);
      old[i] = row >= first && row < end && !is_zero(beta) ? c[c_at + row * c_down] : ZERO;
    }
    UNROLL
    for (i32 i = 0; i < rows_each; ++i) {
      const i32 row = place_in_tile(i, threads_down);
      const scalar value = updated(alpha, sums[j * rows_each + i], beta, old[i], real_diagonal != 0 && row == diagonal);
      if (row >= first && row < end) c[c_at + row * c_down] = value;
    }
  }
}
