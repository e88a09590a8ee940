// What the host and the tuned CUDA kernels of the second stage agree on.
#pragma once

#include "dense/tridiagonalize/layout.h"
#include "runtime/cuda/geometry.hpp"
#include "runtime/cuda/letter.hpp"

namespace gabbro::impl {

static_assert(CHASE_WIDTH == cuda::warp_size);

// What the warp of one step sends. It starts as zero, and a letter's stamp is its sweep.
template <class T>
struct alignas(64) ChaseMail {
  Letter<T> reflector[CHASE_WIDTH];  // To the next step, with tau in place of its 1.
  Letter<T> row[2][CHASE_WIDTH];     // To the step before, for alternate sweeps: the top row, but for beta.
  Letter<T> beta;
};

template <class T>
struct alignas(16) ChaseShared {
  T v[CHASE_WIDTH];
  T w[CHASE_WIDTH];
  T u[CHASE_WIDTH];
  T q[CHASE_WIDTH];
  T b[CHASE_WIDTH][CHASE_WIDTH + 1];
  T d[CHASE_WIDTH][CHASE_WIDTH + 1];
};

template <class T>
struct ChaseArguments {
  const T* band;
  T* a;
  i64 leading;
  i32 n;
  i32 first_sweep;
  RealOf<T>* diagonal;
  RealOf<T>* beside;
  ChaseMail<T>* mail;  // For each group.
};

template <class T>
using Widened = std::conditional_t<has_imaginary<T>, Complex<double>, double>;

// One step of 8 sweeps is a block I - Y V^H, on 5 tiles of 8 rows.
inline constexpr int sweep_block_width = 8;
inline constexpr int sweep_block_tiles = 1 + CHASE_WIDTH / sweep_block_width;
inline constexpr int sweep_block_rows = sweep_block_tiles * sweep_block_width;

// conj(V) and -Y^T as the tensor cores' second operands, for each tile and lane.
template <class T>
struct alignas(16) SweepBlock {
  Widened<T> v[sweep_block_tiles][cuda::warp_size][2];
  Widened<T> y[sweep_block_tiles][cuda::warp_size][2];
};

inline constexpr int sweep_packing_threads = sweep_block_width * sweep_block_width;

template <class T>
struct alignas(16) SweepPackingShared {
  Widened<T> v[sweep_block_rows][sweep_block_width + 1];
  Widened<T> y[sweep_block_rows][sweep_block_width + 1];
  Widened<T> gram[sweep_block_width][sweep_block_width];
  Widened<T> tau[sweep_block_width];
};

// A pass over Z applies this many blocks of each step. Registers limit it.
template <class T>
inline constexpr int sweep_pass_blocks = has_imaginary<T> ? 4 : 10;
inline constexpr int sweep_pass_warps = 8;
inline constexpr int sweep_warp_columns = 16;

template <class T>
struct SweepPassArguments {
  const T* a;
  i64 leading;
  i32 n;
  i32 first_sweep;        // 0 stands for a sweep that does nothing, so that tiles are aligned.
  SweepBlock<T>* blocks;  // By steps, and within each by sweeps.
  T* z;
  i64 z_leading;
  i64 cols;
};

}  // namespace gabbro::impl
