// Operators and methods that stand in front of others.
#pragma once

#include "krylov/method.hpp"
#include "solve/null_space.hpp"

namespace gabbro::impl::solve {

template <class T>
dense::AnyView column_at(Pointer<T> x, Index size) {
  return MatrixView<T>(x, size, 1).c_view();
}

// An operator with no diagonal, of which nothing is known but its products.
template <class T>
class Opaque : public Operator<T> {
 public:
  using Operator<T>::Operator;

  [[nodiscard]] bool hermitian(Queue& /*queue*/) const final { return false; }
  [[nodiscard]] bool has_diagonal() const final { return false; }
  void copy_diagonal(Queue& /*queue*/, Pointer<T> /*diagonal*/) const final {}
};

template <class T>
class Adjoint final : public Opaque<T> {
 public:
  Adjoint(const Queue& queue, const Operator<T>& a) : Opaque<T>(queue, a.cols(), a.rows()), a_(a) {}

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    a_.apply_adjoint(queue, x, y, stop);
  }
  void residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override {
    a_.adjoint_residual(queue, x, b, r);
  }
  [[nodiscard]] bool has_adjoint() const override { return true; }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    a_.apply(queue, x, y, stop);
  }
  void adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override {
    a_.residual(queue, x, b, r);
  }
  [[nodiscard]] bool residual_is_certain() const override { return a_.residual_is_certain(); }

 private:
  const Operator<T>& a_;
};

// A preconditioner of a singular matrix can magnify the null spaces without bound, so they are taken out of what goes
// into it, and of what comes out.
template <class T>
class ProjectedPreconditioner final : public Opaque<T> {
 public:
  ProjectedPreconditioner(Queue& queue, const Operator<T>& m, NullSpaces spaces)
      : Opaque<T>(queue, m.rows(), m.cols()), m_(m), spaces_(std::move(spaces)) {}

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    run(queue, false, x, y, stop);
  }
  [[nodiscard]] bool has_adjoint() const override { return m_.has_adjoint(); }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    run(queue, true, x, y, stop);
  }

 private:
  void run(Queue& queue, bool adjoint, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
    const NullSpaces spaces = spaces_.of(adjoint);
    const Array<T> in_range(queue, m_.rows());
    queue.copy(x, in_range.data(), m_.rows());
    spaces.left->remove_from(queue, column_at(in_range.data(), m_.rows()));
    adjoint ? m_.apply_adjoint(queue, in_range.data(), y, stop) : m_.apply(queue, in_range.data(), y, stop);
    spaces.right->remove_from(queue, column_at(y, m_.rows()));
  }

  const Operator<T>& m_;
  NullSpaces spaces_;
};

// Gives each round a residual in A's range, and takes the null space out of its correction. The iterations between are
// the method's own, fused or persistent, and the true residual is that of the projected x.
template <class T>
class ProjectedMethod final : public Krylov<T> {
 public:
  ProjectedMethod(Queue& queue, std::unique_ptr<Krylov<T>> method, NullSpaces spaces, Index order)
      : queue_(queue), method_(std::move(method)), spaces_(std::move(spaces)), order_(order) {}

  void start(const Round<T>& given) override {
    Round<T> round = given;
    const gabbro_address from = round.residual.address();
    const gabbro_address to = round.r.address();
    if (from.handle != to.handle || from.offset != to.offset) queue_.copy(round.residual, round.r, order_);
    spaces_.left->remove_from(queue_, column_at(round.r, order_));
    round.residual = round.r;
    correction_ = round.correction;
    method_->start(round);
  }
  void advance(Index iterations) override { method_->advance(iterations); }
  void finish() override {
    method_->finish();
    for (int pass = 0; pass < 2; ++pass) spaces_.right->remove_from(queue_, column_at(correction_, order_));
  }
  [[nodiscard]] bool persistent() const override { return method_->persistent(); }
  [[nodiscard]] Index least_advance() const override { return method_->least_advance(); }
  [[nodiscard]] bool dear() const override { return method_->dear(); }

 private:
  Queue& queue_;
  std::unique_ptr<Krylov<T>> method_;
  NullSpaces spaces_;
  Index order_;
  Pointer<T> correction_;
};

}  // namespace gabbro::impl::solve
