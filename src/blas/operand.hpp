// How levels 2 and 3 are given their matrices. A transpose is a view, so only conjugation is a mode.
#pragma once

#include <gabbro/modes.hpp>
#include <gabbro/view.hpp>
#include <type_traits>

#include "core/factor.hpp"
#include "core/scalar.hpp"

namespace gabbro::impl {

// Keeps a parameter out of deduction, so that its argument may be converted.
template <class T>
using Like = std::type_identity_t<T>;

template <class T>
Factor<T> constant(double value) {
  return {make<T>(static_cast<RealOf<T>>(value))};
}

// Whether the host knows that the factor is this number.
template <class T>
bool is_constant(const Factor<T>& factor, double value) {
  return !factor.on_device && is_zero(factor.value - constant<T>(value).value);
}

// A matrix that is read.
template <class T>
struct Input {
  MatrixView<const T> view;
  bool conjugated = false;  // Never for a real type.

  Input(MatrixView<const T> elements, bool conjugate = false)
      : view(elements), conjugated(conjugate && has_imaginary<T>) {}
  Input(MatrixView<T> elements) : view(elements) {}

  [[nodiscard]] Index rows() const { return view.rows(); }
  [[nodiscard]] Index cols() const { return view.cols(); }
  [[nodiscard]] Input transposed() const { return {view.transposed(), conjugated}; }
  [[nodiscard]] Input adjoint() const { return {view.transposed(), !conjugated}; }
  [[nodiscard]] Input with(Op op) const {
    if (op == Op::none) return *this;
    return op == Op::adjoint ? adjoint() : transposed();
  }
  [[nodiscard]] Input block(Index first_row, Index first_col, Index height, Index width) const {
    return {view.block(first_row, first_col, height, width), conjugated};
  }
};

template <class T>
Input<std::remove_const_t<T>> adjoint(MatrixView<T> a) {
  return {a.transposed(), true};
}

inline Triangle opposite(Triangle triangle) { return triangle == Triangle::lower ? Triangle::upper : Triangle::lower; }

// One triangle of a square matrix. The other is not read.
template <class T>
struct Triangular {
  Input<T> matrix;
  Triangle triangle;
  Diagonal diagonal = Diagonal::stored;

  [[nodiscard]] Index order() const { return matrix.rows(); }
  [[nodiscard]] Triangular transposed() const { return {matrix.transposed(), opposite(triangle), diagonal}; }
  [[nodiscard]] Triangular adjoint() const { return {matrix.adjoint(), opposite(triangle), diagonal}; }
  [[nodiscard]] Triangular with(Op op) const {
    if (op == Op::none) return *this;
    return op == Op::adjoint ? adjoint() : transposed();
  }
  [[nodiscard]] Triangular on_diagonal(Index first, Index size) const {
    return {matrix.block(first, first, size, size), triangle, diagonal};
  }
};

template <class T>
Triangular<std::remove_const_t<T>> lower(MatrixView<T> a, Diagonal diagonal = Diagonal::stored) {
  return {a, Triangle::lower, diagonal};
}

template <class T>
Triangular<std::remove_const_t<T>> upper(MatrixView<T> a, Diagonal diagonal = Diagonal::stored) {
  return {a, Triangle::upper, diagonal};
}

// The part of a result that is read and written: (i, j) with i >= j is lower, whatever the shape.
enum class Part : unsigned char { all, lower, upper };

inline Part part_of(Triangle triangle) { return triangle == Triangle::lower ? Part::lower : Part::upper; }

inline Part transposed(Part part) {
  if (part == Part::all) return part;
  return part == Part::lower ? Part::upper : Part::lower;
}

template <class T>
struct Quarters {
  MatrixView<T> a11, a12, a21, a22;
};

// a11 is square, of this order.
template <class T>
Quarters<T> split(MatrixView<T> a, Index order) {
  const Index below = a.rows() - order;
  const Index right = a.cols() - order;
  return {a.block(0, 0, order, order), a.block(0, order, order, right), a.block(order, 0, below, order),
          a.block(order, order, below, right)};
}

template <class T>
MatrixView<T> as_column(VectorView<T> x) {
  return {x.data(), x.size(), 1, x.stride(), 0};
}

}  // namespace gabbro::impl
