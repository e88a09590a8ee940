// How the threads of a factorization share the tree, the memory and the decision to stop.
#pragma once

#include <atomic>
#include <thread>

#include "sparse/lu/factors.hpp"

namespace gabbro::impl::sparse_lu {

struct Schedule {
  struct Run {
    i32 first;
    i32 end;
    double work;
  };
  std::vector<Run> runs;  // Of whole subtrees, for a thread each. The longest come first.
  std::vector<i32> top;   // Then these fronts, each with all threads.
};

Schedule schedule_for(const Tree& tree, int threads);

class Supervisor {
 public:
  struct Stopped {};

  explicit Supervisor(const FactorSetup& setup) : setup_(setup) {}

  // Throws Stopped once the factorization is to end.
  void report(double flops);
  void stop() { stopped_ = true; }

  // Counts memory that is about to be taken, and refuses it if the host has too little.
  void take(Index bytes);
  void give_back(Index bytes) { bytes_ -= bytes; }

 private:
  const FactorSetup& setup_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Index> bytes_ = 0;
  std::atomic<Index> checked_up_to_ = 0;
  std::atomic<Index> megaflops_ = 0;
  std::atomic<bool> stopped_ = false;
};

// Refuses what would leave the rest of the machine too little.
void check_host_memory(double bytes);

}  // namespace gabbro::impl::sparse_lu
