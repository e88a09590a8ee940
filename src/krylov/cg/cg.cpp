#include "krylov/method.hpp"
#include "krylov/partials.hpp"
#include "krylov/persistent/persistent.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(cg);
GABBRO_DECLARE_FAMILY(persistent_cg);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(cg, T, i32);
#include "krylov/cg/cg.cl"
};

template <class T>
class Cg final : public Krylov<T> {
 public:
  explicit Cg(const MethodSetup<T>& setup)
      : queue_(setup.queue),
        a_(setup.a),
        n_(a_.rows()),
        p_(queue_, n_),
        q_(queue_, n_),
        of_product_(queue_),
        of_residual_(queue_),
        states_(queue_, 2) {}

  void start(const Round<T>& round) override {
    round_ = round;
    of_residual_.left_by(launch_over(queue_, n_,
                                     typename K::begin_round{.n = n_,
                                                             .scale = round.scale,
                                                             .inverse_diagonal = round.inverse_diagonal,
                                                             .residual = round.residual,
                                                             .r = round.r,
                                                             .p = p_.data(),
                                                             .d = round.correction,
                                                             .r_dot_r = of_residual_.first(),
                                                             .r_dot_z = of_residual_.second(),
                                                             .after = states_.data() + 1}));
    update_direction();
  }

  void advance(Index iterations) override {
    for (Index k = 0; k < iterations; ++k) {
      of_product_.left_by(a_.apply_and_dot(queue_, p_.data(), q_.data(),
                                           {p_.data(), of_product_.first(), of_product_.second()}, round_.stop_flag()));
      update_residual();
      update_direction();
    }
  }

 private:
  using K = Kernels<T>;

  void update_residual() {
    of_residual_.left_by(launch_over(queue_, n_,
                                     typename K::update_residual{.n = n_,
                                                                 .before = states_.data(),
                                                                 .p_dot_q = of_product_.first(),
                                                                 .partials = of_product_.count(),
                                                                 .inverse_diagonal = round_.inverse_diagonal,
                                                                 .q = q_.data(),
                                                                 .r = round_.r,
                                                                 .r_dot_r = of_residual_.first(),
                                                                 .r_dot_z = of_residual_.second(),
                                                                 .after = states_.data() + 1}));
  }

  void update_direction() {
    launch_over(queue_, n_,
                typename K::update_direction{.n = n_,
                                             .target_squared = round_.target_squared,
                                             .before = states_.data() + 1,
                                             .r_dot_r = of_residual_.first(),
                                             .r_dot_z = of_residual_.second(),
                                             .partials = of_residual_.count(),
                                             .inverse_diagonal = round_.inverse_diagonal,
                                             .r = round_.r,
                                             .p = p_.data(),
                                             .d = round_.correction,
                                             .after = states_.data(),
                                             .progress = round_.progress,
                                             .history = round_.log});
  }

  Queue& queue_;
  const Operator<T>& a_;
  Index n_;
  Array<T> p_;
  Array<T> q_;
  PartialPair<T> of_product_;
  PartialPair<T> of_residual_;
  Array<typename K::State> states_;
  Round<T> round_;
};

template <class T>
class PreconditionedCg final : public Krylov<T> {
 public:
  explicit PreconditionedCg(const MethodSetup<T>& setup)
      : queue_(setup.queue),
        a_(setup.a),
        m_(*setup.precond),
        n_(a_.rows()),
        p_(queue_, n_),
        q_(queue_, n_),
        of_product_(queue_),
        of_residual_(queue_),
        states_(queue_, 2) {}

  void start(const Round<T>& round) override {
    round_ = round;
    launch_over(queue_, n_,
                typename K::scale_residual{.n = n_,
                                           .scale = round.scale,
                                           .residual = round.residual,
                                           .r = round.r,
                                           .after = states_.data(),
                                           .progress = round.progress});
  }

  void advance(Index iterations) override {
    for (Index k = 0; k < iterations; ++k) {
      multiply(m_, round_.r);
      turn_direction();
      multiply(a_, p_.data());
      update_residual();
    }
  }

  void finish() override {
    launch_over(queue_, n_,
                typename K::settle_step{.n = n_, .state = states_.data(), .p = p_.data(), .d = round_.correction});
  }

  [[nodiscard]] bool dear() const override { return true; }

 private:
  using K = Kernels<T>;

  // q = op x, with <x, q>.
  void multiply(const Operator<T>& op, Pointer<const T> x) {
    of_product_.left_by(
        op.apply_and_dot(queue_, x, q_.data(), {x, of_product_.first(), of_product_.second()}, round_.stop_flag()));
  }

  void turn_direction() {
    launch_over(queue_, n_,
                typename K::turn_direction{.n = n_,
                                           .before = states_.data(),
                                           .r_dot_z = of_product_.first(),
                                           .partials = of_product_.count(),
                                           .z = q_.data(),
                                           .p = p_.data(),
                                           .d = round_.correction,
                                           .after = states_.data() + 1});
  }

  void update_residual() {
    of_residual_.left_by(launch_over(queue_, n_,
                                     typename K::update_residual{.n = n_,
                                                                 .before = states_.data() + 1,
                                                                 .p_dot_q = of_product_.first(),
                                                                 .partials = of_product_.count(),
                                                                 .q = q_.data(),
                                                                 .r = round_.r,
                                                                 .r_dot_r = of_residual_.first(),
                                                                 .r_dot_z = of_residual_.second(),
                                                                 .after = states_.data()}));
    launch(queue_, {},
           typename K::test_residual{.target_squared = round_.target_squared,
                                     .r_dot_r = of_residual_.first(),
                                     .partials = of_residual_.count(),
                                     .state = states_.data(),
                                     .progress = round_.progress,
                                     .history = round_.log});
  }

  Queue& queue_;
  const Operator<T>& a_;
  const Operator<T>& m_;
  Index n_;
  Array<T> p_;
  Array<T> q_;
  PartialPair<T> of_product_;
  PartialPair<T> of_residual_;
  Array<typename K::State> states_;
  Round<T> round_;
};

}  // namespace

template <class T>
std::unique_ptr<Krylov<T>> make_cg(const MethodSetup<T>& setup) {
  if (setup.precond) return std::make_unique<PreconditionedCg<T>>(setup);
  auto persistent = make_persistent(setup, short_recurrence<T, &persistent_cg_family>());
  return persistent ? std::move(persistent) : std::make_unique<Cg<T>>(setup);
}

#define INSTANTIATE(T) template std::unique_ptr<Krylov<T>> make_cg(const MethodSetup<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
