#include "solve/choice/costs.hpp"

#include <algorithm>
#include <cmath>

#include "dense/objects/any_matrix.hpp"
#include "solve/choice/prices.hpp"
#include "sparse/lu/sparse_lu.hpp"

namespace gabbro::impl::solve {
namespace {

const Prices& prices_of(const DeviceTraits& device) {
  if (device.backend == Backend::cpu) return prices::cpu;
  return device.is_processor ? prices::opencl_cpu : prices::gpu;
}

const prices::OfMethod& row_of(Method method) {
  return *std::ranges::find(prices::of_methods.begin(), prices::of_methods.end() - 1, method,
                            &prices::OfMethod::method);
}

const prices::OfPrecond& row_of(Precond precond) {
  return *std::ranges::find(prices::of_preconds.begin(), prices::of_preconds.end() - 1, precond,
                            &prices::OfPrecond::precond);
}

double real(Index count) { return static_cast<double>(count); }

double matrix_bytes(const Shape& shape) { return real(shape.nnz) * real(dense::scalar_bytes(shape.type) + 4); }

// Real operations for each of the scalar type's.
double operations(const Shape& shape) { return dense::has_two_parts(shape.type) ? 4 : 1; }

}  // namespace

const double Costs::negligible = prices::negligible;
const double Costs::cheap = prices::cheap;
const double Costs::endless = prices::endless;

Costs::Costs(const DeviceTraits& device, const Shape& shape, const Survey& survey, bool modes_given)
    : prices_(&prices_of(device)),
      shape_(shape),
      survey_(survey),
      bandwidth_(std::min(prices_->bandwidth * device.compute_units, prices_->most_bandwidth)),
      set_up_bandwidth_(std::min(prices_->set_up_bandwidth * device.compute_units, prices_->most_bandwidth)),
      flops_(prices_->flops * device.compute_units),
      on_chip_(device.backend == Backend::cuda && matrix_bytes(shape) <= prices::chip_bytes * device.compute_units),
      suits_multigrid_(modes_given || (survey.undominated < 0.1 && survey.asymmetry < 0.25)) {}

// The constant vector's quotient bounds the least eigenvalue from above. If every row leaks alike, as with a mass term,
// it is that eigenvalue. If only a boundary leaks, the eigenvector falls to zero there, and the eigenvalue is smaller
// by about the boundary's share of the rows. With no leak at all, a cube of this many unknowns is the easiest case.
double Costs::difficulty(double reduction) const {
  const double digits = std::log(1 / std::clamp(reduction, dense::epsilon(shape_.type), 0.5));
  const double least = survey_.quotient * survey_.leaking;
  double iterations = digits * (least > 0 ? 0.45 / std::sqrt(least) : 0.3 * std::cbrt(real(shape_.rows)));
  // Both leave small eigenvalues that the constant vector does not show.
  if (survey_.weak > 0.2) iterations *= 1.5;
  if (survey_.spread > 4) iterations *= std::min(1 + std::log10(survey_.spread), 4.0);
  return std::min(iterations, real(shape_.rows));
}

// IC(0) errs only by the fill that it drops, which is little where the strong links run in chains.
double Costs::difficulty(const Rung& rung, double iterations) const {
  const double by_fill = rung.precond == Precond::ic0 ? prices::worth_by_fill / std::sqrt(survey_.fill + 1e-12) : 0;
  return iterations * row_of(rung.method).worth * std::max(row_of(rung.precond).worth, by_fill);
}

bool Costs::predictable() const { return survey_.kind.hermitian && survey_.undominated == 0 && survey_.spread < 4; }

double Costs::passes(double products, double vectors) const {
  const double vector = real(std::max(shape_.rows, shape_.cols) * dense::scalar_bytes(shape_.type));
  return (products * (matrix_bytes(shape_) + 2 * vector) + vectors * vector) / bandwidth_;
}

// A grid in its natural order has about as many levels as its sides are long.
double Costs::levels() const {
  const double n = real(shape_.rows);
  return std::max(3 * std::cbrt(n), 2 * n / std::max(survey_.span, 2.0));
}

double Costs::set_up(const Rung& rung) const {
  const prices::OfPrecond& m = row_of(rung.precond);
  const double on_host = rung.precond == Precond::ilut ? prices::ilut_entry * real(shape_.nnz) : 0;
  const double streaming = m.set_up * passes(1, 0) * bandwidth_ / set_up_bandwidth_;
  return streaming + m.latency * prices_->latency + 2 * m.sweeps * levels() * prices_->level + on_host;
}

double Costs::iteration(const Rung& rung) const {
  const prices::OfMethod& method = row_of(rung.method);
  const prices::OfPrecond& m = row_of(rung.precond);
  const double own = passes(method.products, method.vectors);
  if (on_chip_ && m.application == 0) return own / prices::chip_speedup + method.launches / 3 * prices_->launch;
  const double application =
      m.application * passes(1, 8) + m.launches * prices_->launch + m.sweeps * levels() * prices_->level;
  return own + method.launches * prices_->launch + method.products * application;
}

double Costs::iterations(const Rung& rung, double difficulty) const {
  const double proportional = std::max(difficulty / this->difficulty(rung, 1), 10.0);
  if (rung.precond != Precond::amg) return proportional;
  const double usual = suits_multigrid_ ? prices::multigrid_iterations : prices::doubtful_multigrid_iterations;
  return usual / row_of(rung.method).products;
}

double Costs::total(const Rung& rung, double difficulty, Index columns) const {
  return row_of(rung.precond).risk * (set_up(rung) + real(columns) * iterations(rung, difficulty) * iteration(rung));
}

double Costs::dense() const {
  const double shorter = real(std::min(shape_.rows, shape_.cols));
  const double longer = real(std::max(shape_.rows, shape_.cols));
  return operations(shape_) * (shape_.square() ? 2.0 / 3 : 2) * longer * shorter * shorter / flops_ +
         20 * longer * shorter * real(dense::scalar_bytes(shape_.type)) / bandwidth_;
}

bool Costs::small_enough_for_dense() const {
  return dense() <= (shape_.square() ? prices::negligible : prices::small_least_squares);
}

double Costs::analysis() const { return prices::analysis_entry * real(shape_.nnz + shape_.rows); }

double Costs::sparse_lu(const LuCost& analysed) {
  return analysed.flops / prices::host_flops + prices::factor_entry * real(analysed.entries);
}

// The least of a band's operations, those of a grid in three dimensions, and a dense matrix's.
double Costs::sparse_lu_at_most() const {
  const double n = real(std::max(shape_.rows, shape_.cols));
  double flops = std::min(7 * n * real(shape_.nnz), n * n * n * 2 / 3);
  if (shape_.square()) flops = std::min(flops, n * survey_.span * survey_.span / 2);
  return 3 * analysis() + operations(shape_) * flops / prices::host_flops;
}

// Residuals jump about, so the least of the second quarter is compared with the least of the last.
double forecast(std::span<const double> history, double target) {
  const std::size_t quarter = std::max<std::size_t>(history.size() / 4, 1);
  const double earlier = std::ranges::min(history.first(std::max(history.size() / 2, quarter)).last(quarter));
  const double lately = std::ranges::min(history.last(quarter));
  if (lately <= target) return 0;
  if (!(lately < earlier)) return std::numeric_limits<double>::infinity();
  return static_cast<double>(history.size()) / 2 * std::log(lately / target) / std::log(earlier / lately);
}

}  // namespace gabbro::impl::solve
