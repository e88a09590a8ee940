// Halley's iteration with the weights of Nakatsukasa, Bai and Gygi: X <- (a I + b G) (I + c G)^-1 X, with G = X X^H.
// It drives X's singular values to 1, and keeps its singular vectors.
//
// The best weights for an ill-conditioned X are huge, and such a step is stable only through a QR with pivoting. Here
// they are capped, so that I + c G is always well conditioned and Cholesky's factorization serves. A capped step still
// multiplies the small values by up to 54, with well under half the arithmetic of a step through QR.
#include "dense/svd/halley.hpp"

#include <algorithm>
#include <cmath>

#include "blas/elements.hpp"
#include "blas/random.hpp"
#include "dense/cholesky/cholesky.hpp"

namespace gabbro::impl::dense {
namespace {

// A small singular matrix takes up to about 30.
constexpr Index most_steps = 100;
constexpr Index probe_count = 4;

// Those that bring [least, 1] nearest to 1.
struct Weights {
  explicit Weights(double least) {
    const double square = least * least;
    const double d = std::cbrt(4 * (1 - square) / (square * square));
    const double root = std::sqrt(1 + d);
    a = root + std::sqrt(2 - d + 2 * (2 - square) / (square * root));
    b = (a - 1) * (a - 1) / 4;
    c = a + b - 1;
  }

  [[nodiscard]] double image(double x) const { return std::min(1.0, x * (a + b * x * x) / (1 + c * x * x)); }

  double a;
  double b;
  double c;
};

template <class T>
class Halley {
 public:
  static constexpr double eps = epsilon_of<RealOf<T>>;

  Halley(Queue& queue, MatrixView<T> x)
      : queue_(queue),
        order_(static_cast<double>(x.rows())),
        x_(x),
        gram_(queue, x.rows(), x.rows()),
        spare_(queue, x.rows(), x.rows()),
        probes_(queue, x.rows(), probe_count),
        one_(queue, 1),
        info_(queue, 1) {
    set_part(queue, Part::all, T{}, make<T>(1), as_column(one_.view()));
  }

  // Makes X unitary. False if it gave up.
  bool run() {
    // A step errs by about its weight `a` times eps, so the cap follows the order.
    const double capped_below = std::clamp(1 / order_, is_double<T> ? 0.01 : 0.05, 0.2);
    form_gram();
    normalize();
    LeastValue least;
    bool was_near = false;
    for (; steps_ < most_steps; ++steps_) {
      const double distance = distance_from_unitary();
      if (!std::isfinite(distance)) return false;
      // A step from near by leaves only rounding errors, which in a large matrix add up to more than the root of eps.
      const bool is_near = distance <= std::sqrt(8 * order_ * eps);
      if (distance <= std::sqrt(eps) || (is_near && was_near)) return polish();
      was_near = is_near;

      const double most_expected = std::sqrt(order_) * (1 - least.value * least.value);
      if (least.measured ? distance > most_expected : least.value >= capped_below) least = estimate_least();
      if (distance < 1) least.value = std::max(least.value, std::sqrt(1 - distance));
      const Weights weights(std::max(least.value, capped_below));
      if (!step(weights)) return false;
      least.value = weights.image(least.value);
      if (std::exchange(least.may_be_zero, false)) add_noise();
      form_gram();
    }
    return false;
  }

  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] MatrixView<T> spare() const { return spare_.view(); }

 private:
  // X's least singular value. A wrong one costs steps, and never accuracy.
  struct LeastValue {
    double value = 1;
    bool measured = false;  // Else the true one may be far lower.
    bool may_be_zero = false;
  };

  void form_gram() { multiply(queue_, x_, adjoint(x_), gram_.view(), {.part = Part::lower, .real_diagonal = true}); }

  // The lower triangle of shift I + factor G.
  MatrixView<T> shifted_gram(double shift, double factor) {
    add_part(queue_, Part::lower, constant<T>(factor), gram_.view(), constant<T>(0), spare());
    const MatrixView<const T> ones(one_.data(), x_.rows(), 1, 0, 0);
    add_part(queue_, Part::all, constant<T>(shift), ones, constant<T>(1), as_column(spare().diagonal()));
    return spare();
  }

  double hermitian_norm(Norm norm, MatrixView<T> a) {
    RealOf<T> result = 0;
    symmetric_norm<T>(queue_, norm, true, Triangle::lower, a, Pointer(&result));
    return result;
  }

  // Both norms bound the square of the largest singular value.
  void normalize() {
    const double bound =
        std::min(hermitian_norm(Norm::one, gram_.view()), hermitian_norm(Norm::frobenius, gram_.view()));
    scale_part(queue_, Part::all, constant<T>(1 / std::sqrt(bound)), x_);
    scale_part(queue_, Part::lower, constant<T>(1 / bound), gram_.view());
  }

  // Leaves G - I in the spare matrix.
  double distance_from_unitary() { return hermitian_norm(Norm::frobenius, shifted_gram(-1, 1)); }

  bool factor(MatrixView<T> a) {
    potrf_lower(queue_, a, info_.data());
    return queue_.read(info_.data()) == 0;
  }

  // By inverse iteration on G, which resolves values down to about the root of eps.
  LeastValue estimate_least() {
    const LeastValue unresolved{16 * std::sqrt(eps), false, true};
    if (!factor(shifted_gram(0, 1))) return unresolved;
    const auto grown = [&](int times) {
      for (int k = 0; k < times; ++k) potrs(queue_, Triangle::lower, spare(), probes_.view());
      return norm_on_host(queue_, Norm::frobenius, probes_.view());
    };
    fill_random(queue_, Distribution::uniform_signed, seed(), probes_.view());
    const double before = grown(2);
    const double estimate = std::sqrt(before / grown(1));
    if (!std::isfinite(estimate) || estimate < unresolved.value) return unresolved;
    return {0.8 * std::min(estimate, 1.0), true, false};
  }

  // X <- b/c X + (a - b/c) (I + c G)^-1 X
  bool step(const Weights& w) {
    if (!factor(shifted_gram(1, w.c))) return false;
    const MatrixView<T> solved = gram_.view();
    copy_part(queue_, Part::all, x_, solved);
    potrs(queue_, Triangle::lower, spare(), solved);
    add_part(queue_, Part::all, constant<T>(w.a - w.b / w.c), solved, constant<T>(w.b / w.c), x_);
    return true;
  }

  // A singular value of exactly 0 would never grow. Noise as large as a step's rounding errors gives it a start.
  void add_noise() {
    fill_random(queue_, Distribution::uniform_signed, seed(), spare());
    add_part(queue_, Part::all, constant<T>(2 * eps / std::sqrt(order_)), spare(), constant<T>(1), x_);
  }

  // Newton and Schulz's X <- X - (G - I) X / 2 squares the distance.
  bool polish() {
    mirror(queue_, true, Triangle::lower, spare());
    multiply(queue_, spare(), x_, gram_.view());
    add_part(queue_, Part::all, constant<T>(-0.5), gram_.view(), constant<T>(1), x_);
    return true;
  }

  // Far from the seeds that a caller's own random matrix is likely to have.
  [[nodiscard]] u64 seed() const { return 0x9E3779B97F4A7C15U + static_cast<u64>(steps_); }

  Queue& queue_;
  double order_;
  MatrixView<T> x_;
  Workspace<T> gram_;
  Workspace<T> spare_;
  Workspace<T> probes_;
  Array<T> one_;
  Array<i32> info_;
  Index steps_ = 0;
};

}  // namespace

template <class T>
gabbro_eigen_report polar_of_square(Queue& queue, MatrixView<T> a, MatrixView<T> u) {
  copy_part(queue, Part::all, a, u);
  Halley<T> iteration(queue, u);
  if (!iteration.run()) return ended_with(GABBRO_NOT_CONVERGED, iteration.steps());

  // H is the Hermitian part of U^H A, and the rest is as large as A - U H.
  const MatrixView<T> product = iteration.spare();
  multiply(queue, adjoint(u), a, product);
  copy_part(queue, Part::lower, adjoint(product), a);
  add_part(queue, Part::lower, constant<T>(0.5), product, constant<T>(0.5), a);
  mirror(queue, true, Triangle::lower, a);
  add_part(queue, Part::all, constant<T>(-1), a, constant<T>(1), product);
  const double allowed = 50 * static_cast<double>(a.rows()) * Halley<T>::eps * norm_on_host(queue, Norm::frobenius, a);
  const bool stable = norm_on_host(queue, Norm::frobenius, product) <= allowed;
  return ended_with(stable ? GABBRO_CONVERGED : GABBRO_NOT_CONVERGED, iteration.steps());
}

#define GABBRO_INSTANTIATE(T) template gabbro_eigen_report polar_of_square(Queue&, MatrixView<T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
