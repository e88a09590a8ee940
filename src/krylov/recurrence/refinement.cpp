// Iterative refinement. A round updates r in the working precision, and the next starts from the accurate residual.
#include "krylov/recurrence/workspace.hpp"

namespace gabbro::impl::recurrence {
namespace {

class Refinement final : public Loop {
 public:
  explicit Refinement(Workspace& workspace) : w_(workspace) {}

  void start() override { w_.step(WATCH_GROWTH); }

  void iterate() override {
    const Vec z = w_.precondition(r, z_);
    w_.multiply(z, q_);
    w_.set(d, d + z);
    w_.set(r, r - q_, first(r));
    w_.end_iteration(FROM_FIRST, WATCH_GROWTH);
  }

 private:
  Workspace& w_;
  Vec q_ = w_.vector();
  Vec z_ = w_.vector_if_preconditioned();
};

}  // namespace

std::unique_ptr<Loop> refinement(Workspace& workspace) { return std::make_unique<Refinement>(workspace); }

}  // namespace gabbro::impl::recurrence
