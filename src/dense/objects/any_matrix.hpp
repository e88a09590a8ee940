// Matrices whose scalar type is a value, for the logic above the kernels, which is then compiled once.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

using AnyView = gabbro_matrix_view;

template <class T>
MatrixView<T> typed(const AnyView& a) {
  return {Pointer<T>(a.data), a.rows, a.cols, a.row_stride, a.col_stride};
}

// Calls body(T{}) with the view's scalar type.
template <class Body>
decltype(auto) with_type_of(const AnyView& a, Body&& body) {
  return with_scalar_type(a.type, "the matrix", body);
}

inline bool is_single(gabbro_type type) { return type == GABBRO_FLOAT || type == GABBRO_COMPLEX_FLOAT; }
inline bool has_two_parts(gabbro_type type) { return type == GABBRO_COMPLEX_FLOAT || type == GABBRO_COMPLEX_DOUBLE; }
inline gabbro_type in_single(gabbro_type type) { return has_two_parts(type) ? GABBRO_COMPLEX_FLOAT : GABBRO_FLOAT; }
inline gabbro_type in_double(gabbro_type type) { return has_two_parts(type) ? GABBRO_COMPLEX_DOUBLE : GABBRO_DOUBLE; }
inline double epsilon(gabbro_type type) { return is_single(type) ? epsilon_of<float> : epsilon_of<double>; }
inline double largest_finite(gabbro_type type) { return is_single(type) ? largest_of<float> : largest_of<double>; }

inline Index scalar_bytes(gabbro_type type) { return Index{is_single(type) ? 4 : 8} * (has_two_parts(type) ? 2 : 1); }

inline bool is_empty(const AnyView& a) { return a.rows == 0 || a.cols == 0; }

inline AnyView transpose_of(const AnyView& a) { return {a.type, a.data, a.cols, a.rows, a.col_stride, a.row_stride}; }

inline AnyView columns_of(AnyView a, Index first, Index count) {
  a.data.offset += first * a.col_stride * scalar_bytes(a.type);
  a.cols = count;
  return a;
}

inline AnyView rows_of(const AnyView& a, Index first, Index count) {
  return transpose_of(columns_of(transpose_of(a), first, count));
}

// A Workspace of any type. It is a view of its own elements.
class AnyMatrix : public AnyView {
 public:
  AnyMatrix() : AnyView{} {}
  AnyMatrix(Queue& queue, gabbro_type scalar, Index height, Index width);

  void zero(Queue& queue) const;

 private:
  Allocation elements_;
};

// The view itself where the queue's kernels can reach it, and else a copy in `room`.
AnyView on_device(Queue& queue, const AnyView& a, AnyMatrix& room);

// C = alpha op(A) B + beta C
void add_product(Queue& queue, double alpha, Op op, const AnyView& a, const AnyView& b, double beta, const AnyView& c);

// One column, to or from the host. Both wait.
std::vector<std::complex<double>> download_column(Queue& queue, const AnyView& x);
void upload_column(Queue& queue, std::span<const std::complex<double>> values, const AnyView& x);

}  // namespace gabbro::impl::dense
