// Householder QR of a panel that is too tall for the registers. One pass over the rows applies a reflector and takes
// the next column's products with all columns. That pass and the sum over all groups bound it.
#include "batched/tuned/reflector.cuh"
#include "dense/tuned/gather.cuh"
#include "dense/tuned/tall_rows.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
class TallQr {
 public:
  __device__ __forceinline__ explicit TallQr(const TallQrArguments<T>& x) : x_(x), rows_(x.panel) {}

  __device__ __forceinline__ void run() {
    scale_columns();
    GABBRO_ROLLED
    for (int k = 0;; ++k) {
      T products[width] = {};
      reflect(k - 1, products);
      if (k == x_.panel.cols) break;
      const T total = exchange(k + 1, products, [](T a, T b) { return a + b; });
      if (warp_id() == 0) take_reflector(k, total);
      __syncthreads();
    }
    __syncthreads();
    store();
  }

 private:
  using R = RealOf<T>;
  static constexpr int width = tall_qr_width<T>;
  static constexpr int batch = 5;  // Letters that a receiver asks for at once.
  static constexpr int receivers = tall_threads / width - warp_size / width;  // For a column, in all warps but one.

  struct Shared {
    T offered[tall_warps][width];
    T gathered[receivers][width];
    T diagonal_row[width];
    T weights[width];
    T overlaps[width];
    T t[width][width + 1];
    T factor;
    R down[width];
  };
  static_assert(sizeof(Shared) <= tall_shared_bytes);

  // Calls body(j) for each column, with a constant.
  template <class Body>
  __device__ __forceinline__ void for_columns(const Body& body) const {
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      if (j % 4 == 0 && j >= x_.panel.cols) break;
      if (j < x_.panel.cols) body(j);
    }
  }

  __device__ __forceinline__ void scale_columns() {
    const auto largest = [](T a, T b) { return leading_bits(a) > leading_bits(b) ? a : b; };
    T values[width] = {};
    rows_.for_own_below(-1, [&](int i) { for_columns([&](int j) { values[j] = largest(values[j], rows_[i][j]); }); });
    const Scale<R> scale(leading_bits(exchange(0, values, largest)));
    back_ = scale.back;
    if (threadIdx.x < width) {
      shared_.down[threadIdx.x] = scale.down;
      shared_.weights[threadIdx.x] = T{};
    }
    __syncthreads();
    rows_.for_own_below(-1, [&](int i) {
      const TallRow<T> row = rows_[i];
      for_columns([&](int j) { values[j] = row[j] * shared_.down[j]; });
      for_columns([&](int j) { row[j] = values[j]; });
    });
  }

  // Applies reflector k, if there is one, and sums the products of the next column below its diagonal.
  __device__ __forceinline__ void reflect(int k, T (&products)[width]) const {
    const int next = smaller(k + 1, x_.panel.cols - 1);
    bool any = false;
    rows_.for_own_below(k, [&](int i) {
      const TallRow<T> row = rows_[i];
      T values[width] = {};
      for_columns([&](int j) { values[j] = row[j]; });
      const T v = k < 0 ? T{} : mul(row[k], shared_.factor);
      const T x = rows_.top() + i > next ? minus_product(row[next], v, shared_.weights[next]) : T{};
      any = any || !is_zero(x);
      for_columns([&](int j) {
        const T value = j == k ? v : minus_product(values[j], v, shared_.weights[j]);
        if (j >= k && k >= 0) row[j] = value;
        products[j] = minus_product(products[j], -conjugate(x), value);
      });
    });
    if (__any_sync(all_lanes, any ? 1 : 0) == 0 || lane_id() > 0) return;
    for_columns([&](int j) { products[j] += make<T>(trace_of<T>(j == next)); });
  }

  // Gives the first warp the totals, a column for each lane, and after round 0 leaves the diagonal's row in shared
  // memory. Every group combines the same values in the same order.
  template <class Combine>
  __device__ __forceinline__ T exchange(int round, T (&values)[width], const Combine& combine) const {
    constexpr int sharers = warp_size / width;
    const int thread = static_cast<int>(threadIdx.x);
    const int groups = static_cast<int>(gridDim.x);
    const int j = thread % width;
    const u32 stamp = rows_.stamp(round);
    const T own = fold<width>(values, combine);
    if (lane_id() % sharers == 0) shared_.offered[warp_id()][lane_id() / sharers] = own;
    __syncthreads();
    if (thread < width) send(rows_.line(round, blockIdx.x) + j, stamp, total(shared_.offered, tall_warps, combine));
    if (thread / width < receivers) {
      shared_.gathered[thread / width][j] = gather<batch>(rows_.line(round, 0) + j, warp_size, thread / width * batch,
                                                          receivers * batch, groups, stamp, combine);
    } else if (thread / width == receivers && round > 0) {
      Letter<T>* const letter = rows_.line(round, groups) + j;
      if (blockIdx.x == 0) send(letter, stamp, j < x_.panel.cols ? rows_[round - 1][j] : T{});
      shared_.diagonal_row[j] = receive(letter, stamp);
    }
    __syncthreads();
    return warp_id() == 0 ? total(shared_.gathered, smaller(receivers, (groups + batch - 1) / batch), combine) : T{};
  }

  // Over the warp, whose lanes each keep half of their Count columns at every step. A run of lanes ends with a column.
  template <int Count, class Combine>
  static __device__ __forceinline__ T fold(T (&values)[width], const Combine& combine) {
    constexpr int mask = warp_size * Count / width / 2;
    if constexpr (Count == 1) {
      T value = values[0];
      GABBRO_UNROLL
      for (int other = mask; other > 0; other /= 2) value = combine(value, shuffle_xor(value, other));
      return value;
    } else {
      const bool later = (lane_id() & mask) != 0;
      GABBRO_UNROLL
      for (int j = 0; j < Count / 2; ++j) {
        const T first = values[j];
        const T second = values[j + Count / 2];
        values[j] = combine(later ? second : first, shuffle_xor(later ? first : second, mask));
      }
      return fold<Count / 2>(values, combine);
    }
  }

  template <class Combine>
  static __device__ __forceinline__ T total(const T (*lines)[width], int count, const Combine& combine) {
    T sum{};
    for (int line = 0; line < count; ++line) sum = combine(sum, lines[line][lane_id() % width]);
    return sum;
  }

  // By the first warp. In the first group it also finishes a row of R and a column of T.
  __device__ __forceinline__ void take_reflector(int k, T total) const {
    const int j = lane_id();
    const Reflector<T> h(shared_.diagonal_row[k], shuffle(real_part(total), k));
    const T given = shared_.diagonal_row[j % width];
    const T overlap = given + conj_mul(h.factor, total);
    const T weight = j > k ? conj_mul(h.tau, overlap) : T{};
    if (j == 0) shared_.factor = h.factor;
    if (j < width) shared_.weights[j] = weight;
    if (blockIdx.x != 0) return;

    if (j >= k && j < x_.panel.cols) rows_[k][j] = (j == k ? make<T>(h.beta) : given - weight) * back_;
    if (j < width) shared_.overlaps[j] = conjugate(overlap);
    __syncwarp();
    if (j >= x_.panel.cols) return;
    T sum = make<T>(j == k ? 1 : 0);
    for (int e = j; e < k; ++e) sum = minus_product(sum, shared_.t[j][e], shared_.overlaps[e]);
    x_.out.t[j + k * x_.out.t_leading] = shared_.t[j][k] = j <= k ? mul(h.tau, sum) : T{};
    if (j == k) x_.out.tau[k] = h.tau;
  }

  __device__ __forceinline__ void store() const {
    rows_.store();
    rows_.for_own_below(-1, [&](int own) {
      const int i = rows_.top() + own;
      if (i >= x_.out.v_rows) return;
      for (int j = 0; j < x_.panel.cols; ++j)
        x_.out.v[i + j * x_.out.v_leading] = i > j ? rows_[own][j] : make<T>(i == j);
    });
  }

  const TallQrArguments<T>& x_;
  TallRows<T> rows_;
  Shared& shared_ = *reinterpret_cast<Shared*>(shared_memory());
  R back_ = 1;  // In the first warp, the scale of the lane's column.
};

}  // namespace

GABBRO_TUNED_KERNEL(tuned_tall_qr, panel, TallQrArguments, tall_threads, 1, TallQr<T>(arguments).run())

}  // namespace gabbro::impl::cuda
