#include "solve/direct/gmres.hpp"

#include <algorithm>
#include <cmath>

namespace gabbro::impl::direct {
namespace {

using dense::add_product;
using dense::columns_of;
using Number = std::complex<double>;
using Column = std::vector<Number>;

// The y that minimises |e_1 - H y|, for a Hessenberg H that grows by columns. Rotations keep H triangular.
class Projection {
 public:
  void add(Column h) {
    const std::size_t j = triangle_.size();
    for (std::size_t k = 0; k < j; ++k) rotations_[k].apply(h[k], h[k + 1]);
    const double length = std::hypot(std::abs(h[j]), std::abs(h[j + 1]));
    rotations_.push_back({h[j] / length, h[j + 1] / length});
    h[j] = length;
    triangle_.push_back(std::move(h));
    target_.emplace_back();
    rotations_[j].apply(target_[j], target_[j + 1]);
  }

  [[nodiscard]] double residual() const { return std::abs(target_.back()); }

  [[nodiscard]] Column solution() const {
    Column y(target_.begin(), target_.end() - 1);
    for (std::size_t j = y.size(); j-- > 0;) {
      y[j] /= triangle_[j][j];
      for (std::size_t i = 0; i < j; ++i) y[i] -= triangle_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Rotation {
    Number cosine;
    Number sine;

    void apply(Number& above, Number& below) const {
      const Number first = above;
      above = std::conj(cosine) * first + std::conj(sine) * below;
      below = cosine * below - sine * first;
    }
  };

  std::vector<Column> triangle_;
  std::vector<Rotation> rotations_;
  Column target_{1};
};

// Classical Gram-Schmidt, twice. Returns w's coordinates in the basis, and then the length that is left of it.
Column orthogonalize(Queue& queue, const AnyView& basis, const AnyView& w) {
  const AnyMatrix both(queue, w.type, 2 * basis.cols, 1);
  for (Index pass = 0; pass < 2; ++pass) {
    const AnyView coordinates = dense::rows_of(both, pass * basis.cols, basis.cols);
    add_product(queue, 1, Op::adjoint, basis, w, 0, coordinates);
    add_product(queue, -1, Op::none, basis, coordinates, 1, w);
  }
  Column h = dense::download_column(queue, both);
  for (Index k = 0; k < basis.cols; ++k) h[k] += h[k + basis.cols];
  h.resize(static_cast<std::size_t>(basis.cols));
  h.emplace_back(column_norms(queue, w).front());
  return h;
}

// Each singular value that the factors miss holds the residual still for two or three steps, and then it drops at once.
// After such a plateau, the digits that GMRES must have gained grow as the square of the steps.
bool on_schedule(double fall, double reduction, Index steps, Index budget) {
  constexpr Index plateau = 16;
  const double spent = static_cast<double>(steps - plateau) / static_cast<double>(budget - plateau);
  return spent < 0.25 || fall <= std::pow(reduction, spent * spent);
}

}  // namespace

Index gmres_budget(const ScaledMatrix& a) { return std::clamp<Index>(a.view().rows / 256, 48, 128); }

Correction gmres(Queue& queue, const ScaledMatrix& a, const Factors& factors, const AnyView& r, double r_norm,
                 double reduction, Index budget, const std::function<bool(double)>& goes_on) {
  const AnyMatrix v(queue, r.type, r.rows, budget + 1);
  const AnyMatrix z(queue, r.type, r.rows, budget);
  const Weight as_it_is;
  const Weight like_x{.exponent = -a.half()};
  const double size = std::ldexp(r_norm, -a.half());
  weigh_columns(queue, r, {.factor = 1 / size, .exponent = -a.half()}, columns_of(v, 0, 1));

  Projection projection;
  Index steps = 0;
  for (bool more = true; more;) {
    const AnyView direction = columns_of(z, steps, 1);
    const AnyView w = columns_of(v, steps + 1, 1);
    factors.apply(a.op(), columns_of(v, steps, 1), {&as_it_is, 1}, direction, {&like_x, 1});
    add_product(queue, 1, Op::none, a.view(), direction, 0, w);
    Column h = orthogonalize(queue, columns_of(v, 0, ++steps), w);
    for (Number& element : h) element *= std::ldexp(1.0, -a.half());
    weigh_columns(queue, w, {.factor = 1 / h.back().real(), .exponent = -a.half()}, w);
    projection.add(std::move(h));

    const double fall = projection.residual();
    more = (!goes_on || goes_on(fall)) && fall > reduction && steps < budget &&
           on_schedule(fall, reduction, steps, budget);
  }

  Column y = projection.solution();
  for (Number& element : y) element *= size;
  const AnyMatrix coordinates(queue, r.type, steps, 1);
  dense::upload_column(queue, y, coordinates);
  Correction result{.d = {queue, r.type, r.rows, 1}, .reached = projection.residual() <= reduction};
  add_product(queue, 1, Op::none, columns_of(z, 0, steps), coordinates, 0, result.d);
  result.magnification =
      column_norms(queue, result.d).front() / column_norms(queue, columns_of(z, 0, 1)).front() / size;
  return result;
}

}  // namespace gabbro::impl::direct
