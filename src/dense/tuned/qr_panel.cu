// Householder QR of a tall panel by several groups, in registers, a column for each lane, so that no product crosses
// lanes. A column takes one sum over all groups, which gives its norm and its products with all other columns at once;
// that trip through L2 bounds it. Each group keeps a copy of the top rows, which a warp of its own updates meanwhile.
#include "batched/tuned/reflector.cuh"
#include "dense/tuned/arguments.hpp"
#include "dense/tuned/gather.cuh"
#include "runtime/cuda/roles.cuh"

namespace gabbro::impl::cuda {
namespace {

// What the two kinds of warp have in common. A reflector stays unscaled until the end.
template <class T>
class PanelWarp {
 protected:
  using Shared = QrPanelShared<T>;

  __device__ __forceinline__ explicit PanelWarp(const QrPanelArguments<T>& x) : x_(x) {}

  [[nodiscard]] __device__ __forceinline__ typename Shared::OfWarp& of_warp(int warp) const {
    return reinterpret_cast<typename Shared::OfWarp*>(&shared_ + 1)[warp];
  }
  [[nodiscard]] __device__ __forceinline__ T& element(i64 i, int j) const {
    return x_.a[i * x_.row_stride + j * x_.col_stride];
  }

  // After a round's second barrier: the lane's column's total.
  template <class Combine>
  [[nodiscard]] __device__ __forceinline__ T total(const Combine& combine) const {
    T sum = shared_.top_sums[lane_];
    for (int warp = 0; warp < receivers_; ++warp) sum = combine(sum, of_warp(warp).gathered[lane_]);
    return sum;
  }

  static __device__ __forceinline__ T add(T a, T b) { return a + b; }
  static __device__ __forceinline__ T largest(T a, T b) { return leading_bits(a) > leading_bits(b) ? a : b; }

  [[nodiscard]] __device__ __forceinline__ Scale<RealOf<T>> scale() const {
    return Scale<RealOf<T>>(leading_bits(total(largest)));
  }

  // Reflector k, and its product with the lane's column.
  __device__ __forceinline__ Reflector<T> reflector(int k, T& product) {
    const T sum = total(add);
    const Reflector<T> h(shared_.top[k][k], shuffle(real_part(sum), k));
    product = shared_.top[k][lane_] + conj_mul(h.factor, sum);
    if (lane_ == k) factor_ = h.factor;
    return h;
  }

  static constexpr int batch = 4;  // Letters that a receiver asks for at once.

  const QrPanelArguments<T>& x_;
  Shared& shared_ = *reinterpret_cast<Shared*>(shared_memory());
  int lane_ = lane_id();
  int groups_ = static_cast<int>(gridDim.x);
  int warps_ = static_cast<int>(blockDim.x) / warp_size - 1;
  int receivers_ = smaller(warps_, (groups_ + batch - 1) / batch);
  T factor_{};
};

template <class T>
class BodyWarp : PanelWarp<T> {
 public:
  __device__ __forceinline__ BodyWarp(const QrPanelArguments<T>& x, int warp) : PanelWarp<T>(x), warp_(warp) {}

  __device__ __forceinline__ void run() {
    load();
    T most{};
    GABBRO_UNROLL
    for (int r = 0; r < height; ++r) most = this->largest(most, a_[r]);
    exchange(0, most, this->largest);
    const RealOf<T> down = this->scale().down;
    GABBRO_UNROLL
    for (int r = 0; r < height; ++r) a_[r] = a_[r] * down;

    GABBRO_ROLLED
    for (int k = 0; k < x_.cols; ++k) {
      exchange(k + 1, product_with(k), this->add);
      T product;
      const Reflector<T> h = this->reflector(k, product);
      const T weight = mul(conj_mul(h.tau, product), h.factor);
      if (lane_ > k) for_line<height>(own_.column, 0, [&](int r, T v) { a_[r] = minus_product(a_[r], v, weight); });
      __syncwarp();
    }
    store();
  }

 private:
  static constexpr int height = qr_warp_rows<T>;
  using PanelWarp<T>::x_;
  using PanelWarp<T>::lane_;
  using PanelWarp<T>::groups_;
  using PanelWarp<T>::batch;

  // Global memory is read and written with a row for each lane.
  template <class Body>
  __device__ __forceinline__ void for_staged(const Body& body) const {
    const int r = lane_ % height;
    const int i = warp_size + (static_cast<int>(blockIdx.x) * this->warps_ + warp_) * height + r;
    GABBRO_UNROLL
    for (int e = 0; e < height; ++e) {
      const int j = e * warp_size / height + opaque(lane_) / height;
      body(e, i, j, i < x_.rows && j < x_.cols, own_.staging[j][r]);
    }
  }

  __device__ __forceinline__ void load() {
    for_staged([&](int e, int i, int j, bool inside, T& /*staged*/) { a_[e] = inside ? this->element(i, j) : T{}; });
    for_staged([&](int e, int /*i*/, int /*j*/, bool /*inside*/, T& staged) { staged = a_[e]; });
    __syncwarp();
    GABBRO_UNROLL
    for (int r = 0; r < height; ++r) a_[r] = own_.staging[lane_][r];
  }

  __device__ __forceinline__ void store() const {
    GABBRO_UNROLL
    for (int r = 0; r < height; ++r) own_.staging[lane_][r] = mul(a_[r], this->factor_);
    __syncwarp();
    for_staged([&](int /*e*/, int i, int j, bool inside, T value) {
      if (inside) this->element(i, j) = value;
      if (inside && i < x_.out.v_rows) x_.out.v[i + j * x_.out.v_leading] = value;
    });
  }

  [[nodiscard]] __device__ __forceinline__ T product_with(int k) const {
    if (lane_ == k) store_line(own_.column, a_, 0);
    __syncwarp();
    T sums[4] = {};
    const bool any = __any_sync(all_lanes, !is_zero(own_.column[lane_ % height]));
    sums[0] = make<T>(lane_ == k ? trace_of<T>(any) : 0);
    for_line<height>(own_.column, 0,
                     [&](int r, T v) { sums[r % 4] = minus_product(sums[r % 4], -conjugate(v), a_[r]); });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  // Every group combines the same values in the same order.
  template <class Combine>
  __device__ __forceinline__ void exchange(int round, T value, const Combine& combine) const {
    const u32 stamp = x_.stamp + round;
    Letter<T>* const letters = x_.letters + (round % 2 * groups_ * warp_size + lane_);
    own_.offered[lane_] = value;
    sync_roles();
    if (warp_ == 0) {
      for (int warp = 1; warp < this->warps_; ++warp) value = combine(value, this->of_warp(warp).offered[lane_]);
      if (groups_ > 1) send(letters + blockIdx.x * warp_size, stamp, value);
    }
    if (warp_ < this->receivers_) {
      if (groups_ > 1) {
        value = gather<batch>(letters, warp_size, warp_ * batch, this->receivers_ * batch, groups_, stamp, combine);
      }
      own_.gathered[lane_] = value;
    }
    sync_roles();
  }

  T a_[height];
  int warp_;
  typename QrPanelShared<T>::OfWarp& own_ = this->of_warp(warp_);
};

// It changes the top rows only between a round's two barriers, while the others exchange their sums.
template <class T>
class TopWarp : PanelWarp<T> {
 public:
  __device__ __forceinline__ explicit TopWarp(const QrPanelArguments<T>& x) : PanelWarp<T>(x) {}

  __device__ __forceinline__ void run() {
    load();
    sync_roles();
    sync_roles();
    const Scale<RealOf<T>> scale = this->scale();
    GABBRO_ROLLED
    for (int k = 0;; ++k) {
      __syncwarp();
      if (k < x_.cols) sync_roles();
      if (k == 0) {
        for (int i = 0; i < warp_size; ++i) shared_.top[i][lane_] = shared_.top[i][lane_] * scale.down;
      } else {
        reflect(k - 1);
      }
      if (k == x_.cols) break;
      __syncwarp();
      offer_product(k);
      sync_roles();
      take_reflector(k);
    }
    if (blockIdx.x == 0) store(scale.back);
  }

 private:
  using PanelWarp<T>::x_;
  using PanelWarp<T>::shared_;
  using PanelWarp<T>::lane_;

  __device__ __forceinline__ void load() const {
    constexpr int at_once = qr_warp_rows<T>;
    GABBRO_ROLLED
    for (int first = 0; first < warp_size; first += at_once) {
      T values[at_once];
      GABBRO_UNROLL
      for (int j = 0; j < at_once; ++j) {
        values[j] = lane_ < x_.rows && first + j < x_.cols ? this->element(lane_, first + j) : T{};
      }
      GABBRO_UNROLL
      for (int j = 0; j < at_once; ++j) shared_.top[lane_][first + j] = values[j];
    }
    __syncwarp();
    T most{};
    for (int i = 0; i < warp_size; ++i) most = this->largest(most, shared_.top[i][lane_]);
    shared_.top_sums[lane_] = most;
  }

  __device__ __forceinline__ void offer_product(int k) const {
    const bool any = __any_sync(all_lanes, lane_ > k && !is_zero(shared_.top[lane_][k]));
    T sums[2] = {make<T>(lane_ == k ? trace_of<T>(any) : 0), T{}};
    GABBRO_UNROLL
    for (int i = 1; i < warp_size; ++i) {
      const T more = minus_product(sums[i % 2], -conjugate(shared_.top[i][k]), shared_.top[i][lane_]);
      if (i > k) sums[i % 2] = more;
    }
    shared_.top_sums[lane_] = sums[0] + sums[1];
  }

  // Also adds a column to T, a row for each lane.
  __device__ __forceinline__ void take_reflector(int k) {
    T product;
    const Reflector<T> h = this->reflector(k, product);
    weight_ = conj_mul(h.tau, product);
    multiplier_ = mul(weight_, h.factor);
    tau_ = h.tau;
    if (lane_ == k) beta_ = h.beta;
    shared_.products[lane_] = conjugate(mul(product, this->factor_));
  }

  __device__ __forceinline__ void reflect(int k) {
    if (lane_ > k) {
      GABBRO_ROLLED
      for (int first = (k + 1) / 8 * 8; first < warp_size; first += 8) {
        T less[8];
        GABBRO_UNROLL
        for (int e = 0; e < 8; ++e) {
          less[e] = minus_product(shared_.top[first + e][lane_], shared_.top[first + e][k], multiplier_);
        }
        GABBRO_UNROLL
        for (int e = 0; e < 8; ++e) {
          if (first + e > k) shared_.top[first + e][lane_] = less[e];
        }
      }
    }
    if (blockIdx.x != 0) return;
    // The others may still be reading row k, so R's row goes beside T's column, into that matrix's lower triangle.
    T sum{};
    for (int j = 0; j < k; ++j) {
      if (j >= lane_) sum = minus_product(sum, shared_.t[lane_][j], shared_.products[j]);
    }
    const T of_t = lane_ < k ? mul(tau_, sum) : tau_;
    shared_.t[lane_][k] = lane_ <= k ? of_t : shared_.top[k][lane_] - weight_;
  }

  // With a row for each lane.
  __device__ __forceinline__ void store(RealOf<T> back) const {
    __syncwarp();
    const int i = lane_;
    for (int j = 0; j < x_.cols; ++j) {
      const T reflector = mul(shared_.top[i][j], shuffle(this->factor_, j));
      const RealOf<T> scale = shuffle(back, j);
      const T r = i < j ? shared_.t[j][i] : make<T>(beta_);
      if (i < x_.rows) this->element(i, j) = i > j ? reflector : r * scale;
      if (i < x_.out.v_rows) x_.out.v[i + j * x_.out.v_leading] = i > j ? reflector : make<T>(i == j ? 1 : 0);
      if (i < x_.cols) x_.out.t[i + j * x_.out.t_leading] = i <= j ? shared_.t[i][j] : T{};
    }
    if (i < x_.cols) x_.out.tau[i] = shared_.t[i][i];
  }

  T weight_{};
  T multiplier_{};
  T tau_{};
  RealOf<T> beta_ = 0;
};

template <class T>
__device__ __forceinline__ void factor_panel(const QrPanelArguments<T>& x) {
  const int warp = uniform_warp_id();
  if (warp + 1 < static_cast<int>(blockDim.x) / warp_size) {
    BodyWarp<T>(x, warp).run();
  } else {
    TopWarp<T>(x).run();
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_qr_panel, panel, QrPanelArguments, (qr_panel_warps * warp_size), 1, factor_panel(arguments))

}  // namespace gabbro::impl::cuda
