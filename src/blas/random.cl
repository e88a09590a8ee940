// Random elements from Philox-4x32 with ten rounds. The element's row and column are the counter, and the seed the key.
#include "blas/tiles.cl"

enum { uniform_from_zero, uniform_around_zero, standard_normal };

// Replaces the counter's two halves by their random bits. Each half is two words, the earlier one lower.
FUNCTION void philox(u64 key, u64* first_half, u64* second_half) {
  u32 words[4] = {(u32)*first_half, (u32)(*first_half >> 32), (u32)*second_half, (u32)(*second_half >> 32)};
  UNROLL
  for (u32 turn = 0; turn < 10; ++turn) {
    const u64 first = (u64)0xD2511F53U * words[0];
    const u64 second = (u64)0xCD9E8D57U * words[2];
    words[0] = (u32)(second >> 32) ^ words[1] ^ ((u32)key + turn * 0x9E3779B9U);
    words[1] = (u32)second;
    words[2] = (u32)(first >> 32) ^ words[3] ^ ((u32)(key >> 32) + turn * 0xBB67AE85U);
    words[3] = (u32)first;
  }
  *first_half = (u64)words[1] << 32 | words[0];
  *second_half = (u64)words[3] << 32 | words[2];
}

// As many of the highest bits as the precision has, so that nothing is rounded.
FUNCTION real fraction(u64 bits) { return (real)(i64)(bits >> (IS_DOUBLE ? 11 : 40)) * (EPSILON / 2); }

FUNCTION scalar random_element(i32 distribution, u64 seed, u64 row, u64 col) {
  philox(seed, &row, &col);
  const real u = fraction(row);
  const real v = fraction(col);
  if (distribution == uniform_from_zero) return SCALAR(u, v);
  if (distribution == uniform_around_zero) return SCALAR(2 * u - 1, 2 * v - 1);
  // Box and Muller's transformation.
  const real radius = sqrt(-2 * (real)log(1 - u));
  const real angle = BY_PRECISION(6.2831853F, 6.283185307179586) * v;
  return radius * SCALAR((real)cos(angle), (real)sin(angle));
}

KERNEL(random_elements, TILES VALUE(i32, distribution) VALUE(u64, seed) VALUE(i32, is_transposed)
                        OUT(scalar, a) VALUE(i64, down) VALUE(i64, across)) {
  FOR_EACH_RUN(j) {
    for (i64 i = run_start; i < smaller(run_end, run_start + (i64)run_length * LANES); i += LANES) {
      const u64 row = (u64)(is_transposed != 0 ? j : i);
      const u64 col = (u64)(is_transposed != 0 ? i : j);
      a[i * down + j * across] = random_element(distribution, seed, row, col);
    }
  }
}
