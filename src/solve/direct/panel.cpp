#include "solve/direct/panel.hpp"

#include <algorithm>
#include <cmath>

#include "core/copy.hpp"
#include "dense/least_squares/columns.hpp"

namespace gabbro::impl::direct {
namespace {

using dense::add_product;
using dense::columns_of;

// Up to this many columns, a compensated pass over A for each costs little more than one product for all.
constexpr Index few_columns = 4;

double ratio(double part, double whole) { return part == 0 ? 0 : part / whole; }

// A bound on the norm of what the device reads as zero. Where the worst case would matter, the host looks.
double flushed_norm(Queue& queue, const AnyView& a, double norm) {
  if (!dense::is_single(a.type) || !queue.traits().flushes_floats || dense::is_empty(a)) return 0;
  constexpr double least = std::numeric_limits<float>::min();
  const double worst = least * std::sqrt(2 * static_cast<double>(a.rows) * static_cast<double>(a.cols));
  if (!(worst > epsilon_of<float> * epsilon_of<float> * norm)) return worst;
  double found = 0;
  for (Index j = 0; j < a.cols; ++j) {
    for (const std::complex<double> value : dense::download_column(queue, columns_of(a, j, 1))) {
      for (const double part : {value.real(), value.imag()}) found += std::abs(part) < least ? part * part : 0;
    }
  }
  return std::sqrt(found);
}

}  // namespace

Panel::Panel(Queue& queue, const ScaledMatrix& a, const AnyView& b, const Limits& limits)
    : queue_(queue),
      a_(a),
      limits_(limits),
      b_(queue, b.type, b.rows, b.cols),
      r_(queue, b.type, b.rows, b.cols),
      columns_(static_cast<std::size_t>(b.cols)),
      unseen_of_a_(flushed_norm(queue, a.view(), std::ldexp(a.norm(), 2 * a.half()))) {
  copy_elements(queue, b, b_);
  const std::vector<double> given = column_norms(queue, b_);
  // A norm can overflow though all elements are finite.
  const double largest = dense::largest_finite(b.type);
  for (Index j = 0; j < width(); ++j) {
    if (given[j] > 0) columns_[j].exponent = a.half() - std::ilogb(std::min(given[j], largest));
  }
  weigh_columns(queue, b_, scales(), b_);
  const std::vector<double> scaled = column_norms(queue, b_);
  for (Index j = 0; j < width(); ++j) {
    Column& column = columns_[j];
    column.b_norm = scaled[j];
    column.finite = std::isfinite(column.b_norm);
    column.unseen = std::ldexp(flushed_norm(queue, columns_of(b, j, 1), given[j]), column.exponent);
    // The margin covers the rounding of the norms themselves.
    column.goal = std::max(limits.tolerance * column.b_norm, std::ldexp(limits.absolute_tolerance, column.exponent)) *
                  (1 - 16 * a.eps());
  }
}

std::vector<Weight> Panel::scales() const {
  std::vector<Weight> weights;
  weights.reserve(columns_.size());
  for (const Column& column : columns_)
    weights.push_back({.factor = column.finite ? 1.0 : 0, .exponent = column.exponent});
  return weights;
}

double Panel::size_of_terms(Index j, const AnyView& x) {
  if (lengths_.empty()) {
    lengths_ = dense::with_type_of(
        x, [&]<class T>(T) { return dense::Columnwise<T>::lengths(queue_, dense::typed<T>(a_.view())); });
  }
  const auto values = dense::download_column(queue_, columns_of(x, j, 1));
  double size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    size = std::hypot(size, lengths_[i] * std::ldexp(std::abs(values[i]), columns_[j].exponent));
  }
  return size / columns_[j].b_norm;
}

std::vector<Measure> Panel::measure_zero() {
  copy_elements(queue_, b_, r_);
  std::vector<Measure> measures;
  for (const Column& column : columns_) {
    Measure zero{.r_norm = column.b_norm, .size = column.b_norm};
    const double most = column.b_norm + column.unseen;
    zero.residual = column.finite ? ratio(most, most) : std::numeric_limits<double>::quiet_NaN();
    zero.backward_error = zero.residual;
    if (zero.residual == 0 && !a_.square()) zero.normal_residual = 0;
    zero.converged = column.finite && a_.finite() && most <= column.goal;
    measures.push_back(zero);
  }
  return measures;
}

// R = B - A X by plain products. Returns a bound on its error, relative to |A| |x| + |b|.
double Panel::subtract_products(const AnyView& x) {
  const AnyView& a = a_.view();
  const auto terms = static_cast<double>(a.cols + 4);
  if (dense::is_single(a.type) && queue_.traits().fp64) {
    constexpr Index slab = 512;
    const auto widened = [&](const AnyView& narrow) {
      AnyMatrix wide(queue_, dense::in_double(a.type), narrow.rows, narrow.cols);
      weigh_columns(queue_, narrow, Weight{}, wide);
      return wide;
    };
    const AnyMatrix r = widened(b_);
    for (Index first = 0; first < a.cols; first += slab) {
      const AnyMatrix part(queue_, a.type, a.rows, std::min(slab, a.cols - first));
      copy_elements(queue_, columns_of(a, first, part.cols), part);
      add_product(queue_, -1, Op::none, widened(part), widened(dense::rows_of(x, first, part.cols)), 1, r);
    }
    weigh_columns(queue_, r, Weight{}, r_);
    return terms * epsilon_of<double>;
  }
  copy_elements(queue_, b_, r_);
  add_product(queue_, -1, Op::none, a, x, 1, r_);
  // Rounding errors add up as a random walk, and cannot cancel a residual, until x has been refined on them.
  const bool refined = std::ranges::any_of(columns_, [](const Column& column) { return column.solves > 1; });
  return (refined ? terms : 2 * std::sqrt(terms)) * a_.eps();
}

std::vector<double> Panel::normal_residuals(const std::vector<double>& r_norms) const {
  std::vector<Weight> like_x;
  for (const double norm : r_norms) {
    const bool usable = norm > 0 && std::isfinite(norm);
    like_x.push_back({.factor = usable ? 1.0 : 0, .exponent = usable ? -a_.half() - std::ilogb(norm) : 0});
  }
  const AnyMatrix r(queue_, r_.type, r_.rows, width());
  const AnyMatrix product(queue_, r_.type, a_.view().cols, width());
  weigh_columns(queue_, r_, like_x, r);
  add_product(queue_, 1, Op::adjoint, a_.view(), r, 0, product);
  std::vector<double> normal = column_norms(queue_, product);
  for (Index j = 0; j < width(); ++j) {
    const double whole = a_.norm() * std::ldexp(r_norms[j], like_x[j].exponent + 2 * a_.half());
    normal[j] = std::isfinite(r_norms[j]) ? ratio(normal[j], whole) : r_norms[j];
  }
  return normal;
}

// Each doubt bounds the relative error of the column's residual, as subtract_products does.
std::vector<Measure> Panel::judge(const std::vector<double>& x_norms, const std::vector<double>& doubts) const {
  const std::vector<double> r_norms = column_norms(queue_, r_);
  const std::vector<double> normal = a_.square() ? std::vector<double>() : normal_residuals(r_norms);
  std::vector<Measure> measures(columns_.size());
  for (Index j = 0; j < width(); ++j) {
    Measure& m = measures[j];
    m.r_norm = r_norms[j];
    m.size = std::ldexp(x_norms[j], 2 * a_.half()) * a_.norm() + columns_[j].b_norm;
    if (!std::isfinite(m.size)) m.r_norm = m.size;
    m.residual = ratio(m.r_norm, columns_[j].b_norm);
    const double unseen = unseen_of_a_ * x_norms[j] + columns_[j].unseen;
    m.backward_error = ratio(m.r_norm + unseen, m.size);
    const double doubt = doubts[j] * m.size + unseen;
    m.converged = m.r_norm + doubt <= columns_[j].goal;
    if (a_.square() || !std::isfinite(m.r_norm)) continue;
    m.normal_residual = normal[j];
    const double most_normal = normal[j] + ratio(unseen_of_a_, std::ldexp(a_.norm(), 2 * a_.half()));
    m.backward_error = std::min(m.backward_error, most_normal + ratio(unseen, m.size));
    m.converged = m.converged || most_normal + ratio(doubt, m.r_norm) + a_.eps() <= limits_.tolerance;
  }
  return measures;
}

// A plain product's rounding could pass a wrong answer or fail a right one. Where it might, the sums are compensated.
std::vector<Measure> Panel::measure(const AnyView& x, const std::vector<bool>& wanted) {
  const AnyMatrix scaled(queue_, x.type, x.rows, x.cols);
  weigh_columns(queue_, x, scales(), scaled);
  const std::vector<double> x_norms = column_norms(queue_, scaled);
  std::vector<double> doubts(columns_.size());
  std::vector<bool> unclear = wanted;
  if (std::ranges::count(wanted, true) > few_columns) {
    std::ranges::fill(doubts, subtract_products(scaled));
    std::vector<Measure> plain = judge(x_norms, doubts);
    for (Index j = 0; j < width(); ++j) {
      const bool far_off = a_.square() && plain[j].r_norm > columns_[j].goal + 16 * doubts[j] * plain[j].size;
      if (plain[j].converged || far_off || !std::isfinite(plain[j].r_norm)) unclear[j] = false;
    }
    if (std::ranges::count(unclear, true) == 0) return plain;
  }
  for (Index j = 0; j < width(); ++j) {
    if (!unclear[j]) continue;
    accurate_residual(queue_, a_.view(), columns_of(scaled, j, 1), columns_of(b_, j, 1), columns_of(r_, j, 1));
    doubts[j] = 0;
  }
  return judge(x_norms, doubts);
}

}  // namespace gabbro::impl::direct
