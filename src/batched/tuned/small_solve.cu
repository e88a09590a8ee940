// Solves up to order 32: a team of lanes for each system, and a row of the factors for each lane, in registers.
#include "batched/tuned/solve.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T, int N>
class SmallSolve {
 public:
  static constexpr int team = team_for(N);

  __device__ __forceinline__ void run(const SolveArguments<T>& x, i64 problem, int part, bool active) {
    const Sweeps& sweeps = x.sweeps;
    System<T> system(x, problem);
    if (!active) system.n = 0;
    n_ = system.n;
    most_rows_ = static_cast<int>(team_max<warp_size>(n_));
    const int pivot = system.pivot(sweeps, lane_);
    const T diagonal = system.diagonal(sweeps, lane_);
    load(system.a, sweeps);

    const int info = system.info(team_max<team>(system.flaw(sweeps, lane_, diagonal, pivot)));
    if (active && part == 0 && lane_ == 0 && x.share.info != nullptr) x.share.info[problem] = info;
    int moved = lane_;
    if (System<T>::has_pivots(sweeps)) {
      for (int k = most_rows_ - 1; k >= 0; --k) moved = interchanged(moved, k, shuffle(pivot, k, team));
    }

    const Divisor<T> divisor(diagonal);
    const int columns = n_ > 0 && info == 0 ? system.columns : 0;
    const int most_columns = static_cast<int>(team_max<warp_size>(columns));
    GABBRO_ROLLED
    for (int round = 0; round < most_columns; round += x.parts) {
      const int column = round + part;
      const bool inside = lane_ < n_ && column < columns;
      T value = inside ? system.prepared(sweeps, system.b(sweeps.pivots_first ? moved : lane_, column)) : T{};
      if (sweeps.forward) value = forward(value, sweeps.forward_unit ? Divisor<T>() : divisor);
      if (sweeps.backward) value = backward(value, sweeps.backward_unit ? Divisor<T>() : divisor);
      __syncwarp();
      if (inside) system.b(sweeps.pivots_last ? moved : lane_, column) = system.finished(sweeps, value);
    }
  }

 private:
  __device__ __forceinline__ void load(Strided<const T> a, const Sweeps& sweeps) {
    const int first = sweeps.forward ? 0 : lane_ + 1;
    const int end = sweeps.backward && !sweeps.cholesky ? n_ : lane_;
    const u32 length = lane_ < n_ ? end - first : 0;
    Strided<const T> row = a.from(lane_, 0);
    GABBRO_UNROLL
    for (int j = 0; j < N; ++j, row.next_column()) a_[j] = static_cast<u32>(j - first) < length ? *row : T{};
    if (!sweeps.cholesky) return;
    row = a.transposed_if(true).from(lane_, 0);
    GABBRO_UNROLL
    for (int j = 0; j < N; ++j, row.next_column()) {
      if (j > lane_ && j < n_) a_[j] = conjugate(*row);
    }
  }

  [[nodiscard]] __device__ __forceinline__ T forward(T value, const Divisor<T>& divide) const {
    GABBRO_UNROLL
    for (int k = 0; k < N - 1; ++k) {
      if (k + 1 >= most_rows_) break;
      const T solved = shuffle(divide(value), k, team);
      if (lane_ > k) value = minus_product(value, a_[k], solved);
    }
    return divide(value);
  }

  [[nodiscard]] __device__ __forceinline__ T backward(T value, const Divisor<T>& divide) const {
    GABBRO_UNROLL
    for (int k = N - 1; k > 0; --k) {
      if (k >= most_rows_) continue;
      const T solved = shuffle(divide(value), k, team);
      if (lane_ < k && k < n_) value = minus_product(value, a_[k], solved);
    }
    return divide(value);
  }

  T a_[N];
  int lane_ = lane_id() % team;
  int n_ = 0;
  int most_rows_ = 0;  // In the warp.
};

template <int N, class T>
__device__ __forceinline__ void solve_small(const SolveArguments<T>& x) {
  with_own_problem<SmallSolve<T, N>::team>(
      x.share, x.parts, [&](i64 problem, int part, bool active) { SmallSolve<T, N>().run(x, problem, part, active); });
}

}  // namespace

GABBRO_SMALL_KERNELS(tuned_small_solve, SolveArguments, solve_small<N>(arguments))

}  // namespace gabbro::impl::cuda
