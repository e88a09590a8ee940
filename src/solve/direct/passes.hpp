// What the direct solver does to whole matrices. Only A may have any strides: the rest are stored by columns.
#pragma once

#include <span>
#include <vector>

#include "dense/objects/any_matrix.hpp"
#include "sparse/csr.hpp"

namespace gabbro::impl::direct {

using dense::AnyMatrix;
using dense::AnyView;

// Writes 2^exponent A to a matrix of A's precision or of single precision, and returns its Frobenius norm. That is
// right only if the squares are in range. It waits.
double copy_and_measure(Queue& queue, const AnyView& a, int exponent, const AnyView& to);

// The largest magnitude, or NaN if there is one. It waits.
double largest_element(Queue& queue, const AnyView& a);

struct Structure {
  bool hermitian = false;
  bool symmetric = false;
  bool positive_diagonal = false;  // Known only of a Hermitian matrix.
};

// Of a square matrix, by exact comparison. It waits.
Structure structure_of(Queue& queue, const AnyView& a);

// What becomes of a column: factor 2^exponent times the source's, added to its own if it is kept.
struct Weight {
  double factor = 1;
  int exponent = 0;
  bool keep = false;
};

inline constexpr Weight left_alone{.factor = 0, .keep = true};

// Either side may be in single precision. There is a weight for each column, or one for all.
void weigh_columns(Queue& queue, const AnyView& from, std::span<const Weight> weights, const AnyView& to);

inline void weigh_columns(Queue& queue, const AnyView& from, const Weight& weight, const AnyView& to) {
  weigh_columns(queue, from, {&weight, 1}, to);
}

// Euclidean. It waits.
std::vector<double> column_norms(Queue& queue, const AnyView& a);

// r = b - A x for one column, as if in twice the precision, and never too small.
void accurate_residual(Queue& queue, const AnyView& a, const AnyView& x, const AnyView& b, const AnyView& r);

template <class T>
void scatter(Queue& queue, const AnyCsr<T>& a, const AnyMatrix& to);

}  // namespace gabbro::impl::direct
