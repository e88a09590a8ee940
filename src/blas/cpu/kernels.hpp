// One thread's share of a product or a triangular solve, as a table for each instruction set.
#pragma once

#include <vector>

#include "blas/operand.hpp"
#include "core/simd.hpp"

namespace gabbro::impl::cpu {

template <class T>
struct Strided {
  T* first;
  i64 row_stride;
  i64 col_stride;

  T& operator()(i64 i, i64 j) const { return first[i * row_stride + j * col_stride]; }
  [[nodiscard]] Strided from(i64 i, i64 j) const { return {&(*this)(i, j), row_stride, col_stride}; }
  [[nodiscard]] Strided transposed() const { return {first, col_stride, row_stride}; }
};

template <class T>
Strided<T> strided(MatrixView<T> a) {
  return {a.data().raw(), a.row_stride(), a.col_stride()};
}

// In reals, for packed blocks. The left one stays in the second cache, and a sliver of the right one in the first.
inline constexpr i64 packed_depth = 256;
inline constexpr i64 packed_rows = 192;
inline constexpr i64 packed_cols = 768;

// C = alpha A B + beta C, for at most packed_cols columns. No size is 0.
template <class T>
struct BlockProduct {
  i64 rows, cols, depth;
  T alpha, beta;
  Strided<const T> a, b;
  bool conjugate_a, conjugate_b;
  Strided<T> c;
  Part part;
  bool real_diagonal;
  i64 diagonal;  // The column in which the whole result's diagonal meets this block's first row.
};

inline constexpr i64 most_leaf_order = 48;

// B becomes the X of L X = B.
template <class T>
struct LeafSolve {
  i64 order, cols;
  Strided<const T> l;
  bool conjugated, unit;
  Strided<T> b;
};

template <class T>
struct Level3 {
  i64 tile_rows, tile_cols;
  void (*multiply)(const BlockProduct<T>& block, RealOf<T>* packed);
  void (*substitute)(const LeafSolve<T>& leaf);
};

template <class T>
const Level3<T>& widest_level3();

// A queue's room for packed blocks. It is not in the pool, whose limit could stop a factorization halfway.
class PackingRoom {
 public:
  explicit PackingRoom(Queue& queue) : device_(queue.device()) {}
  PackingRoom(const PackingRoom&) = delete;
  PackingRoom& operator=(const PackingRoom&) = delete;
  ~PackingRoom();

  static constexpr Index part_bytes = packed_depth * (packed_rows + packed_cols) * Index{sizeof(double)};

  void grow_to(Index parts);

  template <class R>
  [[nodiscard]] R* part(Index index) const {
    return static_cast<R*>(parts_[static_cast<std::size_t>(index)]);
  }

 private:
  Device& device_;
  std::vector<void*> parts_;
};

namespace bits128 {
template <class T>
const Level3<T>& level3();
}
namespace bits256 {
template <class T>
const Level3<T>& level3();
}
namespace bits512 {
template <class T>
const Level3<T>& level3();
}

}  // namespace gabbro::impl::cpu
