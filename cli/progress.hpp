// Showing that a long step is under way.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <gabbro/solve.hpp>
#include <limits>
#include <mutex>
#include <string>
#include <thread>

namespace gabbro::cli {

// Keeps the status line while it lives, unless the step is short. A thread draws it, so that the clock runs through
// steps that report nothing. There is one at a time.
class Activity {
 public:
  // An empty label shows nothing.
  explicit Activity(const std::string& label);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  // NaN if it is unknown.
  void advance(double fraction) { fraction_ = fraction; }

  // An iteration's monitor. The bar fills with the digits gained, and from now on Ctrl-C cancels the iteration.
  std::function<Verdict(const Progress&)> monitor(double tolerance);

 private:
  using Clock = std::chrono::steady_clock;

  void keep_drawing();
  [[nodiscard]] std::string line(Index frame) const;

  std::string label_;
  Clock::time_point start_ = Clock::now();
  std::atomic<double> fraction_ = std::numeric_limits<double>::quiet_NaN();
  std::atomic<Index> iteration_ = -1;
  std::atomic<double> residual_ = 1;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool over_ = false;
  std::thread drawer_;
};

}  // namespace gabbro::cli
