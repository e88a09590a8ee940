// Householder QR of a narrow panel in registers, two rows a thread. A column takes one sum over the group, which gives
// its norm, its products with the later columns, and those with the earlier reflectors, all at once.
// The columns rotate through the registers, so the loop over them need not be unrolled.
#pragma once

#include "batched/tuned/problem.cuh"
#include "batched/tuned/reflector.cuh"
#include "blas/tuned/tiles.cuh"

namespace gabbro::impl::cuda {

template <class T>
class QrPanel {
 public:
  static constexpr int width = panel_width<T>(qr_rows_per_thread);

  __device__ __forceinline__ QrPanel(QrShared<T>& shared, int rows)
      : shared_(shared), rows_(rows), busy_warps_((rows + held * warp_size - 1) / (held * warp_size)) {}

  // Leaves v_i^H v_j below the diagonal of `gram`, and tau on it.
  __device__ __forceinline__ void factor(Strided<T> panel, int columns, const TiledTriangle<T>& gram) {
    if (!busy() && busy_warps_ == 1) return;
    GABBRO_UNROLL
    for (int r = 0; r < held; ++r) load_row(a_[r], panel.from(row(r), 0), row(r) < rows_ ? columns : 0);
    const RealOf<T> back = scale_columns();

    GABBRO_ROLLED
    for (int k = 0; k < columns; ++k) {
      if (busy()) offer_sums(k);
      meet();
      if (busy()) reflect(k, gram);
    }
    if (!busy()) return;
    GABBRO_ROLLED
    for (int k = columns; k < width; ++k) rotate();

    if (warp_ == 0) {
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j) {
        const RealOf<T> scale = shuffle(back, j * lanes_per_column);
        if (row(0) <= j) a_[0][j] = a_[0][j] * scale;
      }
    }
    GABBRO_UNROLL
    for (int r = 0; r < held; ++r) store_row(panel.from(row(r), 0), a_[r], row(r) < rows_ ? columns : 0);
  }

 private:
  static constexpr int held = qr_rows_per_thread;
  static constexpr int lanes_per_column = warp_size / width;

  [[nodiscard]] __device__ __forceinline__ bool busy() const { return warp_ < busy_warps_; }
  [[nodiscard]] __device__ __forceinline__ int row(int r) const { return (warp_ * held + r) * warp_size + lane_id(); }
  [[nodiscard]] static __device__ __forceinline__ int own_column() { return lane_id() / lanes_per_column; }
  [[nodiscard]] __device__ __forceinline__ typename QrShared<T>::OfWarp& of_warp(int warp) const {
    return reinterpret_cast<typename QrShared<T>::OfWarp*>(&shared_ + 1)[warp];
  }

  __device__ __forceinline__ void meet() const {
    if (busy_warps_ > 1) {
      __syncthreads();
    } else {
      __syncwarp();
    }
  }

  // Returns what undoes the scaling of this lane's column.
  __device__ __forceinline__ RealOf<T> scale_columns() {
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      const u32 largest = team_max<warp_size>(larger(leading_bits(a_[0][j]), leading_bits(a_[1][j])));
      if (lane_id() == 0) of_warp(warp_).largest[j] = largest;
    }
    meet();
    u32 largest = 0;
    for (int warp = 0; warp < busy_warps_; ++warp) largest = larger(largest, of_warp(warp).largest[own_column()]);
    const Scale<RealOf<T>> scale(largest);
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      const RealOf<T> down = shuffle(scale.down, j * lanes_per_column);
      GABBRO_UNROLL
      for (int r = 0; r < held; ++r) a_[r][j] = a_[r][j] * down;  // NOLINT(modernize-loop-convert): to unroll
    }
    return scale.back;
  }

  // At each halving a lane keeps half of its sums and gives the other half away.
  template <int Count>
  static __device__ __forceinline__ T sum_each(const T (&sums)[Count]) {
    if constexpr (Count == 1) {
      return warp_sum(sums[0], lanes_per_column);
    } else {
      constexpr int mask = Count / 2 * lanes_per_column;
      const bool upper = (lane_id() & mask) != 0;
      T kept[Count / 2];
      GABBRO_UNROLL
      for (int j = 0; j < Count / 2; ++j) {
        const T low = sums[j];
        const T high = sums[j + Count / 2];
        kept[j] = (upper ? high : low) + shuffle_xor(upper ? low : high, mask);
      }
      return sum_each(kept);
    }
  }

  __device__ __forceinline__ void offer_sums(int k) const {
    const T first = row(0) > k ? conjugate(a_[0][0]) : T{};
    const T second = conjugate(a_[1][0]);
    T sums[width];
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) sums[j] = minus_product(mul(first, a_[0][j]), -second, a_[1][j]);
    sums[0] += make<T>(trace_of<T>(leading_bits(first) | leading_bits(second)));
    const T sum = sum_each(sums);
    if (lane_id() % lanes_per_column == 0) of_warp(warp_).sums[k % 2][own_column()] = sum;
    if (row(0) == k) store_line(shared_.top[k % 2], a_[0], 0);
  }

  __device__ __forceinline__ void reflect(int k, const TiledTriangle<T>& gram) {
    const int column = own_column();
    T sum{};
    for (int warp = lane_id() % lanes_per_column; warp < busy_warps_; warp += lanes_per_column) {
      sum += of_warp(warp).sums[k % 2][column];
    }
    sum = warp_sum(sum, lanes_per_column);
    const Reflector<T> h(shared_.top[k % 2][0], shuffle(real_part(sum), 0));
    const T product = shared_.top[k % 2][column] + conj_mul(h.factor, sum);
    const bool finished = column >= width - k;
    T* const weights = of_warp(warp_).weights;
    if (lane_id() % lanes_per_column == 0) {
      weights[column] = finished ? T{} : conj_mul(h.tau, product);
      if (warp_ == 0 && (finished || column == 0))
        gram.set(k, (k + column) % width, convert<TileScalar<T>>(finished ? product : h.tau));
    }
    __syncwarp();

    T v[held] = {mul(a_[0][0], h.factor), mul(a_[1][0], h.factor)};
    T last[held] = {v[0], v[1]};
    if (row(0) <= k) {
      v[0] = make<T>(row(0) == k ? 1 : 0);
      last[0] = row(0) == k ? make<T>(h.beta) : a_[0][0];
    }
    for_line<width>(weights, 1, [&](int j, T weight) {
      GABBRO_UNROLL
      for (int r = 0; r < held; ++r) a_[r][j - 1] = minus_product(a_[r][j], v[r], weight);
    });
    GABBRO_UNROLL
    for (int r = 0; r < held; ++r) a_[r][width - 1] = last[r];
  }

  __device__ __forceinline__ void rotate() {
    GABBRO_UNROLL
    for (int r = 0; r < held; ++r) {  // NOLINT(modernize-loop-convert): to unroll
      const T first = a_[r][0];
      GABBRO_UNROLL
      for (int j = 1; j < width; ++j) a_[r][j - 1] = a_[r][j];
      a_[r][width - 1] = first;
    }
  }

  T a_[held][width];
  QrShared<T>& shared_;
  int rows_;
  int busy_warps_;
  int warp_ = uniform_warp_id();
};

}  // namespace gabbro::impl::cuda
