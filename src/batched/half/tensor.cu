// C = alpha A B + beta C for 16-bit A and B, on tensor cores. A group has a tile of C, and each of its four warps a
// quarter of that in registers. Slabs of 64 terms pass through three stages of shared memory. L2's bandwidth bounds it.
//
// A slab lies in squares of 64 lines of 128 bytes, and the lines run the way that the factor does in global memory.
// Chunk c of line l, of 16 bytes, is at place c ^ l % 8, so that no access has a bank conflict.
#include "batched/half/tensor.hpp"
#include "batched/tuned/problem.cuh"
#include "runtime/cuda/async_copy.cuh"
#include "runtime/cuda/mma_half.cuh"

namespace gabbro::impl::half {
namespace {

using namespace cuda;

#include "batched/half/product.cl"

using Chunk = Pack<u32, 4>;
constexpr int chunk_bytes = 16;
constexpr int chunk_length = 8;
constexpr int line_bytes = 128;
constexpr int lines_at_once = tensor_threads / (line_bytes / chunk_bytes);
constexpr int tiles_in_band = 8;

template <bool Bfloat>
struct Widen {
  __device__ __forceinline__ float operator()(u16 bits) const { return widened(bits, Bfloat ? 1 : 0); }
};

// A tile's rows of A or its columns of B, which are called outer here.
template <int Squares>
class Panel {
 public:
  __device__ __forceinline__ Panel(const RawBatch<const u16>& batch, i64 start, i64 outer_stride, i64 term_stride,
                                   int first, int outers)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds addresses
      : data_(batch.shape.by_pointer != 0 ? reinterpret_cast<const u16*>(start) : batch.data),
        by_terms_(term_stride == 1 || (outer_stride != 1 && llabs(term_stride) < llabs(outer_stride))),
        line_stride_(by_terms_ ? outer_stride : term_stride),
        step_(by_terms_ ? term_stride : outer_stride),
        at_((batch.shape.by_pointer != 0 ? 0 : start) + first * outer_stride + own_line() * line_stride_ +
            own_element() * step_),
        outers_(outers - first),
        aligned_(step_ == 1 && line_stride_ % chunk_length == 0 &&
                 (reinterpret_cast<u64>(data_) + 2 * static_cast<u64>(at_)) % chunk_bytes == 0) {}

  [[nodiscard]] __device__ __forceinline__ bool by_terms() const { return by_terms_; }

  // Starts the copy of the next slab, of which `terms` exist. What does not exist becomes zero.
  __device__ __forceinline__ void fetch(char* slab, int terms) {
    char* const to =
        slab + (own_line() * line_bytes + ((own_element() / chunk_length) ^ (own_line() % 8)) * chunk_bytes);
    const i64 square_stride = square_side * (by_terms_ ? line_stride_ : step_);
    constexpr int rounds = square_side / lines_at_once;
    const auto place = [&](int k) { return reinterpret_cast<Chunk*>(to + i64{k} * lines_at_once * line_bytes); };
    const auto source = [&](int k) {
      return at_ + k / rounds * square_stride + k % rounds * line_stride_ * lines_at_once;
    };
    if (aligned_ && terms >= square_side && outers_ >= Squares * square_side) {
      const u16* from = data_ + at_;
      GABBRO_UNROLL
      for (int k = 0; k < Squares * rounds; ++k) {
        if (k > 0) from = opaque(from + (source(k) - source(k - 1)));
        start_copy(place(k), reinterpret_cast<const Chunk*>(from), true);
      }
    } else {
      GABBRO_ROLLED
      for (int k = 0; k < Squares * rounds; ++k) {
        const int outers = outers_ - k / rounds * square_side;
        const bool has_line = own_line() + k % rounds * lines_at_once < (by_terms_ ? outers : terms);
        fetch_chunk(place(k), source(k), has_line ? (by_terms_ ? terms : outers) - own_element() : 0);
      }
    }
    at_ += square_side * (by_terms_ ? step_ : line_stride_);
  }

 private:
  static __device__ __forceinline__ int own_line() { return static_cast<int>(threadIdx.x) / 8; }
  static __device__ __forceinline__ int own_element() { return static_cast<int>(threadIdx.x) % 8 * chunk_length; }

  __device__ __forceinline__ void fetch_chunk(Chunk* to, i64 at, int length) const {
    if (aligned_ && length >= chunk_length) return start_copy(to, reinterpret_cast<const Chunk*>(data_ + at), true);
    Chunk chunk{};
    if (length > 0) {
      GABBRO_UNROLL
      for (int k = 0; k < chunk_length; ++k) {
        chunk.at[k / 2] |= (k < length ? u32{data_[at + k * step_]} : 0) << (16 * (k % 2));
      }
    }
    *to = chunk;
  }

  const u16* data_;
  bool by_terms_;
  i64 line_stride_;
  i64 step_;
  i64 at_;  // Of this thread's first chunk.
  int outers_;
  bool aligned_;
};

// How a warp reads a slab, 16 outers by 16 terms at a time.
template <bool ByTerms>
class Reader {
 public:
  // The lane names a row of the quarter that is this many eights into the outers and into the terms.
  __device__ __forceinline__ Reader(int slab, int first_outer, int outer_eight, int term_eight) {
    const int outer = first_outer % square_side + 8 * outer_eight;
    const int row = lane_id() % 8;
    const int line = (ByTerms ? outer : 8 * term_eight) + row;
    const int chunk = ByTerms ? term_eight : outer / chunk_length;
    offset_ = slab + first_outer / square_side * square_bytes + line * line_bytes + (chunk ^ row) * chunk_bytes;
  }

  [[nodiscard]] __device__ __forceinline__ Quarters read(int outer_step, int term_step) const {
    const int along = (ByTerms ? term_step : outer_step) * 2 * chunk_bytes;
    const int down = (ByTerms ? outer_step : term_step) * 16 * line_bytes;
    return load_quarters<!ByTerms>((offset_ ^ along) + down);
  }

 private:
  int offset_;
};

template <bool Bfloat, int Squares>
class TileOfSums {
 public:
  static constexpr int side = Squares * square_side;

  __device__ __forceinline__ void add_products(Panel<Squares> a, Panel<Squares> b, int terms) {
    constexpr int ahead = (tensor_stages - 1) * square_side;
    int filling = 0;
    GABBRO_ROLLED
    for (int unfetched = terms; unfetched > -ahead; unfetched -= square_side) {
      await_copies<tensor_stages - 2>();
      __syncthreads();
      if (unfetched > 0) {
        a.fetch(shared_memory() + filling, unfetched);
        b.fetch(shared_memory() + filling + b_offset, unfetched);
      }
      close_copies();
      // The stage that is filled next is the one that is read now.
      filling = filling == (tensor_stages - 1) * stage_bytes(Squares) ? 0 : filling + stage_bytes(Squares);
      if (terms - unfetched < ahead) continue;
      if (a.by_terms()) {
        b.by_terms() ? add_slab<true, true>(filling) : add_slab<true, false>(filling);
      } else {
        b.by_terms() ? add_slab<false, true>(filling) : add_slab<false, false>(filling);
      }
    }
  }

  // Leaves the sums in shared memory, by rows.
  __device__ __forceinline__ void spread() const {
    float* const own = sums_in_memory() + ((warp_top() + lane_id() / 4) * pitch + warp_left() + lane_id() % 4 * 2);
    GABBRO_UNROLL
    for (int i = 0; i < 2 * steps; ++i) {
      GABBRO_UNROLL
      for (int j = 0; j < 2 * steps; ++j) {
        const auto& pair = sums_[i / 2][j].at[i % 2];
        *reinterpret_cast<Pack<float, 2>*>(own + i64{8} * (i * pitch + j)) = {{pair[0], pair[1]}};
      }
    }
  }

  static __device__ __forceinline__ float sum_at(int row, int col) { return sums_in_memory()[row * pitch + col]; }

 private:
  static constexpr int steps = side / 2 / 16;
  static constexpr int b_offset = stage_bytes(Squares) / 2;
  static constexpr int pitch = side + 8;
  static_assert(side * pitch * 4 <= tensor_stages * stage_bytes(Squares));

  static __device__ __forceinline__ int warp_top() { return warp_id() % 2 * (side / 2); }
  static __device__ __forceinline__ int warp_left() { return warp_id() / 2 * (side / 2); }
  static __device__ __forceinline__ float* sums_in_memory() { return reinterpret_cast<float*>(shared_memory()); }

  template <bool AByTerms, bool BByTerms>
  __device__ __forceinline__ void add_slab(int stage) {
    const int quarter = lane_id() / 8;
    const Reader<AByTerms> of_a(stage, warp_top(), quarter % 2, quarter / 2);
    const Reader<BByTerms> of_b(stage + b_offset, warp_left(), quarter / 2, quarter % 2);
#if __CUDA_ARCH__ >= 800
    GABBRO_UNROLL
#else
    GABBRO_ROLLED
#endif
    for (int term = 0; term < square_side / 16; ++term) {
      Quarters right[steps];
      GABBRO_UNROLL
      for (int j = 0; j < steps; ++j) right[j] = of_b.read(j, term);
      GABBRO_UNROLL
      for (int i = 0; i < steps; ++i) {
        const Quarters left = of_a.read(i, term);
        GABBRO_UNROLL
        for (int j = 0; j < 2 * steps; ++j) {
          const Quarters& pair = right[j / 2];
          const int first = j % 2 * 2;
          multiply_add_halves<Bfloat, Widen<Bfloat>>(sums_[i][j], left, pair.at[first], pair.at[first + 1]);
        }
      }
    }
  }

  Tile<float> sums_[steps][2 * steps]{};
};

__device__ __forceinline__ float value_of(float value, const float* on_device) {
  return on_device != nullptr ? *on_device : value;
}

// A thread keeps to one column, and has several of C's old values on their way at once.
template <bool Bfloat, int Squares>
__device__ __forceinline__ void store_tile(const TensorArguments& p, i64 problem, int top, int left, int rows, int cols,
                                           bool has_terms) {
  using Sums = TileOfSums<Bfloat, Squares>;
  constexpr int row_step = tensor_threads / Sums::side;
  constexpr int at_once = 8;
  const int col = static_cast<int>(threadIdx.x) % Sums::side;
  if (col >= cols) return;
  const Located place = locate(p.c, problem);
  u16* const c = in_global_memory(first_result(p.c.data, p.c.shape.by_pointer, place.start, p.wide));
  const float alpha = value_of(p.alpha, p.alpha_on_device);
  const float beta = value_of(p.beta, p.beta_on_device);
  const i64 step = row_step * place.row_stride;
  GABBRO_ROLLED
  for (int row = static_cast<int>(threadIdx.x) / Sums::side; row < rows; row += at_once * row_step) {
    const i64 at = (top + row) * place.row_stride + (left + col) * place.col_stride;
    float old[at_once]{};
    if (beta != 0) {
      GABBRO_UNROLL
      for (int k = 0; k < at_once; ++k) {
        old[k] = read_result(c, row + k * row_step < rows ? at + k * step : at, p.wide, Bfloat);
      }
    }
    GABBRO_UNROLL
    for (int k = 0; k < at_once; ++k) {
      const float value = has_terms ? alpha * Sums::sum_at(row + k * row_step, col) + beta * old[k] : beta * old[k];
      if (row + k * row_step < rows) write_result(c, at + k * step, p.wide, Bfloat, value);
    }
  }
}

// Tiles are taken in bands, so that those which run together share their factors in L2.
template <bool Bfloat, int Squares>
__device__ __forceinline__ void multiply_tile(const TensorArguments& p) {
  using Sums = TileOfSums<Bfloat, Squares>;
  const int tiles = p.tiles_down * p.tiles_across;
  const int problem = static_cast<int>(blockIdx.x) / tiles;
  const int tile = static_cast<int>(blockIdx.x) % tiles;
  if (!is_active(p.active, problem)) return;
  const Located a = locate(p.a, problem);
  const Located b = locate(p.b, problem);
  ProductSizes sizes;
  fit_product(a, b, locate(p.c, problem), &sizes);
  if (p.info != nullptr && tile == 0 && threadIdx.x == 0) p.info[problem] = sizes.fault;

  const int band_top = tile / p.tiles_across / tiles_in_band * tiles_in_band;
  const int band_height = smaller(p.tiles_down - band_top, tiles_in_band);
  const int in_band = tile - band_top * p.tiles_across;
  const int top = (band_top + in_band % band_height) * Sums::side;
  const int left = in_band / band_height * Sums::side;
  if (top >= sizes.rows || left >= sizes.cols) return;

  const int terms = value_of(p.alpha, p.alpha_on_device) == 0 ? 0 : sizes.terms;
  Sums sums;
  sums.add_products({p.a, a.start, a.row_stride, a.col_stride, top, sizes.rows},
                    {p.b, b.start, b.col_stride, b.row_stride, left, sizes.cols}, terms);
  __syncthreads();
  sums.spread();
  __syncthreads();
  store_tile<Bfloat, Squares>(p, problem, top, left, smaller(sizes.rows - top, Sums::side), sizes.cols - left,
                              terms > 0);
}

}  // namespace

#define GABBRO_TENSOR_KERNEL(name, bfloat, squares)                                                      \
  GABBRO_ENTRY_POINT(half_tensor_s32_##name, tensor_threads, 4 / (squares), (const TensorArguments p)) { \
    multiply_tile<bfloat, squares>(p);                                                                   \
  }
GABBRO_TENSOR_KERNEL(half_small, false, 1)
GABBRO_TENSOR_KERNEL(half_large, false, 2)
GABBRO_TENSOR_KERNEL(bfloat_small, true, 1)
GABBRO_TENSOR_KERNEL(bfloat_large, true, 2)

}  // namespace gabbro::impl::half
