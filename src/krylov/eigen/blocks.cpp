#include "krylov/eigen/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "blas/elements.hpp"
#include "blas/random.hpp"
#include "core/copy.hpp"
#include "dense/least_squares/columns.hpp"

namespace gabbro::impl::eigen {
namespace {

using dense::add_product;
using dense::rows_of;
using dense::typed;
using dense::with_type_of;

AnyView reshaped(const AnyView& column, Index rows, Index cols) {
  return {column.type, column.data, rows, cols, 1, rows};
}

}  // namespace

void Blocks::randomize(const AnyView& x) {
  if (dense::is_empty(x)) return;
  seed_ += 0x9E3779B97F4A7C15;
  with_type_of(x, [&]<class T>(T) { fill_random(queue_, Distribution::normal, seed_, typed<T>(x)); });
}

void Blocks::set_identity(const AnyView& x) const {
  with_type_of(x, [&]<class T>(T) { set_part<T>(queue_, Part::all, T{}, constant<T>(1).value, typed<T>(x)); });
}

void Blocks::copy(const AnyView& from, const AnyView& to) const {
  if (!dense::is_empty(to)) copy_elements(queue_, from, to);
}

void Blocks::add(double alpha, const AnyView& x, double beta, const AnyView& y) const {
  with_type_of(y, [&]<class T>(T) {
    add_part<T>(queue_, Part::all, constant<T>(alpha), typed<T>(x), constant<T>(beta), typed<T>(y));
  });
}

void Blocks::combine(double alpha, const AnyView& x, const Small& c, double beta, const AnyView& y) const {
  if (dense::is_empty(y)) return;
  const AnyMatrix on_device = make(c.rows * c.cols, 1);
  dense::upload_column(queue_, c.elements, on_device);
  add_product(queue_, alpha, Op::none, x, reshaped(on_device, c.rows, c.cols), beta, y);
}

void Blocks::rotate(const AnyView& x, const Small& c, const AnyView& room) const {
  combine(1, x, c, 0, columns_of(room, 0, c.cols));
  copy(columns_of(room, 0, c.cols), columns_of(x, 0, c.cols));
}

void Blocks::project_out(const AnyView& x, const AnyView& y) const {
  if (dense::is_empty(x)) return;
  const AnyMatrix along = make(x.cols, y.cols);
  add_product(queue_, 1, Op::adjoint, x, y, 0, along);
  add_product(queue_, -1, Op::none, x, along, 1, y);
}

Small Blocks::download(const AnyView& column, Index rows, Index cols) const {
  Small found(rows, cols);
  found.elements = dense::download_column(queue_, column);
  const auto finite = [](std::complex<double> z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
  if (!std::ranges::all_of(found.elements, finite)) throw Failure{GABBRO_NOT_FINITE};
  return found;
}

Small Blocks::inner(const AnyView& x, const AnyView& y) const {
  const AnyMatrix on_device = make(x.cols * y.cols, 1);
  add_product(queue_, 1, Op::adjoint, x, y, 0, reshaped(on_device, x.cols, y.cols));
  return download(on_device, x.cols, y.cols);
}

std::vector<double> Blocks::lengths(const AnyView& x) const {
  auto found = with_type_of(x, [&]<class T>(T) { return dense::Columnwise<T>::lengths(queue_, typed<T>(x)); });
  if (!dense::all_finite(found)) throw Failure{GABBRO_NOT_FINITE};
  return found;
}

void Blocks::balance(const AnyView& x) const {
  std::vector<i32> exponents;
  for (const double length : lengths(x)) exponents.push_back(length > 0 ? -1 - std::ilogb(length) : 0);
  with_type_of(x, [&]<class T>(T) { dense::Columnwise<T>::shift_columns(queue_, exponents, typed<T>(x)); });
}

// I - (X^H X - I) / 2. A product's long sums of squares are less accurate than the lengths.
Small Blocks::correction(const AnyView& x) const {
  Small c = inner(x, x);
  for (auto& element : c.elements) element /= -2;
  const std::vector<double> accurate = lengths(x);
  for (Index j = 0; j < c.cols; ++j) c(j, j) = 1 / accurate[j];
  return c;
}

// Classical Gram-Schmidt, until a pass takes out less than it leaves. Each pass waits once.
Small Blocks::extend(const AnyView& basis, double negligible, Index nearby) {
  const Index last = basis.cols - 1;
  const AnyView w = columns_of(basis, last, 1);
  Small coordinates(basis.cols, 1);
  for (int pass = 0; pass < 4; ++pass, nearby = 0) {
    const AnyMatrix on_device = make(basis.cols + nearby, 1);
    if (nearby > 0) {
      const AnyView recent = columns_of(basis, last - nearby, nearby);
      add_product(queue_, 1, Op::adjoint, recent, w, 0, rows_of(on_device, basis.cols, nearby));
      add_product(queue_, -1, Op::none, recent, rows_of(on_device, basis.cols, nearby), 1, w);
    }
    add_product(queue_, 1, Op::adjoint, basis, w, 0, rows_of(on_device, 0, basis.cols));
    add_product(queue_, -1, Op::none, columns_of(basis, 0, last), rows_of(on_device, 0, last), 1, w);
    const Small found = download(on_device, on_device.rows, 1);

    const double squares = found(last, 0).real();
    double left = squares;
    for (Index i = 0; i < last; ++i) {
      coordinates(i, 0) += found(i, 0);
      left -= std::norm(found(i, 0));
    }
    for (Index i = 0; i < nearby; ++i) coordinates(last - nearby + i, 0) += found(basis.cols + i, 0);
    if (std::sqrt(squares) <= negligible) break;
    if (left > squares / 2) {
      coordinates(last, 0) = std::sqrt(left);
      add(0, w, 1 / std::sqrt(left), w);
      return coordinates;
    }
  }
  randomize(w);
  extend(basis, 0);
  return coordinates;
}

void Blocks::extend_from(const AnyView& basis, Index first) {
  balance(columns_of(basis, first, basis.cols - first));
  for (Index j = first; j < basis.cols; ++j) extend(columns_of(basis, 0, j + 1), epsilon());
}

// Stathopoulos and Wu's SVQB, on the Gram matrix that the columns will have once they are projected. A pass resolves
// directions down to the root of eps, and is the last if it magnified nothing. What four cannot resolve is dropped.
Index Blocks::extend_by_block(const AnyView& basis, Index count, const AnyView& room) const {
  constexpr double harmless = 0.25;
  const Index known = basis.cols - count;
  for (int pass = 1; count > 0; ++pass) {
    const AnyView whole = columns_of(basis, 0, known + count);
    const AnyView w = columns_of(basis, known, count);
    const Small products = inner(whole, w);
    const Small along = products.block(0, 0, known, count);
    std::vector<double> scales;
    for (Index j = 0; j < count; ++j) {
      const double squares = products(known + j, j).real();
      scales.push_back(squares > epsilon() * epsilon() ? 1 / std::sqrt(squares) : 0);
    }
    Small gram = host_.product(along, along, Op::adjoint);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < count; ++i) gram(i, j) = scales[i] * scales[j] * (products(known + i, j) - gram(i, j));
    }

    const Ritz axes = host_.decompose(gram);
    const Index weak = std::ranges::lower_bound(axes.values, harmless) - axes.values.begin();
    const Index dropped = pass == 4 ? weak : 0;
    Small turn = axes.sides[0].columns(dropped, count - dropped);
    for (Index j = 0; j < turn.cols; ++j) {
      const double length = std::sqrt(std::max(axes.values[dropped + j], epsilon()));
      for (Index i = 0; i < count; ++i) turn(i, j) *= scales[i] / length;
    }
    Small weights(whole.cols, turn.cols);
    weights.place(0, 0, host_.product(along, turn));
    for (auto& weight : weights.elements) weight = -weight;
    weights.place(known, 0, turn);
    count = turn.cols;
    combine(1, whole, weights, 0, columns_of(room, 0, count));
    copy(columns_of(room, 0, count), columns_of(w, 0, count));
    if (weak == dropped) break;
  }
  return count;
}

}  // namespace gabbro::impl::eigen
