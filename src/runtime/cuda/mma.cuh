// A warp's product of small tiles: on FP64 tensor cores where there are some, and else by shuffles.
//
// With g = lane / 4 and q = lane % 4, and each index 0 or 1, a lane holds
//   of the 16 x 8 accumulator D and of the 16 x 8 operand A:  at[i][j], the element (g + 8 i, 2 q + j)
//   of the 8 x 8 operand B:                                   b[j], the element (2 q + j, g)
// So an accumulator can be the next product's A as it is, and either half of it the transpose of a B.
#pragma once

#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

template <class T>
struct Tile {
  T at[2][2];
};

// Data-centre chips multiply doubles on tensor cores faster than floats without them, so they widen floats.
#if !defined(GABBRO_EMULATED) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
template <class T>
using TileScalar = std::conditional_t<has_imaginary<T>, Complex<double>, double>;
#else
template <class T>
using TileScalar = T;
#endif

template <class T>
__device__ __forceinline__ void multiply_by_shuffles(Tile<T>& d, const Tile<T>& a, const T (&b)[2]) {
  const int quad = lane_id() % 4;
  GABBRO_ROLLED
  for (int other = 0; other < 4; ++other) {
    GABBRO_UNROLL
    for (int k = 0; k < 2; ++k) {
      const T left[2] = {shuffle(a.at[0][k], other, 4), shuffle(a.at[1][k], other, 4)};
      GABBRO_UNROLL
      for (int j = 0; j < 2; ++j) {
        const T right = shuffle(b[k], 4 * (2 * quad + j) + other);
        d.at[0][j] = mul_add(left[0], right, d.at[0][j]);
        d.at[1][j] = mul_add(left[1], right, d.at[1][j]);
      }
    }
  }
}

#ifdef GABBRO_EMULATED
// The emulated tensor core, for doubles. It takes two switches of fibre, where the shuffles take 32.
template <class T>
void multiply_on_tensor_cores(Tile<T>& d, const Tile<T>& a, const T (&b)[2]) {
  static Tile<T> lefts[warp_size][warp_size];
  static T rights[warp_size][warp_size][2];
  const int lane = lane_id();
  const int warp = warp_id();
  lefts[warp][lane] = a;
  std::copy_n(b, 2, rights[warp][lane]);
  __syncwarp();
  for (int k = 0; k < 8; ++k) {
    for (int e = 0; e < 4; ++e) {
      const T left = lefts[warp][lane / 4 * 4 + k / 2].at[e / 2][k % 2];
      d.at[e / 2][e % 2] = mul_add(left, rights[warp][4 * (lane % 4 * 2 + e % 2) + k / 2][k % 2], d.at[e / 2][e % 2]);
    }
  }
  __syncwarp();
}
#elif __CUDA_ARCH__ >= 800
// The instruction numbers the inner index differently, which is all one to a sum.
__device__ __forceinline__ void multiply_on_tensor_cores(Tile<double>& d, const Tile<double>& a, const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(d.at[0][0]), "+d"(d.at[0][1]), "+d"(d.at[1][0]), "+d"(d.at[1][1])
      : "d"(a.at[0][0]), "d"(a.at[1][0]), "d"(a.at[0][1]), "d"(a.at[1][1]), "d"(b[0]), "d"(b[1]));
#else
  GABBRO_UNROLL
  for (int step = 0; step < 4; ++step) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(d.at[step % 2][0]), "+d"(d.at[step % 2][1])
                 : "d"(a.at[step % 2][step / 2]), "d"(b[step / 2]));
  }
#endif
}

__device__ __forceinline__ void multiply_on_tensor_cores(Tile<Complex<double> >& d, const Tile<Complex<double> >& a,
                                                         const Complex<double> (&b)[2]) {
  const auto real = [](const Tile<Complex<double> >& t) {
    return Tile<double>{{{t.at[0][0].x, t.at[0][1].x}, {t.at[1][0].x, t.at[1][1].x}}};
  };
  const auto imaginary = [](const Tile<Complex<double> >& t) {
    return Tile<double>{{{t.at[0][0].y, t.at[0][1].y}, {t.at[1][0].y, t.at[1][1].y}}};
  };
  Tile<double> x = real(d);
  Tile<double> y = imaginary(d);
  multiply_on_tensor_cores(x, real(a), {b[0].x, b[1].x});
  multiply_on_tensor_cores(y, real(a), {b[0].y, b[1].y});
  multiply_on_tensor_cores(x, imaginary(a), {-b[0].y, -b[1].y});
  multiply_on_tensor_cores(y, imaginary(a), {b[0].x, b[1].x});
  GABBRO_UNROLL
  for (int e = 0; e < 4; ++e) d.at[e / 2][e % 2] = {x.at[e / 2][e % 2], y.at[e / 2][e % 2]};
}
#endif

// D += A B, by the whole warp.
template <class T>
__device__ __forceinline__ void multiply_add(Tile<T>& d, const Tile<T>& a, const T (&b)[2]) {
#if defined(GABBRO_EMULATED) || __CUDA_ARCH__ >= 800
  if constexpr (is_double<T>) {
    multiply_on_tensor_cores(d, a, b);
  } else {
    multiply_by_shuffles(d, a, b);
  }
#else
  multiply_by_shuffles(d, a, b);
#endif
}

}  // namespace gabbro::impl::cuda
