// MINRES (Paige and Saunders 1975). minres.cl has its scalars.
#include <utility>

#include "krylov/recurrence/workspace.hpp"

namespace gabbro::impl::recurrence {
namespace {

class Minres final : public Loop {
 public:
  explicit Minres(Workspace& workspace) : w_(workspace) {}

  void start() override {
    w_.set(v_, r);
    z_ = w_.precondition(v_, room_for_z_, second(v_));
    w_.step(MINRES_BEGIN, has_second_pair_);
  }

  void iterate() override {
    w_.multiply(z_, q_, first(z_));
    w_.step(MINRES_LANCZOS);
    w_.set(v_before_, OF_PRODUCT * q_ - OF_CURRENT * v_ - OF_PREVIOUS * v_before_, first(v_before_));
    std::swap(v_, v_before_);
    const Vec z = std::exchange(z_, w_.precondition(v_, q_, second(v_)));
    if (w_.preconditioned()) std::swap(q_, room_for_z_);
    w_.step(MINRES_ROTATE, has_second_pair_);

    w_.set(p_before_, OF_NEW * z - OF_LAST * p_ - OF_OLDER * p_before_);
    std::swap(p_, p_before_);
    w_.set(d, d + PHI * p_);
    if (!w_.preconditioned()) return w_.end_iteration(FROM_SLOT);
    // The method's own estimate is in M's norm, so the residual is kept as a vector.
    w_.set(r, KEPT * r - ETA * v_, first(r));
    w_.end_iteration(FROM_FIRST);
  }

 private:
  Workspace& w_;
  int has_second_pair_ = w_.preconditioned() ? 1 : 0;  // With <v, M v>. The first has <v, v>.
  Vec v_ = w_.vector();
  Vec v_before_ = w_.vector();
  Vec p_ = w_.vector();
  Vec p_before_ = w_.vector();
  Vec q_ = w_.vector();
  Vec room_for_z_ = w_.vector_if_preconditioned();
  Vec z_;  // M v
};

}  // namespace

std::unique_ptr<Loop> minres(Workspace& workspace) { return std::make_unique<Minres>(workspace); }

}  // namespace gabbro::impl::recurrence
