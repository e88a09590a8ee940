// The emulator computes as a card does, and catches the faults that it is there for.
#include <cmath>
#include <functional>

#include "emulator/sanitizer.hpp"
#include "emulator/tests/emulated.hpp"

namespace gabbro::test {
namespace {

using Emulator = Emulated;

constexpr impl::KernelId rotate = probe("rotate");
constexpr impl::KernelId collective = probe("collective");
constexpr impl::KernelId meet = probe("meet");
constexpr impl::KernelId diverge = probe("diverge");
constexpr impl::KernelId roles = probe("roles");
constexpr impl::KernelId read_shared = probe("read_shared");

std::vector<int> tabulate(int count, const std::function<int(int)>& value) {
  std::vector<int> values(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

TEST_F(Emulator, CatchesEitherBarrierRemoved) {
  for (const int threads : {32, 100, 512}) {
    const impl::Grid grid{.groups = 6, .shared_bytes = Index{4} * threads, .threads = threads};
    const auto right = tabulate(6 * threads, [&](int i) { return (i + 3) % threads; });
    EXPECT_EQ(run(rotate, grid), right);
    EXPECT_NE(run(rotate, grid, 1), right);
    EXPECT_NE(run(rotate, grid, 2), right);
  }
}

TEST_F(Emulator, ShufflesAndVotesFollowCudasRules) {
  const auto result = [&](int option) { return run(collective, {.threads = 64}, option); };
  const auto by_lane = [](const std::function<int(int)>& value) {
    return tabulate(64, [&](int thread) { return value(thread % 32); });
  };
  EXPECT_EQ(result(0), by_lane([](int lane) { return lane / 8 * 8 + 3; }));
  EXPECT_EQ(result(1), by_lane([](int lane) { return lane % 16 < 3 ? lane : lane - 3; }));
  EXPECT_EQ(result(2), by_lane([](int lane) { return lane % 16 > 12 ? lane : lane + 3; }));
  EXPECT_EQ(result(3), by_lane([](int lane) { return lane % 16 < 8 ? lane : lane - 8; }));
  EXPECT_EQ(result(4), by_lane([](int lane) { return static_cast<int>(lane < 16 ? 0xaaaaU : 0xaaaa0000U); }));
  EXPECT_EQ(result(5), by_lane([](int lane) { return lane < 16 ? 1 : 2; }));
  EXPECT_EQ(result(6), std::vector(64, 1));
  EXPECT_EQ(result(7), tabulate(64, [](int thread) { return thread < 40 ? 40 : -1; }));
}

TEST_F(Emulator, GroupsCanWaitForEachOtherOnlyInACooperativeLaunch) {
  impl::Grid grid{.groups = 8, .shared_bytes = 4, .threads = 256, .cooperative = true};
  EXPECT_EQ(run(meet, grid), std::vector(2048, 8));
  grid.cooperative = false;
  EXPECT_TRUE(refused(Status::device_failure, {"probe_s32_meet", "deadlock", "1 polling"}, [&] { run(meet, grid); }));
}

TEST_F(Emulator, WarpsMeetAtDifferentPlacesOnlyThroughSyncRoles) {
  const impl::Grid grid{.shared_bytes = 4, .threads = 64};
  EXPECT_EQ(run(roles, grid, 1), std::vector(64, 7));
  EXPECT_TRUE(refused(Status::device_failure, {"different barriers", "probes.cpp:"}, [&] { run(roles, grid); }));
}

TEST_F(Emulator, ReportsADivergentWarpAndRunsAgainAfterwards) {
  EXPECT_TRUE(refused(Status::device_failure, {"deadlock", "16 threads at a barrier", "16 at a shuffle"},
                      [&] { run(diverge, {.threads = 32}); }));
  DRIVER(gabbro_emulator_recover)();
  EXPECT_EQ(run(collective, {.threads = 64}, 6), std::vector(64, 1));
}

TEST_F(Emulator, FreshMemoryIsPoisoned) {
  const impl::Grid grid{.groups = 2, .shared_bytes = 128, .threads = 32};
  run(rotate, grid);
  EXPECT_EQ(run(read_shared, grid, 5), std::vector(64, -1));

  double value = 0;
  stream->download(allocate(8), &value, 8);
  stream->finish();
  EXPECT_TRUE(std::isnan(value));
}

TEST_F(Emulator, CatchesAWritePastSharedOrDeviceMemory) {
  static constexpr impl::KernelId write_shared = probe("write_shared");
  static constexpr impl::KernelId write_global = probe("write_global");
  const impl::Grid grid{.shared_bytes = 12, .threads = 3};
  run(write_shared, grid, 2);
  run(write_global, grid, 2);
#ifdef GABBRO_ADDRESS_SANITIZER
  EXPECT_DEATH(run(write_shared, grid, 3), "heap-buffer-overflow");
  EXPECT_DEATH(run(write_global, grid, 3), "heap-buffer-overflow");
#else
  EXPECT_TRUE(refused(Status::device_failure, {"past its shared memory"}, [&] { run(write_shared, grid, 3); }));
  DRIVER(gabbro_emulator_recover)();
  EXPECT_TRUE(refused(Status::device_failure, {"past an allocation of 12 bytes"}, [&] { run(write_global, grid, 3); }));
#endif
}

TEST_F(Emulator, RefusesACopyPastAnAllocation) {
  gabbro_address memory = allocate(16);
  memory.offset = 8;
  stream->zero(memory, 8);
  EXPECT_TRUE(refused(Status::device_failure, {"cuMemsetD8Async", "INVALID_VALUE"}, [&] { stream->zero(memory, 9); }));
}

TEST_F(Emulator, RunsOnlyTheWorkThatSomethingWaitsFor) {
  const auto other = device.create_stream(0);
  const gabbro_address memory = allocate(4);
  const int written = 7;
  int seen = 0;
  stream->upload(&written, memory, 4);
  const auto uploaded = stream->record();

  other->download(memory, &seen, 4);
  EXPECT_EQ(seen, 0) << "the host did not wait";
  other->finish();
  EXPECT_EQ(seen, -1) << "the stream did not wait";

  other->wait(*uploaded);
  other->download(memory, &seen, 4);
  other->finish();
  EXPECT_EQ(seen, written);
}

TEST_F(Emulator, NeedsACurrentContext) {
  CUdeviceptr pointer = 0;
  EXPECT_EQ(DRIVER(cuMemAlloc_v2)(&pointer, 8), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Emulator, AWaitOrAnAllocationSpoilsACapture) {
  const OwnStream own(0);
  CUdeviceptr pointer = 0;
  const std::array<std::function<CUresult()>, 2> calls{[&] { return DRIVER(cuStreamSynchronize)(own.get()); },
                                                       [&] { return DRIVER(cuMemAlloc_v2)(&pointer, 8); }};
  for (const auto& call : calls) {
    CUgraph graph = nullptr;
    CU(cuStreamBeginCapture_v2, own.get(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    EXPECT_EQ(call(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    EXPECT_EQ(DRIVER(cuStreamEndCapture)(own.get(), &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  }
}

}  // namespace
}  // namespace gabbro::test
