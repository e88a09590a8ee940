// The product with the second stage's reflectors, on the FP64 tensor cores. A pass applies a run of sweeps. A warp has
// 16 columns of Z, and slides a window down them, transposed and in registers, where a product's result is the next
// one's operand. So Z is read and written once in a pass, and four fifths of the tensor cores' work is not on zeros.
#include "blas/tuned/arithmetic.cuh"
#include "dense/tridiagonalize/tuned/arguments.hpp"
#include "runtime/cuda/async_copy.cuh"
#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {
namespace {

// The row of a tile that the tensor cores have at an index. In this order each access to Z has whole sectors.
__device__ __forceinline__ int row_at(int index) { return index / 2 + index % 2 * 4; }

// A group makes a block. Column r of Y = V T is tau_r (v_r - Y V^H v_r), with the earlier columns alone.
template <class T>
__device__ __forceinline__ void pack_block(const SweepPassArguments<T>& x) {
  using W = Widened<T>;
  constexpr int width = sweep_block_width;
  auto& shared = *reinterpret_cast<SweepPackingShared<T>*>(shared_memory());
  const auto thread = static_cast<int>(threadIdx.x);
  const auto block = static_cast<int>(blockIdx.x);
  const int own = thread / width;
  const int other = thread % width;

  const int sweep = x.first_sweep + block % sweep_pass_blocks<T> * width + own;
  const int top = sweep + block / sweep_pass_blocks<T> * CHASE_WIDTH;
  GABBRO_UNROLL
  for (int tile = 0; tile < sweep_block_tiles; ++tile) {
    const int i = tile * width + other - own;
    const bool stored = sweep > 0 && i >= 0 && i < CHASE_WIDTH && top + i < x.n;
    const W value = stored ? convert<W>(x.a[SWEEP_PLACE(sweep, top + i, x.n, x.leading)]) : W{};
    shared.v[i + own][own] = i == 0 ? make<W>(1) : value;
    if (i == 0) shared.tau[own] = value;
  }
  __syncthreads();

  W product{};
  for (int i = 0; i < sweep_block_rows; ++i)
    product = mul_add(conjugate(shared.v[i][other]), shared.v[i][own], product);
  shared.gram[other][own] = product;
  __syncthreads();

  if (thread < sweep_block_rows) {
    for (int r = 0; r < width; ++r) {
      W sum = shared.v[thread][r];
      for (int earlier = 0; earlier < r; ++earlier)
        sum = minus_product(sum, shared.y[thread][earlier], shared.gram[earlier][r]);
      shared.y[thread][r] = mul(shared.tau[r], sum);
    }
  }
  __syncthreads();

  GABBRO_UNROLL
  for (int tile = 0; tile < sweep_block_tiles; ++tile) {
    x.blocks[block].v[tile][thread / 2][thread % 2] = conjugate(shared.v[tile * width + row_at(other)][own]);
    x.blocks[block].y[tile][thread / 2][thread % 2] = -shared.y[tile * width + row_at(own)][other];
  }
}

template <class T>
class Pass {
 public:
  __device__ __forceinline__ explicit Pass(const SweepPassArguments<T>& x) : x_(x) {
    const i64 warp = i64{blockIdx.x} * (blockDim.x / warp_size) + uniform_warp_id();
    busy_ = warp * sweep_warp_columns < x.cols;
    GABBRO_UNROLL
    for (int i = 0; i < 2; ++i) {
      const i64 column = warp * sweep_warp_columns + (lane_id() / 4 + 8 * i);
      columns_[i] = x.z + (smaller(column, x.cols - 1) * x.z_leading + x.first_sweep + lane_id() % 4);
      rows_left_[i] = column < x.cols ? x.n - x.first_sweep - lane_id() % 4 : 0;
    }
  }

  __device__ __forceinline__ void run() {
    const int steps = (x_.n - x_.first_sweep + CHASE_WIDTH - 1) / CHASE_WIDTH;
    fetch(0, blocks);
    for_elements<blocks>(
        [&](int tile, int e) { element(tile, e) = inside(tile, e) ? convert<W>(*place(tile, e)) : W{}; });
    GABBRO_ROLLED
    for (int step = 0; step < steps; ++step) {
      await_copies<0>();
      for_elements<slide>([&](int tile, int e) { element(blocks + tile, e) = convert<W>(*coming(tile, e)); });
      __syncthreads();
      if (step + 1 < steps) fetch(step + 1, blocks + slide);
      if (!busy_) continue;
      apply(stage(step));
      slide_down();
    }
  }

 private:
  using W = Widened<T>;
  static constexpr int blocks = sweep_pass_blocks<T>;
  static constexpr int slide = CHASE_WIDTH / sweep_block_width;

  // Shared memory has the blocks of two steps, and then each warp's next rows of Z.
  [[nodiscard]] static __device__ __forceinline__ SweepBlock<T>* stage(int step) {
    return &reinterpret_cast<SweepBlock<T>*>(shared_memory())[step % 2 == 0 ? 0 : blocks];
  }
  [[nodiscard]] static __device__ __forceinline__ T* coming(int tile, int e) {
    const int slot = ((warp_id() * slide + tile) * 4 + e) * warp_size + lane_id();
    return reinterpret_cast<T*>(stage(1) + blocks) + slot;
  }

  // Calls body(tile, e) for the lane's four elements of each of the first tiles.
  template <int Tiles, class Body>
  static __device__ __forceinline__ void for_elements(const Body& body) {
    GABBRO_UNROLL
    for (int k = 0; k < 4 * Tiles; ++k) body(k / 4, k % 4);
  }
  static __device__ __forceinline__ int row(int tile, int e) { return tile * sweep_block_width + row_at(e % 2); }
  [[nodiscard]] __device__ __forceinline__ W& element(int tile, int e) { return window_[tile].at[e / 2][e % 2]; }
  [[nodiscard]] __device__ __forceinline__ T* place(int tile, int e) const { return columns_[e / 2] + row(tile, e); }
  [[nodiscard]] __device__ __forceinline__ bool inside(int tile, int e) const {
    return row(tile, e) < rows_left_[e / 2];
  }

  // Starts the copies for a step, whose new rows begin at this tile of the window.
  __device__ __forceinline__ void fetch(int step, int first_tile) const {
    for_elements<slide>([&](int tile, int e) {
      start_copy(coming(tile, e), place(first_tile + tile, e), inside(first_tile + tile, e));
    });
    using Piece = Pack<double, 2>;
    constexpr int pieces = blocks * sizeof(SweepBlock<T>) / sizeof(Piece);
    constexpr int run = sweep_block_tiles * warp_size;
    const auto* const from = reinterpret_cast<const Piece*>(x_.blocks + i64{step} * blocks);
    auto* const to = reinterpret_cast<Piece*>(stage(step));
    const int stride = static_cast<int>(blockDim.x) * sweep_block_tiles;
    GABBRO_ROLLED
    for (int first = warp_id() * run + lane_id(); first < pieces; first += stride) {
      GABBRO_UNROLL
      for (int piece = 0; piece < run; piece += warp_size) start_copy(to + first + piece, from + first + piece, true);
    }
    close_copies();
  }

  static __device__ __forceinline__ void add_product(Tile<W>& sum, const Tile<W>& a,
                                                     const W (&operands)[warp_size][2]) {
    const Pack<W, 2> b = *reinterpret_cast<const Pack<W, 2>*>(operands[lane_id()]);
    multiply_add(sum, a, b.at);
  }

  __device__ __forceinline__ void apply(const SweepBlock<T>* of_step) {
    GABBRO_UNROLL
    for (int block = blocks - 1; block >= 0; --block) {
      Tile<W> weights{};
      GABBRO_UNROLL
      for (int tile = 0; tile < sweep_block_tiles; ++tile)
        add_product(weights, window_[block + tile], of_step[block].v[tile]);
      GABBRO_UNROLL
      for (int tile = 0; tile < sweep_block_tiles; ++tile)
        add_product(window_[block + tile], weights, of_step[block].y[tile]);
    }
  }

  __device__ __forceinline__ void slide_down() {
    for_elements<slide>([&](int tile, int e) {
      if (inside(tile, e)) *place(tile, e) = convert<T>(element(tile, e));
    });
    GABBRO_UNROLL
    for (int tile = 0; tile < blocks; ++tile) window_[tile] = window_[tile + slide];
    GABBRO_UNROLL
    for (int i = 0; i < 2; ++i) {
      columns_[i] += CHASE_WIDTH;
      rows_left_[i] -= CHASE_WIDTH;
    }
  }

  const SweepPassArguments<T>& x_;
  bool busy_;
  T* columns_[2];  // At the lane's first row of the window.
  int rows_left_[2];
  Tile<W> window_[blocks + slide];
};

}  // namespace

GABBRO_TUNED_KERNEL(tuned_passes, pack, SweepPassArguments, sweep_packing_threads, 1, pack_block(arguments))
GABBRO_TUNED_KERNEL(tuned_passes, apply, SweepPassArguments, (sweep_pass_warps * warp_size), 1,
                    Pass<T>(arguments).run())

}  // namespace gabbro::impl::cuda
