// How the CPU back end deals groups to its threads.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <set>
#include <thread>

#include "runtime/backends.hpp"
#include "runtime/error.hpp"
#include "runtime/launch.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace gabbro::impl {
namespace {

Queue cpu_queue(int threads) {
  const auto& device = discover_cpu().devices.front();
  return {device, device->create_stream(threads)};
}

// Not a std::latch: that of libstdc++ 12 can lose a wake-up on a system without futexes.
void arrive_and_wait(std::atomic<int>& absent) {
  --absent;
  while (absent > 0) std::this_thread::yield();
}

TEST(CpuBackEnd, RunsEachGroupOnceWhetherItsThreadsSpinOrSleep) {
  for (const int threads : {1, 2, 7}) {
    Queue queue = cpu_queue(threads);
    for (Index round = 0; round < 3000; ++round) {
      if (round % 300 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      std::vector<Index> runs(static_cast<std::size_t>(round % 20));
      launch_on_cpu(queue, std::ssize(runs), [&](HostGroup group) { runs.at(group.id) += group.count; });
      ASSERT_EQ(std::ranges::count(runs, std::ssize(runs)), std::ssize(runs));
    }
    EXPECT_EQ(queue.counters().launches, 3000 - 3000 / 20) << "a launch of no groups is none";
  }
}

TEST(CpuBackEnd, GivesEachThreadAContiguousRangeAndTheCallerTheFirst) {
  Queue queue = cpu_queue(4);
  std::vector<std::thread::id> owners(12);
  std::atomic<int> absent = 4;
  launch_on_cpu(queue, 12, [&](HostGroup group) {
    if (group.id % 3 == 0) arrive_and_wait(absent);
    owners.at(group.id) = std::this_thread::get_id();
  });
  EXPECT_EQ(owners.front(), std::this_thread::get_id());
  EXPECT_EQ(std::set(owners.begin(), owners.end()).size(), 4);
  for (std::size_t group = 0; group < owners.size(); ++group) EXPECT_EQ(owners[group], owners[group / 3 * 3]);
}

TEST(CpuBackEnd, PassesOnTheFirstGroupsExceptionAndCarriesOn) {
  Queue queue = cpu_queue(4);
  for (Index first = 0; first < 4; ++first) {
    try {
      launch_on_cpu(queue, 4, [&](HostGroup group) { require(group.id < first, "group ", group.id); });
      ADD_FAILURE() << "nothing was thrown";
    } catch (const Error& error) {
      EXPECT_EQ(error.what(), text("group ", first));
    }
  }
  EXPECT_NO_THROW(launch_on_cpu(queue, 4, [](HostGroup /*group*/) {}));
}

TEST(CpuBackEnd, ZeroesExactlyTheRangeWithSeveralThreads) {
  Queue queue = cpu_queue(3);
  std::vector<char> bytes(1'000'003, 1);
  queue.zero(Pointer(bytes.data()) + 1, std::ssize(bytes) - 2);
  EXPECT_EQ(std::ranges::count(bytes, 1), 2);
  EXPECT_EQ(bytes.front() + bytes.back(), 2);
}

#ifndef _WIN32
TEST(CpuBackEnd, AForkedChildCanUseAndReleaseItsParentsQueues) {
#if defined(__SANITIZE_THREAD__) || defined(GABBRO_UNDER_QEMU)
  GTEST_SKIP() << "ThreadSanitizer and QEMU let no such child start a thread";
#endif
  const auto& device = discover_cpu().devices.front();
  auto used = std::make_unique<Queue>(device, device->create_stream(3));
  auto unused = std::make_unique<Queue>(device, device->create_stream(3));
  const auto meet_on_three_threads = [](Queue& queue) {
    std::atomic<int> absent = 3;
    launch_on_cpu(queue, 3, [&](HostGroup /*group*/) { arrive_and_wait(absent); });
  };
  meet_on_three_threads(*used);
  meet_on_three_threads(*unused);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Until the threads sleep.

  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    meet_on_three_threads(*used);
    used.reset();
    unused.reset();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  meet_on_three_threads(*used);
}
#endif

}  // namespace
}  // namespace gabbro::impl
