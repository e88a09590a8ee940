// Permutes the rows of a matrix in place.
#pragma once

#include "batched/tuned/problem.cuh"

namespace gabbro::impl::cuda {

// Row THREAD_ID + r blockDim.x takes change(what row from[r] held), unless from[r] is negative. The whole group calls.
template <int Rows, class T, class Change>
__device__ __forceinline__ void permute_rows(Strided<T> a, int columns, const int (&from)[Rows], const Change& change) {
  constexpr int at_once = (has_imaginary<T> ? 16 : 32) / Rows;
  GABBRO_ROLLED
  for (int column = 0; column < columns; column += at_once) {
    T held[Rows][at_once];
    GABBRO_UNROLL
    for (int r = 0; r < Rows; ++r) load_row(held[r], a.from(from[r], column), from[r] >= 0 ? columns - column : 0);
    __syncthreads();
    GABBRO_UNROLL
    for (int r = 0; r < Rows; ++r) {
      GABBRO_UNROLL
      for (int j = 0; j < at_once; ++j) held[r][j] = change(held[r][j]);
      store_row<true>(a.from(THREAD_ID + r * static_cast<int>(blockDim.x), column), held[r],
                      from[r] >= 0 ? columns - column : 0);
    }
  }
}

}  // namespace gabbro::impl::cuda
