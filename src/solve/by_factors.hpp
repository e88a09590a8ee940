// The sparse LU as a preconditioner, and as a method.
#pragma once

#include "blas/level1.hpp"
#include "solve/adapters.hpp"
#include "sparse/lu/sparse_lu.hpp"

namespace gabbro::impl::solve {

// The inverse of `a`, or its pseudoinverse.
template <class T>
class ByFactors final : public Opaque<T> {
 public:
  ByFactors(const Queue& queue, const Operator<T>& a, const SparseLu<T>& factors)
      : Opaque<T>(queue, a.cols(), a.rows()), factors_(factors) {}

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag /*stop*/) const override {
    factors_.solve(queue, Op::none, x, y);
  }
  [[nodiscard]] bool has_adjoint() const override { return true; }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag /*stop*/) const override {
    factors_.solve(queue, Op::adjoint, x, y);
  }

 private:
  const SparseLu<T>& factors_;
};

// A round is one application of an inverse of any shape, so that each step of refinement has the true residual. It
// waits, as the factors on the host do anyway.
template <class T>
class OneStep final : public Krylov<T> {
 public:
  OneStep(Queue& queue, const Operator<T>& inverse) : queue_(queue), inverse_(inverse) {}

  void start(const Round<T>& round) override { round_ = round; }

  void advance(Index /*iterations*/) override {
    axpby<T>(queue_, {make<T>(round_.scale)}, {round_.residual, inverse_.cols()}, {}, {round_.r, inverse_.cols()});
    inverse_.apply(queue_, round_.r, round_.correction, {});
    const RoundProgress done{.stop = ROUND_CYCLE_ENDED, .unused = 0, .iterations = 1};
    const RealOf<T> estimate = 1;  // There is none but the scaled residual that the round began with.
    queue_.upload(&done, round_.progress, 1);
    queue_.upload(&estimate, round_.log + 1, 1);
  }

 private:
  Queue& queue_;
  const Operator<T>& inverse_;
  Round<T> round_;
};

}  // namespace gabbro::impl::solve
