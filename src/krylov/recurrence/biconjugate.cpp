// BiCG and CGS, and QMR and TFQMR, which are those two with their iterates smoothed (Zhou and Walker 1994).
#include "krylov/recurrence/workspace.hpp"

namespace gabbro::impl::recurrence {
namespace {

// d is a mean of another method's iterates, each weighted by 1 / |r|^2, and so has the quasi-minimal residual. That
// residual is kept as a vector, which gives its norm and no mere bound.
class Smoothing {
 public:
  explicit Smoothing(Workspace& workspace) : w_(workspace) {}

  void start() {
    w_.step(SMOOTHING_BEGIN);
    w_.set(residual_, r);
  }

  // The other method has gone alpha along the direction, and has left r's squares in the first pair.
  void end_iteration(Vec direction, Step next = NO_STEP) {
    w_.step(SMOOTHING_WEIGHTS);
    w_.set(gap_, KEPT_BEFORE * gap_ + ALPHA * direction);
    w_.set(d, d + ETA * gap_);
    w_.set(residual_, KEPT * residual_ + ETA * r, second(residual_));
    w_.end_iteration(FROM_SECOND, next);
  }

 private:
  Workspace& w_;
  Vec gap_ = w_.vector();  // From d to the other method's iterate.
  Vec residual_ = w_.vector();
};

class Bicg final : public Loop {
 public:
  Bicg(Workspace& workspace, bool smoothed) : w_(workspace) {
    if (smoothed) smoothing_.emplace(workspace);
  }

  void start() override {
    if (smoothing_) smoothing_->start();
    w_.set(shadow_r_, r);
  }

  void iterate() override {
    const Vec z = w_.precondition(r, q_, first(shadow_r_));
    w_.step(FIND_BETA);
    w_.set(p_, z + BETA * p_);
    w_.set(shadow_p_, w_.precondition_adjoint(shadow_r_, q_) + conj(BETA) * shadow_p_);
    w_.multiply(p_, q_, first(shadow_p_));
    w_.step(FIND_ALPHA);
    w_.multiply_adjoint(shadow_p_, shadow_q_);
    w_.set(shadow_r_, shadow_r_ - conj(ALPHA) * shadow_q_);
    w_.set(r, r - ALPHA * q_, first(shadow_r_));
    if (smoothing_) return smoothing_->end_iteration(p_);
    w_.set(d, d + ALPHA * p_);
    w_.end_iteration(FROM_FIRST);
  }

 private:
  Workspace& w_;
  Vec shadow_r_ = w_.vector();
  Vec p_ = w_.vector();
  Vec shadow_p_ = w_.vector();
  Vec q_ = w_.vector();
  Vec shadow_q_ = w_.vector();
  std::optional<Smoothing> smoothing_;
};

class Cgs final : public Loop {
 public:
  explicit Cgs(Workspace& workspace) : w_(workspace) {}

  void start() override {
    w_.step(FIND_BETA);
    w_.set(shadow_, r);
  }

  void iterate() override {
    w_.set(u_, r + BETA * q_);
    w_.set(p_, u_ + BETA * q_ + BETA_SQUARED * p_);
    w_.multiply(w_.precondition(p_, z_), v_, first(shadow_));
    w_.step(FIND_ALPHA);
    w_.set(q_, u_ - ALPHA * v_);
    w_.set(u_, u_ + q_);
    const Vec direction = w_.precondition(u_, z_);
    w_.multiply(direction, v_);
    w_.set(d, d + ALPHA * direction);
    w_.set(r, r - ALPHA * v_, first(shadow_));
    w_.end_iteration(FROM_FIRST, FIND_BETA);
  }

 private:
  Workspace& w_;
  Vec shadow_ = w_.vector();
  Vec u_ = w_.vector();
  Vec p_ = w_.vector();
  Vec q_ = w_.vector();
  Vec v_ = w_.vector();
  Vec z_ = w_.vector_if_preconditioned();
};

// An iteration is half of one of CGS, with one product.
class Tfqmr final : public Loop {
 public:
  explicit Tfqmr(Workspace& workspace) : w_(workspace), smoothing_(workspace) {}

  void start() override {
    smoothing_.start();
    w_.step(FIND_BETA);
    w_.set(shadow_, r);
    first_half_ = true;
  }

  void iterate() override {
    if (first_half_) {
      w_.set(v_, q_ + BETA * v_);
      w_.set(u_, r + BETA * u_);
    } else {
      w_.set(u_, u_ - ALPHA * v_);
    }
    const Vec direction = w_.precondition(u_, z_);
    w_.multiply(direction, q_);
    if (first_half_) {
      w_.set(v_, q_ + BETA * v_, first(shadow_));
      w_.step(FIND_ALPHA);
    }
    w_.set(r, r - ALPHA * q_, first(first_half_ ? r : shadow_));
    smoothing_.end_iteration(direction, first_half_ ? NO_STEP : FIND_BETA);
    first_half_ = !first_half_;
  }

 private:
  Workspace& w_;
  Smoothing smoothing_;
  Vec shadow_ = w_.vector();
  Vec u_ = w_.vector();
  Vec q_ = w_.vector();
  Vec v_ = w_.vector();
  Vec z_ = w_.vector_if_preconditioned();
  bool first_half_ = true;
};

}  // namespace

std::unique_ptr<Loop> bicg(Workspace& workspace) { return std::make_unique<Bicg>(workspace, false); }
std::unique_ptr<Loop> qmr(Workspace& workspace) { return std::make_unique<Bicg>(workspace, true); }
std::unique_ptr<Loop> cgs(Workspace& workspace) { return std::make_unique<Cgs>(workspace); }
std::unique_ptr<Loop> tfqmr(Workspace& workspace) { return std::make_unique<Tfqmr>(workspace); }

}  // namespace gabbro::impl::recurrence
