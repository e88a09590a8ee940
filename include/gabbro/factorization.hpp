// Factorization objects. factorization.h describes each call.
#pragma once

#include <gabbro/factorization.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <gabbro/dense_band.hpp>
#include <gabbro/matrix.hpp>
#include <gabbro/modes.hpp>
#include <gabbro/owners.hpp>
#include <gabbro/report.hpp>
#include <optional>
#include <string>
#include <utility>

namespace gabbro {

// The determinant is sign * exp(logarithm).
template <class T>
struct LogDeterminant {
  T sign;
  Real<T> logarithm;
};

struct Inertia {
  Index positive = 0;
  Index negative = 0;
  Index zero = 0;

  friend bool operator==(const Inertia&, const Inertia&) = default;
};

struct LdltOptions {
  Triangle triangle = Triangle::lower;
  bool symmetric = false;
};

namespace detail {

// A matrix to factor: a view to copy, or a Matrix to take over.
template <class T>
struct ToFactor {
  ToFactor(Queue on, MatrixView<const T> a) : queue(std::move(on)), view(a) {}
  explicit ToFactor(const Matrix<T>& a) : ToFactor(a.queue(), a.view()) {}
  explicit ToFactor(Matrix<T>&& a) : queue(a.queue()), view(a.view()), taken(std::move(a)) {}

  Queue queue;
  MatrixView<const T> view;
  std::optional<Matrix<T>> taken;
};

template <class A>
concept OwningMatrix = std::is_same_v<std::remove_cvref_t<A>, Matrix<ValueOf<A>>>;

inline gabbro_factor_options factor_options(const LdltOptions& options = {}, double rank_threshold = 0) {
  auto c_options = sized<gabbro_factor_options>();
  c_options.triangle = static_cast<gabbro_triangle>(options.triangle);
  c_options.symmetric = options.symmetric ? 1 : 0;
  c_options.rank_threshold = rank_threshold;
  return c_options;
}

inline gabbro_factor_options band_options(Index lower, Index upper, bool storage) {
  auto c_options = sized<gabbro_factor_options>();
  c_options.band_storage = storage ? 1 : 0;
  c_options.lower = lower;
  c_options.upper = upper;
  return c_options;
}

}  // namespace detail

// What all kinds share. It is a shared handle. Asking a failed one for what it cannot give throws an Error with
// Status::not_solved.
template <class T>
class [[nodiscard]] Factorization {
 public:
  using value_type = T;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] gabbro_factorization* handle() const { return handle_.get(); }
  [[nodiscard]] Index rows() const { return info().rows; }
  [[nodiscard]] Index cols() const { return info().cols; }

  [[nodiscard]] bool ok() const { return outcome() == Outcome::converged; }
  [[nodiscard]] Outcome outcome() const { return static_cast<Outcome>(info().outcome); }
  [[nodiscard]] Index failed_position() const { return info().position; }
  [[nodiscard]] std::string message() const { return info().message; }

  // In LAPACK's layout. Like the other views, it lasts only as long as the object.
  void factors() const&& = delete;
  [[nodiscard]] MatrixView<const T> factors() const& {
    const gabbro_matrix_view a = info().factors;
    return {Pointer<const T>(a.data), a.rows, a.cols, a.row_stride, a.col_stride};
  }

  // The x of op(A) x = b. If A is square, x may be b itself.
  void solve_into(MatrixView<const T> b, MatrixView<T> x, Op op = Op::none) const {
    detail::check(gabbro_factorization_solve(handle(), static_cast<gabbro_op>(op), b.c_view(), x.c_view()));
  }
  void solve_into(VectorView<const T> b, VectorView<T> x, Op op = Op::none) const {
    solve_into(MatrixView<const T>(b.data(), b.size(), 1, b.stride(), 0),
               MatrixView<T>(x.data(), x.size(), 1, x.stride(), 0), op);
  }

  [[nodiscard]] Vector<T> solve(VectorView<const T> b, Op op = Op::none) const {
    auto x = Vector<T>::uninitialized(queue_, op == Op::none ? cols() : rows());
    solve_into(b, x, op);
    return x;
  }
  [[nodiscard]] Matrix<T> solve(MatrixView<const T> b, Op op = Op::none) const {
    auto x = Matrix<T>::uninitialized(queue_, op == Op::none ? cols() : rows(), b.cols());
    solve_into(b, x, op);
    return x;
  }

  [[nodiscard]] Matrix<T> inverse() const {
    auto x = Matrix<T>::uninitialized(queue_, cols(), rows());
    detail::check(gabbro_factorization_inverse(handle(), x.view().c_view()));
    return x;
  }

  [[nodiscard]] double rcond() const {
    double estimate = 0;
    detail::check(gabbro_factorization_rcond(handle(), &estimate));
    return estimate;
  }

 protected:
  Factorization(gabbro_factor_kind kind, detail::ToFactor<T> a, gabbro_factor_options options)
      : queue_(std::move(a.queue)) {
    if (a.taken) {
      options.in_place = 1;
      options.owner = detail::Owners::memory(*a.taken).get();
    }
    detail::check(gabbro_factorization_create(queue_.handle(), kind, a.view.c_view(), &options, handle_.out()));
  }

  [[nodiscard]] gabbro_factorization_info info() const {
    auto described = detail::sized<gabbro_factorization_info>();
    detail::check(gabbro_factorization_describe(handle(), &described));
    return described;
  }

  // Each kind makes public those that it has.
  void pivots() const&& = delete;  // NOLINT(modernize-use-equals-delete)
  [[nodiscard]] VectorView<const std::int32_t> pivots() const& { return typed<std::int32_t>(info().pivots); }
  void scalars() const&& = delete;  // NOLINT(modernize-use-equals-delete)
  [[nodiscard]] VectorView<const T> scalars() const& { return typed<T>(info().scalars); }
  [[nodiscard]] Matrix<T> l() const { return triangle(GABBRO_LOWER, rows(), (std::min)(rows(), cols())); }
  [[nodiscard]] Matrix<T> u() const { return triangle(GABBRO_UPPER, (std::min)(rows(), cols()), cols()); }

 private:
  template <class U>
  static VectorView<const U> typed(const gabbro_vector_view& x) {
    return {Pointer<const U>(x.data), x.size, x.stride};
  }

  [[nodiscard]] Matrix<T> triangle(gabbro_triangle which, Index height, Index width) const {
    auto factor = Matrix<T>::uninitialized(queue_, height, width);
    detail::check(gabbro_factorization_triangle(handle(), which, factor.view().c_view()));
    return factor;
  }

  Queue queue_;
  detail::Handle<gabbro_factorization, gabbro_factorization_retain, gabbro_factorization_release> handle_;
};

// What the factorizations of a square matrix share.
template <class T>
class [[nodiscard]] SquareFactorization : public Factorization<T> {
 public:
  [[nodiscard]] LogDeterminant<T> log_determinant() const {
    LogDeterminant<T> result{};
    detail::check(gabbro_factorization_log_determinant(this->handle(), ScalarView<T>(result.sign).c_view(),
                                                       ScalarView<Real<T>>(result.logarithm).c_view()));
    return result;
  }

  // It overflows or underflows only if the result does.
  [[nodiscard]] T determinant() const {
    const auto [sign, logarithm] = log_determinant();
    const Real<T> root = std::exp(logarithm / 2);
    return sign * root * root;
  }

 protected:
  using Factorization<T>::Factorization;
};

// P A = L U
template <class T>
class [[nodiscard]] Lu : public SquareFactorization<T> {
 public:
  explicit Lu(detail::ToFactor<T> a)
      : SquareFactorization<T>(GABBRO_FACTOR_LU, std::move(a), detail::factor_options()) {}

  using Factorization<T>::l;
  using Factorization<T>::u;
  using Factorization<T>::pivots;
};

// A = L U, where U is L's adjoint.
template <class T>
class [[nodiscard]] Cholesky : public SquareFactorization<T> {
 public:
  Cholesky(detail::ToFactor<T> a, Triangle stored)
      : SquareFactorization<T>(GABBRO_FACTOR_CHOLESKY, std::move(a), detail::factor_options({stored})) {}

  using Factorization<T>::l;
  using Factorization<T>::u;
};

// A = P L D L^H P^T, or P U D U^H P^T from the upper triangle. D has the diagonal of factors(), and e() beside it.
template <class T>
class [[nodiscard]] Ldlt : public SquareFactorization<T> {
 public:
  Ldlt(detail::ToFactor<T> a, const LdltOptions& options)
      : SquareFactorization<T>(GABBRO_FACTOR_LDLT, std::move(a), detail::factor_options(options)) {}

  using Factorization<T>::l;
  using Factorization<T>::u;
  using Factorization<T>::pivots;
  void e() const&& = delete;
  [[nodiscard]] VectorView<const T> e() const& { return this->scalars(); }

  [[nodiscard]] Inertia inertia() const {
    Inertia counts;
    detail::check(gabbro_factorization_inertia(this->handle(), &counts.positive, &counts.negative, &counts.zero));
    return counts;
  }
};

// LU of a band matrix, in band storage.
template <class T>
class [[nodiscard]] BandLu : public SquareFactorization<T> {
 public:
  BandLu(detail::ToFactor<T> a, const gabbro_factor_options& options)
      : SquareFactorization<T>(GABBRO_FACTOR_BAND_LU, std::move(a), options) {}

  using Factorization<T>::pivots;
};

// What QR and LQ share.
template <class T>
class [[nodiscard]] OrthogonalFactorization : public Factorization<T> {
 public:
  void tau() const&& = delete;
  [[nodiscard]] VectorView<const T> tau() const& { return this->scalars(); }

  // Q's first columns, or LQ's first rows: by default as many as the triangle needs.
  [[nodiscard]] Matrix<T> q() const { return q((std::min)(this->rows(), this->cols())); }
  [[nodiscard]] Matrix<T> q(Index count) const {
    const bool of_rows = this->info().kind == GABBRO_FACTOR_LQ;
    auto formed =
        Matrix<T>::uninitialized(this->queue(), of_rows ? count : this->rows(), of_rows ? this->cols() : count);
    detail::check(gabbro_factorization_form_q(this->handle(), formed.view().c_view()));
    return formed;
  }

  void apply_q(Side side, Op op, MatrixView<T> c) const {
    detail::check(gabbro_factorization_apply_q(this->handle(), static_cast<gabbro_side>(side),
                                               static_cast<gabbro_op>(op), c.c_view()));
  }

 protected:
  using Factorization<T>::Factorization;
};

// A = Q R
template <class T>
class [[nodiscard]] Qr : public OrthogonalFactorization<T> {
 public:
  explicit Qr(detail::ToFactor<T> a)
      : OrthogonalFactorization<T>(GABBRO_FACTOR_QR, std::move(a), detail::factor_options()) {}

  [[nodiscard]] Matrix<T> r() const { return this->u(); }
};

// A = L Q
template <class T>
class [[nodiscard]] Lq : public OrthogonalFactorization<T> {
 public:
  explicit Lq(detail::ToFactor<T> a)
      : OrthogonalFactorization<T>(GABBRO_FACTOR_LQ, std::move(a), detail::factor_options()) {}

  using Factorization<T>::l;
};

// A P = Q R, where column j of A P is column columns()[j] of A, counted from 1.
template <class T>
class [[nodiscard]] PivotedQr : public OrthogonalFactorization<T> {
 public:
  PivotedQr(detail::ToFactor<T> a, double rank_threshold)
      : OrthogonalFactorization<T>(GABBRO_FACTOR_PIVOTED_QR, std::move(a), detail::factor_options({}, rank_threshold)) {
  }

  [[nodiscard]] Matrix<T> r() const { return this->u(); }
  void columns() const&& = delete;
  [[nodiscard]] VectorView<const std::int32_t> columns() const& { return this->pivots(); }

  [[nodiscard]] Index rank() const {
    if (!this->ok()) throw Error(Status::not_solved, "rank: " + this->message());
    return this->info().rank;
  }
};

// Each takes a Matrix, whose memory it keeps for the factors if it is moved in; or a queue and any view.

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
Lu<T> lu(A&& a) {
  return Lu<T>(detail::ToFactor<T>(std::forward<A>(a)));
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Lu<T> lu(const Queue& queue, const A& a) {
  return Lu<T>({queue, a});
}

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
Cholesky<T> cholesky(A&& a, Triangle stored = Triangle::lower) {
  return {detail::ToFactor<T>(std::forward<A>(a)), stored};
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Cholesky<T> cholesky(const Queue& queue, const A& a, Triangle stored = Triangle::lower) {
  return {{queue, a}, stored};
}

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
Ldlt<T> ldlt(A&& a, const LdltOptions& options = {}) {
  return {detail::ToFactor<T>(std::forward<A>(a)), options};
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Ldlt<T> ldlt(const Queue& queue, const A& a, const LdltOptions& options = {}) {
  return {{queue, a}, options};
}

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
Qr<T> qr(A&& a) {
  return Qr<T>(detail::ToFactor<T>(std::forward<A>(a)));
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Qr<T> qr(const Queue& queue, const A& a) {
  return Qr<T>({queue, a});
}

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
Lq<T> lq(A&& a) {
  return Lq<T>(detail::ToFactor<T>(std::forward<A>(a)));
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Lq<T> lq(const Queue& queue, const A& a) {
  return Lq<T>({queue, a});
}

template <detail::OwningMatrix A, class T = detail::ValueOf<A>>
PivotedQr<T> pivoted_qr(A&& a, double rank_threshold = 0) {
  return {detail::ToFactor<T>(std::forward<A>(a)), rank_threshold};
}
template <ReadableMatrix A, class T = detail::ValueOf<A>>
PivotedQr<T> pivoted_qr(const Queue& queue, const A& a, double rank_threshold = 0) {
  return {{queue, a}, rank_threshold};
}

// A band is always copied: from a dense matrix, of which only these diagonals are read, or from its own storage.
template <ReadableMatrix A, class T = detail::ValueOf<A>>
BandLu<T> band_lu(const Queue& queue, const A& a, Index lower, Index upper) {
  return {{queue, a}, detail::band_options(lower, upper, false)};
}
template <class T>
BandLu<T> band_lu(const Matrix<T>& a, Index lower, Index upper) {
  return band_lu(a.queue(), a, lower, upper);
}
template <class T>
BandLu<std::remove_const_t<T>> band_lu(const Queue& queue, const BandMatrixView<T>& a) {
  if (a.rows() != a.cols()) throw Error(Status::invalid_argument, "band_lu: the band matrix must be square");
  return {{queue, a.storage()}, detail::band_options(a.lower(), a.upper(), true)};
}

}  // namespace gabbro
