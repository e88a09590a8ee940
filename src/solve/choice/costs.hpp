// What each way to solve is expected to cost. The unit is a second of a model machine: bytes, launches and operations
// are counted, and priced by the device's class. Nothing is timed, so the same problem always gets the same choice.
#pragma once

#include <span>

#include "solve/choice/rung.hpp"
#include "solve/choice/survey.hpp"

namespace gabbro::impl {
struct LuCost;
}

namespace gabbro::impl::solve {

struct Prices;

class Costs {
 public:
  // `modes_given` says that the caller has described the matrix to multigrid.
  Costs(const DeviceTraits& device, const Shape& shape, const Survey& survey, bool modes_given);

  // Whether multigrid can be expected to converge in a number of iterations that does not grow with the size.
  [[nodiscard]] bool suits_multigrid() const { return suits_multigrid_; }

  // A problem's difficulty is the iterations that it needs with Jacobi. This is the survey's estimate.
  [[nodiscard]] double difficulty(double reduction) const;

  // The difficulty that this many iterations of a rung bear witness to.
  [[nodiscard]] double difficulty(const Rung& rung, double iterations) const;

  // Whether that estimate is better than a forecast from the first iterations.
  [[nodiscard]] bool predictable() const;

  // Of an iterative rung.
  [[nodiscard]] double set_up(const Rung& rung) const;
  [[nodiscard]] double iteration(const Rung& rung) const;
  [[nodiscard]] double iterations(const Rung& rung, double difficulty) const;
  [[nodiscard]] double total(const Rung& rung, double difficulty, Index columns) const;  // Raised by its risk.

  [[nodiscard]] double dense() const;
  [[nodiscard]] bool small_enough_for_dense() const;
  [[nodiscard]] double analysis() const;
  [[nodiscard]] static double sparse_lu(const LuCost& analysed);
  [[nodiscard]] double sparse_lu_at_most() const;  // Before the analysis.

  static const double negligible;  // No choice is made to save less than this.
  static const double cheap;       // Worth spending on a small hope.
  static const double endless;     // Not begun unless it is asked for.

 private:
  [[nodiscard]] double passes(double products, double vectors) const;
  [[nodiscard]] double levels() const;

  const Prices* prices_;
  Shape shape_;
  Survey survey_;
  double bandwidth_;
  double set_up_bandwidth_;
  double flops_;
  bool on_chip_;
  bool suits_multigrid_;
};

// The iterations that are left until the residual is down to `target`, if it goes on falling as it has lately. That is
// infinite if it has not fallen.
double forecast(std::span<const double> history, double target);

}  // namespace gabbro::impl::solve
