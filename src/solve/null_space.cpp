#include "solve/null_space.hpp"

#include <cmath>

#include "core/copy.hpp"
#include "core/partition.hpp"
#include "solve/direct/passes.hpp"

namespace gabbro::impl::solve {
namespace {

using dense::AnyMatrix;
using dense::AnyView;
using dense::columns_of;

double norm_of(Queue& queue, const AnyView& x) { return direct::column_norms(queue, x).front(); }

void normalize(Queue& queue, const AnyView& x, double norm) {
  int exponent = 0;
  const double fraction = std::frexp(norm, &exponent);
  direct::weigh_columns(queue, x, {.factor = 1 / fraction, .exponent = -exponent}, x);
}

}  // namespace

double Subspace::whole_norm_of(Queue& queue, const AnyView& x) const {
  return whole_norm(partition_.get(), norm_of(queue, x));
}

// Returns the coordinates of what it took out.
AnyMatrix Subspace::subtract_projection(Queue& queue, const AnyView& basis, const AnyView& x) const {
  AnyMatrix coordinates(queue, x.type, basis.cols, x.cols);
  if (x.rows == 0) coordinates.zero(queue);
  if (x.rows > 0) dense::add_product(queue, 1, Op::adjoint, basis, x, 0, coordinates);
  for (Index j = 0; partition_ && j < x.cols; ++j) {
    const Partials sums{columns_of(coordinates, j, 1).data, 1, basis.cols};
    partition_->total(queue, x.type, {&sums, 1});
  }
  if (x.rows > 0) dense::add_product(queue, -1, Op::none, basis, coordinates, 1, x);
  return coordinates;
}

// Classical Gram-Schmidt, twice. It waits, so that other queues can use the basis too.
Subspace::Subspace(Queue& queue, const AnyView& columns, const char* name, SharedPartition partition)
    : partition_(std::move(partition)), basis_(queue, columns.type, columns.rows, columns.cols) {
  copy_elements(queue, columns, basis_);
  for (Index j = 0; j < basis_.cols; ++j) {
    const AnyView column = columns_of(basis_, j, 1);
    const double given = whole_norm_of(queue, column);
    require(std::isfinite(given) && given > 0, "column ", j, " of ", name, " (counting from 0) is ",
            given == 0 ? "zero" : "not finite");
    normalize(queue, column, given);
    if (j == 0) continue;
    for (int pass = 0; pass < 2; ++pass) subtract_projection(queue, columns_of(basis_, 0, j), column);
    const double left = whole_norm_of(queue, column);
    require(left > 100 * dense::epsilon(column.type), "column ", j, " of ", name,
            " (counting from 0) depends on those before it; leave it out");
    normalize(queue, column, left);
  }
  queue.finish();
}

Subspace::Subspace(Queue& queue, gabbro_type type, Index rows, SharedPartition partition)
    : partition_(std::move(partition)) {
  const Index order = partition_ ? partition_->order() : rows;
  basis_ = {queue, type, rows, std::min<Index>(order, 1)};
  if (order == 0) return;
  dense::with_type_of(basis_, [&]<class T>(T) {
    fill<T>(queue, constant<T>(1 / std::sqrt(static_cast<double>(order))).value, dense::typed<T>(basis_).col(0));
  });
  queue.finish();
}

void Subspace::remove_from(Queue& queue, const AnyView& x) const {
  if (dimension() > 0) subtract_projection(queue, basis_, x);
}

double Subspace::purge(Queue& queue, const AnyView& x) const {
  const double whole = whole_norm_of(queue, x);
  if (dimension() == 0 || whole == 0 || !std::isfinite(whole)) return 0;
  const double removed = norm_of(queue, subtract_projection(queue, basis_, x));
  remove_from(queue, x);
  // What is left of a column that lay in the subspace is only rounding.
  if (whole_norm_of(queue, x) <= 2 * dense::epsilon(x.type) * whole) direct::weigh_columns(queue, x, {.factor = 0}, x);
  return std::min(removed / whole, 1.0);
}

}  // namespace gabbro::impl::solve
