#pragma once

#include <numeric>

#include "sparse/narrow.hpp"

namespace gabbro::impl {

template <class T>
HostSparse<T> host_transpose(const HostSparse<T>& a) {
  HostSparse<T> result{a.cols, a.rows, std::vector<i32>(a.cols + 1), std::vector<i32>(a.columns.size()),
                       std::vector<T>(a.values.size())};
  for (const i32 column : a.columns) ++result.offsets[column + 1];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  std::vector<i32> next = result.offsets;
  for (i32 row = 0; row < a.rows; ++row) {
    for (i32 k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const i32 place = next[a.columns[k]]++;
      result.columns[place] = row;
      result.values[place] = a.values[k];
    }
  }
  return result;
}

}  // namespace gabbro::impl
