#include "krylov/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "blas/level1.hpp"
#include "runtime/launch.hpp"
#include "sparse/matrix.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(rounds);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(rounds, T, i32);
#include "krylov/rounds.cl"
};

// A power of two near 1 / norm, whose inverse is a normal number too.
template <class R>
R scale_for(double norm) {
  constexpr int limit = std::numeric_limits<R>::max_exponent - 3;
  return std::ldexp(R{1}, -std::clamp(std::ilogb(norm), -limit, limit));
}

// When to give up on rounds that end short of the goal.
class Patience {
 public:
  // After a round that ended for `stop` and took the best true residual from `before` to `after`.
  [[nodiscard]] bool exhausted_by(i32 stop, double before, double after) {
    // A cycle of GMRES may gain little and still be on its way; a round that claimed the goal must gain much.
    const double least_gain = stop == ROUND_REACHED ? 0.1 : 1e-4;
    stalls_ = after < (1 - least_gain) * before ? 0 : stalls_ + 1;
    if (stop == ROUND_REACHED) aim_ /= 2;
    // A cycle that gained nothing would only be repeated.
    return stalls_ >= most_stalls || (stop == ROUND_CYCLE_ENDED && after >= before);
  }

  // The share of the goal to aim for: less, each time that the method's estimate has proved too hopeful.
  [[nodiscard]] double aim() const { return aim_; }

 private:
  static constexpr int most_stalls = 4;
  int stalls_ = 0;
  double aim_ = 1;
};

}  // namespace

template <class T>
Rounds<T>::Rounds(Queue& queue, const Operator<T>& a)
    : queue_(queue), a_(a), n_(a.rows()), r_(queue, n_), candidate_(queue, n_), record_(queue, 1) {}

template <class T>
double Rounds<T>::norm(Pointer<const T> vector) {
  RealOf<T> result = 0;
  nrm2<T>(queue_, {vector, n_}, Pointer(&result));
  return result;
}

// Puts the iterate's true residual in r, and returns its norm.
template <class T>
double Rounds<T>::restart_from(Pointer<const T> iterate) {
  a_.residual(queue_, iterate, task_.b, r_.data());
  return norm(r_.data());
}

template <class T>
std::optional<Outcome> Rounds<T>::begin(Task<T> task) {
  task_ = std::move(task);
  if (!task_.x_is_guess) {
    queue_.zero(task_.x, n_);
    queue_.copy(task_.b, r_.data(), n_);
  }
  b_norm_ = norm(task_.b);
  best_norm_ = b_norm_;
  // The margin covers the rounding of the two norms themselves.
  goal_ = std::max(task_.tolerance * b_norm_, task_.absolute_tolerance) * (1 - 16 * double{epsilon_of<T>});
  bool finite = std::isfinite(b_norm_);
  if (task_.x_is_guess) {
    finite = finite && std::isfinite(norm(task_.x));
    if (finite && b_norm_ > 0) best_norm_ = restart_from(task_.x);
    finite = finite && std::isfinite(best_norm_);
    if (!finite || b_norm_ == 0) {
      queue_.zero(task_.x, n_);
      best_norm_ = b_norm_;
    }
  }
  r_is_of_x_ = true;
  history_.assign(1, residual());
  if (!finite) return Outcome::not_finite;
  return best_norm_ <= goal_ ? std::optional(Outcome::converged) : std::nullopt;
}

template <class T>
Index Rounds<T>::interval(const Krylov<T>& method) const {
  // A look at the CPU is free. Iterations that are queued past the end cost little, unless they call the user.
  constexpr Index of_matrix = 32;
  constexpr Index of_callback = 8;
  const bool is_matrix = dynamic_cast<const SparseMatrix<T>*>(&a_) != nullptr;
  const Index usual = method.persistent()                       ? LOG_LENGTH
                      : queue_.traits().backend == Backend::cpu ? 1
                      : is_matrix                               ? of_matrix
                                                                : of_callback;
  return task_.check_interval > 0 ? std::min(task_.check_interval, usual) : usual;
}

template <class T>
auto Rounds<T>::iterate(Krylov<T>& method, const Round<T>& round) -> Ending {
  Ending ending;
  method.start(round);
  while (ending.stop == ROUND_RUNNING && ending.iterations < round.max_iterations && !ending.cancelled) {
    method.advance(std::min(interval(method), round.max_iterations - ending.iterations));
    Record record;
    queue_.download(record_.data(), &record, 1);
    ending.stop = record.progress.stop;
    while (ending.iterations < record.progress.iterations) {
      const double squared = record.log[++ending.iterations % LOG_LENGTH];
      history_.push_back(relative(std::sqrt(squared) / round.scale));
    }
    ending.cancelled = task_.cancels && task_.cancels(iterations(), history_.back());
  }
  method.finish();
  return ending;
}

// Turns the correction into the candidate iterate, keeps that if it is the best yet, and returns its residual's norm.
template <class T>
double Rounds<T>::try_correction(Pointer<const T> from, RealOf<T> scale) {
  launch_over(queue_, n_,
              typename Kernels<T>::add_to_iterate{.n = n_, .unscale = 1 / scale, .x = from, .d = candidate_.data()});
  const double candidate_norm = restart_from(candidate_.data());
  history_.back() = relative(candidate_norm);
  r_is_of_x_ = candidate_norm < best_norm_;
  if (r_is_of_x_) {
    queue_.copy(candidate_.data(), task_.x, n_);
    best_norm_ = candidate_norm;
  }
  return candidate_norm;
}

template <class T>
Outcome Rounds<T>::run(Krylov<T>& method, Pointer<const T> inverse_diagonal) {
  Pointer<const T> from = task_.x;
  double from_norm = r_is_of_x_ ? best_norm_ : restart_from(from);
  for (Patience patience; iterations() < task_.max_iterations;) {
    const auto scale = scale_for<RealOf<T>>(from_norm);
    // No round can gain more than the precision holds.
    const double target = std::max(patience.aim() * goal_, from_norm * epsilon_of<T>) * scale;
    r_is_of_x_ = false;
    const Ending ending =
        iterate(method, {.r = r_.data(),
                         .correction = candidate_.data(),
                         .inverse_diagonal = inverse_diagonal,
                         .progress = reinterpret<RoundProgress>(record_.data()),
                         .log = reinterpret<RealOf<T>>(reinterpret<RoundProgress>(record_.data()) + 1),
                         .scale = scale,
                         .target_squared = static_cast<RealOf<T>>(target * target),
                         .max_iterations = task_.max_iterations - iterations()});
    const double best_before = best_norm_;
    from_norm = ending.iterations > 0 ? try_correction(from, scale) : restart_from(from);

    if (best_norm_ <= goal_) return Outcome::converged;
    if (ending.cancelled) return Outcome::cancelled;
    if (ending.stop == ROUND_INDEFINITE) return Outcome::not_positive_definite;
    if (ending.stop == ROUND_NOT_FINITE || !std::isfinite(from_norm)) return Outcome::not_finite;
    if (ending.stop == ROUND_BREAKDOWN && ending.iterations == 0) return Outcome::breakdown;
    if (iterations() < task_.max_iterations && patience.exhausted_by(ending.stop, best_before, best_norm_)) {
      return ending.stop == ROUND_BREAKDOWN ? Outcome::breakdown : Outcome::stagnated;
    }
    if (r_is_of_x_) {
      from = task_.x;
    } else if (ending.iterations > 0) {
      if (detour_.size() == 0) detour_ = {queue_, n_};
      queue_.copy(candidate_.data(), detour_.data(), n_);
      from = detour_.data();
    }
  }
  return Outcome::not_converged;
}

#define INSTANTIATE(T) template class Rounds<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
