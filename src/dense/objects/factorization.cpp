// What all kinds of factorization share.
#include "dense/objects/factorization.hpp"

#include <algorithm>
#include <cmath>

#include "blas/elements.hpp"
#include "blas/norms.hpp"
#include "core/copy.hpp"

namespace gabbro::impl::dense {
namespace {

constexpr const char* overflowed = "The factors overflowed. Scale the matrix down.";

}  // namespace

const char* kind_name(gabbro_factor_kind kind) {
  constexpr std::array<const char*, 8> names{nullptr, "lu", "cholesky", "ldlt", "qr", "lq", "pivoted_qr", "band_lu"};
  return kind >= 0 && kind < std::ssize(names) ? names.at(kind) : nullptr;
}

std::unique_ptr<Factorization> Factorization::of(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                                 const gabbro_factor_options& options, Arithmetic arithmetic) {
  auto made = (is_orthogonal(kind) ? make_orthogonal : make_square)(queue, kind, a, options);
  made->norm_ = made->measure(false);
  if (std::isinf(made->norm_) && std::isfinite(made->measure(true))) {
    made->norm_ = largest_finite(a.type);
  }
  if (std::isfinite(made->norm_)) {
    made->factor(arithmetic);
    // What overflows beside the triangle never reaches its diagonal.
    const bool trapezoid = kind == GABBRO_FACTOR_LQ ? a.rows > a.cols : is_orthogonal(kind) && a.rows < a.cols;
    if (trapezoid && !std::isfinite(made->measure(true))) made->conclude(GABBRO_NOT_FINITE, overflowed);
  } else {
    made->conclude(GABBRO_NOT_FINITE, "The matrix holds a NaN or an infinity.");
  }
  return made;
}

Factorization::Factorization(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                             const gabbro_factor_options& options)
    : queue_(queue), a_(a), options_(options) {
  info_.kind = kind;
  info_.rows = kind == GABBRO_FACTOR_BAND_LU ? a.cols : a.rows;
  info_.cols = a.cols;
  info_.position = info_.rank = -1;
  info_.factors = a;
  info_.pivots = {GABBRO_INT32, {}, 0, 1};
  info_.scalars = {a.type, {}, 0, 1};
}

void Factorization::give_pivots(Index count) {
  pivots_ = {queue_, count};
  info_.pivots = pivots_.view().c_view();
}

void Factorization::give_scalars(Index count) {
  scalars_ = {queue_, a_.type, count, 1};
  info_.scalars = {a_.type, scalars_.data, count, 1};
}

double Factorization::measure(bool largest_only) const {
  const Norm norm = largest_only ? Norm::largest : Norm::one;
  const bool symmetric = info_.kind == GABBRO_FACTOR_LDLT && options_.symmetric != 0;
  return with_type_of(a_, [&]<class T>(T) -> double {
    RealOf<T> result = 0;
    if (reads_one_triangle(info_.kind)) {
      symmetric_norm<T>(queue_, norm, !symmetric, stored(), typed<T>(a_), Pointer(&result));
    } else {
      // Only the largest element is of use to QR, whose condition is its triangle's.
      general_norm<T>(queue_, is_orthogonal(info_.kind) ? Norm::largest : norm, typed<T>(a_), Pointer(&result));
    }
    return result;
  });
}

void Factorization::conclude(gabbro_outcome outcome, std::string message) {
  message_ = std::move(message);
  info_.outcome = outcome;
  info_.message = message_.c_str();
}

void Factorization::judge(const AnyView& diagonal, Index fault, gabbro_outcome if_faulty) {
  // Finite parts are not enough: determinants and inertia take the modulus.
  const double largest = largest_finite(a_.type);
  const auto finite = [largest](std::complex<double> x) { return std::abs(x) <= largest; };
  if (fault > 0 && if_faulty == GABBRO_NOT_POSITIVE_DEFINITE) {
    info_.position = fault - 1;
    conclude(if_faulty, text("The matrix is not positive definite, as its leading minor of order ", fault,
                             " is not. Use ldlt or lu."));
  } else if (!std::ranges::all_of(download_column(queue_, diagonal), finite)) {
    conclude(GABBRO_NOT_FINITE, overflowed);
  } else if (fault > 0) {
    info_.position = fault - 1;
    conclude(if_faulty, text("The matrix ", info_.rows == info_.cols ? "is singular" : "lacks full rank", ": pivot ",
                             fault - 1, " (counting from 0) is zero. Use pivoted_qr for a least-squares solution."));
  } else {
    conclude(GABBRO_CONVERGED, "The matrix is factored.");
  }
}

void Factorization::refuse(const char* what) const {
  fail(Status::invalid_argument, "a factorization made by ", kind_name(info_.kind), " has no ", what);
}

void Factorization::require_factors() const {
  if (info_.outcome != GABBRO_SINGULAR) require_regular();
}

void Factorization::require_regular() const {
  if (!ok()) fail(Status::not_solved, kind_name(info_.kind), " failed. ", message_);
}

void Factorization::solve(Op op, const AnyView& b, const AnyView& x) const {
  require_regular();
  if (!is_empty(x)) run_solve(op, b, x);
}

void Factorization::invert(const AnyView& inverse) const {
  require_regular();
  if (!is_empty(inverse)) run_invert(inverse);
}

// Of a tall matrix it finds the transpose, which needs the smaller identity.
void Factorization::run_invert(const AnyView& inverse) const {
  const Index order = std::min(info_.rows, info_.cols);
  const AnyMatrix room(queue_, a_.type, info_.rows == info_.cols ? 0 : order, order);
  const AnyView identity = is_empty(room) ? inverse : AnyView(room);
  with_type_of(a_, [&]<class T>(T) { set_part(queue_, Part::all, T{}, make<T>(1), typed<T>(identity)); });
  const bool tall = info_.rows > info_.cols;
  run_solve(tall ? Op::transpose : Op::none, identity, tall ? transpose_of(inverse) : inverse);
}

double Factorization::rcond(int most_rounds, const AnyView* hardest) const {
  require_factors();
  if (!ok()) return 0;
  return with_type_of(a_, [&]<class T>(T) {
    const auto inverse = [&](Op op, MatrixView<T> x) {
      solve_conditioned(op, x.c_view());
      if (op == Op::adjoint && hardest != nullptr) copy_elements(queue_, x.c_view(), *hardest);
    };
    return reciprocal_condition<T>(queue_, std::min(info_.rows, info_.cols), conditioned_norm(), inverse, most_rounds);
  });
}

void Factorization::copy_triangle(Triangle triangle, const AnyView& to) const {
  const gabbro_factor_kind kind = info_.kind;
  const bool is_lower = triangle == Triangle::lower;
  if (kind == GABBRO_FACTOR_BAND_LU) refuse("separate triangles");
  if (is_orthogonal(kind) && is_lower != (kind == GABBRO_FACTOR_LQ)) refuse(is_lower ? "lower factor" : "upper factor");
  require_factors();
  if (is_empty(to)) return;
  const bool mirrored = reads_one_triangle(kind) && triangle != stored();
  const Op mirror = kind == GABBRO_FACTOR_LDLT && options_.symmetric != 0 ? Op::transpose : Op::adjoint;
  with_type_of(a_, [&]<class T>(T) {
    const Input<T> factors = typed<T>(a_).block(0, 0, to.rows, to.cols);
    copy_part<T>(queue_, part_of(triangle), factors.with(mirrored ? mirror : Op::none), typed<T>(to));
    clear_triangle(queue_, opposite(triangle), typed<T>(to));
    if (kind == GABBRO_FACTOR_LDLT || (kind == GABBRO_FACTOR_LU && is_lower)) {
      fill<T>(queue_, make<T>(1), typed<T>(to).diagonal());
    }
  });
}

void Factorization::log_determinant(const gabbro_address& /*sign*/, const gabbro_address& /*logarithm*/) const {
  refuse("determinant; use lu");
}

std::array<Index, 3> Factorization::inertia() const { refuse("inertia; use ldlt"); }

void Factorization::form_q(const AnyView& /*q*/) const { refuse("Q"); }

void Factorization::apply_q(Side /*side*/, Op /*op*/, const AnyView& /*c*/) const { refuse("Q"); }

}  // namespace gabbro::impl::dense
