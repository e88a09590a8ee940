// MAGMA's arguments as Gabbro's views and options. One that makes no sense throws.
#pragma once

#include <gabbro/modes.h>
#include <gabbro/norm.h>
#include <gabbro/view.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "magma/failure.hpp"

namespace gabbro::magma {

using Index = std::int64_t;
using Matrix = gabbro_matrix_view;
using Vector = gabbro_vector_view;
using Scalar = gabbro_scalar_view;

constexpr gabbro_type type_of(const float* /*first*/) { return GABBRO_FLOAT; }
constexpr gabbro_type type_of(const double* /*first*/) { return GABBRO_DOUBLE; }
constexpr gabbro_type type_of(const magmaFloatComplex* /*first*/) { return GABBRO_COMPLEX_FLOAT; }
constexpr gabbro_type type_of(const magmaDoubleComplex* /*first*/) { return GABBRO_COMPLEX_DOUBLE; }
constexpr gabbro_type type_of(const std::int32_t* /*first*/) { return GABBRO_INT32; }
constexpr gabbro_type type_of(const std::int64_t* /*first*/) { return GABBRO_INT64; }

// A pointer that remembers its type.
struct Array {
  template <class T>
  Array(T* first) : Array(type_of(first), first) {}
  Array(gabbro_type of_type, const void* first) : type(of_type), data(const_cast<void*>(first)) {}

  gabbro_type type;
  void* data;
};

Index bytes_of(gabbro_type type);
gabbro_type real_type(gabbro_type type);
gabbro_type complex_type(gabbro_type type);
inline bool is_complex(gabbro_type type) { return type != real_type(type); }

struct Number {
  double re = 0;
  double im = 0;
};

// Element i of an array on the host.
Number load(Array array, Index i);
void store(Array array, Index i, Number value);

inline Scalar host_scalar(Array value) { return {value.type, {nullptr, value.data, 0}}; }
inline Vector host_vector(Array x, Index n) { return {x.type, {nullptr, x.data, 0}, n, 1}; }
inline Matrix host_matrix(Array a, Index rows, Index cols, Index ld) {
  return {a.type, {nullptr, a.data, 0}, rows, cols, 1, ld};
}

// A small whole number as a coefficient of any type: -1, 0 or 1.
Scalar constant(gabbro_type type, int value);

Matrix block(const Matrix& a, Index row, Index col, Index rows, Index cols);
inline Matrix first_rows(const Matrix& a, Index rows) { return block(a, 0, 0, rows, a.cols); }
inline Matrix transposed(const Matrix& a) { return {a.type, a.data, a.cols, a.rows, a.col_stride, a.row_stride}; }
inline Matrix as_column(const Vector& x) { return {x.type, x.data, x.size, 1, x.stride, std::max<Index>(x.size, 1)}; }
inline Vector column(const Matrix& a, Index j) {
  return {a.type, block(a, 0, j, a.rows, 1).data, a.rows, a.row_stride};
}
inline Vector diagonal(const Matrix& a) {
  return {a.type, a.data, std::min(a.rows, a.cols), a.row_stride + a.col_stride};
}

inline bool is_triangle(magma_uplo_t uplo) { return uplo == MagmaLower || uplo == MagmaUpper; }
inline bool is_op(magma_trans_t trans) {
  return trans == MagmaNoTrans || trans == MagmaTrans || trans == MagmaConjTrans;
}
inline bool leads(Index ld, Index rows) { return ld >= std::max<Index>(1, rows); }

gabbro_op op(magma_trans_t trans);
gabbro_triangle triangle(magma_uplo_t uplo);
gabbro_diagonal unit(magma_diag_t diag);
gabbro_side from_side(magma_side_t side);
gabbro_norm norm_kind(magma_norm_t norm);

}  // namespace gabbro::magma
