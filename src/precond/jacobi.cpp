#include "precond/jacobi.hpp"

#include <algorithm>
#include <vector>

#include "core/flags.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(jacobi);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(jacobi, T, i32);
#include "precond/jacobi.cl"
};

template <class T>
Index first_zero(Queue& queue, const Array<T>& values) {
  constexpr Index piece = 1 << 16;
  std::vector<T> host;
  for (Index first = 0; first < values.size(); first += piece) {
    host.resize(std::min(piece, values.size() - first));
    queue.download(values.data() + first, host.data(), std::ssize(host));
    const auto found = std::ranges::find_if(host, is_zero<T>);
    if (found != host.end()) return first + (found - host.begin());
  }
  return values.size();
}

}  // namespace

template <class T>
void Jacobi<T>::refresh(Queue& queue, const Operator<T>& a) {
  if (inverse_.size() != a.rows()) inverse_ = {queue, a.rows()};
  a.copy_diagonal(queue, inverse_.data());
  const Flags<5> flags(queue);
  launch_over(queue, a.rows(),
              typename Kernels<T>::invert{.n = a.rows(),
                                          .diagonal = inverse_.data(),
                                          .singular = flags[0],
                                          .not_positive = flags[1],
                                          .not_negative = flags[2],
                                          .not_real = flags[3],
                                          .not_finite = flags[4]});
  const auto [singular, not_positive, not_negative, not_real, not_finite] = flags.read();
  singular_row_ = singular ? std::optional(first_zero(queue, inverse_)) : std::nullopt;
  has_one_sign_ = !not_positive || !not_negative;
  is_real_ = !not_real;
  all_finite_ = !not_finite;
}

template <class T>
void Jacobi<T>::apply(Queue& queue, bool adjoint, Pointer<const T> r, Pointer<T> z, StopFlag stop) const {
  launch_over(queue, inverse_.size(),
              typename Kernels<T>::scale{.n = inverse_.size(),
                                         .inverse = inverse_.data(),
                                         .conjugated = adjoint ? 1 : 0,
                                         .r = r,
                                         .z = z,
                                         .stop = stop});
}

#define INSTANTIATE(T) template class Jacobi<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
