// LSQR (Paige and Saunders 1982) and LSMR (Fong and Saunders 2011), for A M. least_squares.cl has their scalars.
#include "krylov/recurrence/workspace.hpp"

namespace gabbro::impl::recurrence {
namespace {

// Golub and Kahan's u lives in r.
class LeastSquares final : public Loop {
 public:
  LeastSquares(Workspace& workspace, bool lsmr) : w_(workspace), lsmr_(lsmr) {}

  void start() override {
    next_v();
    w_.step(BIDIAGONAL_BEGIN);
  }

  void iterate() override {
    const Vec z = w_.precondition(v_, z_);
    w_.set(h_, OF_PRODUCT * z - OF_LAST * h_);
    w_.multiply(z, image_);
    w_.set(r, OF_PRODUCT * image_ - OF_CURRENT * r, first(r));
    next_v();
    w_.step(lsmr_ ? LSMR_ROTATE : LSQR_ROTATE);
    if (lsmr_) w_.set(direction_, h_ - OF_OLDER * direction_);
    w_.set(d, d + STEP_LENGTH * direction_);
    w_.end_iteration(FROM_SLOT, BIDIAGONAL_GO_ON);
  }

 private:
  void next_v() {
    w_.step(BIDIAGONAL_BETA);
    w_.multiply_adjoint(r, adjoint_image_);
    w_.set(v_, OF_PRODUCT * w_.precondition_adjoint(adjoint_image_, z_) - OF_CURRENT * v_, second(v_));
  }

  Workspace& w_;
  bool lsmr_;
  Vec v_ = w_.vector();
  Vec h_ = w_.vector();
  Vec direction_ = lsmr_ ? w_.vector() : h_;
  Vec image_ = w_.vector_like_b();
  Vec adjoint_image_ = w_.vector();
  Vec z_ = w_.vector_if_preconditioned();
};

}  // namespace

std::unique_ptr<Loop> lsqr(Workspace& workspace) { return std::make_unique<LeastSquares>(workspace, false); }
std::unique_ptr<Loop> lsmr(Workspace& workspace) { return std::make_unique<LeastSquares>(workspace, true); }

}  // namespace gabbro::impl::recurrence
