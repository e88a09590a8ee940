// A warp's product of 16-bit tiles, summed in float. Tensor cores take half from compute capability 7.5, and bfloat16
// from 8.0. Shuffles stand in for them on the emulator, and in code for an older card that runs on a newer one.
//
// With g = lane / 4 and q = lane % 4, a lane holds of each 8 x 8 quarter the elements (g, 2 q) and (g, 2 q + 1) in one
// word. Both factors have their terms along a quarter's rows. mma.cuh has the accumulator's layout.
#pragma once

#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {

struct Quarters {
  u32 at[4];
};

#if defined(GABBRO_EMULATED) || __CUDA_ARCH__ < 750
inline __device__ GABBRO_OUT_OF_LINE Quarters load_quarters_by_shuffles(int offset, bool transposed) {
  const int g = lane_id() / 4;
  const int q = lane_id() % 4;
  Quarters loaded{};
  for (int k = 0; k < 8; ++k) {
    const int row = shuffle(offset, 8 * (k / 2) + (transposed ? 2 * q + k % 2 : g));
    const u32 element = reinterpret_cast<const u16*>(shared_memory() + row)[transposed ? g : 2 * q + k % 2];
    loaded.at[k / 2] |= element << (16 * (k % 2));
  }
  return loaded;
}
#endif

// Lane 8 k + r names row r of quarter k: 16 aligned bytes, this far into shared memory.
template <bool Transposed>
__device__ __forceinline__ Quarters load_quarters(int offset) {
#if defined(GABBRO_EMULATED) || __CUDA_ARCH__ < 750
  return load_quarters_by_shuffles(offset, Transposed);
#else
  const u32 place = static_cast<u32>(__cvta_generic_to_shared(shared_memory())) + offset;
  Quarters loaded;
#define GABBRO_LOAD(how)                                                                        \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];"        \
               : "=r"(loaded.at[0]), "=r"(loaded.at[1]), "=r"(loaded.at[2]), "=r"(loaded.at[3]) \
               : "r"(place)                                                                     \
               : "memory")
  if constexpr (Transposed) {
    GABBRO_LOAD(".trans");
  } else {
    GABBRO_LOAD("");
  }
#undef GABBRO_LOAD
  return loaded;
#endif
}

// `Widen` turns an element's bits into a float.
template <class Widen>
__device__ GABBRO_OUT_OF_LINE Tile<float> halves_product_by_shuffles(Tile<float> d, Quarters a, u32 first_b,
                                                                     u32 second_b) {
  const Widen widen;
  GABBRO_ROLLED
  for (int pair = 0; pair < 8; ++pair) {
    const u32 left[2] = {shuffle(pair < 4 ? a.at[0] : a.at[2], pair % 4, 4),
                         shuffle(pair < 4 ? a.at[1] : a.at[3], pair % 4, 4)};
    GABBRO_UNROLL
    for (int j = 0; j < 2; ++j) {
      const u32 right = shuffle(pair < 4 ? first_b : second_b, 4 * (lane_id() % 4 * 2 + j) + pair % 4);
      GABBRO_UNROLL
      for (int k = 0; k < 4; ++k) {
        const int shift = 16 * (k / 2);
        d.at[k % 2][j] += widen(static_cast<u16>(left[k % 2] >> shift)) * widen(static_cast<u16>(right >> shift));
      }
    }
  }
  return d;
}

// D += A B over 16 terms. A's quarters are its upper and lower rows for the first 8 terms, and then for the others.
template <bool Bfloat, class Widen>
__device__ __forceinline__ void multiply_add_halves(Tile<float>& d, const Quarters& a, u32 first_b, u32 second_b) {
#define GABBRO_SUMS "+f"(d.at[0][0]), "+f"(d.at[0][1]), "+f"(d.at[1][0]), "+f"(d.at[1][1])
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
#define GABBRO_MULTIPLY(type)                                                         \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
               ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : GABBRO_SUMS                                                          \
               : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(first_b), "r"(second_b))
  if constexpr (Bfloat) {
    GABBRO_MULTIPLY("bf16");
  } else {
    GABBRO_MULTIPLY("f16");
  }
#undef GABBRO_MULTIPLY
#elif !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 750
  if constexpr (Bfloat) {
    d = halves_product_by_shuffles<Widen>(d, a, first_b, second_b);
  } else {
    GABBRO_UNROLL
    for (int k = 0; k < 2; ++k) {
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
          : GABBRO_SUMS
          : "r"(a.at[2 * k]), "r"(a.at[2 * k + 1]), "r"(k == 0 ? first_b : second_b));
    }
  }
#else
  d = halves_product_by_shuffles<Widen>(d, a, first_b, second_b);
#endif
#undef GABBRO_SUMS
}

}  // namespace gabbro::impl::cuda
