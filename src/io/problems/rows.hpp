// Each row is a function of its number alone, in arithmetic that IEEE 754 fixes to the bit, so a problem is the same
// with any number of threads and on any platform.
#pragma once

#include <algorithm>
#include <numeric>

#include "io/parallel.hpp"
#include "io/problems/problems.hpp"

namespace gabbro::impl::problems {

inline constexpr Index rows_per_task = 4096;

// Independent sequences of random numbers.
enum class Draw : u8 { edge = 1, shuffle, length, column, value, block };

// The finalizer of SplitMix64.
constexpr u64 mix(u64 x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr u64 hash(u64 seed, Index counter) { return mix(seed + static_cast<u64>(counter) * 0x9e3779b97f4a7c15); }
constexpr u64 seed(Draw draw) { return mix(static_cast<u64>(draw)); }

// In (0, 1), and in [0.5, 1.5). No operation rounds, so fusing them changes nothing.
inline double unit(u64 bits) { return (static_cast<double>(static_cast<i64>(bits >> 12)) + 0.5) * 0x1p-52; }
inline double weight(u64 bits) { return static_cast<double>(static_cast<i64>(bits >> 12)) * 0x1p-52 + 0.5; }

// Rows has length(row), and fill(row, columns, values), which writes that many entries in order.
template <class Rows>
HostMatrix build(Index order, const Rows& rows, Symmetry symmetry, const Request& asked) {
  const int threads = asked.threads;
  HostMatrix a;
  a.rows = a.cols = order;
  a.symmetry = symmetry;
  a.narrow_to(asked.part.of(order));
  a.offsets = HostArray<i64>(a.rows + 1);
  for_ranges(threads, a.rows, rows_per_task, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) a.offsets[row + 1] = rows.length(a.first_row + row);
  });
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  a.nnz = a.offsets[a.rows];

  with_index_for(order, [&]<class I>(I /*type*/) {
    const auto& columns = a.columns.emplace<HostArray<I>>(a.nnz);
    const auto& values = a.values.emplace<HostArray<double>>(a.nnz);
    // Threads that fill the same huge page would wait for each other while the system clears it.
    const Index piece = std::max(rows_per_task, a.rows / (8 * Index{threads}));
    for_ranges(threads, a.rows, piece, [&](Index first, Index last) {
      for (Index row = first; row < last; ++row)
        rows.fill(a.first_row + row, &columns[a.offsets[row]], &values[a.offsets[row]]);
    });
  });
  return a;
}

}  // namespace gabbro::impl::problems
