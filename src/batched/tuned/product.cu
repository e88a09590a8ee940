// C = alpha A B + beta C. Each warp has a tile of C in registers, and reads its operands through L1.
#include "batched/tuned/problem.cuh"
#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
class ProductTile {
 public:
  // The views start at the tile, and have this many rows and columns from there.
  __device__ __forceinline__ ProductTile(int rows, int cols) : rows_(rows), cols_(cols) {}

  __device__ __forceinline__ void accumulate(const Conjugated<const T>& a, const Conjugated<const T>& b, int depth) {
    GABBRO_ROLLED
    for (int first = pair_; first < depth + pair_; first += 8) {
      const Conjugated<const T> own_a = a.from(group_, first);
      const Conjugated<const T> own_b = b.from(first, group_);
      Tile<S> left[down];
      GABBRO_UNROLL
      for (int e = 0; e < 4 * down; ++e) {
        const bool inside = e / 2 * 8 < rows_ - group_ && e % 2 < depth - first;
        left[e / 4].at[e / 2 % 2][e % 2] = inside ? convert<S>(own_a(e / 2 * 8, e % 2)) : S{};
      }
      GABBRO_UNROLL
      for (int j = 0; j < across; ++j) {
        const auto at = [&](int k) {
          return 8 * j < cols_ - group_ && k < depth - first ? convert<S>(own_b(k, 8 * j)) : S{};
        };
        const S right[2] = {at(0), at(1)};
        GABBRO_UNROLL
        for (int i = 0; i < down; ++i) multiply_add(sums_[i][j], left[i], right);
      }
    }
  }

  // `below` is how far below C's diagonal the tile starts.
  __device__ __forceinline__ void finish(const ProductArguments<T>& x, T alpha, Strided<T> c, int below) const {
    const T beta = x.beta_on_device != nullptr ? *x.beta_on_device : x.beta;
    GABBRO_UNROLL
    for (int r = 0; r < 2 * down; ++r) {
      const int i = 8 * r + group_;
      const Strided<T> row = c.from(i, pair_);
      const auto wanted = [&](int j) {
        const int distance = below + i - pair_ - j;
        return i < rows_ && j < cols_ - pair_ && (x.lower || distance <= 0) && (x.upper || distance >= 0);
      };
      T old[2 * across];
      GABBRO_UNROLL
      for (int e = 0; e < 2 * across; ++e)
        old[e] = wanted(e / 2 * 8 + e % 2) && !is_zero(beta) ? row(0, e / 2 * 8 + e % 2) : T{};
      GABBRO_UNROLL
      for (int e = 0; e < 2 * across; ++e) {
        const int j = e / 2 * 8 + e % 2;
        const bool real = x.real_diagonal && below + i == pair_ + j;
        const T kept = mul(beta, real ? make<T>(real_part(old[e])) : old[e]);
        const T value = mul_add(alpha, convert<T>(sums_[r / 2][e / 2].at[r % 2][e % 2]), kept);
        if (wanted(j)) row(0, j) = real ? make<T>(real_part(value)) : value;
      }
    }
  }

 private:
  using S = TileScalar<T>;
  static constexpr int down = product_tile_rows / 16;
  static constexpr int across = product_tile_cols<T> / 8;

  Tile<S> sums_[down][across] = {};
  int rows_;
  int cols_;
  int group_ = lane_id() / 4;
  int pair_ = lane_id() % 4 * 2;
};

template <class T>
__device__ __forceinline__ void multiply_each(const ProductArguments<T>& x) {
  with_own_problem<warp_size>(x.share, x.tiles_down * x.tiles_across, [&](i64 problem, int tile, bool active) {
    if (!active) return;
    const Located a = locate(x.a, problem);
    const Located b = locate(x.b, problem);
    const Located c = locate(x.c, problem);
    int rows = smaller(a.rows, c.rows);
    int cols = smaller(b.cols, c.cols);
    if (!x.lower || !x.upper) rows = cols = smaller(rows, cols);
    const int depth = smaller(a.cols, b.rows);
    const int fault = first_fault(first_fault(misfit(a, rows, depth), misfit(b, depth, cols)), misfit(c, rows, cols));
    if (tile == 0 && lane_id() == 0 && x.share.info != nullptr) x.share.info[problem] = fault;

    const int top = tile % x.tiles_down * product_tile_rows;
    const int left = tile / x.tiles_down * product_tile_cols<T>;
    if (fault != 0 || top >= rows || left >= cols) return;
    if ((!x.upper && top + product_tile_rows <= left) || (!x.lower && left + product_tile_cols<T> <= top)) return;

    const T given = x.alpha_on_device != nullptr ? *x.alpha_on_device : x.alpha;
    const T alpha = depth > 0 ? given : T{};
    ProductTile<T> sums(rows - top, cols - left);
    sums.accumulate({matrix_at(x.a, a).from(top, 0), x.conjugate_a}, {matrix_at(x.b, b).from(0, left), x.conjugate_b},
                    is_zero(alpha) ? 0 : depth);
    sums.finish(x, alpha, matrix_at(x.c, c).from(top, left), top - left);
  });
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_product, tiles, ProductArguments, small_threads, 4, multiply_each(arguments))

}  // namespace gabbro::impl::cuda
