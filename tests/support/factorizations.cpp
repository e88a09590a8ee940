#include "support/factorizations.hpp"

namespace gabbro::test {
namespace {

using Pivots = std::vector<Index>;

void exchange(Dense& x, Index k, Index pivot) {
  const Index partner = std::abs(pivot) - 1;
  ASSERT_TRUE(partner >= 0 && partner < x.rows) << "pivot " << k << " is " << pivot;
  for (Index j = 0; j < x.cols; ++j) std::swap(x(k, j), x(partner, j));
}

// op(T) X, where T is a triangle of the first `rows` x `cols` of F. It makes no copy of a large F.
Dense triangle_times(const Dense& f, Index rows, Index cols, Triangle triangle, Diagonal diagonal, Op op,
                     const Dense& x) {
  Dense y(op == Op::none ? rows : cols, x.cols);
  const auto times = [](Wide u, Wide v) {
    return Wide(u.real() * v.real() - u.imag() * v.imag(), u.real() * v.imag() + u.imag() * v.real());
  };
  for (Index j = 0; j < cols; ++j) {
    const Index skipped = diagonal == Diagonal::unit && j < rows ? 1 : 0;
    const Index first = triangle == Triangle::lower ? j + skipped : 0;
    const Index end = triangle == Triangle::lower ? rows : std::min(rows, j + 1) - skipped;
    for (Index c = 0; c < x.cols; ++c) {
      if (skipped == 1) y(j, c) += x(j, c);
      if (op == Op::none) {
        const Wide weight = x(j, c);
        for (Index i = first; i < end; ++i) y(i, c) += times(f(i, j), weight);
      } else {
        Wide sum = 0;
        for (Index i = first; i < end; ++i) sum += times(op == Op::adjoint ? conj(f(i, j)) : f(i, j), x(i, c));
        y(j, c) += sum;
      }
    }
  }
  return y;
}

Dense u_times(const Dense& f, const Dense& x) {
  return triangle_times(f, std::min(f.rows, f.cols), f.cols, Triangle::upper, Diagonal::stored, Op::none, x);
}

Dense lu_times(const Dense& f, const Pivots& pivots, const Dense& x) {
  Dense y = triangle_times(f, f.rows, std::ssize(pivots), Triangle::lower, Diagonal::unit, Op::none, u_times(f, x));
  for (Index k = std::ssize(pivots) - 1; k >= 0; --k) exchange(y, k, pivots[k]);
  return y;
}

Dense band_times(const Dense& f, const Pivots& pivots, Index lower, const Dense& x) {
  const Dense top = u_times(f, x);
  Dense y(f.rows, x.cols);
  for (Index k = top.rows - 1; k >= 0; --k) {
    for (Index c = 0; c < x.cols; ++c) {
      y(k, c) = top(k, c);
      for (Index i = k + 1; i < std::min(f.rows, k + lower + 1); ++i) y(i, c) += f(i, k) * y(k, c);
    }
    EXPECT_LE(pivots[k] - 1, k + lower);
    exchange(y, k, pivots[k]);
  }
  return y;
}

Dense cholesky_times(const Dense& f, Triangle triangle, const Dense& x) {
  const bool is_l = triangle == Triangle::lower;
  const Dense half = triangle_times(f, f.rows, f.cols, triangle, Diagonal::stored, is_l ? Op::adjoint : Op::none, x);
  return triangle_times(f, f.rows, f.cols, triangle, Diagonal::stored, is_l ? Op::none : Op::adjoint, half);
}

Dense ldlt_times(const Factorizer& how, const Dense& f, const Dense& e, const Pivots& pivots, Dense x) {
  const Index n = f.rows;
  const Index way = how.triangle == Triangle::lower ? 1 : -1;
  const auto nth = [&](Index step) { return way > 0 ? step : n - 1 - step; };
  for (Index step = 0; step < n; ++step) exchange(x, nth(step), pivots[nth(step)]);
  x = triangle_times(f, n, n, how.triangle, Diagonal::unit, how.mirror(), x);

  Dense y(n, x.cols);
  bool second = false;
  for (Index step = 0; step < n; ++step) {
    const Index k = nth(step);
    const bool first = !second && pivots[k] < 0 && step + 1 < n;
    EXPECT_EQ(pivots[k] < 0, first || second) << "pivot " << k;
    EXPECT_EQ(e(k, 0) != Wide(0), first) << "e " << k;
    EXPECT_TRUE(how.family == Family::symmetric || f(k, k).imag() == 0) << "D " << k;
    for (Index c = 0; c < x.cols; ++c) {
      y(k, c) += f(k, k) * x(k, c);
      if (first) y(k + way, c) += e(k, 0) * x(k, c);
      if (first) y(k, c) += (how.family == Family::hermitian ? conj(e(k, 0)) : e(k, 0)) * x(k + way, c);
    }
    second = first;
  }

  y = triangle_times(f, n, n, how.triangle, Diagonal::unit, Op::none, y);
  for (Index step = n - 1; step >= 0; --step) exchange(y, nth(step), pivots[nth(step)]);
  return y;
}

bool is_beyond(Triangle triangle, Index i, Index j) { return triangle == Triangle::lower ? i < j : i > j; }

}  // namespace

// A Hermitian diagonal gets imaginary parts, and the room for a band's fill gets NaN.
Dense Factored::stored_form(const Dense& given) const {
  if (how.family == Family::band) {
    Dense storage(2 * how.lower + how.upper + 1, given.cols, untouched);
    for (Index j = 0; j < given.cols; ++j) {
      for (Index r = 0; r < storage.rows; ++r) {
        const Index i = r + j - how.lower - how.upper;
        if (i >= 0 && i < given.rows) storage(r, j) = r < how.lower ? not_a_number : given(i, j);
      }
    }
    return storage;
  }
  Dense stored = given;
  for (Index j = 0; j < (how.has_triangle() ? given.cols : 0); ++j) {
    if (how.mirror() == Op::adjoint) stored(j, j).imag(untouched);
    for (Index i = 0; i < given.rows; ++i) {
      if (is_beyond(how.triangle, i, j)) stored(i, j) = untouched;
    }
  }
  return stored;
}

void Factored::factor(const gabbro_scalar_view& info) const {
  gabbro_queue* const on = queue.handle();
  const auto ldlt = how.family == Family::hermitian ? gabbro_hetrf : gabbro_sytrf;
  if (how.family == Family::lu) detail::check(gabbro_getrf(on, view, pivots.c_vector(), info));
  if (how.family == Family::cholesky) detail::check(gabbro_potrf(on, triangle(), view, info));
  if (how.is_ldlt()) detail::check(ldlt(on, triangle(), view, e.c_vector(), pivots.c_vector(), info));
  if (how.family == Family::band) detail::check(gabbro_gbtrf(on, band(), pivots.c_vector(), info));
}

void Factored::solve(Op op, const gabbro_matrix_view& b) const {
  gabbro_queue* const on = queue.handle();
  const auto c_op = static_cast<gabbro_op>(op);
  const auto ldlt = how.family == Family::hermitian ? gabbro_hetrs : gabbro_sytrs;
  if (how.family == Family::lu) detail::check(gabbro_getrs(on, c_op, view, pivots.c_vector(), b));
  if (how.family == Family::cholesky) {
    const gabbro_matrix_view turned{view.type, view.data, view.cols, view.rows, view.col_stride, view.row_stride};
    detail::check(op == Op::transpose ? gabbro_potrs(on, GABBRO_LOWER + GABBRO_UPPER - triangle(), turned, b)
                                      : gabbro_potrs(on, triangle(), view, b));
  }
  if (how.is_ldlt()) detail::check(ldlt(on, triangle(), c_op, view, e.c_vector(), pivots.c_vector(), b));
  if (how.family == Family::band) detail::check(gabbro_gbtrs(on, c_op, band(), pivots.c_vector(), b));
}

void Factored::invert(const gabbro_matrix_view& inverse) const {
  gabbro_queue* const on = queue.handle();
  const auto ldlt = how.family == Family::hermitian ? gabbro_hetri : gabbro_sytri;
  if (how.family == Family::lu) detail::check(gabbro_getri(on, view, pivots.c_vector(), inverse));
  if (how.family == Family::cholesky) detail::check(gabbro_potri(on, triangle(), view, inverse));
  if (how.is_ldlt()) detail::check(ldlt(on, triangle(), view, e.c_vector(), pivots.c_vector(), inverse));
}

void Factored::log_determinant(const gabbro_scalar_view& sign, const gabbro_scalar_view& logarithm) const {
  gabbro_queue* const on = queue.handle();
  const gabbro_vector_view swaps = pivots.c_vector();
  const auto ldlt = how.family == Family::hermitian ? gabbro_hetrf_log_determinant : gabbro_sytrf_log_determinant;
  if (how.family == Family::lu) detail::check(gabbro_getrf_log_determinant(on, view, swaps, sign, logarithm));
  if (how.family == Family::cholesky) detail::check(gabbro_potrf_log_determinant(on, view, logarithm));
  if (how.is_ldlt()) detail::check(ldlt(on, triangle(), view, e.c_vector(), sign, logarithm));
  if (how.family == Family::band) detail::check(gabbro_gbtrf_log_determinant(on, band(), swaps, sign, logarithm));
}

std::vector<Index> Factored::pivot_list() const {
  const Dense stored = pivots.download();
  Pivots list;
  for (const Wide pivot : stored.values) list.push_back(static_cast<Index>(pivot.real()));
  return list;
}

Dense Factored::factors() const {
  Dense stored = a.download();
  Index spoilt = 0;
  if (how.family == Family::band) {
    Dense unfolded(rows, stored.cols);
    for (Index j = 0; j < stored.cols; ++j) {
      for (Index r = 0; r < stored.rows; ++r) {
        const Index i = r + j - how.lower - how.upper;
        if (i >= 0 && i < rows) unfolded(i, j) = stored(r, j);
        if ((i < 0 || i >= rows) && stored(r, j) != Wide(untouched)) ++spoilt;
      }
    }
    stored = std::move(unfolded);
  }
  for (Index j = 0; j < (how.has_triangle() ? stored.cols : 0); ++j) {
    for (Index i = 0; i < stored.rows; ++i) {
      if (is_beyond(how.triangle, i, j) && std::exchange(stored(i, j), 0) != Wide(untouched)) ++spoilt;
    }
  }
  EXPECT_EQ(spoilt, 0) << "elements were written that are no part of the factors";
  return stored;
}

ProductWith Factored::product(const Dense& factors) const {
  return [this, &factors](const Dense& x) {
    if (how.family == Family::lu) return lu_times(factors, pivot_list(), x);
    if (how.family == Family::band) return band_times(factors, pivot_list(), how.lower, x);
    if (how.family == Family::cholesky) return cholesky_times(factors, how.triangle, x);
    return ldlt_times(how, factors, e.download(), pivot_list(), x);
  };
}

std::vector<Factorizer> OnFactorizers::factorizers() const {
  std::vector<Factorizer> all{{Family::lu}, band_of(2, 3), band_of(66, 9)};
  for (const Triangle triangle : {Triangle::lower, Triangle::upper}) {
    all.push_back({Family::cholesky, triangle});
    // For a real type the two are the same.
    if (kind.complex || triangle == Triangle::lower) all.push_back({Family::hermitian, triangle});
    if (kind.complex || triangle == Triangle::upper) all.push_back({Family::symmetric, triangle});
  }
  return all;
}

Dense OnFactorizers::random_for(const Factorizer& how, Index rows, Index cols) {
  Dense a = random_matrix(rows, cols);
  for (Index j = 0; j < (how.family == Family::band ? cols : 0); ++j) {
    for (Index i = 0; i < rows; ++i) {
      if (i - j > how.lower || j - i > how.upper) a(i, j) = 0;
    }
    // Otherwise a lopsided band's inverse would grow exponentially. Exchanged pairs of rows bring the pivoting back.
    const bool paired = how.lower > 0 && how.upper > 0 && (j ^ 1) < std::min(rows, cols);
    const auto weight = 2 * std::sqrt(static_cast<double>(how.lower + how.upper + 1));
    if (j < rows) a(paired ? j ^ 1 : j, j) = kind.round(weight + a(j, j));
  }
  if (!how.has_triangle()) return a;
  // The eigenvalues of a random Hermitian matrix lie within 1.7 sqrt(n).
  for (Index k = 0; k < (how.family == Family::cholesky ? rows : 0); ++k) {
    a(k, k) = kind.round(a(k, k) + 2 * std::sqrt(static_cast<double>(rows)) + 2.0);
  }
  return mirrored(std::move(a), Triangle::lower, how.mirror());
}

Factored OnFactorizers::factored(const Factorizer& how, const Dense& given, MatrixStorage storage) const {
  Factored f(queue, kind, how, given, storage);
  f.factor();
  return f;
}

void OnFactorizers::expect_factors_of(const Dense& given, const Factored& f) {
  const Dense factors = f.factors();
  const ProductWith product = f.product(factors);
  const double ratio = given.cols > 100
                           ? probe_ratio(given, product)
                           : test_ratio(kind, given - product(identity(given.cols)), norm1(given), given.cols);
  EXPECT_LT(ratio, most_ratio) << "the factors";
  if (f.how.has_triangle()) return;

  // Pivots are the largest by |re| + |im|. OpenCL's division is not rounded correctly.
  const double slack = kind.complex || queue.device().backend == Backend::opencl ? 16 * kind.eps : 0;
  double largest = 0;
  for (Index j = 0; j < f.steps; ++j) {
    for (Index i = j + 1; i < factors.rows; ++i) largest = std::max(largest, std::norm(factors(i, j)));
  }
  EXPECT_LE(largest, (kind.complex ? 2 : 1) * (1 + slack)) << "the square of the largest multiplier";
}

void OnFactorizers::expect_solves(const Dense& given, const Factored& f, Op op, Index sides, MatrixStorage storage) {
  const bool turns = op != Op::none && (!f.how.has_triangle() || op != f.how.mirror());
  const Dense turned = turns ? apply(op, given) : Dense();
  const Dense& a = turns ? turned : given;
  const Dense b = rounded(kind, a * random_matrix(given.rows, sides));
  const StoredMatrix stored = place(b, storage);
  f.solve(op, stored.c_view());
  const Dense x = stored.download();
  const Dense residual = a * x - b;
  const double norm = norm1(a);
  for (Index j = 0; j < sides; ++j) {
    // The quotient comes first, because the product of the norms may overflow.
    const Dense relative = (1 / norm1(x.block(0, j, x.rows, 1))) * residual.block(0, j, x.rows, 1);
    ASSERT_LT(test_ratio(kind, relative, norm, 1), most_ratio) << "op " << static_cast<int>(op) << ", column " << j;
  }
}

void OnFactorizers::expect_inverts(const Dense& given, const Factored& f, MatrixStorage storage) {
  if (f.how.family == Family::band) return;
  const Index n = given.rows;
  const StoredMatrix stored = place(Dense(n, n, not_a_number), storage);
  f.invert(stored.c_view());
  const Dense inverse = stored.download();
  const Dense x = n > 100 ? random_matrix(n, 2) : identity(n);
  const Dense back = f.how.family == Family::lu ? inverse * (given * x) : given * (inverse * x);
  EXPECT_LT(test_ratio(kind, back - x, norm1(given) * norm1(inverse), n > 100 ? 10 : n), most_ratio) << "the inverse";
  if (f.how.family == Family::cholesky) {
    EXPECT_EQ(norm1(inverse - apply(Op::adjoint, inverse)), 0);
  }
}

std::pair<Wide, double> OnFactorizers::sign_and_logarithm(const Factored& f) const {
  std::pair<Wide, double> result;
  with_type(kind, [&]<class T>(T sign) {
    sign = 1;
    Real<T> logarithm = 0;
    f.log_determinant(ScalarView<T>(sign).c_view(), ScalarView<Real<T>>(logarithm).c_view());
    result = {Wide(std::real(sign), std::imag(sign)), logarithm};
  });
  return result;
}

}  // namespace gabbro::test
