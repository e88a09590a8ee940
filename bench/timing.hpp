// How every time in the benchmark is taken, ours and the peers' alike.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace gabbro::bench {

// Products between two events, so that the gap before the first launch hardly counts.
inline constexpr int products_per_sample = 10;

// The seconds after which no further sample is begun. The peers are many, and get less.
inline constexpr double our_budget = 2;
inline constexpr double peer_budget = 1;

template <class Work>
double wall_seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The median of the seconds that `sample` returns: 5 to 25 samples, or as few as one if they exhaust the budget.
template <class Sample>
double median_seconds(double budget, Sample sample) {
  constexpr std::size_t fewest = 5;
  constexpr std::size_t most = 25;
  constexpr double enough_seconds = 0.1;
  std::vector<double> samples;
  double total = 0;
  while (total < budget && samples.size() < (total < enough_seconds ? most : fewest)) {
    samples.push_back(sample());
    total += samples.back();
  }
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

}  // namespace gabbro::bench
