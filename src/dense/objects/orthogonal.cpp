// The factorization objects that solve least-squares problems: QR, LQ, and QR with column pivoting.
#include <algorithm>
#include <numeric>
#include <optional>
#include <random>

#include "blas/elements.hpp"
#include "blas/interchange.hpp"
#include "blas/norms.hpp"
#include "core/copy.hpp"
#include "core/transfer/room.hpp"
#include "dense/large/assisted.hpp"
#include "dense/least_squares/truncation.hpp"
#include "dense/objects/factorization.hpp"
#include "dense/qr/qr.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {
namespace {

// The interchanges that bring the items 1, 2, 3 and so on into this order.
std::vector<i32> interchanges_for(const std::vector<i32>& order) {
  std::vector<i32> item_at(order.size());
  std::iota(item_at.begin(), item_at.end(), 0);
  std::vector<i32> place_of = item_at;
  std::vector<i32> pivots(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    const i32 place = place_of.at(order[k] - 1);
    pivots[k] = place + 1;
    item_at[place] = item_at[k];
    place_of[item_at[k]] = place;
  }
  return pivots;
}

template <class T>
MatrixView<T> top(MatrixView<T> a, Index rows) {
  return a.block(0, 0, rows, a.cols());
}

// The 2-norm of R D, or of its inverse, where D has these powers of two. The power method gives it from below. It is
// not finite if a product was not.
double estimate_scaled_norm(Queue& queue, const AnyView& r, const std::vector<i32>& exponents, bool inverse) {
  constexpr int steps = 12;
  std::minstd_rand random;  // NOLINT(cert-msc51-cpp): the same input must give the same bits
  std::vector<std::complex<double>> x(exponents.size());
  for (std::complex<double>& value : x) value = static_cast<double>(random()) * 0x1p-30 - 1;
  const auto normalize = [&] {
    double length = 0;
    for (const std::complex<double>& value : x) length = std::hypot(length, std::abs(value));
    for (std::complex<double>& value : x) value /= length;
    return length;
  };
  const auto scale = [&] {
    for (std::size_t j = 0; j < x.size(); ++j) x[j] *= std::ldexp(1.0, inverse ? -exponents[j] : exponents[j]);
  };
  const AnyMatrix column(queue, r.type, r.rows, 1);
  double norm = normalize();
  for (int step = 0; step < steps && std::isfinite(norm); ++step) {
    const bool adjoint = step % 2 == 1;
    if (adjoint == inverse) scale();
    upload_column(queue, x, column);
    with_type_of(r, [&]<class T>(T) {
      const Triangular<T> triangle = upper(typed<T>(r)).with(adjoint ? Op::adjoint : Op::none);
      inverse ? solve_from_left(queue, triangle, typed<T>(column))
              : multiply_from_left(queue, triangle, typed<T>(column));
    });
    x = download_column(queue, column);
    if (adjoint != inverse) scale();
    norm = normalize();
  }
  return norm;
}

// Its solves are written for a tall F = Q R, which is A, or for LQ is A's adjoint.
template <class T>
class QrObject : public Factorization {
 public:
  QrObject(Queue& queue, gabbro_factor_kind kind, const AnyView& a, const gabbro_factor_options& options)
      : Factorization(queue, kind, a, options) {
    give_scalars(order());
  }

  void form_q(const AnyView& q) const final {
    require_factors();
    (is_lq() ? form_q_of_lq<T> : dense::form_q<T>)(queue_, a(), tau(), typed<T>(q));
  }

  void apply_q(Side side, Op op, const AnyView& c) const final {
    require_factors();
    if (Queue* const device = large::assistant_for(queue_, side == Side::left ? c : transpose_of(c))) {
      return (is_lq() ? large::apply_q_of_lq : large::apply_q)(*device, side, op, large::as_host(a_), host_tau(),
                                                               large::as_host(c));
    }
    (is_lq() ? apply_q_of_lq<T> : dense::apply_q<T>)(queue_, side, op, a(), tau(), typed<T>(c));
  }

 protected:
  [[nodiscard]] MatrixView<T> a() const { return typed<T>(a_); }
  [[nodiscard]] Pointer<T> tau() const { return Pointer<T>(info_.scalars.data); }
  [[nodiscard]] Index order() const { return std::min(a_.rows, a_.cols); }
  [[nodiscard]] AnyView diagonal() const { return as_column(a().diagonal()).c_view(); }

  [[nodiscard]] Triangular<T> r() const { return is_lq() ? triangle().adjoint() : triangle(); }

  // Y = the first rows of Q^H B.
  void project(Input<T> b, MatrixView<T> y) const {
    const Workspace<T> c(queue_, b.rows(), b.cols());
    copy_part(queue_, Part::all, b, c.view());
    apply_q(Side::left, is_lq() ? Op::none : Op::adjoint, c.view().c_view());
    copy(queue_, top(c.view(), y.rows()), y);
  }

  // X = Q times X's first rows.
  void expand(MatrixView<T> x, Index rows) const {
    set_part(queue_, Part::all, T{}, T{}, x.block(rows, 0, x.rows() - rows, x.cols()));
    apply_q(Side::left, is_lq() ? Op::adjoint : Op::none, x.c_view());
  }

  void solve_with_r(bool adjoint, MatrixView<T> y) const { solve_from_left(queue_, adjoint ? r().adjoint() : r(), y); }

  [[nodiscard]] AnyView host_tau() const { return large::as_host(MatrixView(tau(), order(), 1).c_view()); }
  [[nodiscard]] bool is_lq() const { return info_.kind == GABBRO_FACTOR_LQ; }

 private:
  [[nodiscard]] Triangular<T> triangle() const {
    return {a().block(0, 0, order(), order()), is_lq() ? Triangle::lower : Triangle::upper};
  }

  void factor(Arithmetic /*arithmetic*/) override {
    if (Queue* const device = large::assistant_of(queue_)) {
      (is_lq() ? large::gelqf : large::geqrf)({{device}}, large::as_host(a_), host_tau());
    } else {
      (is_lq() ? gelqf<T> : geqrf<T>)(queue_, a(), tau());
    }
    const auto pivots = download_column(queue_, diagonal());
    const auto zero = std::ranges::find(pivots, std::complex<double>());
    judge(diagonal(), zero == pivots.end() ? 0 : zero - pivots.begin() + 1);
  }

  // Between the first rows of Y, one for each of R's, and all of them.
  virtual void solve_reduced(bool adjoint, MatrixView<T> y) const { solve_with_r(adjoint, y); }

  // The X that minimises |F X - B|, or with `adjoint` the shortest X of F^H X = B.
  virtual void solve_tall(bool adjoint, Input<T> b, MatrixView<T> x) const {
    require(order() == (is_lq() ? a_.rows : a_.cols), "the matrix is ", a_.rows, " x ", a_.cols, ", which ",
            kind_name(info_.kind), " cannot solve with; use ", is_lq() ? "qr" : "lq", " or pivoted_qr");
    if (adjoint) {
      copy_part(queue_, Part::all, b, top(x, order()));
      solve_reduced(true, top(x, order()));
      expand(x, order());
    } else {
      project(b, x);
      solve_reduced(false, x);
    }
  }

  // A^T X = B is the conjugate of A^H conj(X) = conj(B).
  void run_solve(Op op, const AnyView& b, const AnyView& x) const final {
    const Input<T> given(typed<T>(b), op == Op::transpose);
    solve_tall((op != Op::none) != is_lq(), given, typed<T>(x));
    if (given.conjugated) copy_part<T>(queue_, Part::all, {typed<T>(x), true}, typed<T>(x));
  }

  [[nodiscard]] double conditioned_norm() const final {
    RealOf<T> norm = 0;
    triangular_norm<T>(queue_, Norm::one, triangle(), Pointer(&norm));
    return std::min(norm, largest_of<T>);
  }
  void solve_conditioned(Op op, const AnyView& x) const final {
    solve_from_left(queue_, triangle().with(op), typed<T>(x));
  }
};

// A P = Q R. Unless R is a regular triangle, its truncation gives the rank and the shortest solutions.
template <class T>
class PivotedObject final : public QrObject<T> {
 public:
  PivotedObject(Queue& queue, gabbro_factor_kind kind, const AnyView& a, const gabbro_factor_options& options)
      : QrObject<T>(queue, kind, a, options), interchanges_(queue, a.cols) {
    this->give_pivots(a.cols);
  }

 private:
  using QrObject<T>::a_;
  using QrObject<T>::info_;
  using QrObject<T>::queue_;

  void factor(Arithmetic /*arithmetic*/) override {
    const Pointer<i32> columns(info_.pivots.data);
    const RankRule usual = RankRule::of(this->options_.rank_threshold, a_.rows, epsilon_of<T>);
    RoundingProbe<T> probe(queue_, this->a(), Columnwise<T>::lengths(queue_, this->a()), usual);
    geqp3(queue_, this->a(), columns, this->tau());
    this->judge(this->diagonal(), 0);
    if (!this->ok()) return;

    std::vector<i32> order(static_cast<std::size_t>(a_.cols));
    queue_.download(columns, order.data(), a_.cols);
    queue_.upload(interchanges_for(order).data(), interchanges_.data(), a_.cols);

    info_.rank = this->order();
    if (info_.rank == 0) return;
    const Workspace<T> r = upper_of(queue_, this->a());
    const RankRule rule = probe.fitted_rule(this->a(), this->tau(), r.view(), columns);
    if (a_.rows >= a_.cols && rule.proves_full_rank(examine_triangle<T>(queue_, r.view()))) return;
    info_.rank = truncation_.emplace(queue_, r.view(), rule).rank();
    if (truncation_->regular()) return truncation_.reset();
    if (info_.rank > 0) this->judge(as_column(truncation_->triangle().diagonal()).c_view(), 0);
  }

  void solve_reduced(bool adjoint, MatrixView<T> y) const override {
    truncation_ ? truncation_->solve(adjoint, y) : this->solve_with_r(adjoint, y);
  }

  void solve_tall(bool adjoint, Input<T> b, MatrixView<T> x) const override {
    if (info_.rank == 0) return set_part(queue_, Part::all, T{}, T{}, x);
    const Index order = this->order();
    if (adjoint) {
      const Workspace<T> y(queue_, b.rows(), b.cols());
      copy_part(queue_, Part::all, b, y.view());
      interchange_rows(queue_, y.view(), interchanges_.data(), 0, a_.cols);
      solve_reduced(true, y.view());
      copy(queue_, top(y.view(), order), top(x, order));
      this->expand(x, order);
    } else {
      this->project(b, top(x, order));
      solve_reduced(false, x);
      interchange_rows(queue_, x, interchanges_.data(), 0, a_.cols, Direction::backwards);
    }
  }

  Array<i32> interchanges_;
  std::optional<Truncation<T>> truncation_;
};

// It stands for the pivoted kind on an assisted queue. As in lstsq, QR or LQ comes first, and only a triangle whose
// rank is in doubt is pivoted. That is done on the device.
template <class T>
class OutOfCoreObject final : public QrObject<T> {
 public:
  OutOfCoreObject(Queue& queue, const AnyView& a, const gabbro_factor_options& options)
      : QrObject<T>(queue, a.rows < a.cols ? GABBRO_FACTOR_LQ : GABBRO_FACTOR_QR, a, options),
        device_(*large::assistant_of(queue)) {}

 private:
  using QrObject<T>::info_;
  using QrObject<T>::order;
  using QrObject<T>::queue_;

  // LQ's factors are those of the transpose's QR, whose tau and R are then conjugated.
  void factor(Arithmetic /*arithmetic*/) override {
    const MatrixView<T> tall = this->is_lq() ? this->a().transposed() : this->a();
    const RankRule usual = RankRule::of(this->options_.rank_threshold, tall.rows(), epsilon_of<T>);
    const Lengths lengths = Columnwise<T>::lengths(queue_, tall);
    RoundingProbe<T> probe(queue_, tall, lengths, usual);
    large::geqrf({{&device_}}, large::as_host(tall.c_view()), this->host_tau());
    this->judge(this->diagonal(), 0);
    if (!this->ok()) return;

    // The 1-norm's condition would not do: at these sizes it casts doubt on nearly any matrix in single precision.
    const auto is_regular = [&](const RankRule& rule) {
      const AnyView r = top(tall, order()).c_view();
      const std::vector<i32> shifts = rule.exponents(lengths);
      const double norm = estimate_scaled_norm(queue_, r, shifts, false);
      return 2 * rule.threshold * norm * estimate_scaled_norm(queue_, r, shifts, true) < 1;
    };
    const auto truncate = [&] {
      const Workspace<T> there(device_, order(), order());
      const Workspace<T> r = upper_of(queue_, tall);
      const RankRule rule = probe.fitted_rule(tall, this->tau(), r.view());
      if (rule.threshold < usual.threshold && is_regular(rule)) return;
      conjugate_if_lq(r.view());
      copy_elements(device_, large::as_host(r.view().c_view()), there.view().c_view());
      info_.rank = truncation_.emplace(device_, there.view(), rule).rank();
      if (truncation_->regular()) truncation_.reset();
    };
    info_.rank = order();
    if (order() > 0 && !is_regular(usual) && !finds_memory(truncate)) {
      fail(Status::out_of_memory, "the matrix's condition number is near or above ", 1 / usual.threshold,
           ", so its rank is in doubt, and ", device_.device().label(), " has no room to pivot its triangle of order ",
           order(), ". If the rank is full, lower rank_threshold. Else use a device with more memory, or the CPU");
    }
    conjugate_if_lq({this->tau(), order(), 1});
  }

  void conjugate_if_lq(MatrixView<T> x) const {
    if (this->is_lq()) copy_part<T>(queue_, Part::all, {x, true}, x);
  }

  void solve_reduced(bool adjoint, MatrixView<T> y) const override {
    if (!truncation_) return this->solve_with_r(adjoint, y);
    AnyMatrix room;
    const AnyView on_host = large::as_host(y.c_view());
    const AnyView reached = on_device(device_, on_host, room);
    truncation_->solve(adjoint, typed<T>(reached));
    copy_elements(device_, reached, on_host);
  }

  Queue& device_;
  std::optional<Truncation<T>> truncation_;
};

}  // namespace

std::unique_ptr<Factorization> make_orthogonal(Queue& queue, gabbro_factor_kind kind, const AnyView& a,
                                               const gabbro_factor_options& options) {
  return with_type_of(a, [&]<class T>(T) -> std::unique_ptr<Factorization> {
    if (kind != GABBRO_FACTOR_PIVOTED_QR) return std::make_unique<QrObject<T>>(queue, kind, a, options);
    if (large::assistant_of(queue) != nullptr) return std::make_unique<OutOfCoreObject<T>>(queue, a, options);
    return std::make_unique<PivotedObject<T>>(queue, kind, a, options);
  });
}

}  // namespace gabbro::impl::dense
