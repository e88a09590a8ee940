// Solves above order 32. For a few right-hand sides a group takes one, with a thread for each row, and reading the
// factors bounds it. For many, it works in blocks on the tensor cores. A backward sweep is a forward one on reversed
// views.
#include "batched/tuned/permute.cuh"
#include "batched/tuned/problem.cuh"
#include "batched/tuned/solve.cuh"
#include "blas/tuned/update.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
__device__ __forceinline__ Strided<T> reversed(Strided<T> a, int rows, int cols) {
  return {a.from(rows - 1, cols > 0 ? cols - 1 : 0).data, -a.row_stride, cols > 0 ? -a.col_stride : a.col_stride};
}

template <class T>
__device__ __forceinline__ Conjugated<const T> lower_triangle(const System<T>& system, const Sweeps& sweeps,
                                                              bool backward) {
  if (!backward) return {system.a, false};
  return {reversed(system.a.transposed_if(sweeps.cholesky), system.n, system.n), sweeps.cholesky};
}

// Shared memory, with room for `rows` rows.
template <class T>
struct Room {
  T* diagonal;
  T* solved;
  i32* pivots;
  u32* worst_flaw;

  __device__ __forceinline__ Room(int start, int rows)
      : diagonal(reinterpret_cast<T*>(shared_memory() + start)),
        solved(diagonal + rows),
        pivots(reinterpret_cast<i32*>(solved + rows)),
        worst_flaw(reinterpret_cast<u32*>(pivots + rows)) {}

  // Reads and checks the diagonal and the pivots, and returns whether there is something to solve.
  __device__ __forceinline__ bool fill(const System<T>& system, const Sweeps& sweeps, i32* info) const {
    if (THREAD_ID == 0) *worst_flaw = 0;
    __syncthreads();
    for (int i = THREAD_ID; i < system.n; i += static_cast<int>(blockDim.x)) {
      pivots[i] = system.pivot(sweeps, i);
      diagonal[i] = system.diagonal(sweeps, i);
      if (const u32 flaw = system.flaw(sweeps, i, diagonal[i], pivots[i]); flaw != 0) atomicMax(worst_flaw, flaw);
    }
    __syncthreads();
    if (THREAD_ID == 0 && info != nullptr) *info = system.info(*worst_flaw);
    return *worst_flaw == 0 && system.n > 0;
  }

  // The row that the interchanges bring to row i, which those after it leave alone.
  [[nodiscard]] __device__ __forceinline__ int source(int i, int n) const {
    for (int k = smaller(i | (warp_size - 1), n - 1); k >= 0; --k) i = interchanged(i, k, pivots[k]);
    return i;
  }

  // The row that they take row i to.
  [[nodiscard]] __device__ __forceinline__ int destination(int i, int n) const {
    for (int k = 0; k < n; ++k) i = interchanged(i, k, pivots[k]);
    return i;
  }

  [[nodiscard]] __device__ __forceinline__ T divisor(const Sweeps& sweeps, bool backward, int i, int n) const {
    const bool unit = backward ? sweeps.backward_unit : sweeps.forward_unit;
    return unit || i >= n ? make<T>(1) : diagonal[backward ? n - 1 - i : i];
  }
};

__device__ __forceinline__ i32* info_of(const Share& share, i64 problem, int part) {
  return part == 0 && share.info != nullptr ? share.info + problem : nullptr;
}

// The warp that has a chunk's diagonal block solves for it by shuffles, while the others' loads are on their way.
template <class T>
__device__ __forceinline__ T sweep_column(const Conjugated<const T>& l, int n, T value, const Divisor<T>& divide,
                                          T* solved) {
  constexpr int chunk = sizeof(T) == 16 ? 8 : 16;
  const int warp = uniform_warp_id();
  GABBRO_ROLLED
  for (int first = 0; first < n; first += chunk) {
    const int leader = first / warp_size;
    const int length = THREAD_ID < n ? THREAD_ID - first : 0;
    T a[chunk];
    if (warp >= leader) load_row(a, l.from(THREAD_ID, first), length);
    if (warp == leader) {
      GABBRO_UNROLL
      for (int k = 0; k < chunk; ++k) {
        const T x = shuffle(divide(value), first + k);
        if (k < length) value = minus_product(value, a[k], x);
      }
      if (length >= 0 && length < chunk) solved[THREAD_ID] = divide(value);
    }
    __syncthreads();
    if (warp > leader) for_line<chunk>(solved + first, 0, [&](int k, T x) { value = minus_product(value, a[k], x); });
  }
  return divide(value);
}

template <class T>
__device__ __forceinline__ void solve_columns(const SolveArguments<T>& x) {
  const Sweeps& sweeps = x.sweeps;
  const Room<T> room(0, static_cast<int>(blockDim.x));
  for_each_by_group(x.share, x.parts, [&](i64 problem, int column) {
    const System<T> system(x, problem);
    if (!room.fill(system, sweeps, info_of(x.share, problem, column)) || column >= system.columns) return;
    const int n = system.n;
    int row = THREAD_ID;
    const bool inside = row < n;
    T value = inside ? system.prepared(sweeps, system.b(sweeps.pivots_first ? room.source(row, n) : row, column)) : T{};
    GABBRO_ROLLED
    for (int sweep = sweeps.forward ? 0 : 1; sweep < (sweeps.backward ? 2 : 1); ++sweep) {
      const bool backward = sweep == 1;
      if (backward) {
        __syncthreads();
        room.solved[row] = value;
        __syncthreads();
        if (inside) value = room.solved[row = n - 1 - row];
        __syncthreads();
      }
      const Divisor<T> divide(room.divisor(sweeps, backward, THREAD_ID, n));
      value = sweep_column(lower_triangle(system, sweeps, backward), n, value, divide, room.solved);
    }
    if (inside) system.b(sweeps.pivots_last ? room.source(row, n) : row, column) = system.finished(sweeps, value);
  });
}

template <class T>
__device__ __forceinline__ void sweep_blocks(const SolveArguments<T>& x, const System<T>& system, bool backward,
                                             const Room<T>& room, Strided<T> b, int width) {
  using S = TileScalar<T>;
  const int n = system.n;
  const Conjugated<const T> l = lower_triangle(system, x.sweeps, backward);
  for (int first = 0; first < n; first += x.blocking.depth) {
    eliminate(x.blocking, l.from(0, first), first, smaller(n - first, x.blocking.depth), n,
              backward ? reversed(b, n, 0) : b, width, Unchanged{},
              [&](int i) { return Divisor<S>(convert<S>(room.divisor(x.sweeps, backward, first + i, n))); });
    __syncthreads();
  }
}

template <class T>
__device__ __forceinline__ void solve_blocks(const SolveArguments<T>& x) {
  const Sweeps& sweeps = x.sweeps;
  const int threads = static_cast<int>(blockDim.x);
  const Room<T> room(x.blocking.template bytes<T>(), 2 * threads);
  for_each_by_group(x.share, x.parts, [&](i64 problem, int part) {
    const System<T> system(x, problem);
    const int each = pieces(pieces(system.columns, x.parts), 16) * 16;
    const int width = smaller(system.columns - part * each, each);
    if (!room.fill(system, sweeps, info_of(x.share, problem, part)) || width <= 0) return;
    const int n = system.n;
    const Strided<T> b = system.b.from(0, part * each);

    // Steps 0 and 3 permute and scale, and those between them are the sweeps.
    GABBRO_ROLLED
    for (int step = 0; step < 4; ++step) {
      const bool before = step == 0;
      const bool permutes = before ? sweeps.pivots_first : sweeps.pivots_last;
      const bool scales = before ? !is_zero(system.alpha - make<T>(1)) : is_zero(system.alpha);
      if (step == 1 || step == 2) {
        if (step == 1 ? sweeps.forward : sweeps.backward) sweep_blocks(x, system, step == 2, room, b, width);
      } else if (permutes || scales || (sweeps.conjugated && has_imaginary<T>)) {
        int from[2];
        GABBRO_UNROLL
        for (int r = 0; r < 2; ++r) {
          const int i = THREAD_ID + r * threads;
          from[r] = i < n ? i : -1;
          if (i < n && permutes) from[r] = before ? room.source(i, n) : room.destination(i, n);
        }
        permute_rows(b, width, from,
                     [&](T value) { return before ? system.prepared(sweeps, value) : system.finished(sweeps, value); });
      }
      __syncthreads();
    }
  });
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_solve, columns, SolveArguments, most_solve_rows, 1, solve_columns(arguments))
GABBRO_TUNED_KERNEL(tuned_solve, blocks, SolveArguments, large_threads, 1, solve_blocks(arguments))

}  // namespace gabbro::impl::cuda
