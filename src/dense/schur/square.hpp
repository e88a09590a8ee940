// What the host's part of the nonsymmetric eigenproblem computes with. Its T is double or Wide.
#pragma once

#include <vector>

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense::schur {

using Wide = Complex<double>;

template <class T>
Wide widened(T value) {
  return {real_part(value), imag_part(value)};
}

// Elements below this count as zero, in a matrix whose largest is about 1.
inline constexpr double negligible = 0x1p-960;

// A square matrix on the host, by columns. It owns nothing.
template <class T>
struct Square {
  T* data = nullptr;
  Index order = 0;
  Index leading = 0;

  T& operator()(Index i, Index j) const { return data[i + j * leading]; }
  [[nodiscard]] Square on_diagonal(Index first, Index size) const { return {&(*this)(first, first), size, leading}; }
  [[nodiscard]] MatrixView<T> view() const { return {Pointer<T>(data), order, order, 1, leading}; }
};

// It starts as zeros. A walk along a row meets all sets of a cache.
template <class T>
class OwnedSquare {
 public:
  explicit OwnedSquare(Index order = 0)
      : order_(order), leading_((order + 7) / 16 * 16 + 8), elements_(leading_ * order) {}

  [[nodiscard]] static OwnedSquare identity(Index order) {
    OwnedSquare unit(order);
    for (Index k = 0; k < order; ++k) unit.all()(k, k) = make<T>(1);
    return unit;
  }

  [[nodiscard]] Square<T> all() { return {elements_.data(), order_, leading_}; }

 private:
  Index order_;
  Index leading_;
  std::vector<T> elements_;
};

}  // namespace gabbro::impl::dense::schur
