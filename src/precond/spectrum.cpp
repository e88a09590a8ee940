#include "precond/spectrum.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/partition.hpp"
#include "runtime/launch.hpp"
#include "sparse/narrow.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(spectrum);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(spectrum, T, i32);
#include "precond/spectrum.cl"
};

// The largest eigenvalue of a symmetric tridiagonal matrix, by bisection. Its diagonal counts without its sign, and
// beside[k] lies before row k.
double top_of_tridiagonal(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  const double sign = diagonal.front() < 0 ? -1 : 1;
  const auto is_above_all = [&](double shift) {
    double pivot = 1;
    for (std::size_t k = 0; k < diagonal.size() && pivot > 0; ++k) {
      pivot = shift - sign * diagonal[k] - beside[k] * beside[k] / pivot;
    }
    return pivot > 0;
  };
  double low = 0;
  double high = 0;
  for (std::size_t k = 0; k < diagonal.size(); ++k) high += std::abs(diagonal[k]) + 2 * beside[k];
  for (int halving = 0; halving < 40; ++halving) (is_above_all((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

}  // namespace

template <class T>
double largest_eigenvalue(Queue& queue, const Operator<T>& a, Pointer<const T> inverse_diagonal, int steps) {
  const Index n = a.rows();
  const SharedPartition partition = partition_of(a);
  const Index count = std::min<Index>(steps, partition ? partition->order() : n);
  if (count == 0) return 0;
  Array<T> current(queue, n);
  Array<T> previous(queue, n);
  const Array<T> v(queue, n);
  const Array<T> product(queue, n);
  const Array<T> partials(queue, 4 * max_groups);
  const Array<RealOf<T>> records(queue, 2 * count);
  const Pointer<T> dots = partials.data() + 2 * max_groups;
  queue.zero(current.data(), n);
  typename Kernels<T>::lanczos_step step{.n = n,
                                         .inverse_diagonal = inverse_diagonal,
                                         .product = product.data(),
                                         .dots = dots,
                                         .lengths = records.data(),
                                         .quotients = records.data() + count,
                                         .v = v.data()};
  for (;; ++step.step) {
    step.current = current.data();
    step.u = previous.data();
    step.old_squares = std::exchange(step.partials, partials.data() + step.step % 2 * max_groups);
    if (step.step == count) step.n = std::min<Index>(n, 1);  // It only records.
    step.square_count = static_cast<i32>(launch_over(queue, step.n, step));
    if (step.step == count) break;
    std::swap(current, previous);
    step.dot_count =
        static_cast<i32>(a.apply_and_dot(queue, v.data(), product.data(), {v.data(), dots, dots + max_groups}, {}));
    if (!partition) continue;
    const std::array sums{Partials{step.partials.address(), step.square_count},
                          Partials{dots.address(), step.dot_count}};
    partition->total(queue, type_tag<T>, sums);
    step.square_count = step.dot_count = 1;
  }

  // The steps after a breakdown mean nothing.
  const std::vector<RealOf<T>> found = to_host(queue, records);
  std::vector<double> diagonal;
  std::vector<double> beside;
  for (Index k = 0; k < count && found[k] > (k == 0 ? 0 : 100 * epsilon_of<T> * std::abs(found[count])); ++k) {
    diagonal.push_back(found[count + k]);
    beside.push_back(k == 0 ? 0 : found[k]);
  }
  return diagonal.empty() ? 0 : top_of_tridiagonal(diagonal, beside);
}

#define INSTANTIATE(T) template double largest_eigenvalue(Queue&, const Operator<T>&, Pointer<const T>, int);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
