// A band with the room for its factors, as the algorithms see it.
#pragma once

#include <algorithm>

#include "dense/band/band.hpp"

namespace gabbro::impl::dense {

template <class T>
struct BandFactors {
  MatrixView<T> a;  // Unfolded.
  Index below;      // L's diagonals beside the main one, as far as the matrix has them.
  Index above;      // U's.

  explicit BandFactors(const BandMatrixView<T>& band)
      : a(unfolded(band)),
        below(std::min(band.lower(), band.rows() - 1)),
        above(std::min(band.lower() + band.upper(), band.cols() - 1)) {}

  [[nodiscard]] Index steps() const { return std::min(a.rows(), a.cols()); }
  [[nodiscard]] Index reach(Triangle factor) const { return factor == Triangle::lower ? below : above; }
};

// Calls body(first, count) for the blocks of a factor's n columns, in the order that a solve with op(factor) needs.
template <class Body>
void for_each_block(Index n, Index step, Triangle factor, Op op, const Body& body) {
  const bool forwards = (factor == Triangle::lower) == (op == Op::none);
  for (Index done = 0; done < n; done += step) {
    const Index count = std::min(step, n - done);
    body(forwards ? done : n - done - count, count);
  }
}

}  // namespace gabbro::impl::dense
