// QR above order 32: a group for each matrix, in panels and blocks as in lu.cu. The triangular factor of a block of
// reflectors is never formed. Its inverse is the reflectors' Gram matrix with 1 / tau on the diagonal, so applying it
// is a forward substitution.
#include "batched/tuned/qr_panel.cuh"
#include "batched/tuned/update.cuh"

namespace gabbro::impl::cuda {
namespace {

// The unit lower trapezoid of a matrix.
template <class T>
struct Reflectors {
  Strided<T> matrix;
  int below;  // How far below the diagonal the first element is.

  __device__ __forceinline__ T operator*() const { return below > 0 ? *matrix : make<T>(below == 0 ? 1 : 0); }
  __device__ __forceinline__ void next_column(int count) {
    matrix.next_column(count);
    below -= count;
  }
  [[nodiscard]] __device__ __forceinline__ Reflectors from(int i, int j) const {
    return {matrix.from(i, j), below + i - j};
  }
};

// The lane's elements of 16 columns, transposed, in `Tiles` tiles down from a view at its own first element.
template <class T, int Count>
__device__ __forceinline__ void load_transposed(Tile<TileScalar<T>> (&tiles)[Count], const Reflectors<T>& own, int rows,
                                                int columns) {
  GABBRO_UNROLL
  for (int e = 0; e < 4 * Count; ++e) {
    const int i = e / 4 * 8 + e % 2 * 4;
    const int j = e / 2 % 2 * 8;
    const bool stored = i < rows && j < columns;
    const T value = stored && own.below > j - i ? own.matrix(i, j) : make<T>(stored && own.below == j - i ? 1 : 0);
    tiles[e / 4].at[e / 2 % 2][e % 2] = convert<TileScalar<T>>(value);
  }
}

// U = V^H C, as the sum of `terms` blocks, each over a share of the rows. A warp takes 32 reflectors and 16 columns.
template <class T>
__device__ __forceinline__ void project(const TiledBlock<T>& u, const Reflectors<T>& v, const Reflectors<T>& c,
                                        int rows, int depth, int columns, int terms, int term_height) {
  using S = TileScalar<T>;
  constexpr int at_once = has_imaginary<T> ? 1 : 2;
  const int share = pieces(rows, 16 * terms) * 16;
  const int strips = pieces(columns, 16);
  for_own_cells(pieces(depth, 32), strips * terms, [&](int down, int cell) {
    const int lane = opaque(lane_id());
    const int term = cell / strips;
    const int strip = cell - term * strips;
    const int end = smaller(rows, (term + 1) * share) - lane % 4;
    Tile<S> sums[4] = {};
    GABBRO_ROLLED
    for (int top = term * share; top < end + lane % 4; top += 8 * at_once) {
      Tile<S> of_c[at_once];
      Tile<S> of_v[2][at_once];
      load_transposed(of_c, c.from(top + lane % 4, 16 * strip + lane / 4), end - top, columns - 16 * strip - lane / 4);
      GABBRO_UNROLL
      for (int half = 0; half < 2; ++half) {
        const int first = 32 * down + 16 * half + lane / 4;
        load_transposed(of_v[half], v.from(top + lane % 4, first), end - top, depth - first);
      }
      GABBRO_UNROLL
      for (int e = 0; e < 4 * at_once; ++e) {
        const int t = e / at_once;
        if (e == 2 * at_once && 32 * down + 16 >= depth) break;
        const S(&right)[2] = of_v[t / 2][e % at_once].at[t % 2];
        multiply_add(sums[t], of_c[e % at_once], {conjugate(right[0]), conjugate(right[1])});
      }
    }
    GABBRO_UNROLL
    for (int e = 0; e < 8; ++e) {
      const int t = 4 * down + e / 2;
      if (t < term_height)
        u.tiles.set_fragment(u.tile(t + term * term_height, 2 * strip + e % 2), sums[e / 2].at[e % 2]);
    }
  });
}

// Applies `depth` reflectors to some columns. With `for_gram`, those are the reflectors themselves, and it completes
// their Gram matrix instead.
template <class T>
__device__ __forceinline__ void update(const UpdateRoom<T>& room, const Reflectors<T>& v, int rows, int depth,
                                       int columns, bool for_gram) {
  using S = TileScalar<T>;
  // Shallow updates have too few columns to keep the warps busy, so they also split the rows.
  const int term_height = pieces(depth, Band<T>::step) * (Band<T>::step / 8);
  const int terms = for_gram ? 1 : smaller(room.u.height / term_height, pieces(rows, 64));
  GABBRO_ROLLED
  for (int left = 0; left < columns; left += room.span) {
    const int width = smaller(columns - left, room.span);
    Reflectors<T> c = v.from(0, for_gram ? left : depth + left);
    if (!for_gram) c.below = 1 << 30;
    project(room.u, v, c, rows, depth, width, terms, term_height);
    __syncthreads();
    if (for_gram) {
      for (int j = uniform_warp_id(); j < width; j += warp_count()) {
        for (int i = left + j + 1 + lane_id(); i < depth; i += warp_size)
          room.triangle.set(i, left + j, room.u.get(i, j));
      }
    } else {
      const auto finisher = [&](int i) {
        return [tau = room.triangle.get(i, i)](S remainder) { return conj_mul(tau, remainder); };
      };
      substitute(room.u, room.triangle, depth, width, finisher, terms, term_height);
      __syncthreads();
      subtract(v, room.u, depth, c.matrix, 0, rows, width, Unchanged{});
    }
    __syncthreads();
  }
}

template <class T>
__device__ __forceinline__ void factor(Strided<T> a, int rows, int cols, Strided<T> tau, const Blocking& blocking) {
  auto& shared = *reinterpret_cast<QrShared<T>*>(shared_memory() + blocking.bytes<T>());
  const int steps = smaller(rows, cols);
  for (int block = 0; block < steps; block += blocking.depth) {
    const int block_end = smaller(block + blocking.depth, steps);
    for (int panel = block; panel < block_end; panel += QrPanel<T>::width) {
      const int panel_end = smaller(panel + QrPanel<T>::width, block_end);
      UpdateRoom<T> room(blocking);
      room.triangle.corner = (panel - block) / 8;
      QrPanel<T>(shared, rows - panel).factor(a.from(panel, panel), panel_end - panel, room.triangle);
      __syncthreads();
      if (THREAD_ID < panel_end - panel)
        tau(panel + THREAD_ID, 0) = convert<T>(room.triangle.get(THREAD_ID, THREAD_ID));
      if (panel_end == cols) return;

      // The panels have left only the diagonal blocks of their block's Gram matrix.
      const bool whole_block = panel_end == block_end;
      const int first = whole_block ? block : panel;
      room.triangle.corner = (first - block) / 8;
      GABBRO_ROLLED
      for (int pass = first == panel ? 1 : 0; pass < 2; ++pass) {
        const int last = whole_block ? cols : block_end;
        update(room, {a.from(first, first), 0}, rows - first, panel_end - first,
               pass == 0 ? panel - block : last - panel_end, pass == 0);
      }
    }
  }
}

template <class T>
__device__ __forceinline__ void factor_each(const QrArguments<T>& x) {
  for_each_by_group(x.share, 1, [&](i64 problem, int /*part*/) {
    const Located a = locate(x.a, problem);
    const Located tau = locate(x.tau, problem);
    const int fault = first_fault(misfit(a, a.rows, a.cols), lacks_room(tau, smaller(a.rows, a.cols)));
    if (THREAD_ID == 0) x.share.info[problem] = fault;
    if (fault == 0) factor(matrix_at(x.a, a), a.rows, a.cols, matrix_at(x.tau, tau), x.blocking);
  });
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_qr, large, QrArguments, large_threads, 1, factor_each(arguments))

}  // namespace gabbro::impl::cuda
