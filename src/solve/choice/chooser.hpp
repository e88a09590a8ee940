// Decides when to leave a rung, and for which. It runs nothing, and keeps its place from one solve to the next.
#pragma once

#include <string>

#include "solve/choice/ladder.hpp"
#include "solve/runner.hpp"

namespace gabbro::impl::solve {

class Chooser {
 public:
  // `analyse` gives the sparse LU's cost, or nothing if it cannot be had.
  Chooser(const DeviceTraits& device, const Problem& problem, const Survey& survey,
          std::function<std::optional<LuCost>()> analyse);

  [[nodiscard]] const Rung& rung() const { return ladder_[place_]; }
  [[nodiscard]] bool has_choices() const { return ladder_.size() > 1; }

  // Why the present rung is tried; and, once there is none to move on to, what was left undone.
  [[nodiscard]] const std::string& reason() const { return reason_; }
  [[nodiscard]] const std::string& remark() const { return remark_; }

  [[nodiscard]] bool singular() const { return singular_; }

  // The most iterations in which the present rung has converged, or -1.
  [[nodiscard]] Index proven() const { return proven_; }

  // Takes new values, unless they call for another ladder.
  bool follow(const Survey& survey);

  // For a solve to this relative residual, of the first of so many columns.
  void begin(double target, Index columns);

  Watch watch();
  void succeeded(const Trial& trial);

  enum class Move : unsigned char { none, rebuild, other };

  // After a rung that did not converge, or whose set-up failed. `at_floor` says whether rounding alone explains it.
  Move move_on(const Trial& trial, bool was_set_up, const std::function<bool()>& at_floor);

 private:
  [[nodiscard]] bool may_be_stale() const;
  [[nodiscard]] bool open(std::size_t place) const;
  [[nodiscard]] std::optional<std::size_t> first_open(bool direct) const;
  [[nodiscard]] double direct_cost(std::size_t place) const;
  [[nodiscard]] double cost_of_leaving(double difficulty) const;
  [[nodiscard]] bool may_analyse() const;
  void analyse();
  bool is_affordable(std::size_t place, double limit);
  void learn(const Trial& trial, bool was_set_up);
  std::optional<std::size_t> next(bool little_hope);

  const DeviceTraits& device_;
  const Problem& problem_;
  std::function<std::optional<LuCost>()> analyse_;
  Survey survey_;
  Costs costs_;
  std::vector<Rung> ladder_;
  std::size_t place_ = 0;
  Index proven_ = -1;     // The most iterations in which the present rung has converged on a fresh set-up.
  bool updated_ = false;  // Since that set-up.
  std::optional<double> lu_cost_;

  // Of one column's solve.
  double target_ = 0;
  Index columns_ = 1;
  double difficulty_ = 0;
  double spent_ = 0;
  double forecast_ = 0;
  int failures_ = 0;
  bool indefinite_ = false;
  bool singular_ = false;
  bool resumed_ = false;
  std::vector<bool> closed_;
  std::optional<std::pair<double, std::size_t>> likeliest_left_;  // The abandoned rung that had the least cost ahead.
  std::string reason_;
  std::string remark_;
};

}  // namespace gabbro::impl::solve
