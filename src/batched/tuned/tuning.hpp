// How the kernels for larger matrices are launched, by size. The values were measured on an H100.
#pragma once

#include <algorithm>
#include <array>

#include "batched/tuned/arguments.hpp"

namespace gabbro::impl::batched::tuned {

struct Tuning {
  int up_to;  // The size class.
  int rows_per_thread;
  int threads;  // It has more if its rows need them.
  int depth;
};

using Tunings = std::array<Tuning, 5>;

inline constexpr Tunings real_lu{
    {{64, 1, 32, 32}, {128, 1, 32, 64}, {256, 2, 32, 64}, {512, 2, 32, 64}, {0, 2, 32, 64}}};
inline constexpr Tunings complex_lu{
    {{64, 1, 32, 32}, {128, 1, 32, 32}, {256, 2, 32, 32}, {512, 2, 32, 32}, {0, 2, 32, 32}}};
inline constexpr Tunings cholesky{
    {{64, 1, 32, 32}, {128, 1, 64, 32}, {256, 1, 128, 64}, {512, 1, 256, 64}, {0, 1, 512, 64}}};
inline constexpr Tunings qr{{{64, 2, 32, 16}, {128, 2, 128, 16}, {256, 2, 32, 32}, {512, 2, 32, 64}, {0, 2, 32, 64}}};

template <class T>
Tuning tuning_for(const Tunings& table, int limit) {
  Tuning tuning = *std::find_if(table.begin(), table.end() - 1, [&](const Tuning& row) { return row.up_to == limit; });
  tuning.depth = std::min(tuning.depth, deepest_update<T>);
  return tuning;
}

}  // namespace gabbro::impl::batched::tuned
