// A step of LU with partial pivoting. While the first groups factor the panel, the others apply the earlier panel's
// interchanges to the other columns.
#include "dense/tuned/lu_panel.cuh"

namespace gabbro::impl::cuda {
namespace {

// What the earlier panel leaves to do in other columns. A warp has a few of them, and a lane one of the top rows.
template <class T>
class EarlierPanel {
 public:
  static constexpr int width = step_width<T>;

  // The group must meet before it solves.
  __device__ __forceinline__ explicit EarlierPanel(const LuStepArguments<T>& x)
      : step_(x.step), inside_(lane_id() < step_.first - step_.previous) {
    const Moves& moves = x.board->moves[step_.previous / width % 2];
    source_ = inside_ ? moves.sources[lane_id()] : top();
    destination_ = inside_ ? moves.destinations[lane_id()] : 0;
    if (step_.width == 0) return;
    GABBRO_UNROLL
    for (int first = 0; first < width * width; first += lu_step_threads) {
      const int i = (first + THREAD_ID) % width;
      const int j = (first + THREAD_ID) / width;
      if (j < width) shared_.triangle[j][i] = i > j ? matrix_of(step_)(step_.previous + i, step_.previous + j) : T{};
    }
  }

  [[nodiscard]] __device__ __forceinline__ int top() const { return step_.previous + lane_id(); }
  [[nodiscard]] __device__ __forceinline__ int destination() const { return destination_; }
  [[nodiscard]] __device__ __forceinline__ bool displaced() const { return destination_ >= step_.first; }

  // The rows that come to the top, in the columns from `left` up to `end`.
  template <int N>
  __device__ __forceinline__ void gather(T (&values)[N], int left, int end) const {
    load_row(values, matrix_of(step_).from(source_, left), inside_ ? end - left : 0);
  }

  template <int N>
  __device__ __forceinline__ void solve(T (&values)[N]) const {
    GABBRO_UNROLL
    for (int k = 0; k < width - 1; ++k) {
      const T factor = shared_.triangle[k][lane_id() % width];
      GABBRO_UNROLL
      for (int j = 0; j < N; ++j) {
        const T less = minus_product(values[j], factor, shuffle(values[j], k));
        if (lane_id() > k) values[j] = less;
      }
    }
  }

  // Interchanges the rows of N columns, and with Solves also makes their rows of U.
  template <int N, bool Solves>
  __device__ __forceinline__ void apply(int left, int end) const {
    const Strided<T> a = matrix_of(step_);
    const int moved = Solves || source_ != top() ? end : left;
    T risen[N];
    T sunk[N];
    gather(risen, left, moved);
    load_row(sunk, a.from(top(), left), displaced() ? end - left : 0);
    if constexpr (Solves) solve(risen);
    __syncwarp();
    store_row(a.from(top(), left), risen, inside_ ? moved - left : 0);
    store_row(a.from(destination_, left), sunk, displaced() ? end - left : 0);
  }

 private:
  const Step<T>& step_;
  LuStepShared<T>& shared_ = step_shared<T, LuStepShared<T>>();
  bool inside_;
  int source_ = 0;
  int destination_ = 0;
};

template <class T>
__device__ __forceinline__ void factor_panel(const LuStepArguments<T>& x) {
  constexpr int width = step_width<T>;
  constexpr int each = width * warp_size / lu_step_threads;
  const Step<T>& step = x.step;
  auto& shared = step_shared<T, LuStepShared<T>>();
  T* const staging = reinterpret_cast<T*>(&shared + 1);
  const TiledBlock<T> u = right_factor<T>();
  const int top = step.first + static_cast<int>(blockIdx.x) * step.group_rows;
  const bool follows = step.previous < step.first;

  shared.sources[THREAD_ID] = smaller(top + THREAD_ID, step.rows - 1);
  if (follows) {
    const EarlierPanel<T> earlier(x);
    const int left = uniform_warp_id() * each;
    T values[each];
    earlier.gather(values, step.first + left, step.first + step.width);
    __syncthreads();
    const int place = earlier.destination() - top;
    if (left == 0 && place >= 0 && place < step.group_rows) shared.sources[place] = earlier.top();
    earlier.solve(values);
    GABBRO_UNROLL
    for (int j = 0; j < each; ++j) {
      if (lane_id() < width) u.set(lane_id(), left + j, convert<TileScalar<T>>(values[j]));
    }
  }
  __syncthreads();
  stage_panel(step, staging, [&](int k) {
    return UpdatedRow{smaller(top + k, step.rows - 1), shared.sources[k], top + k < step.rows ? step.width : 0};
  });
  __syncthreads();
  if (uniform_warp_id() == lu_step_threads / warp_size - 1) return lead_panel(x);
  if (uniform_warp_id() >= step.group_rows / warp_size) return;

  PanelRows<T>(x, staging).factor();
  // By now every group has read what was in U's place.
  if (!follows || static_cast<int>(blockIdx.x) != step.panel_groups - 1) return;
  for (int e = THREAD_ID; e < width * step.width; e += step.group_rows) {
    matrix_of(step)(step.previous + e % width, step.first + e / width) = convert<T>(u.get(e % width, e / width));
  }
}

template <class T>
__device__ __forceinline__ void follow_earlier_panel(const LuStepArguments<T>& x) {
  constexpr int solved = 2;
  constexpr int moved = sizeof(T) == 16 ? 4 : 8;
  const Step<T>& step = x.step;
  const int groups = static_cast<int>(gridDim.x) - step.panel_groups;
  const int warps = groups * lu_step_threads / warp_size;
  const int warp = uniform_warp_id() * groups + static_cast<int>(blockIdx.x) - step.panel_groups;
  const int start = step.first + step.width;
  const bool updates = start < step.block_end;

  const EarlierPanel<T> earlier(x);
  if (updates) {
    __syncthreads();
    GABBRO_ROLLED
    for (int left = start + warp * solved; left < step.block_end; left += warps * solved) {
      earlier.template apply<solved, true>(left, step.block_end);
    }
    __syncthreads();
    if (THREAD_ID == 0) increment_releasing(&x.board->arrivals);
  }
  const int before = pieces(step.previous - x.leftmost, moved);
  GABBRO_ROLLED
  for (int piece = warp; piece < before + pieces(step.cols - step.block_end, moved); piece += warps) {
    const int left = piece < before ? x.leftmost + piece * moved : step.block_end + (piece - before) * moved;
    earlier.template apply<moved, false>(left, piece < before ? step.previous : step.cols);
  }
  if (!updates) return;
  while (THREAD_ID == 0 && poll_acquiring(&x.board->arrivals) < x.arrivals) {
  }
  update_rest_of_block<false>(step);
}

template <class T>
__device__ __forceinline__ void take_step(const LuStepArguments<T>& x) {
  if (static_cast<int>(blockIdx.x) < x.step.panel_groups) {
    factor_panel(x);
  } else {
    follow_earlier_panel(x);
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_lu_step, step, LuStepArguments, lu_step_threads, 1, take_step(arguments))

}  // namespace gabbro::impl::cuda
