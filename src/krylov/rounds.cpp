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
    : queue_(queue), a_(a), n_(a.rows()), r_(queue, n_), correction_(queue, n_), record_(queue, 1) {}

template <class T>
double Rounds<T>::norm(Pointer<const T> vector) {
  RealOf<T> result = 0;
  nrm2<T>(queue_, {vector, n_}, Pointer(&result));
  return result;
}

// The residual as b - A (c x) / c, for a c whose rounding has nothing in common with the first product's.
template <class T>
double Rounds<T>::second_opinion(Pointer<const T> iterate) {
  const auto c = static_cast<RealOf<T>>(0.7853981633974483);
  const Array<T> scaled(queue_, n_);
  axpby<T>(queue_, {make<T>(c)}, {iterate, n_}, {}, scaled.view());
  a_.apply(queue_, scaled.data(), r_.data(), {});
  axpby<T>(queue_, {make<T>(1)}, {task_.b, n_}, {make<T>(-1 / c)}, r_.view());
  return norm(r_.data());
}

template <class T>
auto Rounds<T>::start_at(Pointer<const T> iterate) -> Start {
  if (!iterate) return {{}, task_.b, b_norm_};
  a_.residual(queue_, iterate, task_.b, r_.data());
  double size = norm(r_.data());
  if (size <= goal_ && !a_.residual_is_certain()) {
    const double second = second_opinion(iterate);
    if (!(second <= size)) size = second;
  }
  return {iterate, r_.data(), size};
}

template <class T>
std::optional<Outcome> Rounds<T>::begin(Task<T> task) {
  task_ = std::move(task);
  b_norm_ = norm(task_.b);
  // The margin covers the rounding of the two norms themselves.
  goal_ = std::max(task_.tolerance * b_norm_, task_.absolute_tolerance) * (1 - 16 * double{epsilon_of<T>});
  bool finite = std::isfinite(b_norm_) && (!task_.x_is_guess || std::isfinite(norm(task_.x)));
  best_is_zero_ = !task_.x_is_guess || !finite || b_norm_ == 0;
  Start start = start_at(best());
  if (!std::isfinite(start.norm)) {
    finite = false;
    best_is_zero_ = true;
    start = start_at(best());
  }
  first_start_ = start;
  best_norm_ = start.norm;
  history_.assign(1, residual());
  if (!finite) return Outcome::not_finite;
  return best_norm_ <= goal_ ? std::optional(Outcome::converged) : std::nullopt;
}

template <class T>
void Rounds<T>::end() {
  if (best_is_zero_) queue_.zero(task_.x, n_);
}

// A look drains the queue, and an iteration queued past the end still costs its launches. So a chunk covers most of
// what the rate of convergence so far says is left.
template <class T>
Index Rounds<T>::chunk_of_launches(const Round<T>& round, Index done) const {
  constexpr Index first = 32;
  constexpr Index least = 8;
  // Keeps a look, and so a cancellation, within some tens of milliseconds.
  const Index most = std::clamp<Index>((Index{1} << 27) / n_, first, 256);
  if (done == 0) return first;
  const double gained = std::log(history_[iterations() - done] / history_.back());
  const double left = std::log(history_.back() / relative(std::sqrt(double{round.target_squared}) / round.scale));
  const double expected = gained > 0 ? 0.75 * static_cast<double>(done) * left / gained : static_cast<double>(most);
  // Convergence often speeds up, so the forecast is trusted only a few times as far as it has seen.
  const Index limit = std::max(least, std::min(most, 3 * done));
  return expected < static_cast<double>(limit) ? std::max(least, static_cast<Index>(std::max(expected, 0.0))) : limit;
}

template <class T>
Index Rounds<T>::chunk(const Krylov<T>& method, const Round<T>& round, Index done) const {
  // A look at the CPU is free. Iterations past the end would call a matrix-free operator's function.
  constexpr Index of_callback = 8;
  Index usual = LOG_LENGTH;
  if (queue_.traits().backend == Backend::cpu) {
    usual = 1;
  } else if (!method.persistent()) {
    usual = dynamic_cast<const SparseMatrix<T>*>(&a_) != nullptr ? chunk_of_launches(round, done) : of_callback;
  }
  return std::min({usual, task_.check_interval > 0 ? task_.check_interval : usual, round.max_iterations - done});
}

template <class T>
auto Rounds<T>::iterate(Krylov<T>& method, const Round<T>& round) -> Ending {
  Ending ending;
  method.start(round);
  while (ending.stop == ROUND_RUNNING && ending.iterations < round.max_iterations && !ending.cancelled) {
    method.advance(chunk(method, round, ending.iterations));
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

// A round that failed may have passed a far better iterate on its way. The same bits come again, so the round is run
// once more as far as that: a solve that succeeds pays nothing for it.
template <class T>
void Rounds<T>::go_back_to_least(Krylov<T>& method, Round<T> round, const Start& start, Index done) {
  const auto first = history_.end() - done;
  const auto least = std::min_element(first, history_.end());
  const bool last_is_no_gain = !(history_.back() < residual());
  const bool worthwhile = *least < 0.9 * residual() && (last_is_no_gain || 10 * *least < history_.back());
  if (!worthwhile) return;

  round.residual = start_at(start.iterate).residual;
  round.max_iterations = least - first + 1;
  method.start(round);
  for (Index again = 0; again < round.max_iterations;) {
    const Index count = std::min(std::max<Index>(256, method.least_advance()), round.max_iterations - again);
    method.advance(count);
    again += count;
    if (!task_.cancels) continue;
    queue_.finish();
    if (task_.cancels(iterations(), history_.back())) break;
  }
  method.finish();
}

// Adds the correction, and keeps the new iterate in x if it is the best yet, or else in the detour.
template <class T>
auto Rounds<T>::try_correction(Pointer<const T> from, RealOf<T> scale) -> Start {
  const Pointer<T> candidate = best_is_zero_ ? task_.x : correction_.data();
  launch_over(queue_, n_,
              typename Kernels<T>::add_to_iterate{
                  .n = n_, .from = from, .unscale = 1 / scale, .d = correction_.data(), .to = candidate});
  Start next = start_at(candidate);
  history_.back() = relative(next.norm);
  if (next.norm < best_norm_ || (task_.last_iterate && std::isfinite(next.norm))) {
    if (!best_is_zero_) queue_.copy(candidate, task_.x, n_);
    best_is_zero_ = false;
    best_norm_ = next.norm;
    next.iterate = task_.x;
  } else {
    if (detour_.size() == 0) detour_ = {queue_, n_};
    queue_.copy(candidate, detour_.data(), n_);
    next.iterate = detour_.data();
  }
  return next;
}

template <class T>
Outcome Rounds<T>::run(Krylov<T>& method, Pointer<const T> inverse_diagonal) {
  Start start = first_start_ ? *first_start_ : start_at(best());
  first_start_.reset();
  for (Patience patience; iterations() < task_.max_iterations;) {
    const auto scale = scale_for<RealOf<T>>(start.norm);
    // No round can gain more than the precision holds.
    const double target = std::max(patience.aim() * goal_, start.norm * epsilon_of<T>) * scale;
    const auto progress = reinterpret<RoundProgress>(record_.data());
    const Round<T> round{.residual = start.residual,
                         .r = r_.data(),
                         .correction = correction_.data(),
                         .inverse_diagonal = inverse_diagonal,
                         .progress = progress,
                         .log = reinterpret<RealOf<T>>(progress + 1),
                         .scale = scale,
                         .target_squared = static_cast<RealOf<T>>(target * target),
                         .max_iterations = task_.max_iterations - iterations()};
    const Ending ending = iterate(method, round);
    const bool failed = ending.stop != ROUND_REACHED && ending.stop != ROUND_CYCLE_ENDED && !ending.cancelled;
    if (failed && ending.iterations > 1 && !task_.last_iterate)
      go_back_to_least(method, round, start, ending.iterations);
    const double best_before = best_norm_;
    if (ending.iterations > 0) start = try_correction(start.iterate, scale);

    if (best_norm_ <= goal_) return Outcome::converged;
    if (ending.cancelled) return Outcome::cancelled;
    if (ending.stop == ROUND_INDEFINITE) return Outcome::not_positive_definite;
    if (ending.stop == ROUND_NOT_FINITE || !std::isfinite(start.norm)) return Outcome::not_finite;
    const Outcome if_hopeless = ending.stop == ROUND_BREAKDOWN ? Outcome::breakdown : Outcome::stagnated;
    if (ending.iterations == 0) return if_hopeless;
    if (iterations() < task_.max_iterations && patience.exhausted_by(ending.stop, best_before, best_norm_)) {
      return if_hopeless;
    }
  }
  return Outcome::not_converged;
}

#define INSTANTIATE(T) template class Rounds<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
