// Launches the kernels for band and tridiagonal systems with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>

namespace gabbro::test {

template <class T>
void smoke_batched_band(const Queue& queue) {
  constexpr Index count = 261;
  const auto expect_all = [](const Batch<T>& x, T expected) {
    for (const T value : x.to_host()) EXPECT_LT(std::abs(value - expected), 1e-4);
  };
  Vector<std::int32_t> pivots(queue, 3 * count);
  Vector<std::int32_t> info(queue, count);

  // Rows of (1, 2, 0), (2, -1, 2) and (0, 2, 1), which need exchanges. The band's wide storage gives a team several
  // lanes.
  const std::vector<T> columns{T(1), T(2), T(0), T(2), T(-1), T(2), T(0), T(2), T(1)};
  constexpr Index width = 7;
  constexpr Index height = 3 * width + 1;
  constexpr Index bands = 37;
  constexpr Index order = 9;
  std::vector<T> packed(bands * height * order);
  for (Index j = 0; j < bands * order; ++j) {
    for (Index i = 0; i < 3; ++i) packed[j * height + 2 * width + i - j % 3] = columns[j % 3 * 3 + i];
  }
  Batch<T> ab(queue, bands, height, order);
  ab.assign(packed);
  Batch<T> y(queue, bands, order, 2, T(9));
  const BandView band(ab, width, width);
  batched::gbsv(queue, band, pivots.view().slice(0, bands * order), y, info.view().slice(0, bands));
  batched::gbtrs(queue, Op::adjoint, band, pivots.view().slice(0, bands * order), y, info.view().slice(0, bands));
  expect_all(y, T(1));

  // Rows of (1, 2) and (2, 1).
  Batch<T> x(queue, count, 2, 1, T(9));
  for (const bool in_one_call : {true, false}) {
    Vector<T> dl(queue, count, T(2));
    Vector<T> d(queue, 2 * count, T(1));
    Vector<T> du(queue, count, T(2));
    if (in_one_call) {
      batched::gtsv(queue, dl, d, du, x, info);
    } else {
      batched::gttrf(queue, dl, d, du, {}, pivots, info);
      batched::gttrs(queue, Op::none, dl, d, du, {}, pivots, x, info);
    }
  }
  expect_all(x, T(1));
}

}  // namespace gabbro::test
