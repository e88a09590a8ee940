// GMRES's orthogonalize kernel, written for the CPU. The portable one walks along a row, which does not vectorise.
#pragma once

#include <algorithm>
#include <array>

#include "runtime/launch.hpp"

namespace gabbro::impl {

// projected.cl explains the members.
template <class T>
struct Orthogonalization {
  Index n;
  Index stride;
  Index j;
  const T* totals;
  T q_dot_w;
  RealOf<T> inverse_nu;
  RealOf<T> inverse_w_norm;
  const T* inverse_diagonal;
  T* basis;
  T* z;
};

// A block of u and w stays in L1 while the columns stream past it, two at a time.
template <class T>
void orthogonalize_on_cpu(Queue& queue, const Orthogonalization<T>& step) {
  launch_on_cpu(queue, cpu_groups_for(queue, step.n * (step.j + 2)), [&step](HostGroup group) {
    constexpr Index block = 8192 / sizeof(T);
    const Orthogonalization<T> s = step;
    const Index end = share_begin(s.n, group.id + 1, group.count);
    for (Index first = share_begin(s.n, group.id, group.count); first < end; first += block) {
      const Index count = std::min(block, end - first);
      T* const u = s.basis + s.j * s.stride + first;
      T* const w = u + s.stride;
      for (Index k = 0; k < s.j; k += 2) {
        const bool paired = k + 1 < s.j;
        const T* const left = s.basis + k * s.stride + first;
        const T* const right = paired ? left + s.stride : left;
        const std::array<T, 4> weights{-s.totals[2 * k], -s.totals[2 * k + 1], paired ? -s.totals[2 * k + 2] : T{},
                                       paired ? -s.totals[2 * k + 3] : T{}};
        GABBRO_INDEPENDENT_ITERATIONS
        for (Index i = 0; i < count; ++i) {
          const T a = left[i];
          const T b = right[i];
          u[i] = mul_add(weights[2], b, mul_add(weights[0], a, u[i]));
          w[i] = mul_add(weights[3], b, mul_add(weights[1], a, w[i]));
        }
      }
      for (Index i = 0; i < count; ++i) {
        u[i] = u[i] * s.inverse_nu;
        w[i] = mul_add(-s.q_dot_w, u[i], w[i]) * s.inverse_w_norm;
      }
      for (Index i = 0; s.z != nullptr && i < count; ++i) s.z[first + i] = mul(s.inverse_diagonal[first + i], w[i]);
    }
  });
}

}  // namespace gabbro::impl
