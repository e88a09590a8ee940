#include "dense/least_squares/triangle.hpp"

#include <limits>

#include "blas/elements.hpp"
#include "blas/level3.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

// In a few blocks of columns, which skip half of the zeros.
template <class T>
void invert_lower(Queue& queue, MatrixView<const T> l, MatrixView<T> inverse) {
  const Index order = l.rows();
  const Index width = std::max<Index>(1024, (order + 3) / 4);
  set_part(queue, Part::all, T{}, make<T>(1), inverse);
  for (Index first = 0; first < order; first += width) {
    const Index rest = order - first;
    solve_from_left(queue, lower(l).on_diagonal(first, rest), inverse.block(first, first, rest, std::min(width, rest)));
  }
}

Index longest(const Lengths& lengths) { return std::ranges::max_element(lengths) - lengths.begin(); }

// |M^H m| / |m| for the longest column m: a step of the power method. That product may have left the range.
double norm_from(const Lengths& columns, double product) {
  if (!all_finite(columns)) return infinite;
  const double length = std::ranges::max(columns);
  return product / length > length ? product / length : length;
}

}  // namespace

template <class T>
TriangleSizes examine_triangle(Queue& queue, MatrixView<const T> r) {
  const Index order = r.rows();
  const Workspace<T> workspace(queue, order, order + 2);
  const MatrixView<T> inverse = workspace.view().block(0, 0, order, order);  // Transposed.
  const MatrixView<T> products = workspace.view().block(0, order, order, 2);
  invert_lower(queue, r.transposed(), inverse);
  std::vector<Lengths> lengths = Columnwise<T>::measure(queue, {{r}, {inverse}});
  TriangleSizes sizes{std::move(lengths[0]), std::move(lengths[1])};

  multiply(queue, adjoint(r), as_column(r.col(longest(sizes.columns))), as_column(products.col(0)));
  multiply(queue, adjoint(inverse), as_column(inverse.col(longest(sizes.inverse_rows))), as_column(products.col(1)));
  const Lengths stretched = Columnwise<T>::lengths(queue, products);
  sizes.norm = norm_from(sizes.columns, stretched[0]);
  sizes.inverse_norm = norm_from(sizes.inverse_rows, stretched[1]);
  for (const double row : sizes.inverse_rows) {
    sizes.inverse_bound = std::hypot(sizes.inverse_bound, std::isnan(row) ? infinite : row);
  }
  return sizes;
}

#define GABBRO_INSTANTIATE(T) template TriangleSizes examine_triangle(Queue&, MatrixView<const T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
