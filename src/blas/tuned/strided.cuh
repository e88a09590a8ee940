// How a tuned kernel reads and writes a matrix in global memory.
#pragma once

#include "blas/tuned/arithmetic.cuh"
#include "runtime/kernel/cuda_prelude.cuh"

namespace gabbro::impl::cuda {

// An element costs least if its indices are constants, so unrolled code moves a view to
// each lane's own corner first.
template <class T>
struct Strided {
  T* data;
  int row_stride;
  int col_stride;

  __device__ __forceinline__ T& operator*() const { return *in_global_memory(data); }
  __device__ __forceinline__ T& operator()(int i, int j) const { return *from(i, j); }
  __device__ __forceinline__ void next_column(int count = 1) { data = advanced(data, count, col_stride); }
  [[nodiscard]] __device__ __forceinline__ Strided from(int i, int j) const {
    return {advanced(advanced(data, i, row_stride), j, col_stride), row_stride, col_stride};
  }
  [[nodiscard]] __device__ __forceinline__ Strided transposed_if(bool wanted) const {
    return {data, wanted ? col_stride : row_stride, wanted ? row_stride : col_stride};
  }
};

// The same for reading, conjugated on request.
template <class T>
struct Conjugated {
  Strided<T> matrix;
  bool wanted;

  __device__ __forceinline__ std::remove_const_t<T> operator*() const {
    return conjugate_if<std::remove_const_t<T>>(wanted, *matrix);
  }
  __device__ __forceinline__ std::remove_const_t<T> operator()(int i, int j) const { return *from(i, j); }
  __device__ __forceinline__ void next_column(int count = 1) { matrix.next_column(count); }
  [[nodiscard]] __device__ __forceinline__ Conjugated from(int i, int j) const { return {matrix.from(i, j), wanted}; }
};

// The first `length` elements of the matrix's first row, and then zeros.
template <class T, int N, class Matrix>
__device__ __forceinline__ void load_row(T (&values)[N], Matrix row, int length) {
  GABBRO_UNROLL
  for (int j = 0; j < N; ++j, row.next_column()) values[j] = j < length ? *row : T{};
}

template <bool Done = false, class T, int N>
__device__ __forceinline__ void store_row(Strided<T> row, const T (&values)[N], int length) {
  // Else the compiler keeps the addresses and conditions of a load_row for this.
  row.data = opaque(row.data);
  length = opaque(length);
  GABBRO_UNROLL
  for (int j = 0; j < N; ++j, row.next_column()) {
    if (j < length) put<Done>(*row, values[j]);
  }
}

}  // namespace gabbro::impl::cuda
