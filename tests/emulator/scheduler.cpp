// Lanes and warps are picked at random, but a warp that is picked runs as far ahead as it can. That is the order in
// which a missing barrier does most harm, and it keeps the stacks in the cache. A waiting thread is in no list.
#include "emulator/scheduler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <deque>
#include <limits>
#include <numeric>

#include "emulator/block.hpp"
#include "emulator/fibre.hpp"

namespace gabbro::emulator {
namespace {

constexpr unsigned warp_size = 32;

// Polling that goes on for this many rounds, while no group passes a barrier and no thread ends, will never end.
constexpr int most_idle_rounds = 20000;

// SplitMix64.
class Random {
 public:
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  Random() {
    const char* seed = std::getenv("GABBRO_EMULATOR_SEED");
    if (seed != nullptr) state_ = std::strtoull(seed, nullptr, 10);
  }

  result_type operator()() {
    result_type bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

 private:
  result_type state_ = 0;
};

struct Lane {
  Fibre* fibre = nullptr;  // Null until the thread starts.
  std::uint64_t offered = 0;
  std::uint64_t received = 0;
  unsigned mask = 0;
  std::uint8_t source = 0;
  Collective kind = Collective::sync;
};

struct Group;

struct Warp {
  Group* group = nullptr;
  unsigned first_thread = 0;
  // Sets of lanes.
  unsigned living = 0;
  unsigned ready = 0;
  unsigned collecting = 0;
  unsigned polling = 0;
  std::array<Lane, warp_size> lanes;
};

struct Group {
  Block shared;
  std::vector<Warp> warps;
  unsigned id = 0;
  unsigned living = 0;
  unsigned at_barrier = 0;
  Place place;  // Of the barrier that threads are waiting at.
  int votes = 0;
  int tally = 0;  // Of the latest barrier.
};

template <class Body>
void for_lanes(unsigned lanes, Body body) {
  for (; lanes != 0; lanes &= lanes - 1) body(std::countr_zero(lanes));
}

class Scheduler {
 public:
  std::string run(const Kernel& kernel, void* const* parameters, const Shape& shape) {
    kernel_ = &kernel;
    parameters_ = parameters;
    position.group_size = {shape.threads, 1, 1};
    position.group_count = {shape.groups, 1, 1};

    std::vector<Group> alive(shape.cooperative ? shape.groups : 1);
    for (Group& group : alive) {
      group.shared = Block(shape.shared_bytes);
      group.warps.resize((shape.threads + warp_size - 1) / warp_size);
    }

    // A stride that is coprime to the count visits every group once.
    std::uint64_t id = random_() % shape.groups;
    std::uint64_t stride = 1 + random_() % shape.groups;
    while (std::gcd(stride, shape.groups) != 1) ++stride;

    fault_.clear();
    for (std::size_t done = 0; done < shape.groups && fault_.empty(); done += alive.size()) {
      for (Group& group : alive) start(group, static_cast<unsigned>(id = (id + stride) % shape.groups), shape.threads);
      pick();
      transfer(host_);
      for (const Group& group : alive) {
        if (fault_.empty()) fault_ = fault_of(group);
      }
    }
    if (!fault_.empty()) abandon_threads();
    return fault_;
  }

  void yield() {
    if (warp_->polling == 0) pollers_.push_back(warp_);
    warp_->polling |= 1U << lane_;
    suspend();
  }

  int barrier(bool vote, Place place) {
    Group& group = *warp_->group;
    if (group.at_barrier == 0) group.place = place;
    if (place.line != group.place.line) stop_at_two_barriers(group.place, place);
    group.votes += vote ? 1 : 0;
    if (++group.at_barrier == group.living) open_barrier(group);
    suspend();
    return group.tally;
  }

  std::uint64_t collect(Collective kind, unsigned mask, std::uint64_t value, int source) {
    Lane& lane = warp_->lanes[lane_];
    if ((mask >> lane_ & 1) == 0) stop("a lane is not in the mask of its own shuffle or vote");
    lane.kind = kind;
    lane.mask = mask;
    lane.offered = value;
    lane.source = static_cast<std::uint8_t>(source);
    warp_->collecting |= 1U << lane_;
    complete_collective(*warp_, lane);
    suspend();
    return lane.received;
  }

  // A fibre's life. A thread that never waits leaves its fibre to the next one, with no switch.
  [[noreturn]] void work() {
    while (true) {
      kernel_->run(parameters_);
      Fibre& fibre = *std::exchange(warp_->lanes[lane_].fibre, nullptr);
      retire();
      idle_.push_back(&fibre);
      pick();
      transfer(fibre);
    }
  }

 private:
  void start(Group& group, unsigned id, unsigned threads) {
    group.id = id;
    group.living = threads;
    group.shared.poison();
    unsigned first = 0;
    for (Warp& warp : group.warps) {
      warp.group = &group;
      warp.first_thread = first;
      warp.living = ~0U >> (warp_size - std::min(warp_size, threads - first));
      first += warp_size;
    }
    open_barrier(group);
  }

  void wake(Warp& warp, unsigned lanes) {
    if (warp.ready == 0 && lanes != 0) runnable_.push_back(&warp);
    warp.ready |= lanes;
  }

  void open_barrier(Group& group) {
    group.tally = std::exchange(group.votes, 0);
    group.at_barrier = 0;
    idle_rounds_ = 0;
    const auto others = std::ssize(runnable_);
    for (Warp& warp : group.warps) wake(warp, warp.living);
    std::shuffle(runnable_.begin() + others, runnable_.end(), random_);
  }

  // Does nothing until all who take part in this lane's collective have come to it.
  void complete_collective(Warp& warp, const Lane& member) {
    const unsigned members = member.mask & warp.living;
    if ((warp.collecting & members) != members) return;
    bool matched = true;
    unsigned ballot = 0;
    for_lanes(members, [&](int i) {
      matched = matched && warp.lanes[i].kind == member.kind && warp.lanes[i].mask == member.mask;
      ballot |= static_cast<unsigned>(warp.lanes[i].offered != 0) << i;
    });
    if (!matched) return;

    constexpr std::uint64_t poison = ~std::uint64_t{0};
    for_lanes(members, [&](int i) {
      Lane& lane = warp.lanes[i];
      const std::uint64_t shuffled = (members >> lane.source & 1) != 0 ? warp.lanes[lane.source].offered : poison;
      lane.received = member.kind == Collective::shuffle ? shuffled : ballot;
    });
    warp.collecting &= ~members;
    wake(warp, members);
  }

  // As on the card, nobody waits for a thread that has ended.
  void retire() {
    Warp& warp = *warp_;
    Group& group = *warp.group;
    idle_rounds_ = 0;
    warp.living &= ~(1U << lane_);
    for_lanes(warp.collecting, [&](int i) { complete_collective(warp, warp.lanes[i]); });
    if (--group.living == group.at_barrier) open_barrier(group);
  }

  // Sets warp_ and lane_; warp_ is null if no thread can run.
  void pick() {
    if (runnable_.empty() && ++idle_rounds_ < most_idle_rounds) {
      std::shuffle(pollers_.begin(), pollers_.end(), random_);
      for (Warp* warp : pollers_) wake(*warp, std::exchange(warp->polling, 0));
      pollers_.clear();
    }
    warp_ = runnable_.empty() ? nullptr : runnable_.back();
    if (warp_ == nullptr) return;
    const auto turn = static_cast<int>(random_() % warp_size);
    lane_ = (std::countr_zero(std::rotr(warp_->ready, turn)) + turn) % warp_size;
    warp_->ready &= ~(1U << lane_);
    if (warp_->ready == 0) runnable_.pop_back();
  }

  // Passes control to the thread that was picked, or else to the host.
  void transfer(Fibre& running) {
    Fibre* next = &host_;
    if (warp_ != nullptr) {
      position.thread.x = warp_->first_thread + lane_;
      position.group.x = warp_->group->id;
      position.shared = warp_->group->shared.data();
      Fibre*& fibre = warp_->lanes[lane_].fibre;
      if (fibre == nullptr) fibre = take_fibre();
      next = fibre;
    }
    if (next != &running) running.switch_to(*next);
  }

  void suspend() {
    Fibre& running = *warp_->lanes[lane_].fibre;
    pick();
    transfer(running);
  }

  // Does not return.
  void stop(const char* fault) {
    fault_ = fault;
    warp_->lanes[lane_].fibre->switch_to(host_);
  }

  void stop_at_two_barriers(Place first, Place second) {
    const auto name = [](Place place) {
      return place.file == nullptr ? "sync_roles" : std::string(place.file) + ':' + std::to_string(place.line);
    };
    fault_ = "the threads of a group wait at different barriers: " + name(first) + " and " + name(second);
    stop(fault_.c_str());
  }

  Fibre* take_fibre();

  static std::string fault_of(const Group& group) {
    if (group.shared.overrun()) return "group " + std::to_string(group.id) + " wrote past its shared memory";
    if (group.living == 0) return {};
    int collecting = 0;
    int polling = 0;
    for (const Warp& warp : group.warps) {
      collecting += std::popcount(warp.collecting);
      polling += std::popcount(warp.polling);
    }
    return "deadlock in group " + std::to_string(group.id) + ": " + std::to_string(group.at_barrier) +
           " threads at a barrier, " + std::to_string(collecting) + " at a shuffle or vote, " +
           std::to_string(polling) + " polling";
  }

  void abandon_threads() {
    runnable_.clear();
    pollers_.clear();
    idle_.clear();
    fibres_.clear();
  }

  const Kernel* kernel_ = nullptr;
  void* const* parameters_ = nullptr;
  Warp* warp_ = nullptr;
  unsigned lane_ = 0;
  std::vector<Warp*> runnable_;  // Exactly the warps that have a ready lane. The last one runs.
  std::vector<Warp*> pollers_;   // They run again when nothing else can.
  int idle_rounds_ = 0;
  Random random_;
  std::string fault_;
  Fibre host_;
  std::deque<Fibre> fibres_;
  std::vector<Fibre*> idle_;
};

// Never destroyed: a static object's destructor may still wait for a stream.
Scheduler& scheduler = *new Scheduler;

Fibre* Scheduler::take_fibre() {
  if (idle_.empty()) return &fibres_.emplace_back([] { scheduler.work(); });
  Fibre* const fibre = idle_.back();
  idle_.pop_back();
  return fibre;
}

}  // namespace

std::string run_grid(const Kernel& kernel, void* const* parameters, const Shape& shape) {
  return scheduler.run(kernel, parameters, shape);
}

void yield() { scheduler.yield(); }

int barrier(bool vote, Place place) { return scheduler.barrier(vote, place); }

std::uint64_t collect(Collective kind, unsigned mask, std::uint64_t value, int source) {
  return scheduler.collect(kind, mask, value, source);
}

}  // namespace gabbro::emulator
