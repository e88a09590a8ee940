#include "dense/least_squares/rank.hpp"

#include <random>

#include "blas/elements.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense {
namespace {

constexpr Index probes = 4;
constexpr double margin = 4;

// Dependent constant columns leave up to about sqrt(rows) eps.
double worst_rounding(Index rows, double eps) { return margin * (1 + std::sqrt(static_cast<double>(rows))) * eps; }

}  // namespace

RankRule RankRule::of(double given, Index rows, double eps) {
  return given > 0 ? RankRule{given, given} : RankRule{worst_rounding(rows, eps), 2 * eps};
}

std::vector<i32> RankRule::exponents(const Lengths& columns) const {
  const double longest = std::ranges::max(columns);
  std::vector<i32> found(columns.size());
  if (!(longest > 0) || !all_finite(columns)) return found;
  std::ranges::transform(columns, found.begin(), [&](double length) {
    const double fraction = std::max(length / longest, floor / threshold);
    return -std::ilogb(longest) - static_cast<i32>(std::lround(std::log2(fraction)));
  });
  return found;
}

bool RankRule::proves_full_rank(const TriangleSizes& r) const {
  const std::vector<i32> shifts = exponents(r.columns);
  double frobenius = 0;
  double inverse_bound = 0;
  for (std::size_t j = 0; j < shifts.size(); ++j) {
    frobenius = std::hypot(frobenius, std::ldexp(r.columns[j], shifts[j]));
    inverse_bound = std::hypot(inverse_bound, std::ldexp(r.inverse_rows[j], -shifts[j]));
  }
  const double norm = std::min(frobenius, std::ldexp(r.norm, std::ranges::max(shifts)));
  return threshold * norm * inverse_bound < 1;
}

template <class T>
RoundingProbe<T>::RoundingProbe(Queue& queue, Input<T> a, const Lengths& columns, const RankRule& rule)
    : queue_(queue), rule_(rule) {
  const double longest = columns.empty() ? 0 : std::ranges::max(columns);
  if (rule.threshold == rule.floor || a.rows() < 4 * a.cols() || longest == 0 || !is_safe_length<T>(longest)) return;
  std::minstd_rand random;  // NOLINT(cert-msc51-cpp): the same input must give the same bits
  std::vector<T> values(columns.size());
  vectors_ = {queue, a.cols(), probes};
  images_ = {queue, a.rows(), probes};
  for (Index k = 0; k < probes; ++k) {
    std::ranges::transform(columns, values.begin(), [&](double length) {
      const double draw = static_cast<double>(random()) * 0x1p-30 - 1;
      return make<T>(
          static_cast<RealOf<T>>((draw + std::copysign(0.5, draw)) / std::max(length, epsilon_of<T> * longest)));
    });
    queue.upload(values.data(), vectors_.view().col(k).data(), a.cols());
  }
  multiply(queue, a, vectors_.view(), images_.view());
}

template <class T>
RankRule RoundingProbe<T>::fitted_rule(MatrixView<const T> reflectors, Pointer<const T> tau, MatrixView<const T> r,
                                       std::optional<Pointer<const i32>> places) {
  if (images_.view().cols() == 0) return rule_;
  if (places) Columnwise<T>::permute_rows(queue_, Op::transpose, *places, vectors_.view());
  const Workspace<T> errors(queue_, reflectors.rows(), probes);
  set_part(queue_, Part::all, T{}, T{}, errors.view());
  multiply(queue_, r, vectors_.view(), errors.view().block(0, 0, r.rows(), probes));
  apply_q(queue_, Side::left, Op::none, reflectors, tau, errors.view());
  add_part(queue_, Part::all, constant<T>(-1), images_.view(), constant<T>(1), errors.view());
  const Lengths lengths = Columnwise<T>::lengths(queue_, errors.view());
  if (!all_finite(lengths)) return rule_;
  const double measured = worst_rounding(r.rows(), epsilon_of<T>) + margin * std::ranges::max(lengths);
  return {std::min(rule_.threshold, measured), rule_.floor};
}

#define GABBRO_INSTANTIATE(T) template class RoundingProbe<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
