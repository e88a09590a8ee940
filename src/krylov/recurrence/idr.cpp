// IDR(s) with biorthogonal residuals (van Gijzen and Sonneveld 2011), in the form that projects each new column once
// (Collignon and van Gijzen 2011). An iteration has one product: s of them renew the columns of G = A U, and the next
// moves r into a smaller space. idr.cl has the scalars.
#include "krylov/recurrence/workspace.hpp"

namespace gabbro::impl::recurrence {
namespace {

class Idr final : public Loop {
 public:
  explicit Idr(Workspace& workspace) : w_(workspace) {
    for (int k = 0; k < s_; ++k) {
      g_.push_back(w_.vector());
      u_.push_back(w_.vector());
    }
  }

  void start() override {
    w_.step(IDR_BEGIN);
    next_ = 0;
  }

  void iterate() override {
    next_ < s_ ? renew_column(next_) : reduce_dimension();
    next_ = (next_ + 1) % (s_ + 1);
  }

 private:
  // Those columns times their weights.
  static Combination weighted(const std::vector<Vec>& columns, int from, int to) {
    Combination sum = Coefficient(IDR_WEIGHTS, from) * columns[from];
    for (int j = from + 1; j < to; ++j) sum = std::move(sum) + Coefficient(IDR_WEIGHTS, j) * columns[j];
    return sum;
  }

  void renew_column(int k) {
    if (k == 0) {
      w_.project_on_shadows(r);
      w_.step(IDR_SOLVE, 0);
    }
    w_.set(t_, r - weighted(g_, k, s_));
    w_.set(u_[k], weighted(u_, k, s_) + OMEGA * w_.precondition(t_, z_));
    w_.multiply(u_[k], g_[k]);
    w_.project_on_shadows(g_[k]);
    w_.step(IDR_BIORTHOGONALIZE, k);
    if (k > 0) {
      w_.set(g_[k], g_[k] - weighted(g_, 0, k));
      w_.set(u_[k], u_[k] - weighted(u_, 0, k));
    }
    w_.set(d, d + BETA * u_[k]);
    w_.set(r, r - BETA * g_[k], first(r));
    w_.end_iteration(FROM_FIRST, IDR_SOLVE, k + 1);
  }

  void reduce_dimension() {
    const Vec z = w_.precondition(r, z_);
    w_.multiply(z, t_, first(r));
    w_.step(IDR_OMEGA);
    w_.set(d, d + OMEGA * z);
    w_.set(r, r - OMEGA * t_, first(r));
    w_.end_iteration(FROM_FIRST);
  }

  Workspace& w_;
  int s_ = w_.shadow_vectors();
  Vec t_ = w_.vector();
  Vec z_ = w_.vector_if_preconditioned();
  std::vector<Vec> g_;
  std::vector<Vec> u_;
  int next_ = 0;
};

}  // namespace

std::unique_ptr<Loop> idr(Workspace& workspace) { return std::make_unique<Idr>(workspace); }

}  // namespace gabbro::impl::recurrence
