#include "krylov/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "krylov/pace.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(rounds);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(rounds, T, i32);
#include "krylov/rounds.cl"
};

// The most by which a finite residual exceeds an earlier one.
double growth_of(std::span<const double> history) {
  double least = history.front();
  double growth = 1;
  for (const double residual : history) {
    if (!std::isfinite(residual)) break;
    least = std::min(least, residual);
    growth = std::max(growth, residual / least);
  }
  return growth;
}

}  // namespace

template <class T>
Rounds<T>::Rounds(Queue& queue, const Operator<T>& a, const Partition* partition)
    : queue_(queue),
      a_(a),
      n_(a.cols()),
      across_ranks_(partition != nullptr),
      judge_(queue, a, partition),
      r_(queue, a.rows()),
      correction_(queue, room_for_x()),
      record_(queue, 1) {}

template <class T>
auto Rounds<T>::start_at(Pointer<const T> iterate) -> Start {
  return {iterate, iterate ? Pointer<const T>(r_.data()) : task_.b, judge_.measure(iterate, r_.data())};
}

template <class T>
std::optional<Outcome> Rounds<T>::begin(Task<T> task) {
  task_ = std::move(task);
  if (room_for_x() > n_) task_.x = correction_.data();
  judge_.begin(task_.b, task_.tolerance, task_.absolute_tolerance, task_.a_norm);
  bool finite = std::isfinite(judge_.b_norm()) && (!task_.x_is_guess || std::isfinite(judge_.norm({task_.x, n_})));
  best_is_zero_ = !task_.x_is_guess || !finite || judge_.b_norm() == 0;
  Start start = start_at(best());
  if (!std::isfinite(start.measures.norm)) {
    finite = false;
    best_is_zero_ = true;
    start = start_at(best());
  }
  first_start_ = start;
  best_ = start.measures;
  history_.assign(1, residual());
  if (!finite) return Outcome::not_finite;
  return judge_.solved(best_) ? std::optional(Outcome::converged) : std::nullopt;
}

template <class T>
void Rounds<T>::end() {
  if (best_is_zero_) queue_.zero(task_.x, n_);
}

template <class T>
Index Rounds<T>::chunk(const Krylov<T>& method, const Round<T>& round, const Run& run, Index done) const {
  Index size = LOG_LENGTH;
  if (queue_.traits().backend == Backend::cpu) {
    size = 1;  // A look is free.
  } else if (across_ranks_) {
    size = method.dear() ? 1 : 4;  // Each iteration waits in any case, and those past the end would communicate too.
  } else if (!method.persistent()) {
    // Keeps a look, and so a cancellation, within some tens of milliseconds.
    ChunkSizes sizes{.first = 32, .least = 8, .most = std::clamp<Index>((Index{1} << 27) / a_.rows(), 32, 256)};
    // Iterations past the end would call a matrix-free operator's function.
    if (!a_.residual_is_certain()) sizes = {.first = 8, .least = 8, .most = 8};
    if (method.dear()) sizes = {.first = 4, .least = 1, .most = 8};
    const double target = judge_.relative(std::sqrt(double{round.target_squared}) / round.scale);
    size = forecast_chunk(sizes, std::span(history_).last(done + 1), target);
  }
  if (task_.check_interval > 0) size = std::min(size, task_.check_interval);
  if (run.stint.next_look) size = std::min(size, std::max(run.next_look - iterations(), method.least_advance()));
  return std::min(size, round.max_iterations - done);
}

template <class T>
bool Rounds<T>::gives_up(Run& run) const {
  const auto as_far_as = [&](Index last) {
    return task_.gives_up && task_.gives_up(std::span(history_).subspan(run.first, last - run.first + 1));
  };
  if (!run.stint.next_look) return as_far_as(iterations());
  while (run.next_look <= iterations()) {
    if (as_far_as(run.next_look)) return true;
    run.next_look = std::max(run.next_look + 1, run.first + run.stint.next_look(run.next_look - run.first));
  }
  return false;
}

template <class T>
auto Rounds<T>::iterate(Krylov<T>& method, const Round<T>& round, Run& run) -> Ending {
  Ending ending;
  method.start(round);
  while (ending.stop == ROUND_RUNNING && ending.iterations < round.max_iterations && !ending.cancelled &&
         !ending.abandoned) {
    method.advance(chunk(method, round, run, ending.iterations));
    Record record;
    queue_.download(record_.data(), &record, 1);
    ending.stop = record.progress.stop;
    while (ending.iterations < record.progress.iterations) {
      const double squared = record.log[++ending.iterations % LOG_LENGTH];
      history_.push_back(judge_.relative(std::sqrt(squared) / round.scale));
    }
    ending.cancelled = task_.cancels && task_.cancels(iterations(), history_.back());
    ending.abandoned = gives_up(run) || (iterations() >= run.last && run.last < task_.max_iterations);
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
  history_.back() = judge_.relative(next.measures.norm);
  if (judge_.improves(next.measures, best_) || (task_.last_iterate && std::isfinite(next.measures.norm))) {
    if (!best_is_zero_) queue_.copy(candidate, task_.x, n_);
    best_is_zero_ = false;
    best_ = next.measures;
    next.iterate = task_.x;
  } else {
    if (detour_.size() == 0) detour_ = {queue_, room_for_x()};
    queue_.copy(candidate, detour_.data(), n_);
    next.iterate = detour_.data();
  }
  return next;
}

template <class T>
Round<T> Rounds<T>::round_from(const Start& start, double aim, Index max_iterations) const {
  using R = RealOf<T>;
  const R scale = scale_for<R>(start.measures.norm);
  // No round can gain more than the precision holds.
  const double target = std::max(aim * judge_.goal(), start.measures.norm * epsilon_of<T>) * scale;
  // NaN for a square A. Each round must gain something, as it may start within rounding of the goal.
  const double normal_reduction = std::min(aim * judge_.normal_goal() / start.measures.normal, 0.9);
  const auto progress = reinterpret<RoundProgress>(record_.data());
  return {.residual = start.residual,
          .r = r_.data(),
          .correction = correction_.data(),
          .progress = progress,
          .log = reinterpret<R>(progress + 1),
          .scale = scale,
          .target_squared = static_cast<R>(target * target),
          .normal_reduction = normal_reduction > 0 ? static_cast<R>(normal_reduction) : 0,
          .max_iterations = max_iterations};
}

template <class T>
Outcome Rounds<T>::run(Krylov<T>& method, Pointer<const T> inverse_diagonal, const Stint& stint) {
  Start start = first_start_ ? *first_start_ : start_at(best());
  first_start_.reset();
  history_.back() = judge_.relative(start.measures.norm);
  Run run{.stint = stint, .first = iterations(), .last = task_.max_iterations};
  if (stint.max_iterations > 0) run.last = run.first + std::min(run.last - run.first, stint.max_iterations);
  if (stint.next_look) run.next_look = run.first + std::max<Index>(1, stint.next_look(0));

  for (Patience patience; iterations() < run.last;) {
    Round<T> round = round_from(start, patience.aim(), run.last - iterations());
    round.inverse_diagonal = inverse_diagonal;
    Ending ending = iterate(method, round, run);
    // An overflow after such growth is the method's failure, not the system's.
    const bool diverged = ending.stop == ROUND_NOT_FINITE &&
                          growth_of(std::span(history_).last(ending.iterations + 1)) > 1 / std::sqrt(epsilon_of<T>);
    if (diverged) ending.stop = ROUND_BREAKDOWN;
    const bool failed =
        ending.stop != ROUND_REACHED && ending.stop != ROUND_CYCLE_ENDED && !ending.cancelled && !ending.abandoned;
    if (failed && ending.iterations > 1 && !task_.last_iterate)
      go_back_to_least(method, round, start, ending.iterations);
    const Measures before = best_;
    if (ending.iterations > 0) start = try_correction(start.iterate, round.scale);
    if (diverged) {
      start = start_at(best());
      history_.back() = residual();
    }

    if (judge_.solved(best_)) return Outcome::converged;
    if (ending.cancelled) return Outcome::cancelled;
    if (ending.stop == ROUND_INDEFINITE) return Outcome::not_positive_definite;
    if (ending.stop == ROUND_NOT_FINITE || !std::isfinite(start.measures.norm)) return Outcome::not_finite;
    const Outcome if_hopeless = ending.stop == ROUND_BREAKDOWN ? Outcome::breakdown : Outcome::stagnated;
    if (ending.iterations == 0) return if_hopeless;
    if (ending.abandoned) return Outcome::abandoned;
    const double share_left = std::fmin(best_.norm / before.norm, best_.normal / before.normal);
    if (iterations() < run.last && patience.exhausted_by(ending.stop, share_left)) return if_hopeless;
  }
  return Outcome::not_converged;
}

#define INSTANTIATE(T) template class Rounds<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
