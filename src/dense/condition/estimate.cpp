#include "dense/condition/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(estimate);

namespace dense {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
struct EstimateKernels {
  GABBRO_PORTABLE_KERNELS(estimate, T, i32);
#include "dense/condition/estimate.cl"
};

// What the kernels note. Each gives a lower bound on the norm.
enum Note : unsigned char { of_ramp, of_ones, of_slope, of_column, note_count };

}  // namespace

template <class T>
double estimate_norm(Queue& queue, Index order, const ApplyInPlace<T>& b, double scale, int most_rounds) {
  using K = EstimateKernels<T>;
  using R = RealOf<T>;
  if (order == 0) return 0;
  const auto size = static_cast<R>(scale);
  const Array<T> x(queue, order);
  const Array<R> notes(queue, note_count);
  queue.zero(notes.data(), note_count);

  const auto measure = [&](Note note) {
    b(Op::none, {x.data(), order, 1});
    launch(queue, {}, typename K::measure_probe{.n = order, .scale = size, .x = x.data(), .norm = notes.data() + note});
  };
  const auto read = [&] {
    std::array<R, note_count> noted{};
    queue.download(notes.data(), noted.data(), note_count);
    std::ranges::replace_if(noted, [](R value) { return std::isnan(value); }, std::numeric_limits<R>::infinity());
    return noted;
  };

  for (const Note note : {of_ramp, of_ones}) {
    launch(queue, {},
           typename K::first_probe{.n = order, .alternating = note == of_ramp ? 1 : 0, .scale = size, .x = x.data()});
    measure(note);
  }
  const auto n = static_cast<double>(order);
  double estimate = 0;
  double column = 0;
  for (int round = 0; round < std::max(most_rounds, 1); ++round) {
    b(Op::adjoint, {x.data(), order, 1});
    launch(queue, {.shared_bytes = (queue.traits().group_size + 1) * Index{sizeof(i64)}},
           typename K::steepest_probe{.n = order, .scale = size, .x = x.data(), .slope = notes.data() + of_slope});
    // The slope towards the present column is that column's norm. A gain of a hundredth is not worth a round.
    if (round > 0 && read()[of_slope] <= 1.01 * column) break;
    measure(of_column);
    const auto noted = read();
    estimate = std::max(
        {estimate, noted[of_ramp] / (1.5 * n), noted[of_ones] / n, double{noted[of_slope]}, double{noted[of_column]}});
    if (noted[of_column] <= column || estimate == infinity) break;
    column = noted[of_column];
  }
  return estimate;
}

template <class T>
double reciprocal_condition(Queue& queue, Index order, double norm, const ApplyInPlace<T>& inverse, int most_rounds) {
  if (order == 0) return 1;
  if (std::isnan(norm)) return norm;
  if (norm == 0 || norm == infinity) return 0;
  // A solve's sums are of the size of its right-hand side, and its result that over the norm, each times the condition
  // number at most. The norm's root keeps both far from the ends of the range.
  const double scale = std::ldexp(1.0, std::ilogb(norm) / 2);
  return std::min(1.0, 1 / (estimate_norm(queue, order, inverse, scale, most_rounds) * (norm / scale)));
}

#define GABBRO_INSTANTIATE(T)                                                        \
  template double estimate_norm(Queue&, Index, const ApplyInPlace<T>&, double, int); \
  template double reciprocal_condition(Queue&, Index, double, const ApplyInPlace<T>&, int);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
