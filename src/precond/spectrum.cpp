#include "precond/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/launch.hpp"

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

template <class T>
double total(Queue& queue, const Array<T>& partials, Index count) {
  std::vector<T> host(static_cast<std::size_t>(count));
  queue.download(partials.data(), host.data(), count);
  double sum = 0;
  for (const T& partial : host) sum += real_part(partial);
  return sum;
}

}  // namespace

template <class T>
double largest_eigenvalue(Queue& queue, const Operator<T>& a, Pointer<const T> inverse_diagonal, int steps) {
  using Real = RealOf<T>;
  const Index n = a.rows();
  Array<T> current(queue, n);
  Array<T> previous(queue, n);
  const Array<T> v(queue, n);
  const Array<T> product(queue, n);
  const Array<T> partials(queue, 2 * max_groups);
  queue.zero(current.data(), n);
  typename Kernels<T>::lanczos_step step{
      .n = n, .inverse_diagonal = inverse_diagonal, .v = v.data(), .partials = partials.data()};

  // The vectors are not normalised in memory: their lengths go into the next step's coefficients.
  std::vector<double> diagonal;
  std::vector<double> beside;
  double previous_length = 1;
  for (int k = 0; k < std::min<Index>(steps, n); ++k) {
    step.current = current.data();
    step.u = previous.data();
    const double length = std::sqrt(total(queue, partials, launch_over(queue, n, step)));
    if (!(length > (k == 0 ? 0 : 100 * epsilon_of<T> * std::abs(diagonal.front())))) break;
    std::swap(current, previous);
    const Index count =
        a.apply_and_dot(queue, v.data(), product.data(), {v.data(), partials.data(), partials.data() + max_groups}, {});
    diagonal.push_back(total(queue, partials, count) / (length * length));
    beside.push_back(k == 0 ? 0 : length);
    step.product = product.data();
    step.unscale = static_cast<Real>(1 / length);
    step.alpha = static_cast<Real>(diagonal.back() / length);
    step.beta = static_cast<Real>(beside.back() / previous_length);
    previous_length = length;
  }
  return diagonal.empty() ? 0 : top_of_tridiagonal(diagonal, beside);
}

#define INSTANTIATE(T) template double largest_eigenvalue(Queue&, const Operator<T>&, Pointer<const T>, int);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
