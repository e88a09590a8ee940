// All sweeps of the second stage in one launch. A warp has the same step of every sweep, and keeps that step's blocks B
// and D (see sweeps.cl) in shared memory. From one sweep to the next they slide by a row and a column. Both are
// numbered modulo 32, so the new ones take the place of the old, and nothing moves.
// A warp sends its reflector down the band, and its top row up. A sweep takes the time of that trip there and back,
// in which the way up needs only beta: the rest of the row is not wanted before D's turn.
#include "batched/tuned/reflector.cuh"
#include "dense/tridiagonalize/tuned/arguments.hpp"
#include "runtime/cuda/mail.cuh"

namespace gabbro::impl::cuda {
namespace {

template <class T>
class Chaser {
 public:
  __device__ __forceinline__ explicit Chaser(const ChaseArguments<T>& x) : x_(x) {}

  __device__ __forceinline__ void run() {
    load();
    GABBRO_ROLLED
    for (; top() < x_.n; ++sweep_) {
      const T column = step_ == 0 ? finished_column() : filled_column();
      const Reflector<T> h = reflect(column);
      const T row = step_ == 0 ? T{} : update_left_block(h.tau);
      receive_row();
      update_diagonal_block(h.tau);
      hand_on(h.beta, row);
    }
  }

 private:
  using R = RealOf<T>;
  static constexpr int width = CHASE_WIDTH;

  [[nodiscard]] __device__ __forceinline__ int top() const { return sweep_ + step_ * width; }
  // The numbers of the first row and column, and of the last.
  [[nodiscard]] __device__ __forceinline__ int first() const { return sweep_ & (width - 1); }
  [[nodiscard]] __device__ __forceinline__ int last() const { return (sweep_ - 1) & (width - 1); }
  [[nodiscard]] __device__ __forceinline__ int row_of(int number) const {
    return top() + ((number - sweep_) & (width - 1));
  }
  // Whether the last row comes from the next step. Else it is in place, or zero.
  [[nodiscard]] __device__ __forceinline__ bool awaits_row() const {
    return sweep_ > x_.first_sweep && top() + width - 1 < x_.n;
  }

  __device__ __forceinline__ void load() const {
    const i64 i = row_of(lane_);
    GABBRO_ROLLED
    for (int number = 0; number < width; ++number) {
      const i64 j = row_of(number);
      shared_.b[lane_][number] = j >= width ? x_.band[CHASE_PLACE(i, j - width)] : T{};
      shared_.d[lane_][number] = i >= j ? x_.band[CHASE_PLACE(i, j)] : conjugate(x_.band[CHASE_PLACE(j, i)]);
    }
    __syncwarp();
  }

  // The sum over j of term(j, line[j], sum), in four chains.
  template <class Term>
  static __device__ __forceinline__ T sum_along(const T* line, const Term& term) {
    T sums[4] = {};
    for_line<width>(line, 0, [&](int j, T value) { sums[j % 4] = term(j, value, sums[j % 4]); });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  // Waits for B's last element, and in all steps but the first for the reflector before. Both are asked for at once.
  __device__ __forceinline__ T receive_corner_and_reflector() {
    const bool awaits_corner = awaits_row();
    const Letter<T>* const corner_from = &x_.mail[awaits_corner ? step_ + 1 : step_].beta;
    const Letter<T>* const reflector_from = &x_.mail[larger(step_ - 1, 0)].reflector[lane_];
    T corner;
    T reflector;
    for (bool arrived = false; !arrived;) {
      const Letter<T> of_corner = load_letter(corner_from);
      const Letter<T> of_reflector = load_letter(reflector_from);
      const bool has_corner = open(of_corner, sweep_ - 1, corner) || !awaits_corner;
      const bool has_reflector = open(of_reflector, sweep_, reflector) || step_ == 0;
      arrived = has_corner && has_reflector;
    }
    if (awaits_corner && lane_ == last()) shared_.b[lane_][lane_] = corner;
    return reflector;
  }

  __device__ __forceinline__ T finished_column() {
    receive_corner_and_reflector();
    return shared_.b[lane_][last()];
  }

  // B's first column, once the reflector before has been applied from the right.
  __device__ __forceinline__ T filled_column() {
    const T received = receive_corner_and_reflector();
    v_ = lane_ == first() ? make<T>(1) : received;
    shared_.v[lane_] = v_;
    __syncwarp();
    const T* const row = shared_.b[lane_];
    const T w = mul(shuffle(received, first()),
                    sum_along(shared_.v, [&](int j, T v, T sum) { return mul_add(row[j], v, sum); }));
    shared_.w[lane_] = w;
    return row[first()] - w;
  }

  __device__ __forceinline__ Reflector<T> reflect(T column) {
    const bool leads = lane_ == first();
    const Reflector<T> h(shuffle(column, first()), warp_sum(leads ? R{0} : abs_squared(column)));
    const T packed = leads ? h.tau : mul(column, h.factor);
    send(&x_.mail[step_].reflector[lane_], sweep_, packed);
    if (leads) send(&x_.mail[step_].beta, sweep_, make<T>(h.beta));
    if (row_of(lane_) < x_.n) x_.a[SWEEP_PLACE(sweep_, row_of(lane_), x_.n, x_.leading)] = packed;
    u_ = leads ? make<T>(1) : packed;
    shared_.u[lane_] = u_;
    __syncwarp();
    return h;
  }

  // A lane has a column. Returns its top element.
  [[nodiscard]] __device__ __forceinline__ T update_left_block(T tau) const {
    T column[width];
    const T old_top = minus_product(shared_.b[first()][lane_], shared_.w[first()], conjugate(v_));
    for_line<width>(shared_.w, 0,
                    [&](int i, T w) { column[i] = minus_product(shared_.b[i][lane_], w, conjugate(v_)); });
    const T z =
        conj_mul(tau, sum_along(shared_.u, [&](int i, T u, T sum) { return mul_add(conjugate(u), column[i], sum); }));
    __syncwarp();  // Keeps the compiler from holding on to u.
    for_line<width>(shared_.u, 0, [&](int i, T u) { column[i] = minus_product(column[i], u, z); });
    GABBRO_UNROLL
    for (int i = 0; i < width; ++i) shared_.b[i][lane_] = column[i];
    return old_top - z;
  }

  // The next step's top row is D's last.
  __device__ __forceinline__ void receive_row() const {
    if (sweep_ == x_.first_sweep) return;
    const T value = awaits_row() ? receive(&x_.mail[step_ + 1].row[(sweep_ - 1) & 1][lane_], sweep_ - 1) : T{};
    shared_.d[lane_][last()] = conjugate(value);
    shared_.d[last()][lane_] = value;
    __syncwarp();
  }

  // A lane has a row.
  __device__ __forceinline__ void update_diagonal_block(T tau) const {
    T row[width];
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) row[j] = shared_.d[lane_][j];
    const T y = mul(tau, sum_along(shared_.u, [&](int j, T u, T sum) { return mul_add(row[j], u, sum); }));
    const T q = y - warp_sum(real_part(conj_mul(mul(tau, u_), y))) / 2 * u_;
    shared_.q[lane_] = q;
    __syncwarp();
    for_line<width>(shared_.u, 0, [&](int j, T u) { row[j] = minus_product(row[j], q, conjugate(u)); });
    for_line<width>(shared_.q, 0, [&](int j, T q_j) { row[j] = minus_product(row[j], u_, conjugate(q_j)); });
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) shared_.d[lane_][j] = row[j];
  }

  // The top row leaves, with D's first element in place of beta. D's first column becomes B's last, and B's new row
  // is zero but for the corner.
  __device__ __forceinline__ void hand_on(R beta, T row) const {
    const bool leads = lane_ == first();
    const T of_d = shared_.d[lane_][first()];
    send(&x_.mail[step_].row[sweep_ & 1][lane_], sweep_, leads ? make<T>(real_part(of_d)) : row);
    if (step_ == 0 && leads) {
      x_.diagonal[sweep_] = real_part(of_d);
      x_.beside[sweep_ - 1] = beta;
    }
    __syncwarp();
    shared_.b[first()][lane_] = T{};
    if (!leads) shared_.b[lane_][first()] = of_d;
    __syncwarp();
  }

  const ChaseArguments<T>& x_;
  ChaseShared<T>& shared_ = *reinterpret_cast<ChaseShared<T>*>(shared_memory());
  int lane_ = lane_id();
  int step_ = static_cast<int>(blockIdx.x);
  int sweep_ = x_.first_sweep;
  T v_{};  // The lane's elements of the two reflectors.
  T u_{};
};

}  // namespace

GABBRO_TUNED_KERNEL(tuned_chase, chase, ChaseArguments, warp_size, 1, Chaser<T>(arguments).run())

}  // namespace gabbro::impl::cuda
