// QR above order 32: a group for each matrix, in panels and blocks as in lu.cu. The triangular factor of a block of
// reflectors is never formed. Its inverse is the reflectors' Gram matrix with 1 / tau on the diagonal, so applying it
// is a forward substitution.
#include "batched/tuned/problem.cuh"
#include "batched/tuned/qr_panel.cuh"
#include "blas/tuned/update.cuh"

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

// The lane's elements of 16 columns, transposed, in `Count` tiles down from a view at its own first element.
// `Plain` says that all of them are there, and below the diagonal.
template <bool Plain, class T, int Count>
__device__ __forceinline__ void load_transposed(Tile<TileScalar<T>> (&tiles)[Count], const Reflectors<T>& own, int rows,
                                                int columns) {
  GABBRO_UNROLL
  for (int h = 0; h < 2; ++h) {
    Strided<T> down = own.matrix.from(0, 8 * h).transposed_if(true);
    GABBRO_UNROLL
    for (int e = 0; e < 2 * Count; ++e, down.next_column(4)) {
      const bool inside = Plain || (4 * e < rows && 8 * h < columns);
      const int below = Plain ? 1 : own.below + 4 * e - 8 * h;
      const T value = inside && below > 0 ? *down : make<T>(inside && below == 0 ? 1 : 0);
      tiles[e / 2].at[h][e % 2] = convert<TileScalar<T>>(value);
    }
  }
}

template <class T>
inline constexpr int projected_rows = has_imaginary<T> ? 8 : 16;

// Adds a few rows' share of C^T conj(V), for 16 columns and up to 32 reflectors.
template <bool Plain, class T>
__device__ __forceinline__ void add_projection(Tile<TileScalar<T>> (&sums)[4], const Reflectors<T>& v,
                                               const Reflectors<T>& c, int rows, int depth, int columns) {
  using S = TileScalar<T>;
  constexpr int count = projected_rows<T> / 8;
  const int lane = opaque(lane_id());
  Tile<S> of_c[count];
  Tile<S> of_v[2][count] = {};
  load_transposed<Plain>(of_c, c.from(lane % 4, lane / 4), rows - lane % 4, columns - lane / 4);
  GABBRO_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int first = 16 * half + lane / 4;
    if (16 * half < depth) load_transposed<Plain>(of_v[half], v.from(lane % 4, first), rows - lane % 4, depth - first);
  }
  GABBRO_UNROLL
  for (int e = 0; e < 4 * count; ++e) {
    const int t = e / count;
    if (e == 2 * count && depth <= 16) break;
    const S(&right)[2] = of_v[t / 2][e % count].at[t % 2];
    multiply_add(sums[t], of_c[e % count], {conjugate(right[0]), conjugate(right[1])});
  }
}

// U = V^H C, as the sum of `terms` blocks, each over a share of the rows. A warp takes 32 reflectors and 16 columns.
template <class T>
__device__ __forceinline__ void project(const TiledBlock<T>& u, const Reflectors<T>& v, const Reflectors<T>& c,
                                        int rows, int depth, int columns, int terms, int term_height) {
  const int share = pieces(rows, 16 * terms) * 16;
  const int strips = pieces(columns, 16);
  for_own_cells(pieces(depth, 32), strips * terms, [&](int down, int cell) {
    const int term = cell / strips;
    const int strip = cell - term * strips;
    const int end = smaller(rows, (term + 1) * share);
    const int own_depth = depth - 32 * down;
    const int own_columns = columns - 16 * strip;
    const bool whole = own_columns >= 16 && (own_depth == 16 || own_depth >= 32);
    Tile<TileScalar<T>> sums[4] = {};
    GABBRO_ROLLED
    for (int top = term * share; top < end; top += projected_rows<T>) {
      const Reflectors<T> own_v = v.from(top, 32 * down);
      const Reflectors<T> own_c = c.from(top, 16 * strip);
      if (whole && top >= depth && top + projected_rows<T> <= end) {
        add_projection<true>(sums, own_v, own_c, end - top, own_depth, own_columns);
      } else {
        add_projection<false>(sums, own_v, own_c, end - top, own_depth, own_columns);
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
__device__ __forceinline__ void update(Blocking blocking, int corner, Reflectors<T> v, int rows, int depth, int columns,
                                       bool for_gram) {
  UpdateRoom<T> room(blocking);
  room.triangle.corner = corner / 8;
  using S = TileScalar<T>;
  // Shallow updates have too few columns to keep the warps busy, so they also split the rows.
  const int term_height = pieces(depth, Band<T>::unit) * (Band<T>::unit / 8);
  const int terms = for_gram ? 1 : smaller(room.u.height / term_height, pieces(rows, 64));
  GABBRO_ROLLED
  for (int left = last_span(columns, room.span); left >= 0; left -= room.span) {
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
      GABBRO_ROLLED
      for (int pass = first == panel ? 1 : 0; pass < 2; ++pass) {
        const int last = whole_block ? cols : block_end;
        update<T>(blocking, first - block, {a.from(first, first), 0}, rows - first, panel_end - first,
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
