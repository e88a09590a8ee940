// How the kernels for larger matrices are launched, by size. The values were measured on an H100.
#pragma once

#include <algorithm>
#include <array>

#include "batched/tuned/arguments.hpp"

namespace gabbro::impl::batched::tuned {

struct Tuning {
  int up_to;  // The size class, or 0 for the largest.
  int rows_per_thread;
  int threads;  // It has more if its rows need them.
  Blocking blocking;
};

using Tunings = std::array<Tuning, 5>;

inline constexpr Tunings real_lu{{
    {64, 1, 32, {32, 32}},
    {128, 1, 32, {32, 96}},
    {256, 1, 32, {64, 64}},
    {512, 1, 32, {64, 64}},
    {0, 2, 32, {96, 128}},
}};
inline constexpr Tunings complex_lu{{
    {64, 1, 32, {32, 32}},
    {128, 1, 32, {32, 32}},
    {256, 1, 32, {64, 32}},
    {512, 1, 32, {64, 96}},
    {0, 2, 32, {64, 64}},
}};
inline constexpr Tunings real_cholesky{{
    {64, 1, 32, {32, 32}},
    {128, 1, 128, {32, 96}},
    {256, 1, 256, {64, 128}},
    {512, 1, 512, {96, 128}},
    {0, 1, 512, {96, 128}},
}};
inline constexpr Tunings complex_cholesky{{
    {64, 1, 64, {32, 32}},
    {128, 1, 128, {32, 48}},
    {256, 1, 256, {64, 64}},
    {512, 1, 256, {64, 64}},
    {0, 1, 512, {48, 128}},
}};
inline constexpr Tunings real_qr{{
    {64, 2, 32, {16, 48}},
    {128, 2, 32, {32, 64}},
    {256, 2, 32, {32, 64}},
    {512, 2, 32, {64, 128}},
    {0, 2, 32, {64, 128}},
}};
inline constexpr Tunings complex_qr{{
    {64, 2, 32, {16, 48}},
    {128, 2, 32, {32, 32}},
    {256, 2, 32, {32, 64}},
    {512, 2, 32, {64, 64}},
    {0, 2, 32, {64, 64}},
}};

// On a card with less shared memory, the blocks shrink until they leave room for the rest.
template <class T>
Tuning tuning_for(const Tunings& real, const Tunings& complex, int limit, i64 shared_bytes) {
  const Tunings& table = has_imaginary<T> ? complex : real;
  constexpr i64 other_bytes = 20 << 10;
  Tuning tuning = *std::find_if(table.begin(), table.end() - 1, [&](const Tuning& row) { return row.up_to >= limit; });
  Blocking& blocking = tuning.blocking;
  while (blocking.bytes<T>() + other_bytes > shared_bytes && blocking.depth > 16) {
    (blocking.span > blocking.depth ? blocking.span : blocking.depth) -= 16;
  }
  return tuning;
}

}  // namespace gabbro::impl::batched::tuned
