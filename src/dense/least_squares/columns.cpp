#include "dense/least_squares/columns.hpp"

#include <limits>

#include "core/copy.hpp"
#include "dense/workspace.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(dense_least_squares);

namespace dense {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(dense_least_squares, T, i32);
#include "dense/least_squares/columns.cl"
};

template <class Kernel>
void launch_over_elements(Queue& queue, const Kernel& kernel) {
  if (kernel.rows > 0 && kernel.cols > 0) launch_over(queue, kernel.rows * kernel.cols, kernel);
}

constexpr Index least_run = 4096;

// Long columns are cut into runs, enough to fill a device but few for the host to add up.
struct Runs {
  Index share;
  Index count;

  Runs(Index rows, Index cols)
      : share(std::max<Index>(least_run, rows / std::max<Index>(1, 512 / std::max<Index>(1, cols)) + 1)),
        count((rows + share - 1) / share * cols) {}
};

}  // namespace

template <class T>
std::vector<Lengths> Columnwise<T>::measure(Queue& queue, std::initializer_list<Measured> matrices) {
  using Kernel = typename Kernels<T>::measure_runs;
  Index total = 0;
  for (const Measured& each : matrices) total += Runs(each.matrix.rows(), each.matrix.cols()).count;
  const Array<RealOf<T>> on_device(queue, 2 * total);
  Index first = 0;
  for (const auto& [a, weights] : matrices) {
    const Runs runs(a.rows(), a.cols());
    if (runs.count == 0) continue;
    launch(queue, {.groups = std::min(runs.count, groups_for<Kernel>(queue, a.rows() * a.cols()))},
           Kernel{.rows = a.rows(),
                  .cols = a.cols(),
                  .share = runs.share,
                  .runs = runs.count,
                  PASS_STRIDED(a, a),
                  .weights = weights,
                  .found = on_device.data() + 2 * first});
    first += runs.count;
  }
  std::vector<RealOf<T>> found(static_cast<std::size_t>(on_device.size()));
  if (total > 0) queue.download(on_device.data(), found.data(), on_device.size());

  std::vector<Lengths> all;
  const RealOf<T>* next = found.data();
  for (const Measured& each : matrices) {
    const Index cols = each.matrix.cols();
    Lengths& lengths = all.emplace_back(cols);
    const Runs runs(each.matrix.rows(), cols);
    for (Index run = 0; run < runs.count; ++run, next += 2) {
      double& length = lengths[static_cast<std::size_t>(run % cols)];
      const double part = std::ldexp(std::sqrt(static_cast<double>(next[0])), static_cast<int>(next[1]));
      length = std::isfinite(next[0]) && std::isfinite(length) ? std::min(std::hypot(length, part), largest_of<double>)
                                                               : std::numeric_limits<double>::quiet_NaN();
    }
  }
  return all;
}

template <class T>
void Columnwise<T>::project_accurately(Queue& queue, MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c) {
  using Kernel = typename Kernels<T>::sum_runs;
  if (b.cols() == 0) return;
  constexpr Index share = least_run;
  Array<T> level;
  do {
    const Index runs = (a.rows() + share - 1) / share;
    const Index sides = std::max<Index>(1, b.cols());
    Array<T> sums(queue, runs * a.cols() * sides);
    launch(queue, {.groups = std::min(sums.size(), groups_for<Kernel>(queue, a.rows() * a.cols() * sides))},
           Kernel{.rows = a.rows(),
                  .cols = a.cols(),
                  .sides = sides,
                  .share = share,
                  .runs = runs,
                  PASS_STRIDED(a, a),
                  PASS_STRIDED(b, b),
                  .sums = sums.data()});
    level = std::move(sums);
    a = {level.data(), runs, level.size() / runs};
    b = {};
  } while (a.rows() > 1);
  copy(queue, {level.data(), c.rows(), c.cols()}, c);
}

template <class T>
void Columnwise<T>::shift_columns(Queue& queue, const std::vector<i32>& exponents, MatrixView<T> a) {
  if (std::ranges::all_of(exponents, [](i32 exponent) { return exponent == 0; })) return;
  const Array<i32> on_device(queue, a.cols());
  queue.upload(exponents.data(), on_device.data(), a.cols());
  launch_over_elements(queue,
                       typename Kernels<T>::shift_columns{
                           .rows = a.rows(), .cols = a.cols(), .exponents = on_device.data(), PASS_STRIDED(a, a)});
}

template <class T>
void Columnwise<T>::permute_rows(Queue& queue, Op op, Pointer<const i32> places, MatrixView<T> a) {
  const Workspace<T> before(queue, a.rows(), a.cols());
  copy(queue, a, before.view());
  launch_over_elements(queue, typename Kernels<T>::permute_rows{.rows = a.rows(),
                                                                .cols = a.cols(),
                                                                .places = places,
                                                                .gathers = op != Op::none,
                                                                PASS_STRIDED(from, before.view()),
                                                                PASS_STRIDED(to, a)});
}

#define GABBRO_INSTANTIATE(T) template struct Columnwise<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
