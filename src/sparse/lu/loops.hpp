// Loops over contiguous vectors on the host.
#pragma once

#include <vector>

#include "sparse/narrow.hpp"

namespace gabbro::impl::sparse_lu {

// y -= factor x
template <class W>
void subtract_multiple(Index n, W factor, const W* x, W* y) {
  for (Index i = 0; i < n; ++i) y[i] = mul_add(-factor, x[i], y[i]);
}

// Without conjugation. Four sums hide the latency of an addition.
template <class W>
W sum_of_products(Index n, const W* x, const W* y) {
  W sums[4]{};
  Index i = 0;
  for (; i + 4 <= n; i += 4) {
    for (Index k = 0; k < 4; ++k) sums[k] = mul_add(x[i + k], y[i + k], sums[k]);
  }
  for (; i < n; ++i) sums[0] = mul_add(x[i], y[i], sums[0]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Of |re| + |im|. It is infinite if there is a NaN.
template <class W>
double largest(const std::vector<W>& x) {
  double most = 0;
  for (const W& element : x) most = is_finite(element) ? larger(most, abs_sum(element)) : HUGE_VAL;
  return most;
}

template <class W>
void conjugate_all(std::vector<W>& x) {
  for (W& element : x) element = conjugate(element);
}

// Between 1/2 and 3/2, with no pattern that a matrix is likely to share.
template <class W>
std::vector<W> probe_vector(Index n) {
  std::vector<W> x(n);
  u64 state = 1;
  for (W& element : x) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    element = make<W>(0.5 + static_cast<double>(state >> 11U) * 0x1p-53);
  }
  return x;
}

// y -= A x
template <class W>
void subtract_image(const HostSparse<W>& a, const W* x, W* y) {
  for (Index i = 0; i < a.rows; ++i) {
    W sum{};
    for (i32 k = a.offsets[i]; k < a.offsets[i + 1]; ++k) sum = mul_add(a.values[k], x[a.columns[k]], sum);
    y[i] -= sum;
  }
}

}  // namespace gabbro::impl::sparse_lu
