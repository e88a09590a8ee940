// The CPU's dense kernels, as a table for each instruction set. They take problems that have been checked.
#pragma once

#include "batched/blas/blas.hpp"
#include "core/simd.hpp"
#include "runtime/kernel/host_prelude.hpp"

namespace gabbro::impl::cpu {

template <class T>
struct Dense {
  T* first;
  i64 row_stride;
  i64 col_stride;
  i32 rows;
  i32 cols;

  T& operator()(i64 i, i64 j) const { return first[i * row_stride + j * col_stride]; }
  [[nodiscard]] Dense transposed() const { return {first, col_stride, row_stride, cols, rows}; }

  // An empty matrix may have no address.
  [[nodiscard]] Dense block(i64 i, i64 j, i32 height, i32 width) const {
    return {rows > 0 && cols > 0 ? &(*this)(i, j) : first, row_stride, col_stride, height, width};
  }
};

template <class T>
struct Factoring {
  Dense<T> a;
  i32* pivots;  // Or null.
  i64 pivot_stride;
  i32* info;
};

template <class T>
struct Solving {
  Dense<const T> a;
  Dense<T> b;
  const i32* pivots;  // Or null.
  i64 pivot_stride;
};

// With the lower triangle, and then with the upper one.
struct Sweeps {
  bool forward;
  bool backward;
  bool unit_forward;
  bool unit_backward;
  bool mirrored;  // The upper triangle is the adjoint of the lower one, and the diagonal is real.
  bool conjugated;
  bool swaps_first;  // Otherwise any interchanges are undone at the end.
};

template <class T>
struct Multiplying {
  Dense<const T> a;
  Dense<const T> b;
  Dense<T> c;
};

inline constexpr i64 line_bytes = 64;

// No matrix that shares vectors with others has more rows or columns.
inline constexpr i32 most_lane_order = 32;
inline constexpr i32 most_lane_product = 12;

// A kernel that works `together` takes one problem for each lane, all of one shape. A problem may be there twice.
// Scratch space is aligned to a cache line, and counted in reals.
template <class T>
struct Routines {
  using Real = RealOf<T>;

  i32 lanes;

  i64 (*factor_scratch)(i64 rows, i64 cols);
  void (*lu_together)(const Factoring<T>* problems, bool searches, Real* scratch);
  void (*lu_alone)(const Factoring<T>& problem, bool searches, Real* scratch);
  void (*cholesky_together)(const Factoring<T>* problems, Real* scratch);
  void (*cholesky_alone)(const Factoring<T>& problem, Real* scratch);

  i64 (*solve_scratch)(i64 order, i64 cols);
  void (*solve_together)(const Solving<T>* problems, const Sweeps& sweeps, T alpha, Real* scratch);
  void (*solve_alone)(const Solving<T>& problem, const Sweeps& sweeps, T alpha, Real* scratch);

  i64 product_scratch;
  void (*multiply_together)(const Multiplying<T>* problems, batched::Product product, T alpha, T beta, Real* scratch);
  void (*multiply_alone)(const Multiplying<T>& problem, batched::Product product, T alpha, T beta, Real* scratch);
};

// Vectors of 128 bits, with whatever the compiler was told; of 256, with AVX2 and FMA; and of 512, with AVX-512.
namespace bits128 {
template <class T>
const Routines<T>& routines();
}
namespace bits256 {
template <class T>
const Routines<T>& routines();
}
namespace bits512 {
template <class T>
const Routines<T>& routines();
}

}  // namespace gabbro::impl::cpu
